// The record of the search. The program writes it as rows of numbers, in which a text stands as its place in one
// table; this unpacks them. Times are simulated nanoseconds, and squares run from 0 for a1 to 63 for h8.

import { byId } from "./dom.js";

/**
 * @typedef {object} About
 * @property {string} machine
 * @property {string} command The command that makes the same search again.
 * @property {"plies" | "moves" | "none"} handoff
 * @property {number} clockMhz
 * @property {string} fen
 * @property {string[]} line
 * @property {number} score
 * @property {number} depth
 * @property {number} positions
 * @property {number} hostPositions
 * @property {number} elapsed
 * @property {boolean} isTimelineCut
 * @property {number} mate The score of a mate at ply 0.
 * @property {number} longestLine
 * @property {{name: string, about: string}[]} states
 */

/**
 * One search of a position by the host.
 * @typedef {object} TreeNode
 * @property {number} id
 * @property {TreeNode | undefined} parent
 * @property {TreeNode[]} children
 * @property {Job[]} jobs
 * @property {string} branch "root", "move", "null move", "speculative", or "without" in the test for a singular move.
 * @property {string} san
 * @property {string} uci
 * @property {string} fen
 * @property {string} marks Words for what is special about it.
 * @property {string} settled What ended it.
 * @property {number} depth
 * @property {number} alpha
 * @property {number} beta
 * @property {number | null} score
 * @property {number} reduction
 * @property {number} start
 * @property {number} duration
 * @property {number} leftOut The children that the page lacks.
 */

/**
 * A job, or on the tester a request for a move.
 * @typedef {object} Job
 * @property {number} number
 * @property {TreeNode} node
 * @property {number} chip
 * @property {number} start
 * @property {number} duration
 * @property {number} clocks
 * @property {number} depth
 * @property {string} ending "Searched", "Cancelled", "OverBudget", or "Move" for a request.
 * @property {number | null} score
 * @property {string} answer
 * @property {number} positions
 * @property {Film} [film]
 */

/** @typedef {{job: Job, why: string, ledger: number[], rows: number[][]}} Film A job, state by state. */
/** @typedef {{start: number, end: number, activity: string, job: Job | undefined}} Span */
/** @typedef {{name: string, part: string, spans: Span[]}} Lane */
/** @typedef {{senders: number[], rays: number[], answers: number[], masked: number[], choice?: number}} Look */

/**
 * One visit to a state of the controller.
 * @typedef {object} Step
 * @property {string} state
 * @property {number} clocks
 * @property {number} ply
 * @property {string} fen The board as the state leaves it.
 * @property {number} depth
 * @property {number} alpha
 * @property {number} beta
 * @property {number} score
 * @property {string} move
 * @property {string} reason
 * @property {string} consequence
 * @property {number} look The number of its pass through the array, or 0.
 */

/**
 * @type {{
 *   about: About, texts: string[], nodes: number[][], jobs: number[][], looks: number[][],
 *   lanes: {name: string, part: string, spans: number[]}[],
 *   films: {job: number, why: string, ledger: number[], steps: number[][]}[],
 * }}
 */
const packed = JSON.parse(byId("record").textContent ?? "");
const { texts } = packed;

export const { about } = packed;

/** @type {TreeNode[]} */
export const nodes = [];
for (const row of packed.nodes) {
  const [above, branch, san, uci, fen, marks, settled, depth, alpha, beta, score, reduction] = row;
  const parent = above ? nodes[above - 1] : undefined;
  /** @type {TreeNode} */
  const node = {
    id: nodes.length,
    parent,
    children: [],
    jobs: [],
    branch: texts[branch],
    san: texts[san],
    uci: texts[uci],
    fen: texts[fen],
    marks: texts[marks],
    settled: texts[settled],
    depth,
    alpha,
    beta,
    score,
    reduction,
    start: row[12],
    duration: row[13],
    leftOut: row[14],
  };
  nodes.push(node);
  parent?.children.push(node);
}

export const roots = nodes.filter((node) => !node.parent);

/** @type {Job[]} */
export const jobs = packed.jobs.map(
  ([number, node, chip, start, duration, clocks, depth, ending, score, answer, positions]) => ({
    number,
    node: nodes[node],
    chip,
    start,
    duration,
    clocks,
    depth,
    ending: texts[ending],
    score,
    answer: texts[answer],
    positions,
  }),
);
for (const job of jobs) job.node.jobs.push(job);

/** A job's number is its place, but for one that the user named beyond the timeline. @param {number} number */
export function jobNumbered(number) {
  return [jobs[number], jobs.at(-1)].find((job) => job?.number === number);
}

/** @type {Film[]} */
export const films = packed.films.flatMap(({ job: number, why, ledger, steps }) => {
  const job = jobNumbered(number);
  if (!job?.clocks) return [];
  job.film = { job, why, ledger, rows: steps };
  return [job.film];
});

/** @type {Lane[]} */
export const lanes = packed.lanes.map(({ name, part, spans: numbers }) => {
  const spans = [];
  for (let at = 0, end = 0; at < numbers.length; at += 4) {
    const start = end + numbers[at];
    end = start + numbers[at + 1];
    const job = numbers[at + 3] ? jobs[numbers[at + 3] - 1] : undefined;
    spans.push({ start, end, activity: texts[numbers[at + 2]], job });
  }
  return { name, part, spans };
});

export const timelineEnd = lanes.reduce((end, lane) => Math.max(end, lane.spans.at(-1)?.end ?? 0), 1);

/** @param {number[]} row @returns {Step} */
export function unpackStep(row) {
  const [state, clocks, ply, fen, depth, alpha, beta, score, move, reason, consequence, look] = row;
  return {
    state: about.states[state].name,
    clocks,
    ply,
    fen: texts[fen],
    depth,
    alpha,
    beta,
    score,
    move: texts[move],
    reason: texts[reason],
    consequence: texts[consequence],
    look,
  };
}

/** Rays come as pairs of squares. @param {Step} step @returns {Look} */
export function lookOf(step) {
  const unpack = (/** @type {number} */ text) => [...texts[text]].map((letter) => letter.charCodeAt(0) - 63);
  const [senders = [], rays = [], answers = [], masked = [], [choice] = []] =
    packed.looks[step.look - 1]?.map(unpack) ?? [];
  return { senders, rays, answers, masked, choice };
}

/** The nodes from the root down to one. @param {TreeNode} node @returns {TreeNode[]} */
export function lineTo(node) {
  return node.parent ? [...lineTo(node.parent), node] : [node];
}
