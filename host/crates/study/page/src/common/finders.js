// The buttons that jump to the next event of a kind. Each has a key, and Shift turns it round.

import { button, byId, fill, html } from "./dom.js";
import { grouped } from "./words.js";

/**
 * @typedef {object} Finder
 * @property {string} label
 * @property {string} key
 * @property {number} count How many events it goes through. With none it has no button.
 * @property {(direction: number) => void} go
 * @property {string} [look] A class for its button.
 */

/** A key is told -1 if Shift is held. @typedef {Record<string, (direction: number) => void>} Keys */

/**
 * The neighbour of a place among some things in rising order, going round at the ends.
 * @template T
 * @param {T[]} things @param {(thing: T) => number} placeOf @param {number} place @param {number} direction
 */
export function neighbour(things, placeOf, place, direction) {
  return direction > 0
    ? (things.find((thing) => placeOf(thing) > place) ?? things[0])
    : (things.findLast((thing) => placeOf(thing) < place) ?? things[things.length - 1]);
}

/** Shows a view's finders, and returns their keys. @param {string} id @param {Finder[]} finders @returns {Keys} */
export function offerFinders(id, finders) {
  const useful = finders.filter(({ count }) => count > 0);
  const buttons = useful.map(({ label, key, count, go, look = "" }) =>
    button(
      { class: `tag ${look}`, "aria-label": label, "aria-keyshortcuts": key },
      ({ shiftKey }) => go(shiftKey ? -1 : 1),
      html("kbd", { class: "keys" }, key.toUpperCase()),
      label,
      count > 1 && html("small", {}, `(${grouped(count)})`),
    ),
  );
  fill(byId(id), [html("span", { class: "hint" }, "Jump to"), ...buttons]).hidden = useful.length === 0;
  return Object.fromEntries(useful.map(({ key, go }) => [key, go]));
}
