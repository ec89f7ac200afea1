// The chip's view: one job, clock by clock.

import { boardKey, drawBoard } from "../common/board.js";
import { commandFor } from "../common/contents.js";
import { byId, clamp, fill, html, onPress, svg } from "../common/dom.js";
import { neighbour, offerFinders } from "../common/finders.js";
import { about, films, jobNumbered, lineTo, lookOf } from "../common/record.js";
import { change, SPEEDS, selection, view } from "../common/view.js";
import { capital, counted, grouped, JOB, lineText, sides, stateName, timeText } from "../common/words.js";
import { Diagram } from "./diagram.js";
import { Reel } from "./film.js";
import { Ledger } from "./ledger.js";
import { sentence } from "./sentences.js";
import { drawStack } from "./stack.js";

/** @import { Finder, Keys } from "../common/finders.js" */
/** @import { Film } from "../common/record.js" */
/** @import { Scene } from "./film.js" */

/** The events that can be jumped to, each with its label and its key. @type {[string, string, (scene: Scene) => boolean][]} */
const EVENTS = [
  ["illegal move", "i", ({ reason }) => reason === "KingFlag"],
  ["cut-off", "c", ({ reason, consequence }) => [reason, consequence].includes("CutsOff")],
  ["better move", "a", ({ reason }) => reason === "RaisesAlpha"],
  [
    "check",
    "k",
    (scene) => scene.state === "check_test" && !scene.reason && lookOf(scene).answers.length > 0,
  ],
  ["mate or stalemate", "e", ({ consequence }) => ["Mate", "Stalemate"].includes(consequence)],
  ["pruning", "u", ({ consequence }) => consequence === "Pruned"],
  ["look-up in vain", "v", (scene) => scene.state.startsWith("find_") && lookOf(scene).choice === undefined],
];

const reels = films.map((film) => new Reel(film));
const filmList = /** @type {HTMLSelectElement} */ (byId("films"));
const speedList = /** @type {HTMLSelectElement} */ (byId("speed"));
const slider = /** @type {HTMLInputElement} */ (byId("clock"));

/** @type {{reel: Reel, diagram: Diagram, ledger: Ledger} | undefined} */
let mounted;
let playTimer = 0;

/** Draws what stays the same throughout a job. @param {Reel} reel */
function mount(reel) {
  const { job } = reel.film;
  const [line, plies] = [lineText(lineTo(job.node)), counted(job.depth, "ply", "plies")];
  const task = job.ending
    ? `searches ${job.depth ? `${plies} and then the captures` : "the captures"}`
    : `seeks the next ${job.capturesOnly ? "capture" : "move"}`;
  const cut =
    reel.clocks < job.clocks ? ` Only its first ${grouped(reel.clocks)} clocks fit --max-cycles.` : "";
  const time = `${timeText(job.duration)} at ${about.clockMhz} MHz`;
  byId("film-about").textContent =
    `Chip ${job.chip} ${task} ${line ? `after ${line}` : "at the root"}, in ${time}.${cut}`;
  filmList.value = String(job.number);
  slider.max = String(reel.clocks);

  const height = (/** @type {number} */ ply) => ply - reel.scenes[0].ply + 1;
  const changes = reel.scenes.filter(({ ply }, index) => ply !== reel.scenes[index - 1]?.ply);
  const outline = changes.map(({ first, ply }) => `H${first - 1}V${height(ply)}`).join("");
  const deepest = changes.reduce((most, { ply }) => Math.max(most, height(ply)), 3);
  const profile = fill(byId("profile"), [svg("path", { d: `M0 0${outline}H${reel.clocks}V0z` })]);
  profile.setAttribute("viewBox", `0 0 ${reel.clocks} ${deepest}`);
  const seekState = (/** @type {string} */ state, /** @type {number} */ direction) =>
    seek([reel], (scene) => scene.state === state, direction);
  return { reel, diagram: new Diagram(reel), ledger: new Ledger(reel, seekState) };
}

function drawNotice() {
  const job = jobNumbered(view.job);
  byId("not-carried").hidden = !job || Boolean(job.film);
  const words = `You selected ${JOB} ${view.job}, which this page does not carry clock by clock. This makes one that does:`;
  fill(byId("not-carried"), [html("p", {}, words), commandFor(view.job)]);
}

export function drawChip() {
  const reel = reels.find(({ film }) => film.job.number === view.film);
  if (!reel) return;
  if (mounted?.reel !== reel) mounted = mount(reel);
  const { diagram, ledger } = mounted;
  view.clock = clamp(view.clock, 1, reel.clocks);
  const place = reel.placeOf(view.clock);
  const scene = reel.scenes[place];
  const part = scene.clocks > 1 ? ` ${view.clock - scene.first + 1}/${scene.clocks}` : "";

  slider.value = String(view.clock);
  speedList.value = String(view.speed);
  byId("count").textContent = `Clock ${grouped(view.clock)} of ${grouped(reel.clocks)}`;
  byId("state").textContent = stateName(scene.state) + part;
  byId("sentence").textContent = sentence(scene, reel.film.job);
  byId("turn").textContent = `${sides(scene.fen)[0]} to move`;
  byId("state-about").textContent = about.states.find(({ name }) => name === scene.state)?.about ?? "";
  const isBack = scene.state === "unmake";
  const move = isBack ? scene.move.slice(2, 4) + scene.move.slice(0, 2) : scene.move;
  drawBoard(byId("array"), scene.fen, move, lookOf(scene));
  diagram.show(scene.state, reel.scenes[place - 1]?.state);
  drawStack(scene);
  ledger.show(scene.state, view.clock);
  drawNotice();
}

/** @param {"clock" | "move" | "position"} unit @param {number} direction */
function step(unit, direction) {
  if (!mounted) return;
  pause();
  const { reel } = mounted;
  const stops = { clock: [view.clock + direction], move: reel.moves, position: reel.positions }[unit];
  const clock =
    direction > 0
      ? (stops.find((stop) => stop > view.clock) ?? reel.clocks)
      : (stops.findLast((stop) => stop < view.clock) ?? 1);
  change({ clock });
}

/**
 * Goes to the next scene of a kind in the job, or if it has none to the first in another of some jobs.
 * @param {Reel[]} others @param {(scene: Scene) => boolean} isSuch @param {number} direction
 */
function seek(others, isSuch, direction) {
  const reel = [mounted?.reel, ...others].find((reel) => reel?.scenes.some(isSuch));
  if (!reel) return;
  pause();
  const [{ job }, clocks] = [reel.film, reel.clocksOf(isSuch)];
  if (reel === mounted?.reel) change({ clock: neighbour(clocks, (clock) => clock, view.clock, direction) });
  else change({ ...selection(job.node, job), clock: clocks[0] }, true);
}

/** @param {(typeof EVENTS)[number]} event @returns {Finder} */
function eventFinder([label, key, isSuch]) {
  const count = Number(reels.some(({ scenes }) => scenes.some(isSuch)));
  return { label, key, count, go: (direction) => seek(reels, isSuch, direction) };
}

export function pause() {
  clearInterval(playTimer);
  playTimer = 0;
  fill(byId("play"), [html("i", { class: "play" }), "Play"]);
  byId("sentence").setAttribute("aria-live", "polite");
}

function play() {
  pause();
  if (!mounted) return;
  const [{ clocks }, speed] = [mounted.reel, view.speed];
  const ticksPerSecond = Math.min(speed, 20);
  const tick = () => {
    change({ clock: view.clock + speed / ticksPerSecond });
    if (view.clock === clocks) pause();
  };
  fill(byId("play"), [html("i", { class: "pause" }), "Pause"]);
  byId("sentence").setAttribute("aria-live", "off");
  playTimer = window.setInterval(tick, 1000 / ticksPerSecond);
  if (view.clock === clocks) change({ clock: 1 });
  else tick();
}

function playOrPause() {
  if (playTimer) pause();
  else play();
}

/** @type {Keys} */
const STEP_KEYS = {
  arrowright: () => step("clock", 1),
  arrowleft: () => step("clock", -1),
  m: (direction) => step("move", direction),
  p: (direction) => step("position", direction),
  " ": playOrPause,
};

/** @returns {Keys} */
export function setUpChip() {
  byId("film").hidden = films.length === 0;
  byId("no-film").hidden = films.length > 0;
  byId("no-film").textContent =
    about.handoff === "none"
      ? "This machine has no chip: its host searches every position in software. To watch a chip, trace a machine that has one, such as --machine chiptest."
      : "No chip did any work in the part of this search that was recorded, so there is no clock to show.";
  const option = (/** @type {Film} */ { job, why }) =>
    html(
      "option",
      { value: job.number },
      `${capital(JOB)} ${job.number}: ${why} (${counted(job.clocks, "clock")})`,
    );
  fill(filmList, films.map(option)).addEventListener("change", () => {
    const { job } = films[filmList.selectedIndex];
    pause();
    change(selection(job.node, job));
  });
  fill(byId("array-key"), boardKey());
  for (const unit of /** @type {const} */ (["clock", "move", "position"])) {
    onPress(`${unit}-before`, () => step(unit, -1));
    onPress(`${unit}-after`, () => step(unit, 1));
  }
  onPress("play", playOrPause);
  fill(
    speedList,
    SPEEDS.map((speed) => html("option", { value: speed }, `${speed} /s`)),
  );
  speedList.addEventListener("change", () => {
    change({ speed: Number(speedList.value) });
    if (playTimer) play();
  });
  slider.addEventListener("input", () => {
    pause();
    change({ clock: slider.valueAsNumber });
  });
  pause();
  return { ...STEP_KEYS, ...offerFinders("chip-finders", EVENTS.map(eventFinder)) };
}
