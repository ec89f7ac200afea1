// Numbers, scores, squares and moves in words. Boards are only read here: the page knows no rule of chess.

import { about } from "./record.js";

/** @import { TreeNode } from "./record.js" */

/** @type {Record<string, string>} */
const PIECES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };
const NEAR_MAX = 2000;
const THOUSANDS = new Intl.NumberFormat("en");

/** What the page calls a chip's piece of work. */
export const JOB = about.handoff === "moves" ? "request" : "job";

/** @param {number} count */
export function grouped(count) {
  return THOUSANDS.format(count);
}

/** @param {number} count @param {string} one @param {string} many */
export function counted(count, one, many = `${one}s`) {
  return `${grouped(count)} ${count === 1 ? one : many}`;
}

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {string} state */
export function stateName(state) {
  return state.replace("_", " ");
}

/** A time to three digits, or finely enough to show a difference of `grain`. @param {number} nanoseconds */
export function timeText(nanoseconds, grain = nanoseconds / 100) {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(nanoseconds, 1)) / 3));
  const decimals = power ? Math.max(0, 3 * power - Math.floor(Math.log10(Math.max(grain, 1)))) : 0;
  return `${(nanoseconds / 1000 ** power).toFixed(decimals)}\u00a0${["ns", "µs", "ms", "s"][power]}`;
}

/** @param {number} score @returns {string} */
export function scoreText(score) {
  const [sign, size] = [score < 0 ? "−" : score > 0 ? "+" : "", Math.abs(score)];
  if (size > about.mate) return `${sign}∞`;
  if (size >= about.mate - about.longestLine) return `${sign}M${about.mate - size}`;
  // Windows are set round the largest evaluation too, which stands for a mate that has not been proved.
  const excess = size - about.largestEvaluation;
  if (Math.abs(excess) > NEAR_MAX) return `${sign}${size}`;
  return `${sign}max${excess ? scoreText(Math.sign(score) * excess) : ""}`;
}

/** A score outside its window is only a bound. @param {number} score @param {{alpha: number, beta: number}} window */
export function boundOf(score, { alpha, beta }) {
  return score >= beta ? "Lower" : score <= alpha ? "Upper" : "Exact";
}

/** A score for a table. @param {number | null} score @param {TreeNode} node */
export function boundText(score, node) {
  if (score === null) return "–";
  return `${{ Lower: "≥ ", Upper: "≤ ", Exact: "" }[boundOf(score, node)]}${scoreText(score)}`;
}

/** A score for a sentence. @param {number} score @param {string} bound */
export function boundWords(score, bound) {
  return `${{ Lower: "at least ", Upper: "at most " }[bound] ?? ""}${scoreText(score)}`;
}

/** @param {{alpha: number, beta: number}} window */
export function windowText({ alpha, beta }) {
  return `${scoreText(alpha)} … ${scoreText(beta)}`;
}

/** The side to move, and the other. @param {string} fen */
export function sides(fen) {
  return fen.includes(" w ") ? ["White", "Black"] : ["Black", "White"];
}

/** Each square's letter in the FEN, or "". @param {string} fen */
export function placement(fen) {
  const ranks = fen.split(" ")[0].split("/").reverse().join("");
  return [...ranks].flatMap((letter) => (Number(letter) ? Array(Number(letter)).fill("") : [letter]));
}

/** @param {number} square */
export function squareName(square) {
  return `${"abcdefgh"[square % 8]}${(square >> 3) + 1}`;
}

/** A move's two squares. @param {string} uci */
export function squaresOf(uci) {
  return [0, 2].map((at) => uci.charCodeAt(at) - 97 + 8 * (Number(uci[at + 1]) - 1));
}

/** Such as "the knight on f3". @param {string} fen @param {number} square */
export function occupant(fen, square) {
  const piece = PIECES[placement(fen)[square].toLowerCase()];
  return piece ? `the ${piece} on ${squareName(square)}` : `the empty square ${squareName(square)}`;
}

/** A move in long algebraic notation. @param {string} fen The board before it. @param {string} uci */
export function moveText(fen, uci) {
  if (!uci) return "";
  const [board, [from, to]] = [placement(fen), squaresOf(uci)];
  const piece = board[from].toUpperCase();
  const isPassing = piece === "P" && !board[to] && fen.split(" ")[3] === squareName(to);
  const ending = isPassing ? " e.p." : uci[4] ? `=${uci[4].toUpperCase()}` : "";
  // The word joiners keep a move on one line.
  const joint = board[to] || isPassing ? "×" : "\u2060–\u2060";
  return `${piece.replace("P", "")}${squareName(from)}${joint}${squareName(to)}${ending}`;
}

/** Whether a node searches its parent's position again, so that no move leads to it. @param {TreeNode} node */
export function isAside({ branch }) {
  return branch === "Without" || branch === "Speculative";
}

/** @param {TreeNode} node */
export function nodeName({ parent, branch, san, depth }) {
  if (!parent) return `Depth ${depth}`;
  if (branch === "Without") return `all but ${san}`;
  if (branch === "Speculative") return `speculation beside ${san}`;
  const number = `${parent.fen.split(" ")[5]}${sides(parent.fen)[0] === "White" ? "." : "…"}`;
  return `${number} ${branch === "NullMove" ? "pass" : san}`;
}

/** The moves among some nodes, as a player writes them. @param {TreeNode[]} line */
export function lineText(line) {
  const names = line.filter((node) => node.parent && !isAside(node)).map(nodeName);
  return names.map((name, place) => (place ? name.replace(/^\d+… /, "") : name)).join(" ");
}
