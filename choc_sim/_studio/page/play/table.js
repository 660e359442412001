// A game under way: the seats, the decision, the hand and the log.

import { h } from "../dom.js";
import { parts } from "../store.js";
import { amount, effectsOf, hue, MOMENTS } from "../terms.js";
import { button, die, icon } from "../widgets.js";
import { say, whole } from "../words.js";
import { decision, hand, request } from "./moves.js";
import { seating } from "./seating.js";

/** @import { Game, Seat } from "../types.js" */

export function play() {
  const { game } = parts;
  if (!game) return h("main.play", {}, seating());
  const { question } = game;
  return [
    h(
      "main.play",
      {},
      h(
        "div.seats",
        {},
        game.seats.map((seat, at) => player(game, seat, at)),
      ),
      question ? decision(game, question) : ending(game),
      question && question.decision !== "card" && hand(game),
    ),
    log(game),
  ];
}

/**
 * @param {Game} game
 * @param {Seat} seat
 * @param {number} at
 */
function player(game, seat, at) {
  const { name, life, startLife, power } = seat;
  const roster = Object.values(parts.document.draft.characters);
  const role = at === game.attacker ? say("attacks") : at === game.defender && say("defends");
  const tokens = seat.tokens.map(
    ([token, count]) => count > 0 && h("span.chip", {}, icon("token"), `${token} ${whole(count)}`),
  );
  const faces = seat.defence.map((face, number) =>
    h(
      "li",
      { "aria-current": number === seat.face, title: number === seat.face && say("Rolled last") },
      die(number + 1),
      effectsOf(face),
    ),
  );
  return h(
    "article.player",
    {
      "aria-label": name,
      style: hue(roster.findIndex((each) => each.name === name)),
      class: !seat.isInGame && "out",
    },
    h(
      "header",
      {},
      h("b", { title: name }, name),
      h("small", {}, seat.bot ?? say("You")),
      game.question && role && h("span.chip", {}, role),
    ),
    h(
      "div.row",
      {},
      amount(say("Life"), "life", life),
      h("div.life", { style: { "--share": Math.min(life / startLife, 1) } }),
      amount(say("Mana"), "mana", seat.mana),
      amount(say("Cards in hand"), "cards", seat.held),
    ),
    h(
      "div.row.wrap",
      {},
      h("small", {}, say("Power, for {cost} mana", { cost: power.cost })),
      effectsOf(power),
    ),
    Object.entries(seat.talents).map(([moment, sentence]) =>
      h("p", {}, h("small", {}, MOMENTS[moment]), h("q", { title: sentence }, sentence)),
    ),
    h("ol.defence", { "aria-label": say("Defence die") }, faces),
    h(
      "div.row.wrap",
      {},
      seat.dice && h("span.dice", { title: say("Rolled last") }, seat.dice.map(die)),
      tokens,
      seat.standing.map((card) => h("span.chip", {}, icon("block"), game.cards[card].name)),
    ),
  );
}

/** @param {Game} game */
function ending({ winner, person, seats, step, loggedIn, isOfEditedRules }) {
  const name = winner === null ? "" : seats[winner].name;
  const title =
    winner === person
      ? say("You win.")
      : name
        ? say("{name} wins.", { name })
        : say("Nobody wins.");
  return h(
    "section.decision",
    { key: "ending" },
    h("h2.ending", { id: "next-move", tabindex: -1 }, title),
    loggedIn && h("p", { role: "status" }, say("The game is in {file}.", { file: loggedIn })),
    isOfEditedRules &&
      !loggedIn &&
      h(
        "p.meaning",
        {},
        say(
          "This game was played with unsaved edits. A log should hold games of one version of the rules.",
        ),
      ),
    h(
      "div.choices",
      {},
      !loggedIn &&
        button(say("Save to the playtest log"), () => request("log", { step }), { key: "log" }),
      button(say("New game"), () => request("leave"), { class: "primary", key: "new" }),
    ),
  );
}

/**
 * Its box runs from the bottom up, which keeps the latest turn in sight.
 * @param {Game} game
 */
function log({ log: paragraphs, pool, deck, question }) {
  const turns = paragraphs.map(([heading, ...lines]) =>
    h(
      "section",
      {},
      h("h3", {}, heading),
      lines.map((line) => h("p", {}, line)),
    ),
  );
  return h(
    "aside.log",
    { "aria-label": say("Log") },
    h(
      "header.row",
      {},
      h("h2", {}, say("Log")),
      amount(say("Mana in the pool"), "mana", pool),
      amount(say("Cards left to draw"), "cards", deck),
      question && button(say("Leave the game"), () => request("leave"), { class: "quiet" }),
    ),
    h("div.scroll", { tabindex: 0 }, h("div", { role: "log" }, turns)),
  );
}
