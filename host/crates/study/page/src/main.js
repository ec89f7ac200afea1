// Joins the three views: tabs, keys and the theme.

import { CHIP_KEYS, drawChip, pause, setUpChip } from "./chip.js";
import { drawContents } from "./contents.js";
import { drawDetails } from "./details.js";
import { byId, fill, html, onPress } from "./dom.js";
import { about } from "./record.js";
import { drawSplit, SPLIT_KEYS, setUpSplit } from "./split.js";
import { drawTimeline, setUpTimeline, TIMELINE_KEYS } from "./timeline.js";
import { change, follow, TABS, view } from "./view.js";
import { counted, scoreText, sides, timeText } from "./words.js";

/** A key is told -1 if Shift is held. @type {Record<string, {draw: () => void, keys: Record<string, (direction: number) => void>}>} */
const VIEWS = {
  split: { draw: drawSplit, keys: SPLIT_KEYS },
  timeline: { draw: drawTimeline, keys: TIMELINE_KEYS },
  chip: { draw: drawChip, keys: CHIP_KEYS },
};

function drawPage() {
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
  const { machine, line, score, depth, positions, hostPositions, elapsed, fen } = about;
  document.title = `Plywire: ${machine}`;
  byId("machine").textContent = machine;
  const share =
    positions > hostPositions
      ? `, ${(100 - (100 * hostPositions) / positions).toFixed(1)}% of them on chips,`
      : "";
  const effort = ` (${scoreText(score)}) at depth ${depth}, after ${counted(positions, "position")}${share} in ${timeText(elapsed)} of simulated time.`;
  const [mover] = sides(fen);
  fill(
    byId("summary"),
    line.length ? [`${mover} plays `, html("b", {}, line[0]), effort] : [`${mover} has no move.`],
  );
}

/** @param {boolean} isDark */
function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  byId("theme").textContent = isDark ? "Light" : "Dark";
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const [key, target] = [event.key.toLowerCase(), /** @type {Element} */ (event.target)];
  const isTheControls =
    target.matches("select") || (target.matches("button") && [" ", "enter"].includes(key));
  if (event.ctrlKey || event.metaKey || event.altKey || isTheControls) return;
  const tab = TABS[Number(key) - 1];
  const action = tab ? () => change({ tab }) : VIEWS[view.tab].keys[key];
  if (!action) return;
  event.preventDefault();
  action(event.shiftKey ? -1 : 1);
}

const darkness = matchMedia("(prefers-color-scheme: dark)");
setTheme(darkness.matches);
darkness.addEventListener("change", () => {
  setTheme(darkness.matches);
  drawPage();
});
onPress("theme", () => {
  setTheme(document.documentElement.dataset.theme !== "dark");
  drawPage();
});
for (const tab of TABS) onPress(`tab-${tab}`, () => change({ tab }));
addEventListener("keydown", onKey);
addEventListener("resize", drawPage);
drawHeader();
drawContents();
setUpSplit();
setUpTimeline();
setUpChip();
follow(drawPage);
