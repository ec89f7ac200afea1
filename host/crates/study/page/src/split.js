// The split's view: the host's tree as a list that opens node by node.

import { TRAITS, workerOf } from "./branches.js";
import { button, byId, fill, html } from "./dom.js";
import { drawIcicle, setUpIcicle } from "./icicle.js";
import { nodes, roots } from "./record.js";
import { change, selection, view } from "./view.js";
import { boundText, counted, grouped, nodeName, windowText } from "./words.js";

/** @import { TreeNode } from "./record.js" */

/** The kinds of trait that have a button to find them. */
const FINDERS = {
  cut: "cut-off",
  extension: "extension",
  cancelled: "cancelled",
  blind: "castling",
  repetition: "repetition",
  film: "clock by clock",
};

/** The nodes in the list, from the top. @type {TreeNode[]} */
let listed = [];

/** @param {TreeNode} node */
function hasChildren(node) {
  return node.children.length + node.leftOut > 0;
}

/** @param {TreeNode} node @param {number} level @param {boolean} isAgain */
function treeRow(node, level, isAgain) {
  const tags = TRAITS.filter((trait) => trait.applies(node));
  return html(
    "div",
    {
      role: "treeitem",
      id: `node-${node.id}`,
      style: `--level:${level}`,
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
      ...tags.map(({ kind, label }) => html("span", { class: `tag ${kind}` }, label)),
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
      ? [html("div", { class: "left-out", style: `--level:${level + 1}` }, lack)]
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
  const isInSight =
    offsetTop >= tree.scrollTop && offsetTop + offsetHeight <= tree.scrollTop + tree.clientHeight;
  if (!isInSight) tree.scrollTop = offsetTop - tree.clientHeight / 3;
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

/** @type {Record<string, () => void>} */
export const SPLIT_KEYS = {
  arrowdown: withSelected((node) => pick(listed[listed.indexOf(node) + 1])),
  arrowup: withSelected((node) => pick(listed[listed.indexOf(node) - 1])),
  arrowright: withSelected((node, isOpen) =>
    isOpen ? pick(node.children[0]) : pick(node, hasChildren(node)),
  ),
  arrowleft: withSelected((node, isOpen) => (isOpen ? pick(node, false) : pick(node.parent))),
  enter: withSelected(toggle),
};

/** A button that goes through the nodes of one kind, if there are any. @param {[string, string]} finder */
function finderButton([kind, label]) {
  const traits = TRAITS.filter((trait) => trait.kind === kind);
  const found = nodes.filter((node) => traits.some((trait) => trait.applies(node)));
  const next = () => change(selection(found.find(({ id }) => id > view.node) ?? found[0]));
  const attributes = {
    class: `tag ${kind}`,
    id: `find-${kind}`,
    title: `${grouped(found.length)} on this page`,
  };
  return found.length > 0 && button(attributes, next, `${label} ›`);
}

export function setUpSplit() {
  setUpIcicle();
  const finders = Object.entries(FINDERS).map(finderButton);
  fill(byId("finders"), [finders.some(Boolean) && html("span", { class: "hint" }, "Find next"), ...finders]);
  byId("tree").addEventListener("click", ({ target }) => {
    const row = /** @type {Element} */ (target).closest("[role=treeitem]");
    if (row) toggle(nodes[Number(row.id.replace("node-", ""))]);
  });
}
