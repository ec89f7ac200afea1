// The chip's view: one job, clock by clock.

import { boardKey, drawBoard } from "./board.js";
import { commandFor } from "./contents.js";
import { Diagram, stateName } from "./diagram.js";
import { byId, clamp, fill, html, onPress, svg } from "./dom.js";
import { Reel } from "./film.js";
import { about, films, jobNumbered, lineTo, lookOf } from "./record.js";
import { drawLedger, drawStack } from "./registers.js";
import { sentence } from "./sentences.js";
import { change, selection, view } from "./view.js";
import { capital, counted, grouped, JOB, nodeName, sides, timeText } from "./words.js";

/** @import { Film } from "./record.js" */

const filmList = /** @type {HTMLSelectElement} */ (byId("films"));
const speedList = /** @type {HTMLSelectElement} */ (byId("speed"));
const slider = /** @type {HTMLInputElement} */ (byId("clock"));

/** @type {{reel: Reel, diagram: Diagram} | undefined} */
let mounted;
let playTimer = 0;

/** Draws what stays the same throughout a job. @param {Film} film */
function mount(film) {
  const [reel, { job }] = [new Reel(film), film];
  const line = lineTo(job.node).slice(1).map(nodeName).join(" ");
  const task = about.handoff === "moves" ? "finds the next move" : `searches to depth ${job.depth}`;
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
  return { reel, diagram: new Diagram(reel) };
}

function drawNotice() {
  const job = jobNumbered(view.job);
  byId("not-carried").hidden = !job || Boolean(job.film);
  const words = `You selected ${JOB} ${view.job}, which this page does not carry clock by clock. This makes one that does:`;
  fill(byId("not-carried"), [html("p", {}, words), commandFor(view.job)]);
}

export function drawChip() {
  const film = jobNumbered(view.film)?.film;
  if (!film) return;
  if (mounted?.reel.film !== film) mounted = mount(film);
  const { reel, diagram } = mounted;
  view.clock = clamp(view.clock, 1, reel.clocks);
  const place = reel.placeOf(view.clock);
  const scene = reel.scenes[place];
  const part = scene.clocks > 1 ? ` ${view.clock - scene.first + 1}/${scene.clocks}` : "";

  slider.value = String(view.clock);
  byId("count").textContent = `Clock ${grouped(view.clock)} of ${grouped(reel.clocks)}`;
  byId("state").textContent = stateName(scene.state) + part;
  byId("sentence").textContent = sentence(scene, film.job);
  byId("turn").textContent = `${sides(scene.fen)[0]} to move`;
  byId("state-about").textContent = about.states.find(({ name }) => name === scene.state)?.about ?? "";
  const isBack = scene.state === "unmake";
  const move = isBack ? scene.move.slice(2, 4) + scene.move.slice(0, 2) : scene.move;
  drawBoard(byId("array"), scene.fen, move, lookOf(scene));
  diagram.show(scene.state, reel.scenes[place - 1]?.state);
  drawStack(scene);
  drawLedger(reel, scene, view.clock);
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

export function pause() {
  clearInterval(playTimer);
  playTimer = 0;
  fill(byId("play"), [html("i", { class: "play" }), "Play"]);
  byId("sentence").setAttribute("aria-live", "polite");
}

function play() {
  pause();
  if (!mounted) return;
  const [{ clocks }, speed] = [mounted.reel, Number(speedList.value)];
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

/** @type {Record<string, (direction: number) => void>} */
export const CHIP_KEYS = {
  arrowright: () => step("clock", 1),
  arrowleft: () => step("clock", -1),
  m: (direction) => step("move", direction),
  p: (direction) => step("position", direction),
  " ": playOrPause,
};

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
  speedList.addEventListener("change", () => playTimer && play());
  slider.addEventListener("input", () => {
    pause();
    change({ clock: slider.valueAsNumber });
  });
  pause();
}
