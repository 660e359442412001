// The frame of the page: its bar, its tabs, saving, and the keys that work everywhere.

import { openCharacter, SECTIONS, section } from "./address.js";
import { h, patch } from "./dom.js";
import { characters } from "./editor/characters.js";
import { board, cards, game, tokens } from "./editor/tables.js";
import { openBalancing, openReporting } from "./errands.js";
import { figuresPanel } from "./figures.js";
import { play } from "./play/table.js";
import {
  act,
  complain,
  follow,
  page,
  parts,
  post,
  Refusal,
  redraw,
  send,
  stopTyping,
} from "./store.js";
import {
  button,
  closeDialog,
  closeOtherMenus,
  dialog,
  icon,
  iconButton,
  openDialog,
} from "./widgets.js";
import { points, reference, roughPercent, say } from "./words.js";

/** @import { Errand, Section } from "./types.js" */

const EDITORS = { characters, cards, series: board, tokens, game };

/** What the server was last told is on the screen. */
let lookedAt = "";

function draw() {
  if (page.hasStopped) {
    const advice = say("Start it again, and open the address that it prints. Your edits are kept.");
    patch(
      document.body,
      h(
        "article.panel.stopped",
        { role: "alert" },
        h("h2", {}, say("The studio has stopped.")),
        h("p", {}, advice),
      ),
    );
    return;
  }
  if (!parts.document) return;
  const open = section();
  const screen =
    open === "play"
      ? play()
      : [h("main.editor", { key: open }, EDITORS[open](), legend(open)), figuresPanel()];
  patch(document.body, bar(), banner(), h("div.screen", {}, screen), page.dialog?.() ?? notice());
  document.title = `${parts.document.isEdited ? "• " : ""}${parts.document.draft.name ?? ""} · choc-sim`;
  showDialog();
  giveFocus();
  if (open !== "play") tellWhatIsShown(open);
}

function bar() {
  const { file, isEdited, canUndo, canRedo, mistakes } = parts.document;
  const tabs = SECTIONS.map(([name, label, picture]) => {
    const isWrong = mistakes.some(({ place }) => place[0] === name);
    const current = name === section() && "page";
    return h(
      "a",
      { href: `#${name}`, title: label, "aria-current": current, class: isWrong && "wrong" },
      icon(picture),
      h("span", {}, label),
    );
  });
  const state = isEdited ? say("Unsaved edits") : file ? say("Saved") : say("Not in a file yet");
  return h(
    "header.bar",
    {},
    h("img", { src: "icon.svg", alt: "choc-sim" }),
    h(
      "div.file",
      { class: isEdited && "edited" },
      h("h1", { title: file }, file ?? say("The shipped game")),
      h("small", { role: "status" }, state),
    ),
    h("nav", {}, tabs),
    iconButton("undo", say("Undo"), () => act("undo"), { disabled: !canUndo }),
    iconButton("redo", say("Redo"), () => act("redo"), { disabled: !canRedo }),
    errandButton("scales", say("Balance it"), parts.balancing, openBalancing),
    errandButton("report", say("Report"), parts.reporting, openReporting),
    button(say("Save"), save, {
      class: "primary",
      key: "save",
      disabled: Boolean(file) && !isEdited,
    }),
  );
}

/**
 * @param {string} picture
 * @param {string} label
 * @param {Errand<unknown> | null | undefined} errand
 * @param {() => unknown} open
 */
function errandButton(picture, label, errand, open) {
  const progress = errand?.stage === "running" && h("small", {}, roughPercent(errand.done));
  return button([icon(picture), label, progress], open, { key: picture });
}

function banner() {
  const { file, isChangedElsewhere, isEdited, unreadable } = parts.document;
  /** @param {boolean} keep */
  const reload = (keep) => () => act("reload", { keep });
  if (unreadable) {
    return h(
      "div.banner",
      { role: "alert" },
      h("p", {}, say("The file can no longer be read."), "\n", unreadable),
    );
  }
  return (
    isChangedElsewhere &&
    h(
      "div.banner",
      { role: "alert" },
      h("p", {}, say("{file} was changed outside the studio.", { file: file ?? "" })),
      isEdited &&
        button(say("Load it, and keep my edits on top"), reload(true), { class: "primary" }),
      button(isEdited ? say("Load it, and drop my edits") : say("Load it"), reload(false)),
      button(say("Save mine as a copy"), () => act("save", { copy: true })),
    )
  );
}

/** @param {Section} open */
function legend(open) {
  const words = say("beside a number is what one more would do to the win rate, in points.");
  const isNeeded = parts.prices?.some(({ place }) => place[0] === open);
  return isNeeded && h("p.legend", {}, h("b", {}, points(0.01)), ` ${words}`);
}

function notice() {
  const dismiss = () => {
    page.notice = "";
    redraw();
  };
  return (
    page.notice &&
    h(
      "div.notice",
      { role: "alert" },
      h("p", {}, page.notice),
      iconButton("close", say("Close"), dismiss),
    )
  );
}

async function save() {
  try {
    await send("save");
  } catch (error) {
    if (!(error instanceof Refusal && error.offersCopy)) return complain(error);
    const copy = async () => (await act("save", { copy: true })) && closeDialog();
    const advice = say("The studio can save a copy beside it instead, and go on with that.");
    openDialog(() =>
      dialog(
        say("The file is left as it is"),
        [h("p.reason", {}, error.message), h("p", {}, advice)],
        button(say("Save a copy"), copy, { class: "primary", autofocus: true }),
      ),
    );
  }
}

/** One whose content changes may lose the control that had the focus. */
function showDialog() {
  const shown = document.querySelector("dialog");
  if (!shown?.open) shown?.showModal();
  else if (document.activeElement === document.body) {
    const first = shown.querySelector("[autofocus]") ?? shown.querySelector("button");
    if (first instanceof HTMLElement) first.focus();
  }
}

function giveFocus() {
  const element = document.getElementById(page.focus);
  if (!element) return;
  page.focus = "";
  element.focus();
  if (element instanceof HTMLInputElement) element.select();
}

/** @param {string} table */
function tellWhatIsShown(table) {
  const shown = { table, id: table === "characters" ? openCharacter() : undefined };
  if (lookedAt !== JSON.stringify(shown)) {
    lookedAt = JSON.stringify(shown);
    post("look", shown).catch(complain);
  }
}

/** @param {KeyboardEvent} event */
function shortcut(event) {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || page.dialog) return;
  const command = { s: "save", y: "redo", z: event.shiftKey ? "redo" : "undo" }[
    event.key.toLowerCase()
  ];
  if (!command) return;
  event.preventDefault();
  // A name is sent only when its field is left.
  if (event.target instanceof HTMLElement && event.target.matches(".name")) event.target.blur();
  void (command === "save" ? save() : act(command));
}

document.documentElement.lang = reference.language;
addEventListener("hashchange", redraw);
addEventListener("keydown", shortcut);
addEventListener("focusout", stopTyping);
addEventListener("focusin", closeOtherMenus);
addEventListener("pointerdown", closeOtherMenus);
addEventListener("beforeunload", stopTyping);
addEventListener("focus", () => {
  lookedAt = ""; // Another tab may have been used meanwhile.
  redraw();
});
await follow(draw);
