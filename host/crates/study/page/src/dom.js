// Elements and canvases. Text only ever enters the page as text nodes.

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

/** @param {Attributes} attributes @param {() => void} action @param {Content[]} contents */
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

/** A canvas that has been wiped, measured in CSS pixels, with the theme's colours. */
export class Sheet {
  /** @param {string} id */
  constructor(id) {
    const canvas = /** @type {HTMLCanvasElement} */ (byId(id));
    this.width = canvas.clientWidth;
    this.height = canvas.clientHeight;
    canvas.width = this.width * devicePixelRatio;
    canvas.height = this.height * devicePixelRatio;
    this.style = getComputedStyle(canvas);
    /** @type {Record<string, string>} */
    this.colours = {};
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.font = `12px ${this.style.fontFamily}`;
    this.pen.textBaseline = "middle";
  }

  /** @param {string} name */
  colour(name) {
    this.colours[name] ??= this.style.getPropertyValue(`--${name}`);
    return this.colours[name];
  }

  /** @param {string} colour @param {number} x @param {number} y @param {number} width @param {number} height */
  box(colour, x, y, width, height) {
    this.pen.fillStyle = this.colour(colour);
    this.pen.fillRect(x, y, width, height);
    if (colour !== "cancelled") return;
    for (let stripe = y + 2; stripe < y + height - 1; stripe += 4) this.box("card", x, stripe, width, 1.5);
  }

  /** @param {number} x @param {number} y @param {number} width @param {number} height */
  outline(x, y, width, height) {
    this.pen.strokeStyle = this.colour("ink");
    this.pen.lineWidth = 2;
    this.pen.strokeRect(x, y, width, height);
  }

  /**
   * Writes the first of some texts that fits in `room`.
   * @param {string} colour @param {string[]} texts @param {number} x @param {number} y @param {number} room
   * @param {CanvasTextAlign} align
   */
  write(colour, texts, x, y, room = Infinity, align = "left") {
    this.pen.fillStyle = this.colour(colour);
    this.pen.textAlign = align;
    this.pen.fillText(texts.find((text) => this.pen.measureText(text).width <= room) ?? "", x, y);
  }
}
