// The three views as a visitor meets them.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Chess } from "chess.js";
import { cleanUp, click, folder, PLYWIRE, press, textOf, trace, visit } from "./browser.js";

/** @import { Page } from "playwright-core" */

after(cleanUp);

const timelineFile = join(folder, "timeline.json");
const { file } = trace("--machine deep-thought --depth 6 --timeline", timelineFile);

/** @param {Page} page */
const selectedRow = (page) => page.locator("[aria-selected=true]").innerText();

test("deep-thought's page to depth 6 is under 5 MB", () => {
  assert(statSync(file).size < 5e6);
});

test("keys open the tree, and a node's board is its line's", async () => {
  await visit(file, {}, async (page) => {
    await press(page, "ArrowDown ArrowDown ArrowRight ArrowRight");
    const [, ...line] = await page.locator("#node-line button").allTextContents();
    assert.equal(line.length, 2);
    const game = new Chess();
    for (const name of line) game.move(name.split(" ")[1]);
    assert.equal(await textOf(page, "node-fen"), game.fen());
  });
});

test("a job on the timeline selects the node that Perfetto's slice names", async () => {
  /** @type {{args?: {job: number, fen: string}}[]} */
  const slices = JSON.parse(readFileSync(timelineFile, "utf8")).traceEvents;
  await visit(file, {}, async (page) => {
    await press(page, "2 + j j");
    const job = Number((await textOf(page, "story")).match(/Job (\d+) ran/)?.[1]);
    assert.equal(await textOf(page, "node-fen"), slices.find(({ args }) => args?.job === job)?.args?.fen);
    await click(page, "Show in the tree");
    assert.match(await selectedRow(page), /^chip/);
  });
});

/** All that a reader sees, down to the canvases' pixels and how far the boxes are scrolled. @param {Page} page */
async function sight(page) {
  const parts = await page.evaluate(() => {
    const inSight = (/** @type {string} */ selector) =>
      [...document.querySelectorAll(selector)].filter((element) => element.checkVisibility());
    return {
      theme: document.documentElement.dataset.theme,
      scrolls: inSight("#tree, #lanes-window").map((box) => box.scrollTop),
      choices: inSight("select, input").map((control) => /** @type {HTMLInputElement} */ (control).value),
      pictures: inSight("canvas").map((canvas) => /** @type {HTMLCanvasElement} */ (canvas).toDataURL()),
    };
  });
  return { text: await page.innerText("body"), ...parts };
}

test("a link restores the whole view", async () => {
  const { file } = trace("--machine next-generation --set chip.count=200 --depth 5");
  await visit(file, {}, async (page) => {
    const scroll = (/** @type {string} */ id) => page.locator(id).evaluate((box) => box.scrollBy(0, 150));
    const actions = [
      () => press(page, "ArrowDown ArrowRight ArrowDown").then(() => scroll("#tree")),
      () => press(page, "2 j + ArrowRight").then(() => scroll("#lanes-window")),
      () => press(page, "i i").then(() => page.click("#theme")),
      () => press(page, "3 m m ArrowRight").then(() => page.selectOption("#speed", "40")),
    ];
    for (const act of actions) {
      await act();
      // The address follows once the page has come to rest.
      await page.evaluate(() => new Promise((done) => setTimeout(done, 500)));
      const shown = await sight(page);
      await visit(file, { link: new URL(page.url()).hash }, async (again) => {
        assert.deepEqual(await sight(again), shown);
      });
    }
  });
});

test("keys go on working after a list or a button has been used", async () => {
  await visit(file, { link: "#tab=chip" }, async (page) => {
    await page.focus("#films");
    await press(page, "ArrowDown");
    const job = await page.inputValue("#films");
    await press(page, "ArrowRight ArrowRight");
    assert.match(await textOf(page, "count"), /^Clock 3 /);
    assert.equal(await page.inputValue("#films"), job);
    await page.click("#clock-after");
    await press(page, "Space");
    assert.equal(await textOf(page, "play"), "Pause");
  });
});

test("only a job that the page carries can be stepped through, and it opens its own position", async () => {
  await visit(file, {}, async (page) => {
    assert.equal(await page.getByRole("button", { name: "Step through" }).count(), 0);
    await press(page, "f f");
    const [board] = (await textOf(page, "node-fen")).split(" ");
    await click(page, "Step through this job");
    assert((await page.getAttribute("#array", "aria-label"))?.includes(board));
  });
});

test("a damaged link opens the page all the same", async () => {
  const link =
    "#tab=chip&node=-7&open=x.99999999&job=1e9&film=no&clock=99999999&from=9&to=-1&gap=1e99&lanes=x&list=-4&speed=0&theme=<";
  await visit(file, { link }, async (page) => {
    assert.match(await textOf(page, "count"), /^Clock (\S+) of \1$/);
    await press(page, "1 2");
  });
});

test("it plays to the end of a job, and stops", async () => {
  await visit(file, { link: "#tab=chip" }, async (page) => {
    await page.selectOption("#speed", "500");
    await page.click("#play");
    await page.locator("#count", { hasText: /^Clock (\S+) of \1$/ }).waitFor();
    assert.equal(await textOf(page, "play"), "Play");
  });
});

test("it finds the castling and the repetition that only the host sees", async () => {
  const flags = "--machine chiptest --set chip.plies=1 --depth 3 --moves Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 --fen";
  await visit(trace(flags, "r3k1n1/8/8/8/8/8/8/R3K1N1 w Qq - 0 1").file, {}, async (page) => {
    await click(page, "repetition");
    assert.match(await selectedRow(page), /Ng8.*repetition: host only/s);
    await click(page, "castling");
    assert.match(await selectedRow(page), /castling/);
  });
});

test("a machine with no chip has its tree, and says why it has no clock", async () => {
  await visit(trace("--machine modern --set search.handoff=none --depth 4").file, {}, async (page) => {
    await press(page, "ArrowDown");
    assert.match(await selectedRow(page), /^host/);
    await press(page, "2 + j 3 ArrowRight Space");
    assert.match(await page.locator("#chip").innerText(), /^This machine has no chip/);
  });
});

test("a root that is mate has nothing to search", async () => {
  await visit(trace("--depth 3 --fen", "R5k1/5ppp/8/8/8/8/8/7K b - - 0 1").file, {}, async (page) => {
    assert.equal(await textOf(page, "summary"), "Black has no move.");
    await press(page, "ArrowDown 2 + j 3 ArrowRight");
  });
});

test("a page that is cut short says so", async () => {
  await visit(trace("--machine next-generation --depth 7 --max-spans 3000").file, {}, async (page) => {
    assert.match(await textOf(page, "contents"), /The timeline has the first .* the rest was left out/);
    await press(page, "2 j");
    assert.doesNotMatch(await page.locator("main").innerText(), /whole search/);
    await press(page, "3 m");
  });
});

test("a file's name stays text, in the page and in its command for another job", async () => {
  const machine = join(folder, `<!--<script><img src=x> "a" 'b' $(c) &amp;.toml`);
  writeFileSync(machine, 'base = "chiptest"\nchip.plies = 1');
  await visit(trace("--depth 3 --machine", machine).file, {}, async (page) => {
    assert.equal(await textOf(page, "machine"), machine);
    const command = await page.locator("#contents .command").innerText();
    const typed = `${command.replace("plywire", '"$PLYWIRE"').replace("--job N", "--job 7")} --json`;
    const printed = execSync(typed, { cwd: folder, env: { PLYWIRE }, encoding: "utf8" });
    assert.equal(JSON.parse(printed).page.jobs[0], 7);
  });
});
