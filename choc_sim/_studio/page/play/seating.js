// Who sits where, before a game.

import { h } from "../dom.js";
import { parts, redraw } from "../store.js";
import { hue } from "../terms.js";
import { button, icon, iconButton, select } from "../widgets.js";
import { reference, say } from "../words.js";
import { awaited, request } from "./moves.js";

const YOU = "";
const FEWEST = 2;
const MOST = 4;

/** Characters are given by their position in the roster. */
const seats = [
  { character: 0, bot: YOU },
  { character: 1, bot: "expert" },
];

export function seating() {
  const names = roster();
  const start = () =>
    request("start", {
      seats: seats.map(({ character, bot }) => [names[character % names.length], bot || null]),
    });
  const add = () => change(() => seats.push({ character: seats.length, bot: "expert" }));
  return h(
    "article.panel.seating",
    {},
    h("h2", {}, say("Play a game")),
    h("p", {}, say("Against bots, under the rules as they are now. Seat 1 moves first.")),
    seats.map((_, at) => seatRow(at)),
    h(
      "div.row",
      {},
      seats.length < MOST && button([icon("plus"), say("Add a seat")], add, { key: "add" }),
      button([icon("play"), say("Start")], start, {
        class: "primary",
        disabled: Boolean(awaited),
        key: "start",
      }),
    ),
    awaited && h("p.meaning", { role: "status" }, say("The bots are getting ready.")),
  );
}

/** @param {number} at */
function seatRow(at) {
  const seat = seats[at];
  const names = roster();
  const character = seat.character % names.length;
  const fields = { seat: at + 1 };
  /** @type {[string, string][]} */
  const bots = reference.bots.map((bot) => [bot, bot]);
  /** There is always one person at the table. @param {string} bot */
  const seatBot = (bot) => {
    const other =
      seats.find((each) => each.bot === YOU && bot === YOU) ??
      (seat.bot === YOU && seats[(at + 1) % seats.length]);
    if (other) other.bot = seat.bot;
    seat.bot = bot;
  };
  const remove = () => change(() => seats.splice(at, 1));
  return h(
    "div.seat-row",
    { style: hue(character) },
    h("b", {}, say("Seat {seat}", fields)),
    select(say("The character in seat {seat}", fields), [...names.entries()], character, (chosen) =>
      change(() => Object.assign(seat, { character: chosen })),
    ),
    select(
      say("The player in seat {seat}", fields),
      [[YOU, say("You")], ...bots],
      seat.bot,
      (bot) => change(() => seatBot(bot)),
    ),
    iconButton("close", say("Remove: {name}", { name: say("Seat {seat}", fields) }), remove, {
      disabled: seats.length === FEWEST || seat.bot === YOU,
    }),
  );
}

function roster() {
  return Object.values(parts.document.draft.characters).map(({ name }) => name);
}

/** @param {() => unknown} action */
function change(action) {
  action();
  redraw();
}
