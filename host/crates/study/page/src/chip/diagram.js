// The controller's states. The seven that every leaf passes through stand in a ring, and the others below it.

import { byId, fill, svg } from "../common/dom.js";
import { about } from "../common/record.js";
import { stateName } from "../common/words.js";

/** @import { Reel } from "./film.js" */

const PILL = { width: 110, height: 30 };
/** In the order of a leaf's visit. @type {Record<string, number[]>} */
const RING = {
  find_aggressor: [56, 104],
  make: [140, 44],
  find_victim: [284, 104],
  check_test: [284, 176],
  evaluate: [242, 248],
  unmake: [106, 248],
  decide: [56, 176],
};

/** Where the line from a pill's centre to a point leaves the pill. @param {number[]} centre @param {number[]} point */
function rim([x, y], [towardsX, towardsY]) {
  const [across, down] = [towardsX - x, towardsY - y];
  const share = Math.min((PILL.width / 2 + 2) / Math.abs(across), (PILL.height / 2 + 3) / Math.abs(down));
  return [x + across * share, y + down * share];
}

/** An arrow bends to its left, so the two between a pair of states stay apart. @param {number[]} from @param {number[]} to */
function arrowBetween(from, to) {
  const [across, down] = [to[0] - from[0], to[1] - from[1]];
  const bend = 13 / Math.hypot(across, down);
  const via = [from[0] + across / 2 + down * bend, from[1] + down / 2 - across * bend];
  return `M${rim(from, via)}Q${via} ${rim(to, via)}`;
}

export class Diagram {
  /** Draws the states that a job enters, and the ways that it takes between those of the ring. @param {Reel} reel */
  constructor({ scenes }) {
    const entered = new Set(scenes.map(({ state }) => state));
    const entry = entered.has("word") ? "word" : "load";
    /** @type {Record<string, number[]>} */
    this.places = { ...RING, [entry]: [284, 17] };
    const others = about.states
      .map(({ name }) => name)
      .filter((name) => entered.has(name) && !this.places[name]);
    others.sort((one, other) => Number(other === "reply") - Number(one === "reply"));
    for (const [index, name] of others.entries()) {
      this.places[name] = [56 + 114 * (index % 3), 310 + 42 * Math.floor(index / 3)];
    }
    const ring = Object.keys(RING);
    const round = ring.map((state, index) => `${state} ${ring[(index + 1) % ring.length]}`);
    const taken = scenes.slice(1).map(({ state }, index) => [scenes[index].state, state]);
    const inner = taken.filter(([from, to]) => from !== to && (RING[from] || from === entry) && RING[to]);
    const ways = [...new Set([...round, ...inner.map((way) => way.join(" "))])].map((way) => {
      const [from, to] = way.split(" ").map((state) => this.places[state]);
      return svg("path", { class: round.includes(way) ? "way round" : "way", d: arrowBetween(from, to) });
    });
    this.pills = Object.entries(this.places).map(([state, [x, y]]) =>
      svg(
        "g",
        { "data-state": state, class: entered.has(state) ? "pill" : "pill unused" },
        svg("rect", { x: x - PILL.width / 2, y: y - PILL.height / 2, rx: 9, ...PILL }),
        svg("text", { x, y: y + 4.5 }, stateName(state)),
      ),
    );
    this.taken = svg("path", { class: "way taken" });
    const height = Math.max(...Object.values(this.places).map(([, y]) => y)) + PILL.height / 2 + 2;
    fill(byId("diagram"), [...ways, this.taken, ...this.pills]).setAttribute("viewBox", `0 0 340 ${height}`);
  }

  /** @param {string} state @param {string} before */
  show(state, before = state) {
    for (const pill of this.pills) pill.classList.toggle("present", pill.dataset.state === state);
    this.taken.setAttribute(
      "d",
      before === state ? "" : arrowBetween(this.places[before], this.places[state]),
    );
  }
}
