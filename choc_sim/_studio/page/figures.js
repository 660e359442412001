// The balance, beside the editor. Figures of older rules are faded, and said to be out of date.

import { linkTo } from "./address.js";
import { h } from "./dom.js";
import { act, focusOn, idOf, isAhead, parts, set } from "./store.js";
import { button, clipped, select } from "./widgets.js";
import {
  atMost,
  decimal,
  percent,
  points,
  roughPercent,
  say,
  signed,
  whole,
  withInterval,
} from "./words.js";

/** @import { Child, Difference, Figures, Measurer, Row } from "./types.js" */

/** @type {[Measurer, string][]} */
export const MEASURERS = [
  ["expert", say("Expert")],
  ["greedy", say("Greedy bot")],
];
const VERDICTS = {
  "too strong": ["▲", say("too strong")],
  "too weak": ["▼", say("too weak")],
  balanced: ["●", say("balanced")],
  undecided: ["○", say("undecided")],
};
/** A scale grows by this much at a time, so that it stays still while figures sharpen. */
const SCALE_STEP = 0.04;
/** With more characters, the cells of the grid have no room for numbers. */
const MOST_NUMBERED = 10;
const FULL_COLOUR = 0.15;

export function figuresPanel() {
  const { figures, progress, settings } = parts;
  const stage = isAhead() && progress.stage !== "mistakes" ? "stale" : progress.stage;
  const isCurrent = ["greedy", "stand-in", "final"].includes(stage);
  const counts = [2, 3, 4].map((players) =>
    button(whole(players), () => act("measure", { ...settings, players }), {
      "aria-pressed": players === settings.players,
      "aria-label": say("{count} players", { count: players }),
    }),
  );
  return h(
    "aside.figures",
    {
      "aria-label": say("Balance"),
      "data-stage": stage,
      "data-sharp": isCurrent && progress.isSharp,
    },
    h(
      "header",
      {},
      h(
        "div.row",
        {},
        h("h2", {}, say("Balance")),
        h("small", {}, say("Players")),
        h("span.segments", {}, counts),
        select(say("Played by"), MEASURERS, settings.bot, (bot) =>
          act("measure", { ...settings, bot }),
        ),
      ),
      h("p.status", { role: "status" }, h("i"), h("span", {}, status(stage))),
    ),
    mistakes(),
    figures &&
      h("div.charts", { class: !isCurrent && "stale", inert: !isCurrent }, charts(figures)),
  );
}

/** @param {import("./types.js").Progress["stage"]} stage */
function status(stage) {
  const { figures, progress } = parts;
  if (stage === "mistakes") {
    return figures
      ? say("Out of date: the rules have mistakes.")
      : say("The rules have mistakes. Correct them first.");
  }
  if (stage === "failed") return progress.reason;
  if (!figures) return say("Starting to play. The very first time, this also compiles the engine.");
  if (stage === "stale") return say("Out of date: the new rules are being played.");
  const fields = {
    margin: atMost(figures.margin),
    games: figures.games,
    learnt: roughPercent(progress.learnt ?? 0),
  };
  if (stage === "greedy") {
    return say("Provisional: played by the greedy bot while the expert learns ({learnt}).", fields);
  }
  if (stage === "stand-in") {
    return say(
      "Provisional: the expert plays as it did before, while it relearns ({learnt}).",
      fields,
    );
  }
  const luck = say("{games} games: characters and seats are within ±{margin} points.", fields);
  if (!figures.learningMargin) return luck;
  const margin = atMost(figures.learningMargin);
  return `${luck} ${say("The expert's learning adds ±{margin}.", { margin })}`;
}

function mistakes() {
  const links = parts.document.mistakes.map(({ place, path, message, isStray }) =>
    h(
      "li",
      {},
      h("a", { href: linkTo(place), onclick: () => focusOn(idOf(place)) }, path),
      ` ${message} `,
      isStray && button(say("Remove it"), () => set([place, null])),
    ),
  );
  return links.length > 0 && h("ul.mistakes", { "aria-label": say("Mistakes") }, links);
}

/** @param {Figures} figures */
function charts(figures) {
  const seats = figures.seats.map((row) => ({
    ...row,
    subject: say("Seat {seat}", { seat: row.subject }),
  }));
  const grid =
    figures.players === 2
      ? say("The win rate of each row against each column.")
      : say("The win rate of each row, when it sits just before the column and so attacks it.");
  return [
    chart(
      say("Characters"),
      say("Win rate, and its change since the last save."),
      rates(figures.characters, figures),
    ),
    chart(say("Seats"), "", rates(seats, figures)),
    chart(say("Match-ups"), grid, matchups(figures)),
    chart(say("Length"), "", length(figures)),
    figures.cards.length > 0 &&
      chart(
        say("Cards"),
        say("The points of win rate that each adds in the opening hand."),
        lifts(figures.cards),
      ),
    remarks(figures),
  ];
}

/**
 * @param {string} title
 * @param {string} caption
 * @param {Child} content
 */
function chart(title, caption, content) {
  return h(
    "section",
    { key: title, "aria-label": title },
    h("h3", {}, title, h("small", {}, caption)),
    content,
  );
}

/**
 * @param {Row[]} rows
 * @param {Figures} figures
 */
function rates(rows, { fairShare, tolerance }) {
  const at = scale(rows, fairShare);
  const band = { "--from": at(fairShare - tolerance), "--to": at(fairShare + tolerance) };
  const lines = rows.map((row) => {
    const [mark, verdict] = row.verdict ? VERDICTS[row.verdict] : ["", ""];
    return line(
      row,
      at,
      percent,
      h("td.verdict", {}, h("span", { "aria-hidden": true }, mark), verdict),
    );
  });
  return h("table.rates", { style: band }, lines);
}

/** @param {Row[]} rows */
function lifts(rows) {
  const at = scale(rows, 0);
  return h(
    "table.rates.lifts",
    {},
    rows.map((row) => line(row, at, points, null)),
  );
}

/**
 * Where a value lies along a track that holds all the rows, from 0 to 1.
 * @param {Row[]} rows
 * @param {number} middle
 */
function scale(rows, middle) {
  const values = rows.flatMap(({ low, high, value, change }) => [
    low,
    high,
    value - (change?.value ?? 0),
  ]);
  const furthest = Math.max(SCALE_STEP, ...values.map((value) => Math.abs(value - middle)));
  const reach = SCALE_STEP * Math.ceil(furthest / SCALE_STEP);
  return (/** @type {number} */ value) => 0.5 + (value - middle) / reach / 2;
}

/**
 * @param {Row} row
 * @param {(value: number) => number} at
 * @param {(value: number) => string} written
 * @param {Child} verdict
 */
function line(row, at, written, verdict) {
  const { subject, value, low, high, change } = row;
  const saved = value - (change?.isSure ? change.value : 0);
  const style = { "--low": at(low), "--at": at(value), "--high": at(high), "--saved": at(saved) };
  const interval = withInterval(row, written);
  return h(
    "tr",
    { key: subject, "data-verdict": row.verdict },
    h("th", { scope: "row" }, clipped(subject)),
    h(
      "td",
      { title: interval },
      h(
        "div.track",
        { style, role: "img", "aria-label": interval },
        h("i.saved"),
        h("i.interval"),
        h("i.dot"),
      ),
    ),
    h("td.value", { title: interval }, written(value)),
    h("td.margin", { title: interval }, `±${atMost(Math.max(high - value, value - low))}`),
    h("td.changed", {}, changeOf(change, points)),
    verdict,
  );
}

/**
 * @param {Difference | null | undefined} change
 * @param {(value: number) => string} written
 */
function changeOf(change, written) {
  if (!change) return null;
  const fields = { change: withInterval(change, written) };
  const title = change.isSure
    ? say("Since the last save: {change}.", fields)
    : say("Since the last save: {change}. It may be luck.", fields);
  return h("span.change", { title, class: !change.isSure && "unsure" }, written(change.value));
}

/** @param {Figures} figures */
function matchups({ characters, matchups: cells, fairShare }) {
  const names = characters.map((row) => row.subject);
  const byPair = new Map(cells.map((cell) => [cell.subject.join("\n"), cell]));
  const isDense = names.length > MOST_NUMBERED;
  /** @param {string[]} pair */
  const cellOf = (...pair) => {
    const cell = byPair.get(pair.join("\n"));
    if (!cell) return h("td");
    const [character, opponent] = pair;
    const change = cell.change?.isSure ? cell.change : null;
    const title = [
      say("{character} against {opponent}: {rate}", {
        character,
        opponent,
        rate: withInterval(cell, percent),
      }),
      change ? say("Since the last save: {change}.", { change: withInterval(change, points) }) : "",
    ]
      .join("\n")
      .trim();
    const edge = (cell.value - fairShare) / FULL_COLOUR;
    return h(
      "td",
      {
        title,
        class: [edge > 0 ? "above" : "below", change && "moved"],
        style: { "--edge": Math.min(Math.abs(edge), 1) },
      },
      h(
        "span",
        { class: isDense && "unseen" },
        whole(100 * cell.value),
        change && h("small", {}, points(change.value)),
      ),
    );
  };
  /** @param {"row" | "col"} scope */
  const label = (scope) => (/** @type {string} */ name) => h("th", { scope }, clipped(name));
  return h(
    "table.grid",
    { class: isDense && "dense" },
    h("tr", {}, h("td"), names.map(label("col"))),
    names.map((name) =>
      h(
        "tr",
        {},
        label("row")(name),
        names.map((other) => cellOf(name, other)),
      ),
    ),
  );
}

/** @param {Figures} figures */
function length({ turns, lengths, timeouts }) {
  const tallest = Math.max(...lengths.map(([, share]) => share));
  const bars = lengths.map(([count, share]) =>
    h("i", { title: `${whole(count)}: ${percent(share)}`, style: { "--share": share / tallest } }),
  );
  const ends = [lengths[0], lengths[lengths.length - 1]].map(([count]) =>
    h("small", {}, whole(count)),
  );
  return h(
    "div.length",
    {},
    h(
      "p",
      {},
      h("b", { title: withInterval(turns, decimal) }, decimal(turns.value)),
      changeOf(turns.change, signed),
      h("small", {}, say("turns on average")),
      timeouts > 0 && h("small", {}, say("Time-outs: {share}", { share: percent(timeouts) })),
    ),
    h("div.histogram", { "aria-hidden": true }, h("div.bars", {}, bars), h("div.row", {}, ends)),
  );
}

/** @param {Figures} figures */
function remarks({ isSample, learningMargin, players }) {
  const { oddities, draft, meanings } = parts.document;
  const isGreedy = parts.progress.stage === "greedy" || parts.settings.bot === "greedy";
  const notes = Object.values(draft.characters).filter((character) => character.approximate);
  const lines = [
    ...oddities,
    ...notes.map(({ name, approximate = "" }) =>
      say("{name} is entered approximately: {note}", { name, note: approximate }),
    ),
    isGreedy &&
      meanings.length > 0 &&
      say("The greedy bot pays no heed to abilities, so it misplays them."),
    learningMargin > 0 &&
      say(
        "The expert's learning could move each win rate by another ±{margin} points. Verdicts and changes allow for that.",
        { margin: atMost(learningMargin) },
      ),
    isSample &&
      say("There are too many seatings to play all. These figures are of an even sample of them."),
    players > 2 && say("No bot makes alliances or plays out of spite."),
    Boolean(draft.assumed) && say("These numbers stand in for those of the printed game."),
  ].filter(Boolean);
  return (
    lines.length > 0 &&
    chart(
      say("Bear in mind"),
      "",
      h(
        "ul.remarks",
        {},
        lines.map((text) => h("li", {}, text)),
      ),
    )
  );
}
