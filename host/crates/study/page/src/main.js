// Joins the three views: tabs, keys and the theme.

import { drawChip, pause, setUpChip } from "./chip/chip.js";
import { drawContents } from "./common/contents.js";
import { byId, fill, html, onPress } from "./common/dom.js";
import { about } from "./common/record.js";
import { change, follow, TABS, view } from "./common/view.js";
import { boundWords, counted, sides, timeText } from "./common/words.js";
import { drawDetails } from "./details.js";
import { drawSplit, setUpSplit } from "./split/split.js";
import { drawTimeline, setUpTimeline } from "./timeline/timeline.js";

/** @import { Keys } from "./common/finders.js" */

/** @type {Record<string, {draw: () => void, keys: Keys}>} */
const VIEWS = {
  split: { draw: drawSplit, keys: setUpSplit() },
  timeline: { draw: drawTimeline, keys: setUpTimeline() },
  chip: { draw: drawChip, keys: setUpChip() },
};
/** The keys that a control keeps for itself while it has the focus. */
const OWN_KEYS = { select: ["arrowup", "arrowdown", "enter"], "button, summary": [" ", "enter"] };

const darkness = matchMedia("(prefers-color-scheme: dark)");
const isDark = () => (view.theme ? view.theme === "dark" : darkness.matches);

function drawPage() {
  document.documentElement.dataset.theme = isDark() ? "dark" : "light";
  byId("theme").textContent = isDark() ? "Light" : "Dark";
  for (const tab of TABS) {
    byId(tab).hidden = tab !== view.tab;
    byId(`tab-${tab}`).setAttribute("aria-current", String(tab === view.tab));
  }
  byId("details").hidden = view.tab === "chip";
  if (view.tab !== "chip") {
    pause();
    drawDetails();
  }
  VIEWS[view.tab].draw();
}

function drawHeader() {
  const { machine, line, score, bound, depth, positions, hostPositions, elapsed, fen } = about;
  document.title = `Plywire: ${machine}`;
  byId("machine").textContent = machine;
  const share =
    positions > hostPositions
      ? `, ${(100 - (100 * hostPositions) / positions).toFixed(1)}% of them on chips,`
      : "";
  const effort = ` (${boundWords(score, bound)}) at depth ${depth}, after ${counted(positions, "position")}${share} in ${timeText(elapsed)} of simulated time.`;
  const [mover] = sides(fen);
  fill(
    byId("summary"),
    line.length ? [`${mover} plays `, html("b", {}, line[0]), effort] : [`${mover} has no move.`],
  );
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const [key, target] = [event.key.toLowerCase(), /** @type {Element} */ (event.target)];
  const isTheControls = Object.entries(OWN_KEYS).some(
    ([kind, keys]) => target.matches(kind) && keys.includes(key),
  );
  if (event.ctrlKey || event.metaKey || event.altKey || isTheControls) return;
  const tab = TABS[Number(key) - 1];
  const action = tab ? () => change({ tab }) : VIEWS[view.tab].keys[key];
  if (!action) return;
  event.preventDefault();
  action(event.shiftKey ? -1 : 1);
}

/** A button that a pointer has pressed gives up the focus, or it would keep Space and Enter. @param {MouseEvent} event */
function onClick({ detail, target }) {
  if (detail > 0) /** @type {Element} */ (target).closest("button")?.blur();
}

darkness.addEventListener("change", drawPage);
onPress("theme", () => change({ theme: isDark() ? "light" : "dark" }));
for (const tab of TABS) onPress(`tab-${tab}`, () => change({ tab }));
addEventListener("keydown", onKey);
addEventListener("click", onClick);
addEventListener("resize", drawPage);
drawHeader();
drawContents();
follow(drawPage);
