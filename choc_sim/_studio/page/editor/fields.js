// The fields of the editor. Each stands for one place in the draft.

import { h } from "../dom.js";
import {
  idOf,
  isAhead,
  lookUp,
  page,
  parts,
  Refusal,
  redraw,
  send,
  set,
  type,
  valueAt,
} from "../store.js";
import { button, icon, iconButton } from "../widgets.js";
import { points, say, withInterval } from "../words.js";

/** @import { On, Place, Table, Value } from "../types.js" */

const PAUSE = 120;
const LONGEST_NAME = 200;
/** @type {Record<string, number>} */
const STEPS = { ArrowUp: 1, ArrowDown: -1, PageUp: 10, PageDown: -10 };

/** Names that are being typed, or that were refused. @type {Map<string, [string, string]>} */
const names = new Map();

/**
 * A number, with what one more of it is worth.
 * @param {Place} place
 * @param {string} label
 * @param {string} picture
 * @param {{ usual?: Value, isRemovable?: boolean }} options `usual` holds while it is empty.
 */
export function numberField(place, label, picture, { usual = 0, isRemovable = false } = {}) {
  const id = idOf(place);
  const now = () => ((valueAt(place) ?? "") === "" ? usual : valueAt(place));
  /** @param {number} by */
  const step = (by) => type(place, Math.max(0, (Number(now()) || 0) + by), 0);
  const input = h("input", {
    id,
    value: String(valueAt(place) ?? ""),
    placeholder: usual,
    inputmode: "numeric",
    autocomplete: "off",
    maxlength: 6,
    role: "spinbutton",
    "aria-valuenow": now(),
    ...marks(place),
    /** @param {On<HTMLInputElement>} event */
    oninput({ currentTarget: { value } }) {
      type(place, /^(0|[1-9]\d*)$/.test(value) ? Number(value) : value, PAUSE);
    },
    /** @param {KeyboardEvent} event */
    onkeydown(event) {
      if (!STEPS[event.key]) return;
      event.preventDefault();
      step(STEPS[event.key]);
    },
  });
  return h(
    "div.number",
    { key: id },
    h("label", { for: id }, icon(picture), label),
    isRemovable && remover(place, label),
    h(
      "span.stepper",
      {},
      button("−", () => step(-1), { tabindex: -1, "aria-label": say("One less") }),
      input,
      button("+", () => step(1), { tabindex: -1, "aria-label": say("One more") }),
    ),
    priceOf(place),
  );
}

/**
 * @param {Place} place
 * @param {string} label
 * @param {{ isRemovable?: boolean, placeholder?: string }} options
 */
export function textField(place, label, { isRemovable = false, placeholder } = {}) {
  /** @param {On<HTMLInputElement>} event */
  const oninput = (event) => type(place, event.currentTarget.value, 3 * PAUSE);
  const id = idOf(place);
  const value = String(valueAt(place) ?? "");
  return h(
    "div.text",
    { key: id },
    h("label", { for: id }, label),
    isRemovable && remover(place, label),
    h("input", { id, value, placeholder, maxlength: 2000, oninput, ...marks(place) }),
  );
}

/**
 * @param {Place} place
 * @param {string} label
 */
export function flagField(place, label) {
  /** @param {On<HTMLInputElement>} event */
  const onchange = (event) => type(place, event.currentTarget.checked, 0);
  const checked = Boolean(valueAt(place));
  return h(
    "label.flag",
    { key: idOf(place) },
    h("input", { id: idOf(place), type: "checkbox", checked, onchange, ...marks(place) }),
    label,
  );
}

/**
 * A name is sent once it is whole, since other things follow it. A refused one stays in its field.
 * @param {Table} table
 * @param {string} id
 */
export function nameField(table, id) {
  const [text, refusal] = names.get(id) ?? [parts.document.draft[table][id].name, ""];
  const input = h("input.name", {
    id: idOf([table, id, "name"]),
    value: text,
    title: text,
    maxlength: LONGEST_NAME,
    spellcheck: "false",
    "aria-label": say("Name"),
    "aria-invalid": Boolean(refusal),
    /** @param {On<HTMLInputElement>} event */
    oninput: (event) => names.set(id, [event.currentTarget.value, ""]),
    /** @param {On<HTMLInputElement>} event */
    async onchange({ currentTarget: { value: name } }) {
      try {
        await send("edit", { edit: { do: "rename", table, id, name } });
        if (names.get(id)?.[0] === name) names.delete(id);
      } catch (error) {
        if (error instanceof Refusal) names.set(id, [name, error.message]);
      }
    },
    /** @param {KeyboardEvent} event */
    onkeydown: ({ key }) => void (key === "Escape" && names.delete(id) && redraw()),
  });
  return h("div.naming", {}, input, refusal && h("p.mistake", { role: "alert" }, refusal));
}

/**
 * Give a key its first value, and go to its field.
 * @param {Place} place
 * @param {Value} value
 */
export function begin(place, value) {
  page.focus = idOf(place);
  return set([place, value]);
}

/**
 * @param {Place} place
 * @param {string} label
 */
export function remover(place, label) {
  return iconButton("close", say("Remove: {name}", { name: label }), () => set([place, null]));
}

/**
 * The attributes that show a mistake, or a change since the last save.
 * @param {Place} place
 */
export function marks(place) {
  const saved = lookUp(parts.document.saved, place);
  const isWrong = parts.document.mistakes.some((mistake) => idOf(mistake.place) === idOf(place));
  const isChanged = String(saved || "") !== String(valueAt(place) || "");
  return {
    "aria-invalid": isWrong,
    "aria-describedby": isWrong && `${idOf(place)}-mistake`,
    "data-changed": isChanged,
    title: isChanged && typeof saved === "number" && say("Saved: {value}", { value: saved }),
  };
}

/**
 * The mistakes in the keys that lie here, and in this place itself. A sentence shows its own.
 * @param {Place} place
 */
export function mistakesIn(place) {
  return parts.document.mistakes
    .filter(
      ({ place: at }) => !isSentence(at) && [at, at.slice(0, -1)].map(idOf).includes(idOf(place)),
    )
    .map(({ place: at, message, isStray }) =>
      h("p.mistake", { id: `${idOf(at)}-mistake` }, isStray && `${at.at(-1)}: `, message),
    );
}

/** @param {Place} place */
function isSentence(place) {
  return place.at(-1) === "does" || place.at(-2) === "on";
}

/**
 * Of a number that all share, it shows the largest effect on any character.
 * @param {Place} place
 */
export function priceOf(place) {
  const gains = parts.prices?.find((price) => idOf(price.place) === idOf(place))?.gains;
  if (!gains?.length) return null;
  const [largest] = gains.toSorted((one, other) => Math.abs(other.value) - Math.abs(one.value));
  const lines = gains.map((gain) => `${gain.subject}: ${withInterval(gain, points)}`);
  if (!largest.isSure) lines.push(say("It may be luck."));
  if (parts.settings.bot === "expert")
    lines.push(
      say("An estimate, since the expert has not relearnt for it. Change the number to be sure."),
    );
  const title = [say("One more is worth, in points of win rate:"), ...lines].join("\n");
  return h(
    "span.price",
    { title, class: [!largest.isSure && "unsure", isAhead() && "stale"] },
    points(largest.value),
    gains.length > 1 && h("small", {}, largest.subject),
  );
}
