// Shows annotated games. All chess is in the records, which `src/annotate/page.rs` writes.

/**
 * A move, and the board that it leaves, as in a FEN.
 * @typedef {{number: number, white: boolean, san: string, squares: string, board: string}} Step
 */
/**
 * @typedef {object} Judgement
 * @property {{text: string, chances: number} | null} score White's.
 * @property {string} notes The comments and variations that the game came with.
 * @property {{sign: string, name: string, line: Step[]}} [error]
 * @property {Step | null} [compared]
 */
/** @typedef {{name: string, accuracy: number | null, inaccuracies: number, mistakes: number, blunders: number}} Side */
/**
 * @typedef {object} Game
 * @property {string[]} about
 * @property {string} result
 * @property {{white: Side, black: Side}} sides
 * @property {string} compared The machine's name.
 * @property {(Step & Judgement)[]} plies The first is the starting position, and has no move.
 */

const CELL = 100;
const GRAPH = { width: 500, height: 110, margin: 5 };
const SHAPES = new Set(["rect", "text", "use", "path", "circle"]);

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @type {Game[]} */
const games = [...document.querySelectorAll(".game")].map((record) => JSON.parse(record.textContent ?? ""));
/** `detour` counts the moves that have been made of the better line. */
const view = { game: games[0], ply: 0, detour: 0, flipped: false };

/**
 * Strings become text, never markup.
 * @param {string} name @param {Record<string, string | number | undefined>} attributes
 * @param {(Node | string)[]} children
 */
function make(name, attributes, ...children) {
  const space = SHAPES.has(name) ? "2000/svg" : "1999/xhtml";
  const element = document.createElementNS(`http://www.w3.org/${space}`, name);
  for (const [key, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(key, String(value));
  }
  element.append(...children);
  return element;
}

/** @param {number} file @param {number} rank */
function corner(file, rank) {
  return view.flipped ? { x: (7 - file) * CELL, y: rank * CELL } : { x: file * CELL, y: (7 - rank) * CELL };
}

/** The corners of the two squares of a move. @param {Step} step */
function ends({ squares }) {
  return [0, 2].map((at) => corner("abcdefgh".indexOf(squares[at]), Number(squares[at + 1]) - 1));
}

/** @param {Step} step */
function arrow(step) {
  const [from, to] = ends(step);
  const [across, down] = [to.x - from.x, to.y - from.y];
  const turn = `rotate(${(Math.atan2(down, across) * 180) / Math.PI})`;
  const d = `M25-8H${Math.hypot(across, down) - 40}v-14l36 22-36 22v-14H25z`;
  return make("path", { class: "arrow", d, transform: `translate(${from.x + 50},${from.y + 50}) ${turn}` });
}

/** @param {Step} step @param {Step} [better] */
function drawBoard(step, better) {
  const size = { width: CELL, height: CELL };
  const letters = [...step.board.replace(/\d/g, (count) => " ".repeat(Number(count))).replaceAll("/", "")];
  const cells = letters.map((letter, at) => ({ letter, file: at % 8, rank: 7 - (at >> 3) }));
  const shades = cells.map(({ file, rank }) =>
    make("rect", { class: (file + rank) % 2 ? "light" : "dark", ...corner(file, rank), ...size }),
  );
  const names = [..."abcdefgh"].flatMap((name, at) => [
    make("text", { x: corner(at, 0).x + 85, y: 8 * CELL - 6 }, name),
    make("text", { x: 4, y: corner(0, at).y + 21 }, String(at + 1)),
  ]);
  const touched = step.squares
    ? ends(step).map((end) => make("rect", { class: "touched", ...end, ...size }))
    : [];
  const pieces = cells
    .filter(({ letter }) => letter !== " ")
    .map(({ letter, file, rank }) =>
      make("use", {
        href: `#piece-${letter.toLowerCase()}`,
        class: letter < "a" ? "white" : "black",
        ...corner(file, rank),
      }),
    );
  byId("board").replaceChildren(
    ...shades,
    ...touched,
    ...names,
    ...pieces,
    ...(better ? [arrow(better)] : []),
  );
  byId("board").setAttribute("aria-label", `The position ${step.board}`);
}

function drawGraph() {
  const { plies } = view.game;
  const { width, height, margin } = GRAPH;
  const points = plies.map(({ score, error }, ply) => ({
    cx: (ply * width) / Math.max(plies.length - 1, 1),
    cy: height - margin - (score?.chances ?? 50),
    "data-mark": error?.sign,
  }));
  byId("graph").replaceChildren(
    make("path", {
      class: "chances",
      d: `M0 ${height}L${points.map(({ cx, cy }) => `${cx} ${cy}`)}V${height}z`,
    }),
    make("path", { class: "level", d: `M0 ${height / 2}H${width}` }),
    make("path", { class: "present", d: `M${points[view.ply].cx} 0V${height}` }),
    ...points.filter((point) => point["data-mark"]).map((point) => make("circle", { ...point, r: 4.5 })),
  );
}

const numbered = (/** @type {Step} */ step) => `${step.number}${step.white ? "." : "..."} ${step.san}`;

/** The keys reach every move, so the buttons are no stops for Tab.
 * @param {string} label @param {Record<string, string | undefined>} attributes @param {() => void} act */
function moveButton(label, attributes, act) {
  const button = make("button", { type: "button", class: "move", tabindex: -1, ...attributes }, label);
  button.addEventListener("click", act);
  return button;
}

function describeMove() {
  const ply = view.game.plies[view.ply];
  const { score, error, compared } = ply;
  const title = make(
    "b",
    { "data-mark": error?.sign },
    view.ply ? numbered(ply) + (error?.sign ?? "") : "Start",
  );
  const lines = [
    make("p", {}, title, score ? ` · score ${score.text} · White's chances ${score.chances}%` : ""),
  ];
  if (error) {
    const steps = error.line.map((step, at) =>
      moveButton(
        step.white || at === 0 ? numbered(step) : step.san,
        { "aria-current": view.detour === at + 1 ? "true" : undefined },
        () => show(view.ply, at + 1),
      ),
    );
    lines.push(make("p", {}, `This is ${error.name}. Better was `, ...steps));
  }
  if (compared) lines.push(make("p", {}, `${view.game.compared} would have played ${compared.san}.`));
  const notes = ply.notes.replace(/\[%clk ([^\]]*)\]/g, "Clock $1").replace(/\[%[^\]]*\]/g, "");
  byId("verdict").replaceChildren(...lines, make("p", { class: "notes" }, notes.trim()));
}

/** @param {number} wanted */
function show(wanted, detour = 0) {
  view.ply = Math.max(0, Math.min(wanted, view.game.plies.length - 1));
  const ply = view.game.plies[view.ply];
  const line = ply.error?.line ?? [];
  view.detour = Math.min(detour, line.length);
  if (view.detour) drawBoard(line[view.detour - 1]);
  else drawBoard(ply, line[0]);
  drawGraph();
  describeMove();
  const list = byId("moves");
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = list.querySelectorAll("button")[view.ply - 1];
  current?.setAttribute("aria-current", "true");
  list.scrollTop = (current?.offsetTop ?? 0) - list.clientHeight / 2;
}

const players = (/** @type {Game} */ { sides }) => `${sides.white.name} – ${sides.black.name}`;

/** @param {Game} game */
function showGame(game) {
  view.game = game;
  document.title = byId("players").textContent = players(game);
  byId("about").textContent = [game.result, ...game.about].join(" · ");
  const moves = game.plies
    .slice(1)
    .flatMap((ply, at) => [
      ...(ply.white || at === 0 ? [make("span", { class: "number" }, `${ply.number}.`)] : []),
      moveButton(
        ply.san + (ply.error?.sign ?? ""),
        { class: ply.white ? "move" : "move black", "data-mark": ply.error?.sign },
        () => show(at + 1),
      ),
    ]);
  byId("moves").replaceChildren(...moves);
  const rows = Object.values(game.sides).map(({ name, accuracy, inaccuracies, mistakes, blunders }) => {
    const cells = [
      name,
      accuracy === null ? "–" : `${accuracy.toFixed(1)}%`,
      inaccuracies,
      mistakes,
      blunders,
    ];
    return make("tr", {}, ...cells.map((cell) => make("td", {}, String(cell))));
  });
  byId("sides").replaceChildren(...rows);
  show(0);
}

function showNextError() {
  const errors = view.game.plies.flatMap(({ error }, ply) => (error ? [ply] : []));
  show(errors.find((ply) => ply > view.ply) ?? errors[0] ?? view.ply);
}

function flip() {
  view.flipped = !view.flipped;
  show(view.ply, view.detour);
}

/** @param {number} by */
const step = (by) => (view.detour ? show(view.ply, view.detour + by) : show(view.ply + by));

/** @type {{key: string, button?: string, act: () => void}[]} */
const ACTIONS = [
  { key: "home", button: "first", act: () => show(0) },
  { key: "arrowleft", button: "back", act: () => step(-1) },
  { key: "arrowright", button: "forward", act: () => step(1) },
  { key: "end", button: "last", act: () => show(Infinity) },
  { key: "n", button: "error", act: showNextError },
  { key: "f", button: "flip", act: flip },
  { key: "arrowdown", act: () => show(view.ply, view.detour + 1) },
  { key: "arrowup", act: () => show(view.ply) },
];

function start() {
  const choice = /** @type {HTMLSelectElement} */ (byId("games"));
  for (const [at, game] of games.entries()) choice.add(new Option(`${at + 1}. ${players(game)}`));
  choice.hidden = games.length < 2;
  choice.addEventListener("change", () => showGame(games[choice.selectedIndex]));
  for (const { button, act } of ACTIONS) if (button) byId(button).addEventListener("click", act);
  document.addEventListener("keydown", (event) => {
    const action = ACTIONS.find(({ key }) => key === event.key.toLowerCase());
    const choosesGame = event.target === choice && !["ArrowLeft", "ArrowRight"].includes(event.key);
    const scrolls = !action?.button && !view.game.plies[view.ply].error;
    if (!action || choosesGame || scrolls || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action.act();
  });
  byId("graph").addEventListener("click", (event) => {
    const { left, width } = byId("graph").getBoundingClientRect();
    show(Math.round(((event.clientX - left) / width) * (view.game.plies.length - 1)));
  });
  document.querySelector("main")?.removeAttribute("hidden");
  showGame(games[0]);
}

if (games.length > 0) start();
