// A job's steps, laid out along its clocks.

import { countWhile } from "../common/dom.js";
import { moveText, sides } from "../common/words.js";

/** @import { Film, Step } from "../common/record.js" */

/**
 * One ply's registers, on top of those of the plies above it.
 * @typedef {object} Level
 * @property {Level | undefined} above
 * @property {number} ply
 * @property {string} side
 * @property {number} depth
 * @property {number} alpha
 * @property {number} beta
 * @property {string} move The move in hand.
 */

/**
 * A step, with its first clock, the step before it, its move in words and the stack.
 * @typedef {Step & {first: number, before?: Step, name: string, level: Level}} Scene
 */

/** @param {Step} step @param {Level | undefined} level @param {string} name @returns {Level} */
function levelAfter(step, level, name) {
  const { ply, depth, alpha, beta, state, reason } = step;
  if (!level || ply > level.ply) {
    return { above: level, ply, side: sides(step.fen)[0], depth, alpha, beta, move: "" };
  }
  const present = ply < level.ply && level.above ? level.above : level;
  const isSeeking = ["find_aggressor", "rank"].includes(state) || /NextVictim|NoCaptureLeft/.test(reason);
  const move = state === "null_move" ? "pass" : isSeeking || state === "make" ? name : present.move;
  return { ...present, depth, alpha, beta, move };
}

export class Reel {
  /** @param {Film} film */
  constructor(film) {
    this.film = film;
    /** The steps that take a clock or more. @type {Scene[]} */
    this.scenes = [];
    /** The clocks at which a move is made or taken back. @type {number[]} */
    this.moves = [];
    /** The clocks at which a new position is entered. @type {number[]} */
    this.positions = [];
    this.clocks = 0;
    /** @type {Step | undefined} */
    let before;
    /** @type {Level | undefined} */
    let level;
    for (const step of film.steps) {
      const first = this.clocks + 1;
      const name = moveText(step.state === "make" && before ? before.fen : step.fen, step.move);
      if (["make", "unmake", "null_move"].includes(step.state)) this.moves.push(first);
      if (level && step.ply > level.ply) this.positions.push(first);
      level = levelAfter(step, level, name);
      if (step.clocks) this.scenes.push({ ...step, first, before, name, level });
      this.clocks += step.clocks;
      before = step;
    }
  }

  /** The place among the scenes of a clock. @param {number} clock */
  placeOf(clock) {
    return countWhile(this.scenes, (scene) => scene.first <= clock) - 1;
  }

  /** The first clock of each scene of some kind. @param {(scene: Scene) => boolean} isSuch */
  clocksOf(isSuch) {
    return this.scenes.filter(isSuch).map(({ first }) => first);
  }

  /** The clocks in each state, up to and with one clock. @param {number} clock */
  ledgerAt(clock) {
    /** @type {Record<string, number>} */
    const ledger = {};
    for (const { state, first, clocks } of this.scenes) {
      if (first > clock) break;
      ledger[state] = (ledger[state] ?? 0) + Math.min(clocks, clock - first + 1);
    }
    return ledger;
  }
}
