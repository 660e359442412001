// What characters, cards, series and tokens have in common.

import { linkTo } from "../address.js";
import { h } from "../dom.js";
import { edit, focusOn, idOf, parts, valueAt } from "../store.js";
import { AMOUNTS, MOMENTS } from "../terms.js";
import { addMenu, button, closeDialog, dialog, icon, iconButton, openDialog } from "../widgets.js";
import { reference, say } from "../words.js";
import { begin, flagField, mistakesIn, nameField, numberField, textField } from "./fields.js";
import { grip } from "./order.js";
import { sentenceField } from "./sentence.js";

/** @import { Child, Place, Table, Value } from "../types.js" */

/** @type {Record<string, [label: string, icon: string]>} */
const KEYS = {
  ...AMOUNTS,
  cost: [say("Cost in mana"), "mana"],
  unblockable: [say("Unblockable"), "damage"],
  does: [say("Ability"), "spark"],
  approximate: [say("What could not be entered"), "book"],
};
const WHOLE_LINES = ["unblockable", "does", "approximate"];
/** @type {Record<string, Value>} */
const FIRST_VALUES = { block_percent: 50, unblockable: true, does: "", approximate: "" };

/**
 * @param {Table} table
 * @param {string} id
 */
export function heading(table, id) {
  const { name } = parts.document.draft[table][id];
  return h(
    "header",
    {},
    nameField(table, id),
    grip(table, id),
    iconButton("copy", say("Copy: {name}", { name }), () =>
      create(table, { do: "copy", table, id }),
    ),
    iconButton("remove", say("Remove: {name}", { name }), () => edit({ do: "remove", table, id })),
  );
}

/**
 * The fields of the keys that a thing has, and a menu of those that it may get.
 * @param {Place} place
 * @param {string[]} optional
 * @param {Child} fixed The fields that it always has.
 */
export function effectFields(place, optional, fixed = null) {
  const has = (/** @type {string} */ key) => valueAt([...place, key]) !== undefined;
  const [numbers, lines] = [false, true].map((isLine) =>
    optional
      .filter((key) => has(key) && WHOLE_LINES.includes(key) === isLine)
      .map((key) => fieldOf([...place, key], ...KEYS[key])),
  );
  const menu = addMenu(
    say("Add an effect"),
    optional
      .filter((key) => !has(key))
      .map((key) => [
        [icon(KEYS[key][1]), KEYS[key][0]],
        () => begin([...place, key], FIRST_VALUES[key] ?? 1),
      ]),
    Boolean(fixed) || optional.some(has),
  );
  return h("div.fields", {}, fixed, numbers, menu, mistakesIn(place), lines);
}

/**
 * @param {Place} place
 * @param {string} key
 * @param {Value} usual
 */
export function fixedField(place, key, usual = 0) {
  return numberField([...place, key], ...KEYS[key], { usual });
}

/**
 * The abilities that run by themselves, each at its moment.
 * @param {Place} owner
 */
export function talents(owner) {
  const moments = Object.entries(MOMENTS).map(([moment, label]) => {
    const place = [...owner, "on", moment];
    return { place, label, isUsed: valueAt(place) !== undefined };
  });
  const unused = moments.filter(({ isUsed }) => !isUsed);
  return h(
    "div.talents",
    {},
    moments.map(({ place, label, isUsed }) => isUsed && sentenceField(place, label)),
    h(
      "div.row",
      {},
      addMenu(
        say("Add an ability"),
        unused.map(({ place, label }) => [label, () => begin(place, "")]),
      ),
      cookbookButton(/** @type {Table | "game"} */ (owner[0]), owner[1]),
    ),
  );
}

/**
 * @param {Table} table
 * @param {string} label
 */
export function addButton(table, label) {
  return button([icon("plus"), label], () => create(table, { do: "add", table }), { key: "add" });
}

/**
 * @param {Table | "game"} table
 * @param {string | number} [id] The thing that a recipe goes into. Without one, it makes a new thing.
 */
export function cookbookButton(table, id) {
  const open = () => openDialog(() => dialog(say("Cookbook"), recipes(table, id)));
  return button([icon("book"), say("Cookbook")], open, { class: id && "quiet", key: "cookbook" });
}

/**
 * @param {Table | "game"} table
 * @param {string | number} [id] As for `cookbookButton`.
 */
export function recipes(table, id) {
  /** @param {number} recipe */
  const cook = (recipe) => {
    closeDialog();
    const change = { do: "cook", recipe, id };
    return id || table === "game" ? edit(change) : create(table, change);
  };
  const buttons = reference.recipes.map(
    ({ table: of, meaning, line }, at) =>
      of === table && button([h("span", {}, meaning), h("code", {}, line)], () => cook(at)),
  );
  return h("div.recipes", {}, buttons);
}

/**
 * Make a new thing, and go to its name.
 * @param {Table} table
 * @param {object} change
 */
async function create(table, change) {
  if (!(await edit(change))) return;
  const place = [table, Object.keys(parts.document.draft[table]).at(-1) ?? ""];
  location.hash = linkTo(place);
  focusOn(idOf([...place, "name"]));
}

/**
 * @param {Place} place
 * @param {string} label
 * @param {string} picture
 */
function fieldOf(place, label, picture) {
  switch (place.at(-1)) {
    case "does":
      return sentenceField(place, label);
    case "approximate":
      return textField(place, label, { isRemovable: true });
    case "unblockable":
      return flagField(place, label);
    default:
      return numberField(place, label, picture, { isRemovable: true });
  }
}
