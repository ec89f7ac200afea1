// The stack: the registers of each ply.

import { byId, fill, html } from "../common/dom.js";
import { about } from "../common/record.js";
import { scoreText } from "../common/words.js";

/** @import { Level, Scene } from "./film.js" */

/** @param {Level | undefined} level @returns {Level[]} */
function levelsDownTo(level) {
  return level ? [...levelsDownTo(level.above), level] : [];
}

/** @param {Scene} scene */
export function drawStack(scene) {
  const row = (/** @type {Level} */ level) => {
    const { ply, side, depth, alpha, beta, move } = level;
    const mover = html("i", { class: `side ${side.toLowerCase()}`, role: "img", "aria-label": side });
    const cells = [depth > 0 ? String(depth) : "captures", scoreText(alpha), scoreText(beta), move];
    return html(
      "tr",
      { class: level === scene.level ? "present" : undefined },
      html("th", { scope: "row" }, mover, String(ply)),
      ...cells.map((text) => html("td", {}, text)),
    );
  };
  const heads = ["ply", "depth", "alpha", "beta", "move"].map((head) => html("th", { scope: "col" }, head));
  const hasStack = about.handoff !== "moves";
  fill(byId("stack"), hasStack ? [html("tr", {}, ...heads), ...levelsDownTo(scene.level).map(row)] : []);
  byId("stack-about").textContent = hasStack
    ? "Alpha is the score that the mover is sure of, and beta the most that the opponent will allow. Each ply swaps and negates them."
    : "On its tester the chip only finds moves. The host keeps alpha and beta.";
}
