// What is shown. All of it stands in the address, so a link restores it.

import { clamp } from "./dom.js";
import {
  bestLine,
  films,
  gaps,
  jobNumbered,
  jobs,
  lanes,
  lineTo,
  nodes,
  roots,
  timelineEnd,
} from "./record.js";

/** @import { Job, TreeNode } from "./record.js" */

/**
 * @typedef {object} View
 * @property {string} tab
 * @property {number} node
 * @property {number[]} open The nodes whose children are listed.
 * @property {number} list How far the tree's list is scrolled, or -1 to bring the selection into sight.
 * @property {number} job The selected job, or -1.
 * @property {number} film The job on the chip's view, or -1.
 * @property {number} clock From 1.
 * @property {number} from The timeline's frame.
 * @property {number} to
 * @property {number} lanes How far the lanes are scrolled, or -1 to bring the selection into sight.
 * @property {number} gap The selected gap in a chip's lane, or -1.
 * @property {number} speed The clocks that play in a second.
 * @property {string} theme "light", "dark", or "" for the reader's own.
 */

export const TABS = ["split", "timeline", "chip"];
export const SPEEDS = [0.5, 2, 8, 40, 500];
const NARROWEST_FRAME = 20;
/** Browsers limit how often the address may change. */
const LINK_DELAY_MS = 300;

/** A frame on the timeline. @param {number} middle @param {number} width */
export function frameAt(middle, width) {
  const span = Math.round(Math.min(Math.max(width, NARROWEST_FRAME), timelineEnd));
  const from = Math.round(clamp(middle - span / 2, 0, timelineEnd - span));
  return { from, to: from + span };
}

/** A frame that shows a job or a node among its neighbours. @param {{start: number, duration: number}} work */
function frameAround({ start, duration }) {
  const chips = lanes.filter((lane) => lane.part === "chip" && lane.spans.length > 1).length;
  const spacing = jobs.length ? (timelineEnd * chips) / jobs.length : 0;
  return frameAt(start + duration / 2, Math.max(1.5 * duration, 8 * spacing));
}

/** @returns {View} */
function viewInLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  const read = (/** @type {string} */ name) => Number.parseInt(link.get(name) ?? "", 10);
  const root = bestLine[0] ?? roots.at(-1);
  const node = nodes[read("node")] ?? root;
  const film = jobNumbered(read("film"))?.film ?? films[0];
  const [from, to] = [read("from"), read("to")];
  const opened = link.get("open")?.split(".").filter(Boolean).map(Number) ?? [root?.id ?? -1];
  const above = node?.parent ? lineTo(node.parent).map(({ id }) => id) : [];
  const scroll = (/** @type {string} */ name) => (read(name) >= 0 ? read(name) : -1);
  const firstFrame = film ? frameAround(film.job) : frameAt(0, timelineEnd);
  return {
    tab: TABS.find((tab) => tab === link.get("tab")) ?? TABS[0],
    node: node?.id ?? -1,
    open: [...new Set([...opened, ...above])].filter((id) => nodes[id]),
    list: scroll("list"),
    job: jobNumbered(read("job"))?.number ?? -1,
    film: film?.job.number ?? -1,
    clock: Math.max(1, read("clock") || 1),
    ...(from < to ? frameAt((from + to) / 2, to - from) : firstFrame),
    lanes: scroll("lanes"),
    gap: gaps[read("gap")]?.rank ?? -1,
    speed: SPEEDS.find((speed) => speed === Number(link.get("speed"))) ?? SPEEDS[1],
    theme: ["light", "dark"].find((theme) => theme === link.get("theme")) ?? "",
  };
}

export const view = viewInLink();

let redraw = () => {};
let linkTimer = 0;

function linkToView() {
  const fields = Object.entries(view).filter(([, value]) => value !== -1 && value !== "");
  return `#${fields.map(([name, value]) => `${name}=${[value].flat().join(".")}`).join("&")}`;
}

/** Draws the view now, and after each change. @param {() => void} draw */
export function follow(draw) {
  redraw = draw;
  addEventListener("hashchange", () => change(viewInLink(), false));
  draw();
}

/** @param {Partial<View>} changes @param {boolean} isNewPlace Whether the browser's Back undoes it. */
export function change(changes, isNewPlace = Boolean(changes.tab && changes.tab !== view.tab)) {
  if (isNewPlace) history.replaceState(null, "", linkToView());
  Object.assign(view, changes);
  if (isNewPlace) history.pushState(null, "", linkToView());
  redraw();
  updateLink();
}

/** Notes how far the reader has scrolled a box of the view in sight. @param {"list" | "lanes"} field @param {Element} box */
export function followScroll(field, box) {
  box.addEventListener("scroll", () => {
    if (box.clientHeight === 0) return;
    view[field] = Math.round(box.scrollTop);
    updateLink();
  });
}

/**
 * Scrolls a box as the view says.
 * @param {"list" | "lanes"} field @param {Element} box
 * @param {{top: number, bottom: number} | undefined} selected
 */
export function scrollToView(field, box, selected) {
  const { scrollTop, clientHeight } = box;
  if (view[field] >= 0) box.scrollTop = view[field];
  else if (selected && (selected.top < scrollTop || selected.bottom > scrollTop + clientHeight)) {
    box.scrollTop = selected.top - clientHeight / 3;
  }
  view[field] = Math.round(box.scrollTop);
}

function updateLink() {
  clearTimeout(linkTimer);
  linkTimer = window.setTimeout(() => history.replaceState(null, "", linkToView()), LINK_DELAY_MS);
}

/**
 * The changes that bring all three views to a node, and to one of its jobs.
 * @param {TreeNode} node
 * @param {Job | undefined} job
 * @returns {Partial<View>}
 */
export function selection(node, job = node.jobs.find(({ film }) => film) ?? node.jobs[0]) {
  return {
    node: node.id,
    open: lineTo(node).map(({ id }) => id),
    job: job?.number ?? -1,
    gap: -1,
    list: -1,
    lanes: -1,
    ...(job?.film && job.number !== view.film ? { film: job.number, clock: 1 } : {}),
    ...frameAround(job ?? node),
  };
}
