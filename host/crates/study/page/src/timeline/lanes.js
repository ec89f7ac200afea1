// Draws the timeline: an overview, and a lane for each unit within the frame.

import { byId, clamp, countWhile } from "../common/dom.js";
import { about, gaps, lanes, nodes, roots, timelineEnd } from "../common/record.js";
import { Sheet } from "../common/sheet.js";
import { view } from "../common/view.js";
import { JOB, nodeName, timeText } from "../common/words.js";
import { WAITS, waitColour } from "./idle.js";

/** @import { Lane, Span } from "../common/record.js" */

/** The room for the lanes' names, and for the axis of time. */
export const NAMES_WIDTH = 104;
export const AXIS_HEIGHT = 26;
/** A narrower span only adds to the height of its pixel's column. */
const NARROWEST_SPAN = 2;

const PARTS = [...new Set(lanes.map(({ part }) => part))].map((name) => ({
  name,
  units: lanes.filter(({ part }) => part === name),
}));

/** Each lane's place. The more units a part has, the thinner are their lanes. @type {{lane: Lane, top: number, height: number, isNamed: boolean}[]} */
export const bands = [];
export let lanesHeight = AXIS_HEIGHT;
for (const { units } of PARTS) {
  const height = units.length > 32 ? 7 : lanes.length > 10 ? 22 : 48;
  for (const [index, lane] of units.entries()) {
    bands.push({ lane, top: lanesHeight, height, isNamed: height > 7 || index % 4 === 1 });
    lanesHeight += height;
  }
  lanesHeight += 12;
}

/**
 * Those of a lane's spans or waits that touch a time.
 * @template {{start: number, end: number}} T
 * @param {T[]} stretches @param {number} from @param {number} to
 */
export function within(stretches, from, to) {
  const first = countWhile(stretches, ({ end }) => end < from);
  return stretches.slice(
    first,
    countWhile(stretches, ({ start }) => start <= to),
  );
}

/** Adds a stretch to the columns of pixels that it covers. @param {Float32Array} columns @param {number} left @param {number} right */
function cover(columns, left, right) {
  for (let x = Math.floor(left); x < right; x++) columns[x] += Math.min(right, x + 1) - Math.max(left, x);
}

/** @param {Sheet} sheet @param {string} colour @param {Float32Array} columns @param {number} top @param {number} height */
function drawColumns(sheet, colour, columns, top, height) {
  for (const [x, share] of columns.entries()) {
    const filled = clamp(share * height, 1, height);
    if (share > 0) sheet.box(colour, x, top + height - filled, 1, filled);
  }
}

/** How busy each part is in each column of the overview. @type {Float32Array[]} */
let loads = [];

export function drawOverview() {
  const sheet = new Sheet("overview");
  const x = (/** @type {number} */ time) =>
    NAMES_WIDTH + (time / timelineEnd) * (sheet.width - NAMES_WIDTH - 1);
  if (loads[0]?.length !== sheet.width) {
    loads = PARTS.map(({ units }) => {
      const columns = new Float32Array(sheet.width);
      for (const { spans } of units) for (const { start, end } of spans) cover(columns, x(start), x(end));
      return columns.map((busy) => busy / units.length);
    });
  }
  const height = (sheet.height - 20) / PARTS.length;
  for (const [index, { name, units }] of PARTS.entries()) {
    const top = 20 + index * height;
    sheet.write("ink", [units.length > 1 ? `${name}s` : name], 0, top + height / 2);
    sheet.box("well", NAMES_WIDTH, top, sheet.width - NAMES_WIDTH - 1, height - 3);
    drawColumns(sheet, name, loads[index], top, height - 3);
  }
  sheet.write("faint", ["depth"], 0, 8);
  for (const { start, duration, depth } of roots.filter(({ start }) => start < timelineEnd)) {
    const room = x(Math.min(start + duration, timelineEnd)) - x(start);
    sheet.box("faint", x(start), 1, 1, 14);
    sheet.write("faint", [String(depth)], x(start) + 4, 8, room - 5);
  }
  sheet.outline(x(view.from) - 1, 18, Math.max(3, x(view.to) - x(view.from)), sheet.height - 19);
}

/** @param {Sheet} sheet @param {(time: number) => number} x */
function drawAxis(sheet, x) {
  const least = Math.max(1, ((view.to - view.from) * 105) / (sheet.width - NAMES_WIDTH));
  const power = 10 ** Math.floor(Math.log10(least));
  const grain = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  sheet.box("card", 0, 0, sheet.width, AXIS_HEIGHT - 2);
  for (let time = Math.ceil(view.from / grain) * grain; time <= view.to; time += grain) {
    sheet.box("faint", x(time), 6, 1, AXIS_HEIGHT - 8);
    sheet.write("faint", [timeText(time, grain)], x(time) + 4, 12, sheet.width - x(time) - 4);
  }
}

/** @param {Sheet} sheet @param {string} colour @param {Span} span @param {number[]} box */
function drawSpan(sheet, colour, { activity, job }, [left, top, width, height]) {
  const isCancelled = activity === "cancelled job";
  sheet.box(isCancelled ? "cancelled" : colour, left, top, width - 1, height);
  if (width < 20 || height < 14 || isCancelled) return;
  const [name, mark] = job ? [nodeName(job.node), job.film ? "▸ " : ""] : [activity, ""];
  const names = job
    ? [`${JOB} ${job.number}: ${name}`, name, job.node.san, ""]
    : [name, name.replace(" frame", "")];
  const labels = names.map((text) => mark + text);
  sheet.write(`on-${colour}`, labels, left + width / 2, top + height / 2 + 1, width - 5, "center");
}

/** @param {Sheet} sheet @param {Lane} lane @param {number} top @param {number} height @param {(time: number) => number} x */
function drawWaits(sheet, lane, top, height, x) {
  const label = (/** @type {string} */ text, /** @type {number} */ left, /** @type {number} */ right) => {
    if (height < 14 || right - left < 40) return;
    sheet.write("ink", [text], (left + right) / 2, top + height / 2 + 1, right - left - 6, "center");
  };
  if (!lane.isUsable) label("this machine's search cannot use it", x(view.from), x(view.to));
  else if (lane.part === "chip") label("loading its tables", x(0), x(about.loading));
  for (const { cause, start, end } of within(lane.waits, view.from, view.to)) {
    sheet.box(waitColour(cause), x(start), top, x(end) - x(start), height);
    label(WAITS[cause][0], x(start), x(end));
  }
}

/** @param {Sheet} sheet @param {Lane} lane @param {number} top @param {number} height @param {(time: number) => number} x */
function drawLane(sheet, lane, top, height, x) {
  const columns = new Float32Array(sheet.width);
  let [busy, selected] = [0, /** @type {number[]} */ ([])];
  sheet.box("well", NAMES_WIDTH, top, sheet.width - NAMES_WIDTH, height);
  drawWaits(sheet, lane, top, height, x);
  if (gaps[view.gap]?.lane === lane) selected = [x(gaps[view.gap].start), x(gaps[view.gap].end)];
  for (const span of within(lane.spans, view.from, view.to)) {
    const [left, right] = [x(span.start), x(span.end)];
    busy += right - left;
    if (right - left < NARROWEST_SPAN) cover(columns, left, right);
    else drawSpan(sheet, lane.part, span, [left, top, right - left, height]);
    if (span.job?.number === view.job) selected = [left, right];
  }
  drawColumns(sheet, lane.part, columns, top, height);
  const [left, right] = selected;
  if (left < right) sheet.outline(left - 1, top - 1, right - left + 1, height + 2);
  return busy / (sheet.width - NAMES_WIDTH);
}

/** Draws the lanes that have been scrolled into sight. */
export function drawLanes() {
  const [sheet, { scrollTop }] = [new Sheet("lanes"), byId("lanes-window")];
  const scale = (sheet.width - NAMES_WIDTH) / (view.to - view.from);
  const x = (/** @type {number} */ time) =>
    NAMES_WIDTH + (clamp(time, view.from, view.to) - view.from) * scale;
  const node = nodes[view.node];
  if (node?.parent && view.gap < 0) {
    sheet.box("selected", x(node.start), 0, x(node.start + node.duration) - x(node.start), sheet.height);
  }
  for (const { lane, top, height, isNamed } of bands) {
    const [y, gap] = [top - scrollTop, Math.ceil(height / 6)];
    if (y + height < AXIS_HEIGHT || y > sheet.height) continue;
    const busy = drawLane(sheet, lane, y + gap / 2, height - gap, x);
    if (!isNamed) continue;
    sheet.write("ink", [lane.name.replace(", return", " ↩")], 0, y + height / 2);
    sheet.write("faint", [`${Math.round(100 * busy)}%`], NAMES_WIDTH - 6, y + height / 2, 40, "right");
  }
  drawAxis(sheet, x);
}
