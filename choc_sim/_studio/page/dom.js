// Views are plain descriptions, made anew at each change. `patch` makes the page match one, and
// keeps the elements that stay, with their focus. Text is only ever set as text.

/** @import { Child, View } from "./types.js" */

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked", "selected"]);

/** @type {WeakMap<Node, View>} */
const shown = new WeakMap();

/**
 * @param {string} selector A tag and its fixed classes, as in "li.card".
 * @param {View["attributes"]} attributes With `key` to tell siblings apart, and `style` as an object.
 * @param {Child[]} children
 * @returns {View}
 */
export function h(selector, attributes = {}, ...children) {
  return { selector, attributes, children: flattened(children) };
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function patch(parent, ...children) {
  const spare = Map.groupBy(parent.childNodes, (node) => identity(shown.get(node) ?? ""));
  const views = flattened(children);
  const nodes = views.map((view) => spare.get(identity(view))?.shift() ?? created(view, parent));
  for (const node of [...spare.values()].flat()) node.remove();
  let next = parent.firstChild;
  nodes.forEach((node, at) => {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
    update(node, views[at]);
  });
}

/**
 * @param {Child[]} children
 * @returns {(View | string)[]}
 */
function flattened(children) {
  return children.flatMap((child) => (Array.isArray(child) ? flattened(child) : child || []));
}

/** @param {View | string} view */
function identity(view) {
  if (typeof view === "string") return "";
  return `${view.selector} ${view.attributes.key ?? view.attributes.id}`;
}

/**
 * @param {View | string} view
 * @param {Element} parent
 * @returns {ChildNode}
 */
function created(view, parent) {
  if (typeof view === "string") return document.createTextNode(view);
  const [tag] = view.selector.split(".");
  const isDrawn = tag === "svg" || parent.namespaceURI === SVG;
  return isDrawn ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

/**
 * @param {ChildNode} node
 * @param {View | string} view
 */
function update(node, view) {
  if (typeof view === "string") {
    if (node.nodeValue !== view) node.nodeValue = view;
    return;
  }
  const element = /** @type {HTMLElement} */ (node);
  const before = shown.get(node)?.attributes ?? {};
  const { key: _, class: classes, ...attributes } = view.attributes;
  const fixed = view.selector.split(".").slice(1);
  assign(element, "class", [...fixed, classes].flat().filter(Boolean).join(" ") || null);
  patch(element, view.children);
  for (const name of Object.keys({ ...before, ...attributes })) {
    if (name !== "key" && name !== "class") assign(element, name, attributes[name]);
  }
  shown.set(node, view);
}

/**
 * @param {HTMLElement} element
 * @param {string} name
 * @param {View["attributes"][string]} value
 */
function assign(element, name, value) {
  if (name === "style") {
    for (const property in value) element.style.setProperty(property, value[property]);
  } else if (name.startsWith("on") || PROPERTIES.has(name)) {
    if (Reflect.get(element, name) !== value) Reflect.set(element, name, value ?? null);
  } else if (value === undefined || value === null || (value === false && !isAria(name))) {
    element.removeAttribute(name);
  } else {
    const text = value === true && !isAria(name) ? "" : String(value);
    if (element.getAttribute(name) !== text) element.setAttribute(name, text);
  }
}

/** @param {string} name */
function isAria(name) {
  return name.startsWith("aria-");
}
