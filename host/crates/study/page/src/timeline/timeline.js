// The timeline's view: moving its frame, and selecting jobs and gaps.

import { byId, clamp, onPress } from "../common/dom.js";
import { neighbour, offerFinders } from "../common/finders.js";
import { about, gaps, jobNumbered, jobs, timelineEnd } from "../common/record.js";
import { change, followScroll, frameAt, scrollToView, selection, view } from "../common/view.js";
import { JOB, timeText } from "../common/words.js";
import { drawIdleShares, WAITS } from "./idle.js";
import { AXIS_HEIGHT, bands, drawLanes, drawOverview, lanesHeight, NAMES_WIDTH, within } from "./lanes.js";

/** @import { Finder, Keys } from "../common/finders.js" */
/** @import { Gap, Job } from "../common/record.js" */

/** A press may slip by so many pixels. */
const SLACK = 5;

const laneCanvas = byId("lanes");
const laneWindow = byId("lanes-window");

const frameWidth = () => view.to - view.from;
const frameMiddle = () => (view.from + view.to) / 2;
const timePerPixel = () => frameWidth() / (laneCanvas.clientWidth - NAMES_WIDTH);
/** @param {number} x */
const timeAt = (x) => view.from + (x - NAMES_WIDTH) * timePerPixel();

export function drawTimeline() {
  const from = timeText(view.from, frameWidth() / 10);
  byId("range").textContent = `In the frame: ${timeText(frameWidth())}, from ${from}`;
  const name = gaps[view.gap]?.lane.name ?? `chip ${jobNumbered(view.job)?.chip}`;
  const band = bands.find(({ lane }) => lane.name === name);
  scrollToView("lanes", laneWindow, band && { top: band.top - AXIS_HEIGHT, bottom: band.top + band.height });
  drawOverview();
  drawLanes();
}

/** @param {number} factor @param {number} [fixed] The moment that stays where it is. */
function zoom(factor, fixed) {
  const job = jobNumbered(view.job);
  const ofJob = job && job.start + job.duration / 2;
  const pivot = fixed ?? (ofJob && view.from < ofJob && ofJob < view.to ? ofJob : frameMiddle());
  change(frameAt(pivot + (frameMiddle() - pivot) * factor, frameWidth() * factor));
}

/** @param {number} time */
function pan(time) {
  change(frameAt(frameMiddle() + time, frameWidth()));
}

/** Selects a job, and moves the frame only if it must. @param {Job | undefined} job */
function selectJob(job) {
  if (!job) return;
  const isInFrame = job.start < view.to && job.start + job.duration > view.from;
  const middle = isInFrame ? frameMiddle() : job.start + job.duration / 2;
  change({ ...selection(job.node, job), ...frameAt(middle, frameWidth()) });
}

/** @param {Gap | undefined} gap */
function showGap(gap) {
  if (!gap) return;
  change({
    gap: gap.rank,
    job: -1,
    lanes: -1,
    ...frameAt((gap.start + gap.end) / 2, 2.5 * (gap.end - gap.start)),
  });
}

/** Goes to the longest gap of the chip above or below. @param {number} direction */
function showGapOfNextChip(direction) {
  const chips = bands.map(({ lane }) => lane).filter(({ waits }) => waits.length > 0);
  const place = view.gap < 0 ? 0 : chips.indexOf(gaps[view.gap].lane) + direction;
  showGap(gaps.find(({ lane }) => lane === chips[clamp(place, 0, chips.length - 1)]));
}

/** With no job selected, it begins at the frame. @param {string} label @param {string} key @param {Job[]} found @returns {Finder} */
function jobFinder(label, key, found) {
  const go = (/** @type {number} */ direction) =>
    selectJob(
      view.job < 0
        ? (found.find(({ start }) => start >= view.from) ?? found[0])
        : neighbour(found, ({ number }) => number, view.job, direction),
    );
  return { label, key, go, count: found.length };
}

function zoomToSelection() {
  const job = jobNumbered(view.job);
  if (job) change(frameAt(job.start + job.duration / 2, 2.5 * job.duration));
  else showGap(gaps[view.gap]);
}

/** @param {MouseEvent} event */
function under({ offsetX, offsetY }) {
  const [y, time] = [offsetY + laneWindow.scrollTop, timeAt(offsetX)];
  const lane = bands.find(({ top, height }) => top <= y && y < top + height)?.lane;
  if (!lane || offsetX < NAMES_WIDTH) return {};
  const [wait] = within(lane.waits, time, time);
  return { lane, wait, span: within(lane.spans, time, time).at(0) };
}

/** @param {MouseEvent} event */
function selectUnder(event) {
  const { lane, wait, span } = under(event);
  const gap = wait && gaps.find((gap) => gap.lane === lane && gap.waits.includes(wait));
  if (span) selectJob(span.job);
  else if (gap) change({ gap: gap.rank, job: -1 });
}

function followPointer() {
  let [lastX, travel] = [0, 0];
  laneCanvas.addEventListener("pointerdown", (event) => {
    [lastX, travel] = [event.clientX, 0];
    laneCanvas.setPointerCapture(event.pointerId);
  });
  laneCanvas.addEventListener("pointermove", (event) => {
    if (laneCanvas.hasPointerCapture(event.pointerId)) {
      travel += Math.abs(event.clientX - lastX);
      if (travel > SLACK) pan((lastX - event.clientX) * timePerPixel());
      lastX = event.clientX;
    } else {
      const { span, wait } = under(event);
      const [stretch, name] = span ? [span, span.activity] : [wait, wait && WAITS[wait.cause][0]];
      laneCanvas.style.cursor = span?.job || wait ? "pointer" : "grab";
      laneCanvas.title = stretch ? `${name}, ${timeText(stretch.end - stretch.start)}` : "";
    }
  });
  laneCanvas.addEventListener("click", (event) => travel <= SLACK && selectUnder(event));
  laneCanvas.addEventListener("dblclick", (event) => zoom(1 / 3, timeAt(event.offsetX)));
  const onWheel = (/** @type {WheelEvent} */ event) => {
    if (event.ctrlKey || event.metaKey) zoom(1.004 ** event.deltaY, timeAt(event.offsetX));
    else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan(event.deltaX * timePerPixel());
    else return;
    event.preventDefault();
  };
  laneCanvas.addEventListener("wheel", onWheel, { passive: false });

  const moveFrame = (/** @type {PointerEvent} */ { buttons, offsetX }) => {
    const share = (offsetX - NAMES_WIDTH) / (byId("overview").clientWidth - NAMES_WIDTH);
    if (buttons) change(frameAt(share * timelineEnd, frameWidth()));
  };
  byId("overview").addEventListener("pointerdown", moveFrame);
  byId("overview").addEventListener("pointermove", moveFrame);
}

/** @type {Keys} */
const FRAME_KEYS = {
  "+": () => zoom(1 / 2),
  "=": () => zoom(1 / 2),
  "-": () => zoom(2),
  arrowleft: () => pan(-frameWidth() / 4),
  arrowright: () => pan(frameWidth() / 4),
  arrowup: () => showGapOfNextChip(-1),
  arrowdown: () => showGapOfNextChip(1),
};

/** @returns {Keys} */
export function setUpTimeline() {
  byId("overview-title").textContent = about.isTimelineCut
    ? `The first ${timeText(timelineEnd)} of a search of ${timeText(about.elapsed)}`
    : "The whole search";
  byId("unrecorded").hidden = !about.isTimelineCut;
  byId("lanes-height").style.height = `${lanesHeight}px`;
  drawIdleShares();
  onPress("zoom-in", () => zoom(1 / 3));
  onPress("zoom-out", () => zoom(3));
  onPress("zoom-all", () => change(frameAt(0, timelineEnd)));
  onPress("earlier", () => pan(-frameWidth() / 2));
  onPress("later", () => pan(frameWidth() / 2));
  onPress("zoom-selection", zoomToSelection);
  followScroll("lanes", laneWindow);
  laneWindow.addEventListener("scroll", drawLanes);
  followPointer();
  const nextGap = (/** @type {number} */ direction) =>
    showGap(neighbour(gaps, ({ rank }) => rank, view.gap, direction));
  const finders = [
    { label: "longest idle gap", key: "i", count: gaps.length, go: nextGap },
    jobFinder(`next ${JOB}`, "j", jobs),
    jobFinder(
      "cancelled job",
      "x",
      jobs.filter(({ ending }) => ending === "Cancelled"),
    ),
    jobFinder(
      "clock by clock",
      "f",
      jobs.filter(({ film }) => film),
    ),
  ];
  return { ...FRAME_KEYS, ...offerFinders("timeline-finders", finders) };
}
