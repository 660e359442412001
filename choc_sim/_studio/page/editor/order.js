// Putting the things of a table in another order, by dragging or with the arrow keys.

import { edit, focusOn, idOf, parts } from "../store.js";
import { iconButton } from "../widgets.js";
import { say } from "../words.js";

/** @import { Table } from "../types.js" */

/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

/** The id of the thing that is being dragged. */
let dragged = "";

/**
 * @param {Table} table
 * @param {string} id
 */
export function grip(table, id) {
  const own = idOf([table, id, "grip"]);
  /** @param {KeyboardEvent} event */
  const onkeydown = async (event) => {
    if (!STEPS[event.key]) return;
    event.preventDefault();
    const ids = Object.keys(parts.document.draft[table]);
    const to = ids[ids.indexOf(id) + STEPS[event.key]];
    if (to && (await edit({ do: "move", table, id, to }))) focusOn(own);
  };
  const label = say("Move it: drag, or use the arrow keys");
  return iconButton("grip", label, () => focusOn(own), { id: own, onkeydown, ...dragging(id) });
}

/**
 * The attributes of an element by which a thing can be dragged.
 * @param {string} id
 */
export function dragging(id) {
  return {
    draggable: "true",
    /** @param {DragEvent} event */
    ondragstart({ dataTransfer }) {
      dataTransfer?.setData("application/x-choc-sim", id); // Some browsers drag nothing without it.
      dragged = id;
    },
    ondragend() {
      dragged = "";
    },
  };
}

/**
 * The attributes of an element on which another thing can be dropped, to take this one's position.
 * @param {Table} table
 * @param {string} to
 */
export function dropping(table, to) {
  return {
    /** @param {DragEvent} event */
    ondragover: (event) => void (dragged && event.preventDefault()),
    /** @param {DragEvent} event */
    ondrop(event) {
      if (!dragged) return;
      event.preventDefault();
      void edit({ do: "move", table, id: dragged, to });
    },
  };
}
