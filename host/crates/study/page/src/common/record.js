// The record of the search, unpacked from the tables that the program writes. Times are simulated nanoseconds,
// squares run from 0 for a1 to 63 for h8, and a word with a capital is the simulator's own name for something.

import { byId } from "./dom.js";

/**
 * @typedef {object} About
 * @property {string} machine
 * @property {string} command The command that makes the same search again.
 * @property {"plies" | "moves" | "none"} handoff
 * @property {number} chipPlies
 * @property {number} clockMhz
 * @property {string} fen
 * @property {string[]} line
 * @property {number} score
 * @property {string} bound
 * @property {number} depth
 * @property {number} positions
 * @property {number} hostPositions
 * @property {number} elapsed
 * @property {number} loading The time in which the chips are loaded, before the search begins.
 * @property {boolean} isTimelineCut
 * @property {number} mate The score of a mate at ply 0.
 * @property {number} largestEvaluation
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
 * @property {string} branch Root, Move, NullMove, Speculative, or Without in the test for a singular move.
 * @property {boolean} isSpeculative Whether it is, or lies below, a speculative search.
 * @property {string} san
 * @property {string} uci
 * @property {string} fen
 * @property {string} marks Words for what is special about it.
 * @property {string} extension
 * @property {string} kept Why the host searched it, if it lay within a chip's plies.
 * @property {string} settled What ended it.
 * @property {string} cancel Why it was cancelled, if it was.
 * @property {TreeNode | undefined} canceller The node at which that happened.
 * @property {number} ply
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
 * @property {boolean} capturesOnly Whether a request asked only for captures and promotions.
 * @property {string} ending Searched, Cancelled or OverBudget. A request has none.
 * @property {number | null} score
 * @property {string} bound Exact, Lower or Upper.
 * @property {string} answer
 * @property {number} positions
 * @property {Film} [film]
 */

/** @typedef {{job: Job, why: string, ledger: number[], steps: Step[]}} Film A job, state by state. */
/** @typedef {{start: number, end: number, activity: string, job: Job | undefined}} Span */
/** @typedef {{start: number, end: number, cause: string}} Wait */
/** @typedef {{name: string, part: string, isUsable: boolean, spans: Span[], waits: Wait[]}} Lane */
/** @typedef {{lane: Lane, start: number, end: number, waits: Wait[], rank: number}} Gap Waits with no work between. */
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
 * @property {string} look Its pass through the array, for `lookOf`.
 */

/** @typedef {Record<string, {cells: any[], texts?: string[]}>} Table */

/**
 * @type {{
 *   about: About, nodes: Table, jobs: Table,
 *   lanes: {name: string, part: string, isUsable: boolean, spans: Table, waits: Table}[],
 *   films: {job: number, why: string, ledger: number[], steps: Table}[],
 * }}
 */
const packed = JSON.parse(byId("record").textContent ?? "");

/** An object for each row of a table. @param {Table} table @returns {any[]} */
function rowsOf(table) {
  const columns = Object.entries(table);
  return columns[0][1].cells.map((_, place) => {
    /** @type {Record<string, unknown>} */
    const row = {};
    for (const [name, { cells, texts }] of columns) row[name] = texts ? texts[cells[place]] : cells[place];
    return row;
  });
}

/** The rows of a lane's table, with their starts and ends. @param {Table} table */
function stretchesOf(table) {
  let end = 0;
  return rowsOf(table).map((row) => {
    end += row.pause + row.duration;
    return Object.assign(row, { start: end - row.duration, end });
  });
}

export const { about } = packed;

/** @type {TreeNode[]} */
export const nodes = rowsOf(packed.nodes).map((row, id, rows) => {
  const [parent, canceller] = [rows[row.parent], rows[row.canceller]];
  const isSpeculative = row.branch === "Speculative" || Boolean(parent?.isSpeculative);
  parent?.children.push(row);
  return Object.assign(row, { id, parent, canceller, isSpeculative, children: [], jobs: [] });
});

export const roots = nodes.filter((node) => !node.parent);
export const bestLine = nodes.filter((node) => node.marks.includes("Best"));

/** @type {Job[]} */
export const jobs = rowsOf(packed.jobs).map((row) => Object.assign(row, { node: nodes[row.node] }));
for (const job of jobs) job.node.jobs.push(job);

/** A job's number is its place, but for one that the user named beyond the timeline. @param {number} number */
export function jobNumbered(number) {
  return [jobs[number], jobs.at(-1)].find((job) => job?.number === number);
}

/** @type {Film[]} */
export const films = packed.films.flatMap(({ job: number, why, ledger, steps }) => {
  const job = jobNumbered(number);
  if (!job?.clocks) return [];
  job.film = { job, why, ledger, steps: rowsOf(steps) };
  return [job.film];
});

/** @type {Lane[]} */
export const lanes = packed.lanes.map((lane) => ({
  ...lane,
  spans: stretchesOf(lane.spans).map((span) => Object.assign(span, { job: jobs[span.job] })),
  waits: stretchesOf(lane.waits).filter(({ duration }) => duration > 0),
}));

export const timelineEnd = lanes.reduce(
  (end, { spans, waits }) => Math.max(end, spans.at(-1)?.end ?? 0, waits.at(-1)?.end ?? 0),
  1,
);

/** The chips' gaps, with the longest first. @type {Gap[]} */
export const gaps = [];
for (const lane of lanes) {
  for (const wait of lane.waits) {
    const last = gaps.at(-1);
    if (last?.lane === lane && last.end === wait.start) {
      last.waits.push(wait);
      last.end = wait.end;
    } else gaps.push({ lane, start: wait.start, end: wait.end, waits: [wait], rank: 0 });
  }
}
gaps.sort((one, other) => other.end - other.start - (one.end - one.start));
for (const [rank, gap] of gaps.entries()) gap.rank = rank;

/** Each part is a word with a letter for each square, and rays come as pairs of squares. @param {Step} step @returns {Look} */
export function lookOf(step) {
  const squares = (/** @type {string} */ word) => [...word].map((letter) => letter.charCodeAt(0) - 63);
  const [senders = [], rays = [], answers = [], masked = [], [choice] = []] = step.look
    .split(" ")
    .map(squares);
  return { senders, rays, answers, masked, choice };
}

/** The nodes from the root down to one. @param {TreeNode} node @returns {TreeNode[]} */
export function lineTo(node) {
  return node.parent ? [...lineTo(node.parent), node] : [node];
}
