// The tags that a node of the tree may carry.

import { fateOfClaim, KEEPING } from "../common/causes.js";
import { about } from "../common/record.js";

/** @import { TreeNode } from "../common/record.js" */

/**
 * @typedef {object} Trait
 * @property {string} label
 * @property {string} kind Its look, and the button that finds it.
 * @property {(node: TreeNode) => boolean} applies
 * @property {string} [meaning]
 */

/** @param {string} mark @returns {(node: TreeNode) => boolean} */
const marked = (mark) => (node) => node.marks.includes(mark);
/** @param {string} settled @returns {(node: TreeNode) => boolean} */
const settledBy = (settled) => (node) => node.settled === settled;
/** @param {string} kind @returns {(node: TreeNode) => boolean} */
const extendedFor = (kind) => (node) => node.extension === kind;
/** @param {string} fate @returns {(node: TreeNode) => boolean} */
const claimed = (fate) => (node) => fateOfClaim(node) === fate;

/** @param {TreeNode} node */
function isCutOff({ score, beta, settled, children, leftOut }) {
  return score !== null && score >= beta && (settled === "Chip" || children.length + leftOut > 0);
}

/** @type {Trait[]} */
export const TRAITS = [
  { label: "★ best line", kind: "best", applies: marked("Best") },
  { label: "chip's mate refuted", kind: "dispute", applies: claimed("refuted") },
  { label: "chip's mate corrected", kind: "dispute", applies: claimed("corrected") },
  { label: "chip's mate confirmed", kind: "claim", applies: claimed("confirmed") },
  { label: "chip's mate unchecked", kind: "claim", applies: claimed("unchecked") },
  ...Object.entries(KEEPING).map(([cause, [label]]) => ({
    label: `kept: ${label}`,
    kind: "kept",
    applies: (/** @type {TreeNode} */ node) => node.kept === cause,
  })),
  { label: "cut-off", kind: "cut", applies: isCutOff },
  {
    label: "+1 check",
    kind: "extension",
    applies: extendedFor("Check"),
    meaning: "The move gives check, so it is searched a ply deeper.",
  },
  {
    label: "+1 singular",
    kind: "extension",
    applies: extendedFor("Singular"),
    meaning: "The move is far better than any other, so it is searched a ply deeper.",
  },
  {
    label: "+1 recapture",
    kind: "extension",
    applies: extendedFor("Recapture"),
    meaning: "The move recaptures, so it is searched a ply deeper.",
  },
  {
    label: "reduced",
    kind: "plain",
    applies: (node) => node.reduction > 0,
    meaning: "The move comes late in the order, so it is searched less deeply.",
  },
  {
    label: "null move",
    kind: "plain",
    applies: (node) => node.branch === "NullMove",
    meaning: "The host lets a side pass, as a test: if even that reaches beta, a real move should too.",
  },
  {
    label: "singular test",
    kind: "plain",
    applies: (node) => node.branch === "Without",
    meaning: "The position is searched without its best move, to see whether any other comes near it.",
  },
  {
    label: "speculative",
    kind: "plain",
    applies: (node) => node.isSpeculative,
    meaning:
      "This is speculative work: while a first move is still being searched, idle chips try the others against a guess at its score.",
  },
  {
    label: "castling: host only",
    kind: "blind",
    applies: marked("Castles"),
    meaning: "Only the host can find this move, since a chip knows nothing of castling.",
  },
  {
    label: "chip misses castling",
    kind: "blind",
    applies: marked("CannotCastle"),
    meaning: "Castling is legal here, but a job carries no castling rights, so the chip never tries it.",
  },
  { label: "repetition: host only", kind: "repetition", applies: settledBy("Repetition") },
  { label: "fifty moves: host only", kind: "repetition", applies: settledBy("FiftyMoves") },
  { label: "cancelled", kind: "cancelled", applies: settledBy("Cancelled") },
  { label: "stopped", kind: "cancelled", applies: settledBy("Stopped") },
  { label: "from the table", kind: "plain", applies: settledBy("Table") },
  { label: "pruned", kind: "plain", applies: (node) => ["Pruned", "MultiCut"].includes(node.settled) },
  { label: "mate", kind: "plain", applies: marked("Mate"), meaning: "This is checkmate." },
  { label: "stalemate", kind: "plain", applies: marked("Stalemate"), meaning: "This is stalemate." },
  { label: "clock by clock", kind: "film", applies: (node) => node.jobs.some((job) => job.film) },
];

/** @param {TreeNode} node */
export function traitsOf(node) {
  return TRAITS.filter((trait) => trait.applies(node));
}

/** Who did a node's work. @param {TreeNode} node */
export function workerOf({ settled, jobs, kept }) {
  return settled === "Chip" || (about.handoff === "plies" && jobs.length > 0 && !kept) ? "chip" : "host";
}
