// Why chips are idle: each gap in a chip's lane, and the shares of all their time.

import { byId, fill, html } from "../common/dom.js";
import { about, gaps, lanes } from "../common/record.js";
import { capital, grouped, JOB, timeText } from "../common/words.js";

/** @import { Gap, Wait } from "../common/record.js" */

/** The simulator's causes, each with a label and the end of "For 3 µs". @type {Record<string, string[]>} */
export const WAITS = {
  Work: ["no work", "the search has no position to give it"],
  Link: ["waits for the link", `it waits for the link, on which a ${JOB} or a reply is under way`],
  Host: ["waits for the host", `it waits for the host, which is still working towards its next ${JOB}`],
};

/** The time of each cause, with the longest first. @param {Wait[]} waits */
function timeByCause(waits) {
  const times = new Map(Object.keys(WAITS).map((cause) => [cause, 0]));
  for (const { cause, start, end } of waits) times.set(cause, (times.get(cause) ?? 0) + end - start);
  return [...times].sort(([, one], [, other]) => other - one);
}

/** @param {Gap} gap */
export function gapStory({ lane, start, end, rank, waits }) {
  const causes = timeByCause(waits).filter(([, time]) => time > 0);
  const place = rank ? `number ${grouped(rank + 1)} by length` : "the longest";
  return [
    causes.map(([cause, time]) => `For ${timeText(time)} ${WAITS[cause][1]}.`).join(" "),
    `${capital(lane.name)} stands still from ${timeText(start, (end - start) / 10)} on. Of the ${grouped(gaps.length)} gaps on this page, this is ${place}.`,
  ];
}

/** The key to the chips' lanes, with each colour's share of their time. */
export function drawIdleShares() {
  const chips = lanes.filter(({ part, isUsable }) => part === "chip" && isUsable);
  const spans = chips.flatMap((lane) => lane.spans).filter(({ start }) => start >= about.loading);
  const working = spans.reduce((sum, { start, end }) => sum + end - start, 0);
  const idle = timeByCause(chips.flatMap((lane) => lane.waits));
  const whole = idle.reduce((sum, [, time]) => sum + time, working);
  const share = (/** @type {string} */ colour, /** @type {string} */ label, /** @type {number} */ time) =>
    html(
      "span",
      {},
      html("i", { class: "swatch", style: `background:var(--${colour})` }),
      `${label}: ${((100 * time) / whole).toFixed(1)}%`,
    );
  const title = about.isTimelineCut ? "The chips' time, as far as it was recorded" : "The chips' time";
  fill(byId("idle-shares"), [
    html("b", {}, title),
    share("chip", "working", working),
    ...idle.map(([cause, time]) => share(waitColour(cause), WAITS[cause][0], time)),
  ]).hidden = whole === 0;
}

/** @param {string} cause */
export function waitColour(cause) {
  return `wait-${cause.toLowerCase()}`;
}
