// What the page holds, what it leaves out, and the command for the rest.

import { byId, fill, html } from "./dom.js";
import { about, films, jobs, nodes, timelineEnd } from "./record.js";
import { counted, grouped, JOB, timeText } from "./words.js";

/** The command for a page that carries a job. @param {number | string} job */
export function commandFor(job) {
  return html("code", { class: "command" }, `${about.command} --job ${job} --html job.html`);
}

export function drawContents() {
  const leftOut = nodes.reduce((sum, node) => sum + node.leftOut, 0);
  const tree = leftOut
    ? `The tree has ${counted(nodes.length, "node")} of the host's; ${counted(leftOut, "more was", "more were")} left out with all below them, and it says where.`
    : `The tree has all ${counted(nodes.length, "node")} of the host's.`;
  const timeline = about.isTimelineCut
    ? `The timeline has the first ${timeText(timelineEnd)} of ${timeText(about.elapsed)}; the rest was left out.`
    : "The timeline is whole.";
  const numbers = films.map(({ job }) => job.number).sort((one, other) => one - other);
  const carried = `Of its ${counted(jobs.length, JOB)}, the page carries ${grouped(films.length)} clock by clock: ${numbers.join(", ")}. For any other, put its number for N:`;
  fill(byId("contents"), [
    html("h2", {}, "What this page holds"),
    html("p", {}, `All of it was recorded from one run, and its times are simulated. ${tree} ${timeline}`),
    ...(films.length ? [html("p", {}, carried), commandFor("N")] : []),
  ]);
}
