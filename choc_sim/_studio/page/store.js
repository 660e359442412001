// What the page knows, and its talk with the server. The server's bulletin is the only truth: the
// page adds just what is typed and not yet answered, and which screen is open.

import { say } from "./words.js";

/** @import { News, Parts, Place, Value } from "./types.js" */

export const parts = /** @type {Parts} */ ({});

export const page = {
  /** @type {(() => import("./types.js").Child) | null} */
  dialog: null,
  /** The last refusal. */
  notice: "",
  /** The id of an element that gets the focus as soon as it is there. */
  focus: "",
  hasStopped: false,
};

export class Refusal extends Error {
  offersCopy = false;
}

/** @type {Map<string, { place: Place, value: Value, isSent: boolean }>} */
const typed = new Map();
let serial = 0;
let lastTyped = "";
let commandsOut = 0;
let typingTimer = 0;
let isDrawn = true;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let draw = () => {};

/**
 * Follow the bulletin for as long as the studio runs.
 * @param {() => void} drawing
 */
export async function follow(drawing) {
  draw = drawing;
  try {
    for (;;) {
      await whenVisible();
      take(await (await fetch(`news?after=${serial}`)).json());
    }
  } catch {
    page.hasStopped = true;
    redraw();
  }
}

export function redraw() {
  if (!isDrawn) return;
  isDrawn = false;
  requestAnimationFrame(() => {
    isDrawn = true;
    draw();
  });
}

/** @param {string} id Of an element, which need not be on the page yet. */
export function focusOn(id) {
  page.focus = id;
  redraw();
}

/**
 * Send a command at once. It throws a `Refusal` with the server's reason.
 * @param {string} command
 * @param {object} body
 */
export async function post(command, body = {}) {
  const request = { method: "POST", body: JSON.stringify(body), keepalive: command === "edit" };
  const answer = await (await fetch(`do/${command}?after=${serial}`, request)).json();
  if ("reason" in answer) throw Object.assign(new Refusal(answer.reason), answer);
  take(answer);
  return answer.result;
}

/**
 * Send a command after all that was typed or sent before it.
 * @param {string} command
 * @param {object} body
 */
export function send(command, body = {}) {
  stopTyping();
  page.notice = "";
  return inTurn(() => post(command, body));
}

/**
 * As `send`, but a refusal is shown. It tells whether the command was carried out.
 * @param {string} command
 * @param {object} body
 */
export function act(command, body = {}) {
  return send(command, body).then(() => true, complain);
}

/** @param {object} change One of the edits of editing/edits.py. */
export function edit(change) {
  return act("edit", { edit: change });
}

/** @param {[Place, Value][]} values */
export function set(...values) {
  return edit({ do: "set", values });
}

/**
 * Show a value at once, and send it when typing pauses. One stay in a field is one step of undo.
 * @param {Place} place
 * @param {Value} value
 * @param {number} milliseconds
 */
export function type(place, value, milliseconds) {
  typed.set(idOf(place), { place, value, isSent: false });
  clearTimeout(typingTimer);
  typingTimer = setTimeout(sendTyped, milliseconds);
  redraw();
}

/** It resolves once the server has all that was typed. */
export function stopTyping() {
  sendTyped();
  queue = queue.then(() => {
    lastTyped = "";
  });
  return queue;
}

/** Whether the server has yet to hear of a change, so that its figures may be of older rules. */
export function isAhead() {
  return typed.size > 0 || commandsOut > 0;
}

/** @param {unknown} error */
export function complain(error) {
  page.notice = error instanceof Refusal ? error.message : say("The studio does not answer.");
  redraw();
  return false;
}

/** @param {Place} place */
export function idOf(place) {
  return place.join("-");
}

/** @param {Place} place */
export function valueAt(place) {
  return typed.get(idOf(place))?.value ?? lookUp(parts.document.draft, place);
}

/**
 * @param {object} draft
 * @param {Place} place
 * @returns {Value | undefined}
 */
export function lookUp(draft, place) {
  return place.reduce((holder, part) => holder?.[part], Object(draft));
}

function sendTyped() {
  for (const [id, entry] of typed) {
    if (entry.isSent) continue;
    entry.isSent = true;
    inTurn(() => {
      const continues = id === lastTyped;
      lastTyped = id;
      return post("edit", { edit: { do: "set", values: [[entry.place, entry.value]], continues } });
    })
      .catch(complain)
      .finally(() => typed.get(id) === entry && typed.delete(id));
  }
}

/**
 * @template Result
 * @param {() => Promise<Result>} request
 */
function inTurn(request) {
  commandsOut += 1;
  const answered = queue.then(request).finally(() => {
    commandsOut -= 1;
    redraw();
  });
  queue = answered.catch(() => {});
  return answered;
}

/** @param {News} news */
function take(news) {
  if (news.serial > serial) {
    serial = news.serial;
    Object.assign(parts, news.parts);
    redraw();
  }
}

/** A browser opens only a few connections to one server, so hidden tabs must not hold any. */
async function whenVisible() {
  while (document.hidden) {
    await new Promise((go) => document.addEventListener("visibilitychange", go, { once: true }));
  }
}
