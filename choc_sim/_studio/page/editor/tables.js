// The deck, the board, the tokens and the game's own numbers.

import { h } from "../dom.js";
import { parts, set, valueAt } from "../store.js";
import { exampleOf, KINDS, PATTERNS, patternOf } from "../terms.js";
import { button, die, icon, select } from "../widgets.js";
import { percent, reference, say } from "../words.js";
import { flagField, mistakesIn, numberField, textField } from "./fields.js";
import { dropping } from "./order.js";
import {
  addButton,
  cookbookButton,
  effectFields,
  fixedField,
  heading,
  recipes,
  talents,
} from "./things.js";

/** @import { Child, Place, Printed, Table, Thing } from "../types.js" */

const OF_EQUAL_FACES = ["pair", "three_of_a_kind", "four_of_a_kind", "five_of_a_kind"];
const FACES = [1, 2, 3, 4, 5, 6];

const NUMBERS = [
  ["start_life", say("Starting life"), "life"],
  ["power_cost", say("Cost of a power"), "mana"],
  ["mana_pool", say("Mana in the pool"), "mana"],
  ["hand_size", say("Cards in a hand"), "cards"],
  ["rolls", say("Rolls in a turn"), "dice"],
  ["extra_rolls", say("Rolls of extra dice"), "dice"],
  ["max_turns", say("Turns before a time-out"), "sliders"],
];
const READINGS = {
  card_optional: say("The attacker may play no card."),
  block_covers_card: say("A block also stops an attack card's damage."),
  defence_on_miss: say("The defender rolls even when no damage is coming."),
  defence_after_power: say("The defender rolls after a power, but cannot block it."),
  dying_counter: say("The counter of an eliminated defender still lands."),
  standing_shield: say("A shield is played in advance, and waits on the table."),
};

export function cards() {
  const deck = Object.entries(parts.document.draft.cards);
  const count = deck.reduce((sum, [, { count }]) => sum + (Number(count) || 0), 0);
  const summary = say("Cards in the deck: {count}", { count });
  return listed(
    "cards",
    summary,
    say("Add a card"),
    deck.map((entry) => card(...entry)),
  );
}

export function board() {
  const rows = Object.entries(parts.document.draft.series).map((entry) => series(...entry));
  return listed("series", say("What each result of the dice pays."), say("Add a series"), rows);
}

export function tokens() {
  const tiles = Object.keys(parts.document.draft.tokens).map((id) => {
    const most = numberField(["tokens", id, "max"], say("Most held"), "token", { usual: 99 });
    return h(
      "article.token",
      { key: id, ...dropping("tokens", id) },
      heading("tokens", id),
      effectFields(["tokens", id], ["approximate"], most),
      talents(["tokens", id]),
    );
  });
  const summary = say(
    "A token, such as poison, carries an effect into later turns. Abilities hand it out.",
  );
  const start = [h("h3", {}, say("There is none yet. Start from a recipe:")), recipes("tokens")];
  return [listed("tokens", summary, say("Add a token"), tiles), tiles.length === 0 && start];
}

export function game() {
  const mana = [0, 1, 2, 3].map((seat) =>
    numberField(["game", "start_mana", seat], say("Seat {seat}", { seat: seat + 1 }), "mana"),
  );
  const panels = {
    [say("The game")]: [
      textField(["name"], say("Name")),
      mistakesIn(["name"]),
      flagField(["assumed"], say("These numbers stand in for those of the printed game.")),
    ],
    [say("Numbers")]: [
      NUMBERS.map(([key, label, picture]) =>
        numberField(["game", key], label, picture, { usual: "" }),
      ),
      mistakesIn(["game"]),
    ],
    [say("Mana at the start")]: [mana, mistakesIn(["game", "start_mana"])],
    [say("Where the rulebook can be read two ways")]: [
      Object.entries(READINGS).map(([key, label]) => flagField(["readings", key], label)),
      numberField(["readings", "overheal"], say("Healing above the starting life"), "heal"),
      mistakesIn(["readings"]),
    ],
    [say("Abilities of every player")]: talents(["game"]),
  };
  return Object.entries(panels).map(([title, fields]) =>
    h("article.panel", { "aria-label": title }, h("h3", {}, title), h("div.fields", {}, fields)),
  );
}

/** @param {Place} place */
export function payoutFields(place) {
  const usual = [fixedField(place, "damage"), fixedField(place, "mana")];
  return effectFields(place, ["heal", "unblockable", "does", "approximate"], usual);
}

/**
 * @param {Table} table
 * @param {string} summary
 * @param {string} adding
 * @param {Child} things
 */
function listed(table, summary, adding, things) {
  const own = parts.document.mistakes.filter(({ place }) => place.join() === table);
  return [
    h("div.toolbar", {}, h("p", {}, summary), cookbookButton(table), addButton(table, adding)),
    own.map(({ message }) => h("p.mistake", {}, message)),
    h(`div.list.${table}`, {}, things),
  ];
}

/**
 * @param {string} id
 * @param {Thing & Printed} thing
 */
function card(id, { name, kind = "" }) {
  const place = ["cards", id];
  const takes = (/** @type {"amount" | "cost"} */ key) =>
    !reference.kindsWithout[key].includes(kind);
  const [, picture] = KINDS[kind] ?? KINDS.blank;
  const kinds = Object.entries(KINDS).map(
    ([key, [label]]) => /** @type {[string, string]} */ ([key, label]),
  );
  const hasAmount = takes("amount") && kind !== "special";
  const usual = [
    hasAmount && numberField([...place, "amount"], say("Amount"), picture),
    numberField([...place, "count"], say("Copies"), "cards", { usual: "" }),
  ];
  const optional = [
    ...(takes("cost") ? ["cost"] : []),
    ...(kind === "blank" ? [] : ["does"]),
    "approximate",
  ];
  return h(
    "article.card",
    { key: id, "data-icon": picture, "aria-label": name, ...dropping("cards", id) },
    heading("cards", id),
    h(
      "div.art",
      {},
      icon(picture),
      hasAmount && h("b", {}, String(valueAt([...place, "amount"]) || 0)),
      select(say("Kind"), kinds, kind, (chosen) => set([[...place, "kind"], chosen])),
    ),
    effectFields(place, optional, usual),
  );
}

/**
 * @param {string} id
 * @param {Thing & Printed} thing
 */
function series(id, thing) {
  const place = ["series", id];
  const pattern = patternOf(thing);
  const odds = parts.document.odds[id];
  /** @type {[string, string][]} */
  const patterns = Object.entries(PATTERNS).map(([key, [label]]) => [key, label]);
  /** @param {string} chosen */
  const choose = (chosen) =>
    set(
      [[...place, "pattern"], chosen || null],
      [[...place, "needs"], chosen ? null : "123 123 6"],
      [[...place, "faces"], null],
    );
  return h(
    "article.series",
    { key: id, "aria-label": thing.name, ...dropping("series", id) },
    h(
      "div.title",
      {},
      heading("series", id),
      h(
        "div.row",
        {},
        exampleOf(thing),
        odds !== undefined &&
          h("small", {}, say("{chance} when aimed for", { chance: percent(odds) })),
      ),
      h(
        "div.row",
        {},
        select(say("Pattern"), [...patterns, ["", say("Chosen faces")]], pattern, choose),
        OF_EQUAL_FACES.includes(pattern) && faceToggles([...place, "faces"], thing.faces ?? FACES),
      ),
      !pattern && textField([...place, "needs"], say("For each die, the faces that it may show")),
    ),
    payoutFields(place),
  );
}

/**
 * @param {Place} place
 * @param {number[]} counted
 */
function faceToggles(place, counted) {
  const toggles = FACES.map((face) => {
    const toggled = FACES.filter((each) => counted.includes(each) !== (each === face));
    const toggle = () => set([place, toggled.length % FACES.length ? toggled : null]);
    return button(die(face), toggle, { class: "tool", "aria-pressed": counted.includes(face) });
  });
  const label = say("The faces that count");
  return h("span.toggles", { role: "group", "aria-label": label, title: label }, toggles);
}
