// The field of an ability: it completes words, marks a mistake, and says the sentence back.

import { h } from "../dom.js";
import { idOf, parts, post, redraw, type, valueAt } from "../store.js";
import { icon } from "../widgets.js";
import { marks, priceOf, remover } from "./fields.js";

/** @import { Completions, Mistake, On, Place } from "../types.js" */

const PAUSE = 300;
const LONGEST = 4000;

/** The words on offer, in the field that has the focus. `active` is -1 until one is picked. */
let offer = /** @type {(Completions & { id: string, active: number }) | null} */ (null);

/**
 * @param {Place} place
 * @param {string} label
 */
export function sentenceField(place, label) {
  const id = idOf(place);
  const own = offer?.id === id && offer.words.length > 0 ? offer : null;
  const field = h("textarea", {
    id,
    value: String(valueAt(place) ?? ""),
    rows: 1,
    maxlength: LONGEST,
    spellcheck: "false",
    role: "combobox",
    "aria-autocomplete": "list",
    "aria-expanded": Boolean(own),
    "aria-controls": "completions",
    "aria-activedescendant": own && own.active >= 0 ? `completion-${own.active}` : null,
    ...marks(place),
    /** @param {On<HTMLTextAreaElement>} event */
    oninput({ currentTarget }) {
      type(place, currentTarget.value, PAUSE);
      void suggest(currentTarget);
    },
    /** @param {On<HTMLTextAreaElement>} event */
    onfocus: ({ currentTarget }) => currentTarget.value || suggest(currentTarget),
    onblur: withdraw,
    onkeydown: steer,
  });
  return h(
    "div.sentence",
    { key: id },
    h("label", { for: id }, icon("spark"), label),
    remover(place, label),
    field,
    verdictOn(place),
    own && listOf(own),
  );
}

/** @param {Place} place */
function verdictOn(place) {
  /** @param {{ place: Place }} each */
  const isOwn = (each) => idOf(each.place) === idOf(place);
  const sentence = String(valueAt(place) ?? "");
  const mistake = parts.document.mistakes.find(isOwn);
  if (mistake) {
    const id = `${idOf(place)}-mistake`;
    return h("p.mistake", { id }, pointedAt(sentence, mistake), mistake.message);
  }
  const steps = parts.document.meanings.find(isOwn)?.steps ?? [];
  const numbers = sentence.match(/(?<![\p{L}\d_])\d+(?!\d*d\d)/gu) ?? [];
  const prices = numbers.map((number, at) => {
    const price = priceOf([...place, at]);
    return price && h("span.priced", {}, h("code", {}, number), price);
  });
  return h("p.meaning", {}, steps.join(" "), prices);
}

/**
 * @param {string} sentence
 * @param {Mistake} mistake
 */
function pointedAt(sentence, { offset }) {
  if (offset === null) return null;
  const letters = Array.from(sentence);
  const [, word, rest] =
    letters
      .slice(offset)
      .join("")
      .match(/^(\S*)(.*)$/s) ?? [];
  return h("code", {}, letters.slice(0, offset).join(""), h("mark", {}, word || "…"), rest);
}

/** @param {NonNullable<typeof offer>} shown */
function listOf({ id, words, active }) {
  const items = words.map(({ word, meaning }, at) => {
    /** @param {Event} event */
    const onmousedown = (event) => {
      event.preventDefault(); // The field keeps the focus.
      accept(/** @type {HTMLTextAreaElement} */ (document.getElementById(id)), word);
    };
    return h(
      "li",
      { id: `completion-${at}`, role: "option", "aria-selected": at === active, onmousedown },
      h("code", {}, word),
      meaning,
    );
  });
  return h("ul.completions", { id: "completions", role: "listbox", tabindex: -1 }, items);
}

/** @param {HTMLTextAreaElement} field */
async function suggest(field) {
  const before = () => field.value.slice(0, field.selectionStart);
  const typed = before();
  offer = null;
  /** @type {Completions | null} */
  const found = await post("complete", { typed }).catch(() => null);
  if (found && typed === before() && document.activeElement === field) {
    const isWhole = found.words.some(({ word }) => word === found.begun);
    offer = isWhole ? null : { ...found, id: field.id, active: found.begun ? 0 : -1 };
    redraw();
  }
}

/** @param {On<HTMLTextAreaElement, KeyboardEvent>} event */
function steer(event) {
  const { key, currentTarget: field } = event;
  const picked = offer?.words[offer.active];
  if (picked && (key === "Enter" || (key === "Tab" && !event.shiftKey))) {
    accept(field, picked.word);
  } else if (offer?.words.length && (key === "ArrowDown" || key === "ArrowUp")) {
    const count = offer.words.length;
    offer.active =
      (key === "ArrowDown" ? offer.active + 1 : Math.max(offer.active, 0) + count - 1) % count;
    document.getElementById(`completion-${offer.active}`)?.scrollIntoView({ block: "nearest" });
    redraw();
  } else {
    if (["Escape", "Enter", "ArrowLeft", "ArrowRight", "Home", "End"].includes(key)) withdraw();
    if (key !== "Enter" || event.shiftKey) return;
  }
  event.preventDefault();
}

/**
 * @param {HTMLTextAreaElement} field
 * @param {string} word
 */
function accept(field, word) {
  const end = field.selectionStart;
  const start = end - (offer?.begun.length ?? 0);
  const space = /[\p{L}\d,:;]$/u.test(field.value.slice(0, start)) ? " " : "";
  field.setRangeText(`${space}${word} `, start, end, "end");
  field.dispatchEvent(new Event("input"));
}

function withdraw() {
  offer = null;
  redraw();
}
