// Which screen is open. It is kept in the address, so that a reload and Back both keep it.

import { parts } from "./store.js";

/** @import { Section } from "./types.js" */

/** @type {Section[]} */
const SECTIONS = ["characters", "cards", "series", "tokens", "game", "play"];

export function section() {
  return SECTIONS.find((name) => location.hash.split("/")[0] === `#${name}`) ?? "characters";
}

/**
 * The id of the character on the screen.
 * @returns {string | undefined}
 */
export function openCharacter() {
  const ids = Object.keys(parts.document.draft.characters);
  return ids.find((id) => location.hash === linkTo(["characters", id])) ?? ids[0];
}

/**
 * The screen that shows this place of the draft.
 * @param {import("./types.js").Place} place
 */
export function linkTo([table, id]) {
  if (table === "characters" && id) return `#characters/${id}`;
  return `#${SECTIONS.find((name) => name === table) ?? "game"}`;
}
