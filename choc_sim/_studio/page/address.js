// Which screen is open. It is kept in the address, so that a reload and Back both keep it.

import { parts } from "./store.js";
import { say } from "./words.js";

/** @import { Section } from "./types.js" */

/** @type {[name: Section, label: string, icon: string][]} */
export const SECTIONS = [
  ["characters", say("Characters"), "person"],
  ["cards", say("Cards"), "cards"],
  ["series", say("Board"), "dice"],
  ["tokens", say("Tokens"), "token"],
  ["game", say("Game"), "sliders"],
  ["play", say("Play"), "play"],
];

export function section() {
  return sectionCalled(location.hash.slice(1).split("/")[0]) ?? "characters";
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
  return `#${sectionCalled(table) ?? "game"}`;
}

/** @param {string | number} name */
function sectionCalled(name) {
  return SECTIONS.find(([each]) => each === name)?.[0];
}
