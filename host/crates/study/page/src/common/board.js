// A board, and on it what the array's cells do.

import { fill, html, svg } from "./dom.js";
import { placement, squareName, squaresOf } from "./words.js";

/** @import { Look } from "./record.js" */

const CELL = 100;
const EDGE = 40;

/** Each mark, as it is drawn in a cell. */
const CELL_MARKS = {
  sender: () => svg("circle", { class: "sender", cx: 50, cy: 50, r: 45 }),
  answer: () => svg("path", { class: "answer", d: "M8 30V8h22M70 8h22v22M92 70v22H70M30 92H8V70" }),
  masked: () => svg("rect", { class: "masked", width: CELL, height: CELL }),
  choice: () => svg("rect", { class: "choice", x: 5, y: 5, width: 90, height: 90, rx: 6 }),
  touched: () => svg("rect", { class: "touched", width: CELL, height: CELL }),
};

/** @param {number} square */
function corner(square) {
  return [(square % 8) * CELL, (7 - (square >> 3)) * CELL];
}

/** @param {number} square @param {SVGElement} shape */
function placed(square, shape) {
  shape.setAttribute("transform", `translate(${corner(square)})`);
  shape.dataset.square = squareName(square);
  return shape;
}

/**
 * A shape that is drawn along the x axis, turned to lead from one square to another.
 * @param {number} from @param {number} to @param {string} kind @param {(length: number) => string} path
 */
function pointing(from, to, kind, path) {
  const [[x, y], [endX, endY]] = [corner(from), corner(to)];
  const degrees = (Math.atan2(endY - y, endX - x) * 180) / Math.PI;
  const transform = `translate(${x + CELL / 2},${y + CELL / 2}) rotate(${degrees})`;
  return svg("path", { class: kind, transform, d: path(Math.hypot(endX - x, endY - y)) });
}

/** @param {number} length */
const rayPath = (length) => `M30 0H${length - 14}m-13-9l13 9-13 9`;
/** @param {number} length */
const arrowPath = (length) => `M30-8H${length - 50}v-13l34 21-34 21v-13H30z`;

function emptyBoard() {
  const cells = Array.from({ length: 64 }, (_, square) => {
    const [x, y] = corner(square);
    const shade = (square + (square >> 3)) % 2 ? "light" : "dark";
    return svg("rect", { class: shade, x, y, width: CELL, height: CELL });
  });
  const names = [..."abcdefgh"].flatMap((file, index) => [
    svg("text", { x: (index + 0.5) * CELL, y: 8 * CELL + EDGE - 9 }, file),
    svg("text", { x: -EDGE / 2 - 3, y: (7.6 - index) * CELL }, String(index + 1)),
  ]);
  return [svg("g", { class: "cells" }, ...cells, ...names), svg("g")];
}

/** @param {Element} board @param {string} fen @param {string} move @param {Look} [look] */
export function drawBoard(board, fen, move, look) {
  if (!board.lastElementChild) {
    board.setAttribute("viewBox", `${-EDGE} 0 ${8 * CELL + EDGE} ${8 * CELL + EDGE}`);
    fill(board, emptyBoard());
  }
  board.setAttribute("aria-label", `The position ${fen}`);
  const { senders = [], rays = [], answers = [], masked = [], choice } = look ?? {};
  const marks = (/** @type {keyof typeof CELL_MARKS} */ kind, /** @type {number[]} */ squares) =>
    squares.map((square) => placed(square, CELL_MARKS[kind]()));
  const pieces = placement(fen).map((letter, square) => {
    const [role, colour] = [letter.toLowerCase(), letter < "a" ? "white" : "black"];
    return letter !== "" && placed(square, svg("use", { href: `#piece-${role}`, class: colour }));
  });
  const moved = move ? squaresOf(move) : [];
  fill(/** @type {Element} */ (board.lastElementChild), [
    ...marks("touched", senders.length ? [] : moved),
    ...marks("masked", masked),
    ...marks("answer", answers),
    ...marks("choice", choice === undefined ? [] : [choice]),
    ...marks("sender", senders),
    ...rays.map((from, at) => at % 2 === 0 && pointing(from, rays[at + 1], "ray", rayPath)),
    ...pieces,
    moved.length > 0 && pointing(moved[0], moved[1], "arrow", arrowPath),
  ]);
}

/** The key to the marks. */
export function boardKey() {
  const entry = (/** @type {SVGElement} */ mark, /** @type {string} */ meaning) => {
    const cell = svg("rect", { class: "light", width: CELL, height: CELL });
    const picture = svg("svg", { class: "board", viewBox: "0 0 100 100", "aria-hidden": true }, cell, mark);
    return html("span", {}, picture, meaning);
  };
  return [
    entry(CELL_MARKS.sender(), "sends"),
    entry(svg("path", { class: "ray", d: "M12 50h74m-26-20l26 20-26 20" }), "ray"),
    entry(CELL_MARKS.answer(), "answers"),
    entry(CELL_MARKS.masked(), "masked"),
    entry(CELL_MARKS.choice(), "arbiter's choice"),
  ];
}
