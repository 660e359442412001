// Small pieces that every screen uses.

import { h } from "./dom.js";
import { page, redraw } from "./store.js";
import { say } from "./words.js";

/** @import { Child, On, View } from "./types.js" */

const DROP = "M12 3.5c3.5 4.2 6 7.2 6 10.5a6 6 0 0 1-12 0c0-3.3 2.5-6.3 6-10.5z";
const SHIELD = "M12 3l7.5 3v5.5c0 4.5-3 7.8-7.5 9.5-4.5-1.7-7.5-5-7.5-9.5V6z";
const PADLOCK = "M6 11h12v9H6z";

/** @type {Record<string, string>} */
const ICONS = {
  life: "M12 20C6 15.5 3.5 12.5 3.5 9A4.4 4.4 0 0 1 12 7.4 4.4 4.4 0 0 1 20.5 9c0 3.5-2.5 6.5-8.5 11z",
  damage: "M20 4l-1 5-8.5 8.5-4-4L15 5zM4.5 11.5l8 8M8.5 15.5 4 20",
  heal: "M9.5 4h5v5.5H20v5h-5.5V20h-5v-5.5H4v-5h5.5z",
  mana: DROP,
  drain: `${DROP}M9 14h6`,
  block: SHIELD,
  block_percent: `${SHIELD}M12 3v18`,
  counter: "M9 4 4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  steal: "M16 4l4 4-4 4M20 8H7M8 12l-4 4 4 4M4 16h13",
  cards: "M5 7h10v14H5zM9 7V3h10v14h-4",
  dice: "M7 4h10a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3zM8.5 8.5v.1M12 12v.1M15.5 15.5v.1",
  spark: "M12 3l2.3 6.7L21 12l-6.7 2.3L12 21l-2.3-6.7L3 12l6.7-2.3z",
  token: "M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16zM12 8.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7z",
  blank: "M6 4h12v16H6z",
  person: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM4.5 20.5a7.5 6 0 0 1 15 0",
  sliders: "M4 7h16M4 17h16M9 4v6M15 14v6",
  play: "M7 4.5v15L19 12z",
  undo: "M8 5 3.5 9.5 8 14M4 9.5h11a5 5 0 0 1 0 10h-4",
  redo: "M16 5l4.5 4.5L16 14M20 9.5H9a5 5 0 0 0 0 10h4",
  copy: "M9 9h11v11H9zM15 9V4H4v11h5",
  remove: "M4 7h16M9 7V4h6v3M6.5 7l1 13h9l1-13",
  close: "M6 6l12 12M18 6 6 18",
  more: "M5 12h1M11.5 12h1M18 12h1",
  grip: "M9 6v.5M15 6v.5M9 11.8v.5M15 11.8v.5M9 17.5v.5M15 17.5v.5",
  plus: "M12 5v14M5 12h14",
  book: "M12 6.5C10 5 7 4.5 3.5 5v13.5c3.5-.5 6.5 0 8.5 1.5 2-1.5 5-2 8.5-1.5V5C17 4.5 14 5 12 6.5zM12 6.5V20",
  scales: "M12 4v16M8 20h8M5 7h14M5 7l-3 7h6zM19 7l-3 7h6z",
  report: "M6 3h8l4 4v14H6zM9.5 17v-3M12 17v-6M14.5 17v-4",
  locked: `${PADLOCK}M8.5 11V8a3.5 3.5 0 0 1 7 0v3`,
  unlocked: `${PADLOCK}M8.5 11V7a3.5 3.5 0 0 1 6.8-1`,
};
const LONG_NAME = 14;
const KEPT_AT_THE_END = 3;
/** By face: which of the nine spots of a die have a pip. */
const PIPS = ["4", "26", "246", "0268", "02468", "023568"];

/** @param {string} name */
export function icon(name) {
  return h(
    "svg.icon",
    { viewBox: "0 0 24 24", "aria-hidden": true, "data-icon": name },
    h("path", { d: ICONS[name] }),
  );
}

/**
 * A name on one line. If it is too long, it loses its middle, since long names often start alike.
 * @param {string} name
 */
export function clipped(name) {
  const letters = Array.from(name);
  const end = letters.length > LONG_NAME ? letters.splice(-KEPT_AT_THE_END) : [];
  return h(
    "span.clipped",
    { title: name },
    [letters, end].map((part) => h("span", {}, part.join(""))),
  );
}

/** @param {number} face */
export function die(face) {
  const pips = Array.from(PIPS[face - 1], Number).map((spot) =>
    h("circle", { cx: 6.5 + 5.5 * (spot % 3), cy: 6.5 + 5.5 * Math.floor(spot / 3), r: 2.1 }),
  );
  return h("svg.die", { viewBox: "0 0 24 24", role: "img", "aria-label": face }, pips);
}

/**
 * @param {Child} label
 * @param {(event: On<HTMLElement>) => unknown} onclick
 * @param {View["attributes"]} attributes
 */
export function button(label, onclick, attributes = {}) {
  return h("button", { type: "button", onclick, ...attributes }, label);
}

/**
 * @param {string} name The icon's.
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {View["attributes"]} attributes
 */
export function iconButton(name, label, onclick, attributes = {}) {
  const labels = { title: label, "aria-label": label, key: name };
  return button(icon(name), onclick, { class: "tool", ...labels, ...attributes });
}

/**
 * @template {string | number} Choice
 * @param {string} label
 * @param {[Choice, string][]} choices Each with its words.
 * @param {Choice | undefined} chosen
 * @param {(choice: Choice) => unknown} choose
 */
export function select(label, choices, chosen, choose) {
  /** @param {On<HTMLSelectElement>} event */
  const onchange = (event) => choose(choices[event.currentTarget.selectedIndex][0]);
  // A file may have a value that is none of the choices, which must not pass for the first.
  const isListed = choices.some(([choice]) => choice === chosen);
  const options = choices.map(([choice, words]) =>
    h("option", { key: choice, value: String(choice), selected: choice === chosen }, words),
  );
  return h(
    "select",
    { "aria-label": label, "aria-invalid": !isListed, onchange },
    options,
    !isListed && h("option", { selected: true, disabled: true }, String(chosen ?? "")),
  );
}

/**
 * A button that opens a short list of things to add.
 * @param {string} label
 * @param {[Child, () => unknown][]} items
 * @param {boolean} isTerse Whether the label is left to a tooltip.
 */
export function addMenu(label, items, isTerse = false) {
  /** @param {Element} inside */
  const close = (inside) => inside.closest("details")?.removeAttribute("open");
  const handlers = {
    /** @param {On<HTMLElement, KeyboardEvent>} event */
    onkeydown({ key, currentTarget }) {
      if (key !== "Escape") return;
      close(currentTarget);
      currentTarget.querySelector("summary")?.focus();
    },
  };
  const buttons = items.map(([words, add]) =>
    button(words, (event) => {
      close(event.currentTarget);
      add();
    }),
  );
  const named = isTerse ? { title: label, "aria-label": label } : {};
  const summary = h("summary", named, icon(isTerse ? "more" : "plus"), !isTerse && label);
  return items.length > 0 && h("details.menu", handlers, summary, h("div.items", {}, buttons));
}

/**
 * Close any menu that the pointer or the focus has left.
 * @param {Event} event
 */
export function closeOtherMenus({ target }) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!(target instanceof Node && menu.contains(target))) menu.removeAttribute("open");
  }
}

/** @param {() => Child} view It gives a `dialog`. */
export function openDialog(view) {
  page.dialog = view;
  redraw();
}

export function closeDialog() {
  document.querySelector("dialog")?.close();
}

/**
 * @param {string} title
 * @param {Child} body
 * @param {Child} buttons
 */
export function dialog(title, body, buttons = null) {
  const onclose = () => {
    page.dialog = null;
    redraw();
  };
  return h(
    "dialog",
    { "aria-label": title, key: title, onclose },
    h("header", {}, h("h2", {}, title), iconButton("close", say("Close"), closeDialog)),
    h("div.body", {}, body),
    page.notice && h("p.mistake", { role: "alert" }, page.notice),
    buttons && h("footer", {}, buttons),
  );
}
