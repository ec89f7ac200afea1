// The stack and the ledger.

import { stateName } from "./diagram.js";
import { byId, fill, html } from "./dom.js";
import { about } from "./record.js";
import { counted, grouped, scoreText } from "./words.js";

/** @import { Level, Reel, Scene } from "./film.js" */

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

/** @param {Reel} reel @param {Scene} scene @param {number} clock */
export function drawLedger(reel, scene, clock) {
  const [{ ledger, job }, sofar] = [reel.film, reel.ledgerAt(clock)];
  const percent = (/** @type {number} */ clocks) => `width:${(100 * clocks) / Math.max(...ledger)}%`;
  const rows = about.states.map(({ name }, index) => {
    const [clocks, whole] = [sofar[name] ?? 0, ledger[index]];
    const bars = [html("i", { style: percent(whole) }), html("b", { style: percent(clocks) })];
    return (
      whole > 0 &&
      html(
        "tr",
        { "data-state": name, class: name === scene.state ? "present" : undefined },
        html("th", { scope: "row" }, stateName(name)),
        html("td", { class: "bar" }, html("div", {}, ...bars)),
        html("td", { class: "sofar" }, grouped(clocks)),
        html("td", { class: "whole" }, grouped(whole)),
      )
    );
  });
  const { positions } = scene;
  const rate = positions
    ? `${counted(positions, "position")}, ${(clock / positions).toFixed(1)} clocks each`
    : "all";
  const sum = html(
    "tr",
    { class: "sum" },
    html("th", { scope: "row", colspan: 2 }, rate),
    html("td", { class: "sofar" }, grouped(clock)),
    html("td", { class: "whole" }, grouped(job.clocks)),
  );
  fill(byId("ledger"), [...rows, sum]);
}
