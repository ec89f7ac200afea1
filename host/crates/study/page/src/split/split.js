// The split's view: the host's tree as a list that opens node by node.

import { byId, fill, html } from "../common/dom.js";
import { neighbour, offerFinders } from "../common/finders.js";
import { nodes, roots } from "../common/record.js";
import { change, followScroll, scrollToView, selection, view } from "../common/view.js";
import { boundText, counted, isAside, nodeName, windowText } from "../common/words.js";
import { drawIcicle, setUpIcicle } from "./icicle.js";
import { bestLineTurn } from "./story.js";
import { TRAITS, traitsOf, workerOf } from "./traits.js";

/** @import { Finder, Keys } from "../common/finders.js" */
/** @import { TreeNode } from "../common/record.js" */

/** The kinds of trait that can be jumped to, each with its label and its key. */
const SOUGHT = [
  ["dispute", "host and chip disagree", "d"],
  ["claim", "other mate claim", "m"],
  ["kept", "kept by the host", "k"],
  ["cut", "cut-off", "c"],
  ["cancelled", "cancelled", "x"],
  ["extension", "extension", "e"],
  ["blind", "castling", "o"],
  ["repetition", "repetition", "r"],
  ["film", "clock by clock", "f"],
];

/** The nodes in the list, from the top. @type {TreeNode[]} */
let listed = [];

/** @param {TreeNode} node */
function hasChildren(node) {
  return node.children.length + node.leftOut > 0;
}

/** @param {TreeNode} node @param {number} level @param {boolean} isAgain */
function treeRow(node, level, isAgain) {
  return html(
    "div",
    {
      role: "treeitem",
      id: `node-${node.id}`,
      style: `--ply:${node.ply + (isAside(node) ? 0.5 : 0)}`,
      "aria-level": level + 1,
      "aria-selected": node.id === view.node,
      "aria-expanded": hasChildren(node) ? view.open.includes(node.id) : undefined,
    },
    html(
      "span",
      { class: "name" },
      html("span", { class: `worker ${workerOf(node)}` }, workerOf(node)),
      html("b", {}, nodeName(node)),
      isAgain && html("span", { class: "tag plain" }, "again"),
      ...traitsOf(node).map(({ kind, label }) => html("span", { class: `tag ${kind}` }, label)),
    ),
    ...[String(node.depth), windowText(node), boundText(node.score, node)].map((text) =>
      html("span", {}, text),
    ),
  );
}

/** @param {TreeNode[]} siblings @param {number} level @returns {HTMLElement[]} */
function treeRows(siblings, level) {
  const names = siblings.map(nodeName);
  return siblings.flatMap((node, index) => {
    listed.push(node);
    const row = treeRow(node, level, names.indexOf(names[index]) < index);
    if (!view.open.includes(node.id)) return [row];
    const lack = `${counted(node.leftOut, "more search", "more searches")} left out of this page`;
    const note = node.leftOut
      ? [html("div", { class: "left-out", style: `--ply:${node.ply + 1}` }, lack)]
      : [];
    return [row, ...treeRows(node.children, level + 1), ...note];
  });
}

export function drawSplit() {
  const [tree, selected] = [byId("tree"), nodes[view.node]];
  if (!selected) return;
  drawIcicle(selected);
  listed = [];
  fill(tree, treeRows(roots, 0)).setAttribute("aria-activedescendant", `node-${selected.id}`);
  const { offsetTop, offsetHeight } = byId(`node-${selected.id}`);
  scrollToView("list", tree, { top: offsetTop, bottom: offsetTop + offsetHeight });
}

/** Selects a node in the list, and leaves the others open. @param {TreeNode | undefined} node @param {boolean} [isOpen] */
function pick(node, isOpen) {
  if (!node) return;
  const others = view.open.filter((id) => id !== node.id);
  change({
    ...selection(node),
    open: (isOpen ?? view.open.includes(node.id)) ? [...others, node.id] : others,
  });
}

/** @param {TreeNode} node */
function toggle(node) {
  pick(node, hasChildren(node) && !(node.id === view.node && view.open.includes(node.id)));
}

/** @param {(node: TreeNode, isOpen: boolean) => void} action */
const withSelected = (action) => () => {
  const node = nodes[view.node];
  if (node) action(node, hasChildren(node) && view.open.includes(node.id));
};

/** @type {Keys} */
const TREE_KEYS = {
  arrowdown: withSelected((node) => pick(listed[listed.indexOf(node) + 1])),
  arrowup: withSelected((node) => pick(listed[listed.indexOf(node) - 1])),
  arrowright: withSelected((node, isOpen) =>
    isOpen ? pick(node.children[0]) : pick(node, hasChildren(node)),
  ),
  arrowleft: withSelected((node, isOpen) => (isOpen ? pick(node, false) : pick(node.parent))),
  enter: withSelected(toggle),
};

/** @param {TreeNode[]} found @param {string[]} sought @returns {Finder} */
function nodeFinder(found, [look, label, key]) {
  const go = (/** @type {number} */ direction) =>
    change(selection(neighbour(found, ({ id }) => id, view.node, direction)));
  return { label, key, look, go, count: found.length };
}

/** @param {string} kind */
function nodesOfKind(kind) {
  const traits = TRAITS.filter((trait) => trait.kind === kind);
  return nodes.filter((node) => traits.some((trait) => trait.applies(node)));
}

/** @returns {Keys} */
export function setUpSplit() {
  setUpIcicle();
  followScroll("list", byId("tree"));
  byId("tree").addEventListener("click", ({ target }) => {
    const row = /** @type {Element} */ (target).closest("[role=treeitem]");
    if (row) toggle(nodes[Number(row.id.replace("node-", ""))]);
  });
  const best = nodeFinder(bestLineTurn ? [bestLineTurn] : [], ["", "best line's hand-over", "b"]);
  const others = SOUGHT.map((sought) => nodeFinder(nodesOfKind(sought[0]), sought));
  return { ...TREE_KEYS, ...offerFinders("split-finders", [best, ...others]) };
}
