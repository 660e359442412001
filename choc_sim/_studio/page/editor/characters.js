// The roster, and the sheet of one character.

import { linkTo, openCharacter } from "../address.js";
import { h } from "../dom.js";
import { edit, parts, valueAt } from "../store.js";
import { AMOUNTS, exampleOf, hue } from "../terms.js";
import { addMenu, clipped, die, iconButton } from "../widgets.js";
import { say } from "../words.js";
import { numberField } from "./fields.js";
import { dragging, dropping } from "./order.js";
import { payoutFields } from "./tables.js";
import { addButton, effectFields, fixedField, heading, talents } from "./things.js";

const OF_A_FACE = [...Object.keys(AMOUNTS).filter((key) => key !== "damage"), "does"];

export function characters() {
  const open = openCharacter();
  const entries = Object.entries(parts.document.draft.characters);
  const links = entries.map(([id, { name }], at) => {
    const isWrong = parts.document.mistakes.some(({ place }) => place[1] === id);
    const href = linkTo(["characters", id]);
    const looks = { style: hue(at), class: isWrong && "wrong" };
    const moving = { ...dragging(id), ...dropping("characters", id) };
    return h(
      "a",
      { key: id, href, "aria-current": id === open, ...looks, ...moving },
      clipped(name),
    );
  });
  return [
    h(
      "nav.roster",
      { "aria-label": say("Characters") },
      links,
      addButton("characters", say("Add a character")),
    ),
    open &&
      sheet(
        open,
        entries.findIndex(([id]) => id === open),
      ),
  ];
}

/**
 * @param {string} id
 * @param {number} position
 */
function sheet(id, position) {
  const place = ["characters", id];
  const power = [...place, "power"];
  const life = numberField([...place, "start_life"], say("Starting life"), "life", {
    usual: valueAt(["game", "start_life"]),
  });
  const faces = [1, 2, 3, 4, 5, 6].map((face) =>
    h(
      "div.face",
      { role: "group", "aria-label": say("Face {face}", { face }) },
      die(face),
      effectFields([...place, "defence", face - 1], OF_A_FACE),
    ),
  );
  const usualKeys = [
    fixedField(power, "cost", valueAt(["game", "power_cost"])),
    fixedField(power, "damage"),
    fixedField(power, "heal"),
  ];
  return h(
    "article.sheet",
    { key: id, style: hue(position) },
    heading("characters", id),
    h(
      "div.vitals",
      {},
      part(say("Life"), effectFields(place, ["approximate"], life)),
      part(say("Power"), effectFields(power, ["steal", "drain", "does"], usualKeys)),
    ),
    part(say("Defence die"), h("div.faces", {}, faces)),
    part(say("Talents"), talents(place)),
    part(say("Series of its own"), ownSeries(id)),
  );
}

/**
 * @param {string} title
 * @param {import("../types.js").Child} content
 */
function part(title, content) {
  return h("section", { key: title, "aria-label": title }, h("h3", {}, title), content);
}

/** @param {string} character */
function ownSeries(character) {
  const { characters, series: board } = parts.document.draft;
  const own = characters[character].series;
  /**
   * @param {string} series
   * @param {boolean} has
   */
  const give = (series, has) => edit({ do: "own series", character, series, has });
  const rows = Object.entries(own).map(([id, payout]) => {
    const series = { ...board[id], ...payout };
    return (
      series.name &&
      h(
        "div.own",
        { key: id, role: "group", "aria-label": series.name },
        h("div.title", {}, h("b", {}, series.name), exampleOf(series)),
        payoutFields(["characters", character, "series", id]),
        iconButton("remove", say("Remove: {name}", { name: series.name }), () => give(id, false)),
      )
    );
  });
  const common = Object.entries(board).filter(([id]) => !own[id]);
  const menu = addMenu(
    say("Give it another payout"),
    common.map(([id, { name }]) => [name, () => give(id, true)]),
  );
  return [rows, menu];
}
