// The selected node, beside the tree and the timeline.

import { drawBoard } from "./board.js";
import { story } from "./branches.js";
import { commandFor } from "./contents.js";
import { button, byId, fill, html } from "./dom.js";
import { about, films, jobNumbered, lineTo, nodes, timelineEnd } from "./record.js";
import { change, selection, view } from "./view.js";
import {
  boundText,
  capital,
  counted,
  JOB,
  moveText,
  nodeName,
  scoreText,
  sides,
  timeText,
  windowText,
} from "./words.js";

/** @import { Job, TreeNode } from "./record.js" */

/** @param {Job} job */
function jobStory({ number, chip, clocks, positions, ending, answer, node, score }) {
  const took = `${capital(JOB)} ${number} took chip ${chip} ${counted(clocks, "clock")}`;
  if (ending === "Move") return `${took}, and gave ${moveText(node.fen, answer) || "no move"}.`;
  const searched = `${took} for ${counted(positions, "position")}`;
  if (ending === "Cancelled") return `${searched}, until it was cancelled.`;
  if (score === null) return `${searched}. That spent its budget, so the host split it.`;
  const proof = node.children.length ? " The host must prove a chip's mate with all the rules." : "";
  return `${searched}, and gave ${scoreText(score)}${answer && ` with ${moveText(node.fen, answer)}`}.${proof}`;
}

/** @param {Job} job @param {string} label */
function stepButton(job, label) {
  const go = () => change({ ...selection(job.node, job), tab: "chip" });
  return button({ class: "primary", id: "step-through" }, go, html("i", { class: "play" }), label);
}

/** The ways on from a node to the other views. @param {TreeNode} node @param {Job | undefined} job */
function waysOn(node, job) {
  const below = films.find((film) => lineTo(film.job.node).includes(node));
  const [tab, label] =
    view.tab === "split" ? ["timeline", "Show on the timeline"] : ["split", "Show in the tree"];
  const isRecorded = tab === "split" || (job ?? node).start < timelineEnd;
  return html(
    "div",
    { class: "toolbar" },
    job?.film
      ? stepButton(job, `Step through this ${JOB}`)
      : below && stepButton(below.job, `Step through a ${JOB}`),
    isRecorded && button({ id: "show-elsewhere" }, () => change({ ...selection(node, job), tab }), label),
  );
}

/** @param {TreeNode} node @param {Job | undefined} job */
function facts(node, job) {
  const figures = [
    ["depth", String(node.depth)],
    ["alpha … beta", windowText(node)],
    ["score", boundText(node.score, node)],
    ["time", timeText(node.duration)],
  ].map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value)));
  const isPastTimeline = node.settled === "Chip" && !job && about.isTimelineCut;
  return [
    html("dl", {}, ...figures),
    html("p", {}, story(node), job && ` ${jobStory(job)}`),
    waysOn(node, job),
    isPastTimeline &&
      html("p", { class: "hint" }, "Its job came after the end of the timeline, and was left out."),
    ...(job && !job.film
      ? [html("p", { class: "hint" }, "To step through it, run:"), commandFor(job.number)]
      : []),
    html("code", { class: "fen", id: "node-fen" }, node.fen),
  ];
}

let detailed = "";

export function drawDetails() {
  const [node, job] = [nodes[view.node], jobNumbered(view.job)];
  const subject = [view.tab, view.node, view.job].join();
  if (subject === detailed) return;
  detailed = subject;
  const fen = node?.fen ?? about.fen;
  byId("node-title").textContent =
    `${node?.parent ? capital(nodeName(node)) : "The root"}: ${sides(fen)[0]} to move`;
  drawBoard(byId("node-board"), fen, node?.branch === "move" ? node.uci : "");
  if (!node) return void fill(byId("node-facts"), ["There was nothing to search."]);
  const crumb = (/** @type {TreeNode} */ above) =>
    button({}, () => change(selection(above)), nodeName(above));
  fill(byId("node-line"), lineTo(node).map(crumb));
  fill(byId("node-facts"), facts(node, job?.node === node ? job : undefined));
}
