// Elements. Text only ever enters the page as text nodes.

/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */
/** @typedef {Node | string | false | undefined} Content */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Content[]} contents
 */
function furnish(element, attributes, contents) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  return fill(element, contents);
}

/**
 * Replaces what an element holds.
 * @template {Element} T
 * @param {T} element
 * @param {Content[]} contents
 */
export function fill(element, contents) {
  element.replaceChildren(...contents.filter((content) => content !== false && content !== undefined));
  return element;
}

/** @param {string} tag @param {Attributes} attributes @param {Content[]} contents */
export function html(tag, attributes = {}, ...contents) {
  return furnish(document.createElement(tag), attributes, contents);
}

/** @param {string} tag @param {Attributes} attributes @param {Content[]} contents */
export function svg(tag, attributes = {}, ...contents) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, contents);
}

/** @param {Attributes} attributes @param {(event: MouseEvent) => void} action @param {Content[]} contents */
export function button(attributes, action, ...contents) {
  const element = html("button", { type: "button", ...attributes }, ...contents);
  element.addEventListener("click", action);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id @param {() => void} action */
export function onPress(id, action) {
  byId(id).addEventListener("click", action);
}

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

/**
 * How many of some sorted things pass a test that the first ones pass.
 * @template T
 * @param {ArrayLike<T>} sorted
 * @param {(thing: T) => boolean} passes
 */
export function countWhile(sorted, passes) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(sorted[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}
