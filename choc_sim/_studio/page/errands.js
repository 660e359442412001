// The dialogs of the long jobs: Balance it, and Report.

import { SECTIONS } from "./address.js";
import { h } from "./dom.js";
import { MEASURERS } from "./figures.js";
import { act, complain, parts, redraw, send } from "./store.js";
import { button, closeDialog, dialog, icon, openDialog, select } from "./widgets.js";
import { decimal, say, whole } from "./words.js";

/** @import { Child, Errand, Knob, Measurer, On, Proposal } from "./types.js" */

const GAPS = [0.01, 0.02, 0.03, 0.05];

/** @type {Knob[]} */
let knobs = [];
/** What the designer has said of each path: its range, or null for a locked one. */
const chosen = /** @type {Map<string, [number, number] | null>} */ (new Map());
const goals = { character_gap: 0.02, seat_gap: 0 };
/** @type {Measurer | null} */
let bot = null;

export async function openBalancing() {
  try {
    knobs = await send("knobs");
    openDialog(balancing);
  } catch (error) {
    complain(error);
  }
}

export async function openReporting() {
  if (parts.reporting?.stage === "running" || (await act("report"))) openDialog(reporting);
}

function balancing() {
  const errand = parts.balancing;
  const title = say("Balance it");
  if (errand?.stage === "done") {
    const { findings, proposals } = errand.result;
    const again = button(say("New search"), () => act("cancel", { errand: "balancing" }));
    const [headline, ...others] = findings;
    return dialog(
      title,
      [
        warningIf(parts.outdated.balancing),
        h("p.answer", {}, headline),
        h("div.proposals", {}, proposals.map(proposal)),
        others.map((text) => h("p.meaning", {}, text)),
      ],
      again,
    );
  }
  if (errand?.stage === "running") return running(title, "balancing", errand);
  const unlocked = knobs.filter(rangeOf);
  const start = () =>
    act("balance", {
      bot: bot ?? parts.settings.bot,
      ranges: Object.fromEntries(unlocked.map((knob) => [knob.path, rangeOf(knob)])),
      goals: Object.fromEntries(Object.entries(goals).filter(([, gap]) => gap)),
    });
  return dialog(
    title,
    [
      errand && h("p.mistake", {}, errand.reason),
      h(
        "p",
        {},
        say(
          "Unlock the numbers that may change. The search looks for the fewest and smallest changes that meet the goals.",
        ),
      ),
      goalFields(),
      SECTIONS.map(([table, label]) => knobList(table, label)),
    ],
    [
      h("p", {}, say("Unlocked: {count}", { count: unlocked.length })),
      button(say("Lock all"), lockAll),
      button(say("Search"), start, { class: "primary", disabled: !unlocked.length }),
    ],
  );
}

function reporting() {
  const errand = parts.reporting;
  const title = say("Report");
  if (errand?.stage === "running") return running(title, "reporting", errand);
  if (errand?.stage !== "done") return dialog(title, errand && h("p.mistake", {}, errand.reason));
  const { answer, folder } = errand.result;
  return dialog(
    title,
    [
      warningIf(parts.outdated.reporting),
      h("p.answer", {}, answer),
      h("p.meaning", {}, say("All the tables are in {folder}.", { folder })),
    ],
    [
      h("a.button", { href: "report/report.xlsx", download: true }, say("Download the workbook")),
      h(
        "a.button.primary",
        { href: "report/report.html", target: "_blank", autofocus: true },
        say("Open the report"),
      ),
    ],
  );
}

/** @param {boolean} isOutdated */
function warningIf(isOutdated) {
  return (
    isOutdated &&
    h("p.mistake", {}, say("The rules have changed since, so this may no longer hold."))
  );
}

/**
 * @param {string} title
 * @param {string} name
 * @param {Extract<Errand<unknown>, { stage: "running" }>} errand
 */
function running(title, name, { done, title: step }) {
  const cancel = async () =>
    (await act("cancel", { errand: name })) && name === "reporting" && closeDialog();
  return dialog(
    title,
    [h("progress", { value: done, "aria-label": title }), h("p", { role: "status" }, step)],
    [h("p", {}, say("It goes on if you close this.")), button(say("Cancel"), cancel)],
  );
}

/**
 * @param {Proposal} proposal
 * @param {number} at
 */
function proposal({ changes, outcome }, at) {
  const rows = changes.map(({ name, before, after }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, name),
      h("td", {}, whole(before), " → ", h("b", {}, whole(after))),
    ),
  );
  const apply = async () => (await act("apply", { proposal: at })) && closeDialog();
  return h(
    "article.panel",
    {},
    h("h3", {}, say("Proposal {number}", { number: at + 1 })),
    h("table", {}, rows),
    h("p.meaning", {}, outcome),
    button(say("Apply"), apply, { class: at === 0 && "primary" }),
  );
}

function goalFields() {
  /** @type {[number, string][]} */
  const gaps = GAPS.map((gap) => [
    gap,
    say("within ±{gap} points of fair", { gap: decimal(100 * gap) }),
  ]);
  /**
   * @param {string} label
   * @param {keyof typeof goals} goal
   * @param {[number, string][]} choices
   */
  const field = (label, goal, choices) =>
    h(
      "label",
      {},
      label,
      select(label, choices, goals[goal], (gap) => Object.assign(goals, { [goal]: gap })),
    );
  const player = select(say("Played by"), MEASURERS, bot ?? parts.settings.bot, (name) => {
    bot = name;
  });
  return h(
    "div.goals",
    {},
    field(say("Characters"), "character_gap", gaps),
    field(say("Seats"), "seat_gap", [[0, say("as they come")], ...gaps]),
    h("label", {}, say("Played by"), player),
  );
}

/**
 * @param {string} table
 * @param {string} label
 * @returns {Child}
 */
function knobList(table, label) {
  const own = knobs.filter((knob) => knob.table === table);
  const groups = [...Map.groupBy(own, (knob) => knob.owner)].map(([owner, each]) =>
    h("div.knobs", { key: owner }, each.map(knobField)),
  );
  return own.length > 0 && h("section", { key: label }, h("h3", {}, label), groups);
}

/** @param {Knob} knob */
function knobField(knob) {
  const range = rangeOf(knob);
  const toggle = () => {
    chosen.set(knob.path, range ? null : [knob.min, knob.max]);
    redraw();
  };
  const ends = [say("Least"), say("Most")].map((label, end) =>
    h("input", {
      type: "number",
      value: String(range?.[end]),
      "aria-label": label,
      title: label,
      /** @param {On<HTMLInputElement>} event */
      oninput({ currentTarget: { value } }) {
        if (range && value) chosen.set(knob.path, Object.assign(range, { [end]: Number(value) }));
      },
    }),
  );
  const label = [
    icon(range ? "unlocked" : "locked"),
    h("span", {}, knob.name),
    h("b", {}, whole(knob.value)),
  ];
  return h(
    "div.knob",
    { key: knob.path, role: "group", "aria-label": knob.name },
    button(label, toggle, { "aria-pressed": Boolean(range), title: knob.name }),
    range && [ends[0], "–", ends[1]],
  );
}

/**
 * @param {Knob} knob
 * @returns {[number, number] | null}
 */
function rangeOf({ path, isUsual, min, max }) {
  return chosen.has(path) ? (chosen.get(path) ?? null) : isUsual ? [min, max] : null;
}

function lockAll() {
  for (const { path } of knobs) chosen.set(path, null);
  redraw();
}
