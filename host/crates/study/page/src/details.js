// What is selected, beside the tree and the timeline: a node with its job, or a gap in a chip's lane.

import { drawBoard } from "./common/board.js";
import { commandFor } from "./common/contents.js";
import { button, byId, fill, html } from "./common/dom.js";
import { about, gaps, jobNumbered, lineTo, nodes, timelineEnd } from "./common/record.js";
import { change, selection, view } from "./common/view.js";
import { boundText, capital, isAside, JOB, nodeName, sides, timeText, windowText } from "./common/words.js";
import { story } from "./split/story.js";
import { gapStory } from "./timeline/idle.js";

/** @import { Job, TreeNode } from "./common/record.js" */

/** The ways on from a node to the other views. @param {TreeNode} node @param {Job | undefined} job */
function waysOn(node, job) {
  const goTo = (/** @type {string} */ tab) => () => change({ ...selection(node, job), tab });
  const [tab, label] =
    view.tab === "split" ? ["timeline", "Show on the timeline"] : ["split", "Show in the tree"];
  const isRecorded = tab === "split" || (job ?? node).start < timelineEnd;
  return [
    job?.film && button({ class: "primary" }, goTo("chip"), `Step through this ${JOB}`),
    isRecorded && button({}, goTo(tab), label),
  ];
}

/** @param {TreeNode} node @param {Job | undefined} job */
function facts(node, job) {
  const figures = [
    ["ply", String(node.ply)],
    ["depth", String(node.depth)],
    ["alpha … beta", windowText(node)],
    ["score", boundText(node.score, node)],
    ["time", timeText(node.duration)],
  ].map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value)));
  const isPastTimeline = node.settled === "Chip" && !job && about.isTimelineCut;
  return [
    html("dl", {}, ...figures),
    html("div", { class: "toolbar" }, ...waysOn(node, job)),
    isPastTimeline &&
      html("p", { class: "hint" }, "Its job came after the end of the timeline, and was left out."),
    ...(job && !job.film
      ? [html("p", { class: "hint" }, `To step through this ${JOB}, run:`), commandFor(job.number)]
      : []),
    html("code", { class: "fen", id: "node-fen" }, node.fen),
  ];
}

/** @param {string} title @param {string[]} paragraphs */
function tell(title, paragraphs) {
  const told = paragraphs.filter(Boolean).map((paragraph) => html("p", {}, paragraph));
  fill(byId("story"), [html("h2", {}, title), ...told]).scrollTop = 0;
}

/** @param {TreeNode} node @param {Job | undefined} job */
function drawNode(node, job) {
  const name = node.parent ? capital(nodeName(node)) : "The root";
  tell(`${name}: ${sides(node.fen)[0]} to move`, story(node, job));
  drawBoard(byId("node-board"), node.fen, node.branch === "Move" ? node.uci : "");
  const line = lineTo(node).filter((above) => above === node || !isAside(above));
  fill(
    byId("node-line"),
    line.map((above) => button({}, () => change(selection(above)), nodeName(above))),
  );
  fill(byId("node-facts"), facts(node, job));
}

let detailed = "";

export function drawDetails() {
  const subject = [view.tab, view.node, view.job, view.gap].join();
  if (subject === detailed) return;
  detailed = subject;
  const [node, job] = [nodes[view.node], jobNumbered(view.job)];
  const gap = view.tab === "timeline" ? gaps[view.gap] : undefined;
  byId("position").hidden = !node || Boolean(gap);
  if (gap) tell(`${capital(gap.lane.name)} is idle for ${timeText(gap.end - gap.start)}`, gapStory(gap));
  else if (node) drawNode(node, job?.node === node ? job : undefined);
  else tell("The root", ["There was nothing to search."]);
}
