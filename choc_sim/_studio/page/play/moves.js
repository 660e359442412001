// The person's decision: only the moves that are legal are offered.

import { h } from "../dom.js";
import { complain, focusOn, page, post, redraw, stopTyping } from "../store.js";
import { amount, effectsOf, exampleOf, KINDS, PATTERNS } from "../terms.js";
import { button, die, icon } from "../widgets.js";
import { roughPercent, say, whole, withInterval } from "../words.js";

/** @import { Child, Cup, Game, Printed, Question, Thing } from "../types.js" */

const NONE = -1;
const NO = 0;
const YES = 1;

/** The positions of the dice that are kept. */
const kept = /** @type {Set<number>} */ (new Set());
/** By position: how often it was rolled, so that only a die that is rolled tumbles. */
const throws = [0, 0, 0, 0, 0];
/** The command that the server has yet to answer. */
export let awaited = "";

/**
 * Bots may think for seconds, so a game's commands do not hold up the editor's.
 * @param {string} command
 * @param {object} body
 */
export async function request(command, body = {}) {
  if (awaited) return;
  awaited = command;
  page.notice = "";
  redraw();
  await stopTyping();
  await post(command, body).catch(complain);
  awaited = "";
  if (command !== "advise" && !("rerolled" in body)) kept.clear();
  focusOn("next-move");
}

/**
 * @param {Game} game
 * @param {Question} question
 */
export function decision(game, question) {
  const [title, choices] = offer(game, question);
  return h(
    "section.decision",
    { "aria-label": say("Your move"), "aria-busy": Boolean(awaited) },
    h("h2", { id: "next-move", tabindex: -1, "aria-live": "polite" }, title),
    choices,
    h("p.advice", { role: "status" }, adviceOn(game)),
  );
}

/** @param {Game} game */
function adviceOn({ step, advice }) {
  if (awaited === "advise") return say("The expert is thinking. The first time, it must learn.");
  if (!advice) {
    const ask = () => request("advise", { step });
    return button([icon("spark"), say("Ask the expert")], ask, { class: "quiet" });
  }
  const chance = withInterval({ ...advice, value: advice.chance }, roughPercent);
  return [
    icon("spark"),
    say("The expert's move is marked. If it played on for you, you would win {chance}.", {
      chance,
    }),
  ];
}

/**
 * The person's hand. Its cards are buttons while one is to be played.
 * @param {Game} game
 */
export function hand(game) {
  const isChoosing = game.question?.decision === "card";
  const cards = game.hand.map((card) => {
    const [, picture] = KINDS[game.cards[card].kind ?? "blank"];
    const looks = { class: "playing-card", "data-icon": picture, disabled: !isChoosing };
    return choice(
      game,
      card,
      cardFace(game.cards[card]),
      isChoosing ? looks : { ...looks, "data-advised": false },
    );
  });
  return (
    cards.length > 0 && h("div.hand", { role: "group", "aria-label": say("Your hand") }, cards)
  );
}

/**
 * @param {Game} game
 * @param {Question} question
 * @returns {[title: Child, choices: Child]}
 */
function offer(game, { decision: kind, legal, cup, damage = 0, option = "" }) {
  /**
   * @param {Child} yes
   * @param {Child} no
   */
  const either = (yes, no) => h("div.choices", {}, choice(game, YES, yes), choice(game, NO, no));
  const { power } = game.seats[game.person];
  switch (kind) {
    case "power":
      return [
        say("Use your power, or roll the dice?"),
        either([say("Use the power"), effectsOf(power)], [icon("dice"), say("Roll the dice")]),
      ];
    case "card":
      return [
        say("Play a card from your hand."),
        [hand(game), legal.includes(NONE) && choice(game, NONE, say("Play no card"))],
      ];
    case "victim": {
      const victims = legal.map((seat) =>
        choice(game, seat, [
          game.seats[seat].name,
          amount(say("Mana"), "mana", game.seats[seat].mana),
        ]),
      );
      return [say("Whom do you steal from?"), h("div.choices", {}, victims)];
    }
    case "shield":
      return [
        say("An attack card is about to deal you {damage} damage.", { damage }),
        either([icon("block"), say("Use a shield")], say("Keep the shield")),
      ];
    case "option":
      return [option, either(say("Do it"), say("Decline"))];
    default:
      return [
        [
          kind === "extra aim" && h("span.chip", {}, say("Extra dice")),
          cup?.rollsLeft
            ? say("Pick the dice to keep and reroll the others, or claim a series.")
            : say("No roll is left. What do you claim?"),
        ],
        cup && [diceOf(game, cup), claims(game, legal, cup)],
      ];
  }
}

/**
 * @param {Game} game
 * @param {number} answer
 * @param {Child} label
 * @param {object} attributes
 */
function choice({ step, advice }, answer, label, attributes = {}) {
  const isAdvised = advice?.answer === answer && advice.rerolled.length === 0;
  const choose = () => request("move", { step, answer });
  const note = isAdvised && say("The expert's move");
  return button(label, choose, { "data-advised": isAdvised, title: note, ...attributes });
}

/**
 * @param {Game} game
 * @param {Cup} cup
 */
function diceOf({ step, advice }, { dice, rollsLeft, wilds }) {
  const rerolled = [...dice.keys()].filter((at) => !kept.has(at));
  const isRerollAdvised = Boolean(advice?.rerolled.length);
  const buttons = dice.map((face, at) => {
    const toggle = () => {
      if (!kept.delete(at)) kept.add(at);
      redraw();
    };
    return button(die(face), toggle, {
      key: `${at} ${throws[at]}`,
      class: "rolled",
      disabled: !rollsLeft,
      "aria-label": say("Keep the {face}", { face }),
      "aria-pressed": rollsLeft > 0 && kept.has(at),
      "data-advised": isRerollAdvised && !advice?.rerolled.includes(at),
    });
  });
  const reroll = async () => {
    await request("move", { step, rerolled });
    for (const at of rerolled) throws[at] += 1;
  };
  return h(
    "div.cup",
    {},
    h("div.row", {}, buttons),
    h(
      "div.rolling",
      {},
      button([icon("dice"), say("Reroll")], reroll, {
        class: "primary",
        disabled: !rollsLeft || !rerolled.length,
        "data-advised": isRerollAdvised,
      }),
      h("small", {}, say("Rolls left: {count}", { count: rollsLeft })),
      wilds > 0 && h("small", {}, say("Wilds: {count}", { count: wilds })),
    ),
  );
}

/**
 * @param {Game} game
 * @param {number[]} legal
 * @param {Cup} cup
 */
function claims(game, legal, { metAsRolled }) {
  const board = game.seats[game.person].board.map((series, at) => {
    const needsWild = legal.includes(at) && !metAsRolled.includes(at);
    const label = [
      h("b", {}, PATTERNS[series.name]?.[0] ?? series.name),
      exampleOf(series),
      effectsOf(series),
      needsWild && h("small", {}, say("with a wild")),
    ];
    return choice(game, at, label, { disabled: !legal.includes(at) });
  });
  return h(
    "div.claims",
    { role: "group", "aria-label": say("Board") },
    board,
    choice(game, NONE, say("Claim nothing"), { class: "quiet" }),
  );
}

/** @param {Thing & Printed} card */
function cardFace({ name, kind = "blank", amount: size, cost, does }) {
  const [label, picture] = KINDS[kind];
  return [
    h("b", { title: name }, name),
    h("span.art", {}, icon(picture), Boolean(size) && h("b", {}, whole(Number(size)))),
    h("small", {}, label, Boolean(cost) && amount(say("Cost in mana"), "mana", Number(cost))),
    does && h("q", { title: does }, does),
  ];
}
