// What there is to say about a node of the tree.

import { about } from "./record.js";
import { counted, nodeName, sides } from "./words.js";

/** @import { TreeNode } from "./record.js" */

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

/** @param {TreeNode} node */
function isCutOff({ score, beta, settled, children, leftOut }) {
  return score !== null && score >= beta && (settled === "Chip" || children.length + leftOut > 0);
}

/** @type {Trait[]} */
export const TRAITS = [
  { label: "★ best line", kind: "best", applies: marked("Best") },
  { label: "cut-off", kind: "cut", applies: isCutOff },
  {
    label: "+1 check",
    kind: "extension",
    applies: marked("Check"),
    meaning: "The move gives check, so it is searched a ply deeper.",
  },
  {
    label: "+1 singular",
    kind: "extension",
    applies: marked("Singular"),
    meaning: "The move is far better than any other, so it is searched a ply deeper.",
  },
  {
    label: "+1 recapture",
    kind: "extension",
    applies: marked("Recapture"),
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
    applies: (node) => node.branch === "null move",
    meaning: "If even a pass reaches beta, no real move need be searched.",
  },
  {
    label: "singular test",
    kind: "plain",
    applies: (node) => node.branch === "without",
    meaning: "The position is searched without its best move, to see whether any other comes near it.",
  },
  {
    label: "speculative",
    kind: "plain",
    applies: (node) => node.branch === "speculative",
    meaning: "While the first move is searched, idle chips scout the others against a guess at its score.",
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
  { label: "stopped", kind: "plain", applies: settledBy("Stopped") },
  { label: "from the table", kind: "plain", applies: settledBy("Table") },
  { label: "pruned", kind: "plain", applies: (node) => ["Pruned", "MultiCut"].includes(node.settled) },
  { label: "mate", kind: "plain", applies: marked("Mate"), meaning: "This is checkmate." },
  { label: "stalemate", kind: "plain", applies: marked("Stalemate"), meaning: "This is stalemate." },
  { label: "clock by clock", kind: "film", applies: (node) => node.jobs.some((job) => job.film) },
];

/** @type {Record<string, string>} */
const ENDINGS = {
  Quiescence: "No depth is left, so the host evaluates the position and tries only captures.",
  Table: "The host's transposition table already has a score for this position.",
  Pruned: "The position is so good that the host searches none of its moves.",
  MultiCut: "Two moves reach beta in a shallow search, so the host looks no further.",
  Repetition: "The position has stood before, so it is a draw. A chip keeps no history, and would miss that.",
  FiftyMoves: "The fifty-move rule makes this a draw. A chip has no move counter, and would miss that.",
  InsufficientMaterial: "Neither side can mate, so this is a draw.",
  Known: "The host knows the score without a search, from a mate or an endgame table.",
  Cancelled: "A cut-off above made this search needless while it ran, so its work was thrown away.",
  Stopped: "The search reached its limit before this node was done.",
};

/** Who did a node's work. @param {TreeNode} node */
export function workerOf({ settled, jobs, children }) {
  const wasSent = about.handoff === "plies" && jobs.length > 0 && children.length === 0;
  return settled === "Chip" || wasSent ? "chip" : "host";
}

/** @param {TreeNode} node */
function work({ settled, depth, children, leftOut }) {
  if (settled === "Chip") {
    const plies = depth ? `${counted(depth, "ply", "plies")} and then the captures` : "the captures";
    return `The host hands this position to a chip, which searches ${plies}.`;
  }
  return (
    ENDINGS[settled] ??
    `The host makes ${counted(children.length + leftOut, "search", "searches")} below this position.`
  );
}

/** @param {TreeNode} node */
function verdict(node) {
  const [{ score, alpha, beta, parent, branch }, [mover, other]] = [node, sides(node.fen)];
  if (score === null || branch === "without" || branch === "speculative") return "";
  if (score >= beta) {
    return parent
      ? `${mover} reaches beta, so ${nodeName(node)} is no better for ${other} than what ${other} already has.`
      : "The score reaches beta, so the root needs a wider window.";
  }
  return score <= alpha
    ? `${mover} finds nothing above alpha, so the score is only an upper bound.`
    : "The score lies between alpha and beta, so it is exact.";
}

/** @param {TreeNode} node */
export function story(node) {
  const meanings = TRAITS.filter((trait) => trait.applies(node)).map((trait) => trait.meaning);
  return [...meanings, work(node), verdict(node)].filter(Boolean).join(" ");
}
