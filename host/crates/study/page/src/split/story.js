// A node of the tree and its job, in sentences.

import { claimOn, claimStory, KEEPING, whyCancelled, whyStopped } from "../common/causes.js";
import { about, bestLine } from "../common/record.js";
import { boundWords, capital, counted, JOB, moveText, nodeName, sides } from "../common/words.js";
import { traitsOf } from "./traits.js";

/** @import { Job, TreeNode } from "../common/record.js" */

/** @type {Record<string, string>} */
const ENDINGS = {
  Chip: "The host hands this position to a chip.",
  Quiescence: "No depth is left, so the host evaluates the position and tries only captures.",
  Table: "The host has met this position before, and takes its score from the transposition table.",
  Pruned: "A quick test expects the position to reach beta, so the host does not search it in full.",
  MultiCut: "Two moves reach beta in a shallow search, so the host looks no further.",
  Repetition: "The position has stood before, so it is a draw. A chip keeps no history, and would miss that.",
  FiftyMoves: "The fifty-move rule makes this a draw. A chip has no move counter, and would miss that.",
  InsufficientMaterial: "Neither side can mate, so this is a draw.",
  Known:
    "The host needs no search here: it has a nearer mate or an endgame table, or the line is as long as a line may be.",
};

/** The node of the best line that tells whether it reaches a chip. */
export const bestLineTurn =
  bestLine.find(({ settled }) => settled === "Chip") ?? bestLine.find(({ kept }) => kept) ?? bestLine.at(-1);

/** @param {TreeNode} node */
function bestLineStory(node) {
  if (node !== bestLineTurn || about.handoff !== "plies") return "";
  if (node.settled === "Chip")
    return "Here the best line passes to a chip, whose moves the tree does not hold.";
  const verdict = bestLine.some(({ jobs }) => jobs.length > 0)
    ? "takes no score from a job"
    : "reaches no job";
  const room = `a chip takes up to ${counted(about.chipPlies, "ply", "plies")}`;
  return node.kept
    ? `The best line ${verdict}, although ${room} and this position is within that.`
    : `The best line ends here, and ${verdict}.`;
}

/** @param {TreeNode} node */
function endingStory(node) {
  const [cause, searches] = [whyCancelled(node), node.children.length + node.leftOut];
  if (cause) return `This search was dropped before its end, because ${cause}.`;
  if (node.settled !== "Moves") return ENDINGS[node.settled];
  return searches && !node.kept
    ? `The host makes ${counted(searches, "search", "searches")} below this position.`
    : "";
}

/** @param {TreeNode} node */
function scoreStory(node) {
  const [{ score, alpha, beta, parent, branch }, [mover, other]] = [node, sides(node.fen)];
  if (score === null || branch === "Without") return "";
  if (score >= beta) {
    return parent
      ? `${mover} reaches beta, so ${nodeName(node)} is no better for ${other} than what ${other} already has.`
      : "The score reaches beta, so the root needs a wider window.";
  }
  return score <= alpha
    ? `${mover} finds nothing above alpha, so the true score may be lower still.`
    : "The score lies between alpha and beta, so it is exact.";
}

/** @param {Job} job */
function jobStory(job) {
  const { number, chip, clocks, positions, ending, answer, node, score, bound, capturesOnly } = job;
  const ran = `${capital(JOB)} ${number} ran on chip ${chip} for ${counted(clocks, "clock")}`;
  const move = moveText(node.fen, answer);
  if (!ending)
    return `${ran}, and gave ${move || (capturesOnly ? "no capture, which was all that the host asked for" : "no move")}.`;
  const searched = `${ran} and ${counted(positions, "position")}`;
  if (ending === "Cancelled") return `${searched}, until it was cancelled: ${whyStopped(job)}.`;
  if (score === null) return `${searched}, which was all that it was allowed.`;
  const isCorrected = node.settled === "Chip" && node.score !== score && !claimOn(node);
  const correction = isCorrected
    ? " The host then corrects that score by what it has learnt of the evaluation's errors."
    : "";
  return `${searched}. It gave ${sides(node.fen)[0]} ${boundWords(score, bound)}${move && ` with ${move}`}.${correction}`;
}

/** The causes, which come first, and the rest. @param {TreeNode} node @param {Job | undefined} job */
export function story(node, job) {
  const kept = node.kept && `The host searches this position itself, because ${KEEPING[node.kept][1]}.`;
  const ending = job?.ending === "Cancelled" && node.kept !== "TakenBack" ? "" : endingStory(node);
  const causes = [
    bestLineStory(node),
    job && jobStory(job),
    kept,
    !(job && node.settled === "Chip") && ending,
    claimStory(node),
  ];
  const rest = [...traitsOf(node).map(({ meaning }) => meaning), scoreStory(node)];
  return [causes, rest].map((sentences) => sentences.filter(Boolean).join(" "));
}
