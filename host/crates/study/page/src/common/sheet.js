// Drawing on a canvas.

import { byId } from "./dom.js";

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
