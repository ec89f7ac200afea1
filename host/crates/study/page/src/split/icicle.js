// One search of the root as an icicle chart, which shows at a glance where the host ends and the chips begin.

import { byId } from "../common/dom.js";
import { lineTo } from "../common/record.js";
import { Sheet } from "../common/sheet.js";
import { change, selection } from "../common/view.js";
import { isAside, nodeName } from "../common/words.js";
import { workerOf } from "./traits.js";

/** @import { TreeNode } from "../common/record.js" */
/** @typedef {{node: TreeNode, left: number, right: number, row: number, rows: number}} Bar */

const PLY_AXIS = 44;

/** @type {Bar[]} */
let bars = [];
let rowHeight = 1;

/**
 * Lays out the nodes that cover the middle of a pixel, and those of the selected line.
 * @param {TreeNode} node @param {number} left @param {number} right @param {TreeNode[]} line
 */
function layOutBars(node, left, right, line) {
  if (Math.round(left) === Math.round(right) && !line.includes(node)) return;
  const rows = workerOf(node) === "chip" ? node.depth + 1 : 1;
  bars.push({ node, left: Math.round(left), right: Math.round(right), row: node.ply, rows });
  // Searches that ran side by side took longer in sum than their parent did.
  const sum = node.children.reduce((time, child) => time + child.duration + 1, 0);
  const scale = (right - left) / Math.max(sum, node.leftOut ? node.duration : 0);
  let edge = left;
  for (const child of node.children) {
    const next = edge + (child.duration + 1) * scale;
    layOutBars(child, edge, next, line);
    edge = next;
  }
}

/** @param {Sheet} sheet @param {Bar} bar */
function drawBar(sheet, { node, left, right, row, rows }) {
  const [width, top] = [right - left, row * rowHeight + 1];
  const colour = ["Cancelled", "Stopped"].includes(node.settled) ? "cancelled" : workerOf(node);
  sheet.box(colour, left, top, width > 3 ? width - 1 : width, rows * rowHeight - 1);
  if (width < 20 || rowHeight < 13 || colour === "cancelled") return;
  const names = [nodeName(node), node.branch === "Move" ? node.san : ""];
  sheet.write(`on-${colour}`, names, left + width / 2, top + rowHeight / 2, width - 5, "center");
}

/** @param {TreeNode} selected */
export function drawIcicle(selected) {
  const [sheet, line] = [new Sheet("icicle"), lineTo(selected)];
  byId("icicle-title").textContent = `The search to depth ${line[0].depth}`;
  bars = [];
  layOutBars(line[0], PLY_AXIS, sheet.width - 2, line);
  const rows = bars.reduce((most, bar) => Math.max(most, bar.row + bar.rows), 4);
  rowHeight = (sheet.height - 2) / rows;
  for (let row = 0; row < rows - (rowHeight < 13 ? 1 : 0); row += Math.ceil(14 / rowHeight)) {
    sheet.write("faint", [`ply ${row}`], 0, Math.max(7, (row + 0.5) * rowHeight + 1));
  }
  const bar = bars.find(({ node }) => node === selected);
  // A second search of a position has the same ply, so its parent's bar stands for it.
  bars = bars.filter(({ node }) => !isAside(node));
  for (const each of bars) drawBar(sheet, each);
  if (bar)
    sheet.outline(bar.left - 1, bar.row * rowHeight + 1, bar.right - bar.left + 1, bar.rows * rowHeight - 1);
}

export function setUpIcicle() {
  byId("icicle").addEventListener("click", ({ offsetX, offsetY }) => {
    const above = (/** @type {Bar} */ { left, right, row }) =>
      left <= offsetX && offsetX < right && row * rowHeight <= offsetY;
    const bar = bars.findLast(above);
    if (bar) change(selection(bar.node));
  });
}
