// The names of the game's keys, and how a power, a face, a series or a card is shown in brief.

import { h } from "./dom.js";
import { die, icon } from "./widgets.js";
import { roughPercent, say, whole } from "./words.js";

/** @import { Printed } from "./types.js" */

/** @type {Record<string, [label: string, icon: string]>} */
export const AMOUNTS = {
  damage: [say("Damage"), "damage"],
  block: [say("Block"), "block"],
  block_percent: [say("Block, in %"), "block_percent"],
  heal: [say("Heal"), "heal"],
  mana: [say("Mana"), "mana"],
  counter: [say("Counter"), "counter"],
  steal: [say("Steal"), "steal"],
  drain: [say("Drain"), "drain"],
};

/** @type {Record<string, [label: string, icon: string]>} */
export const KINDS = {
  attack: [say("Attack"), "damage"],
  shield: [say("Shield"), "block"],
  heal: AMOUNTS.heal,
  mana: AMOUNTS.mana,
  drain: AMOUNTS.drain,
  steal: AMOUNTS.steal,
  extra_dice: [say("Extra dice"), "dice"],
  special: [say("Special"), "spark"],
  blank: [say("Blank"), "blank"],
};

/** @type {Record<string, [label: string, example: number[]]>} */
export const PATTERNS = {
  pair: [say("Pair"), [4, 4]],
  two_pairs: [say("Two pairs"), [2, 2, 5, 5]],
  three_of_a_kind: [say("Three of a kind"), [4, 4, 4]],
  small_straight: [say("Small straight"), [2, 3, 4, 5]],
  full_house: [say("Full house"), [3, 3, 3, 6, 6]],
  four_of_a_kind: [say("Four of a kind"), [4, 4, 4, 4]],
  large_straight: [say("Large straight"), [1, 2, 3, 4, 5]],
  five_of_a_kind: [say("Five of a kind"), [4, 4, 4, 4, 4]],
};

/** @type {Record<string, string>} */
export const MOMENTS = {
  setup: say("Before the first turn"),
  turn_start: say("At the start of the turn"),
  attack: say("After the dice and the card"),
  defend: say("When defending"),
  fall: say("At 0 life"),
  hurt: say("When hurt by an attack"),
  turn_end: say("At the end of the turn"),
};

/**
 * Spread round the wheel, so that neighbours differ.
 * @param {number} position
 */
export function hue(position) {
  return { "--hue": (28 + position * 137.5) % 360 };
}

/**
 * Empty for a series that lists what it needs.
 * @param {Printed} series
 */
export function patternOf({ needs, pattern, name }) {
  return needs === undefined ? (pattern ?? name ?? "") : "";
}

/**
 * Dice that make the series.
 * @param {Printed} series
 */
export function exampleOf(series) {
  const words = series.needs?.toString().trim().split(/\s+/).slice(0, 5);
  const usual = PATTERNS[patternOf(series)]?.[1].map((face) => series.faces?.at(-1) ?? face);
  const dice = (words ?? usual ?? []).map((faces) =>
    /^[1-6]$/.test(String(faces)) ? die(Number(faces)) : h("span.die.any", {}, String(faces)),
  );
  return h("span.dice", {}, dice);
}

/** @param {Printed} thing */
export function effectsOf(thing) {
  const amounts = Object.entries(AMOUNTS)
    .filter(([key]) => thing[key])
    .map(([key, [label, name]]) => amount(label, name, Number(thing[key])));
  return h(
    "span.effects",
    {},
    amounts,
    Boolean(thing.unblockable) && h("small", {}, say("Unblockable")),
    thing.does && h("q", { title: thing.does }, thing.does),
  );
}

/**
 * @param {string} label
 * @param {string} name The icon's.
 * @param {number} number
 */
export function amount(label, name, number) {
  const written = name === "block_percent" ? roughPercent(number / 100) : whole(number);
  return h("span.amount", { title: label }, icon(name), h("span.unseen", {}, label), written);
}
