// The timeline's view: moving its frame, and selecting jobs.

import { byId, onPress } from "./dom.js";
import { bands, drawLanes, drawOverview, NAMES_WIDTH, spansWithin } from "./lanes.js";
import { jobNumbered, jobs, timelineEnd } from "./record.js";
import { change, frameAt, selection, view } from "./view.js";
import { JOB, timeText } from "./words.js";

/** @import { Job } from "./record.js" */

/** A press may miss a job, or slip, by so many pixels. */
const SLACK = 5;

const laneCanvas = byId("lanes");
const laneWindow = byId("lanes-window");
let scrolledTo = -1;

const frameWidth = () => view.to - view.from;
const frameMiddle = () => (view.from + view.to) / 2;
const timePerPixel = () => frameWidth() / (laneCanvas.clientWidth - NAMES_WIDTH);
/** @param {number} x */
const timeAt = (x) => view.from + (x - NAMES_WIDTH) * timePerPixel();

export function drawTimeline() {
  const from = timeText(view.from, frameWidth() / 10);
  byId("range").textContent = `In the frame: ${timeText(frameWidth())}, from ${from}`;
  drawOverview();
  drawLanes();
  const job = jobNumbered(view.job);
  const band = job && bands.find(({ lane }) => lane.name === `chip ${job.chip}`);
  if (band && view.job !== scrolledTo) {
    const [y, { clientHeight }] = [band.top - laneWindow.scrollTop, laneWindow];
    if (y < 20 || y + band.height > clientHeight) laneWindow.scrollTop = band.top - clientHeight / 2;
  }
  scrolledTo = view.job;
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

/** @param {number} direction */
function nextJob(direction) {
  selectJob(view.job < 0 ? jobs.find(({ start }) => start >= view.from) : jobNumbered(view.job + direction));
}

function zoomToJob() {
  if (view.job < 0) nextJob(1);
  const job = jobNumbered(view.job);
  if (job) change(frameAt(job.start + job.duration / 2, 2.5 * job.duration));
}

/** @param {MouseEvent} event */
function spanUnder({ offsetX, offsetY }) {
  const [y, time] = [offsetY + laneWindow.scrollTop, timeAt(offsetX)];
  const band = bands.find(({ top, height }) => top <= y && y < top + height);
  if (!band || offsetX < NAMES_WIDTH) return undefined;
  const near = (/** @type {number} */ slack) => spansWithin(band.lane, time - slack, time + slack);
  return near(0)[0] ?? near(SLACK * timePerPixel()).findLast(({ job }) => job);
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
      const span = spanUnder(event);
      laneCanvas.style.cursor = span?.job ? "pointer" : "grab";
      laneCanvas.title = span ? `${span.activity}, ${timeText(span.end - span.start)}` : "";
    }
  });
  laneCanvas.addEventListener("click", (event) => travel <= SLACK && selectJob(spanUnder(event)?.job));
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

/** @type {Record<string, (direction: number) => void>} */
export const TIMELINE_KEYS = {
  "+": () => zoom(1 / 2),
  "=": () => zoom(1 / 2),
  "-": () => zoom(2),
  arrowleft: () => pan(-frameWidth() / 4),
  arrowright: () => pan(frameWidth() / 4),
  j: nextJob,
};

export function setUpTimeline() {
  onPress("zoom-in", () => zoom(1 / 3));
  onPress("zoom-out", () => zoom(3));
  onPress("zoom-all", () => change(frameAt(0, timelineEnd)));
  onPress("earlier", () => pan(-frameWidth() / 2));
  onPress("later", () => pan(frameWidth() / 2));
  onPress("job-before", () => nextJob(-1));
  onPress("job-after", () => nextJob(1));
  onPress("zoom-job", zoomToJob);
  byId("job-after").textContent = `Next ${JOB} ›`;
  byId("job-buttons").hidden = jobs.length === 0;
  laneWindow.addEventListener("scroll", drawLanes);
  followPointer();
}
