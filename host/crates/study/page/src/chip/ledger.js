// The ledger: a job's clocks by the controller's state.

import { button, byId, fill, html } from "../common/dom.js";
import { about } from "../common/record.js";
import { counted, grouped, stateName } from "../common/words.js";

/** @import { Reel } from "./film.js" */

export class Ledger {
  /** @param {Reel} reel @param {(state: string, direction: number) => void} seek Goes to a state's next clock. */
  constructor(reel, seek) {
    const { ledger, job } = reel.film;
    this.reel = reel;
    this.longest = Math.max(...ledger);
    const figures = (/** @type {number} */ whole) => [
      html("td", { class: "whole" }, grouped(whole)),
      job.positions > 0 && html("td", { class: "each" }, (whole / job.positions).toFixed(2)),
    ];
    this.rows = about.states.flatMap(({ name }, index) => {
      if (ledger[index] === 0) return [];
      const [bar, sofar] = [html("b"), html("td", { class: "sofar" })];
      const bars = html(
        "span",
        { class: "bar" },
        html("i", { style: `width:${this.width(ledger[index])}` }),
        bar,
      );
      const label = button({}, ({ shiftKey }) => seek(name, shiftKey ? -1 : 1), stateName(name));
      const head = html("th", { scope: "row" }, label, bars);
      return [
        { name, bar, sofar, row: html("tr", { "data-state": name }, head, sofar, ...figures(ledger[index])) },
      ];
    });
    this.sum = html("td", { class: "sofar" });
    const heads = ["state", "so far", "in all", ...(job.positions ? ["for each position"] : [])];
    const all = html("th", { scope: "row" }, job.positions ? counted(job.positions, "position") : "all");
    fill(byId("ledger"), [
      html("tr", {}, ...heads.map((head) => html("th", { scope: "col" }, head))),
      ...this.rows.map(({ row }) => row),
      html("tr", { class: "sum" }, all, this.sum, ...figures(job.clocks)),
    ]);
  }

  /** @param {number} clocks */
  width(clocks) {
    return `${(100 * clocks) / this.longest}%`;
  }

  /** @param {string} state @param {number} clock */
  show(state, clock) {
    const counts = this.reel.ledgerAt(clock);
    for (const { name, row, bar, sofar } of this.rows) {
      row.className = name === state ? "present" : "";
      bar.style.width = this.width(counts[name] ?? 0);
      sofar.textContent = grouped(counts[name] ?? 0);
    }
    this.sum.textContent = grouped(clock);
  }
}
