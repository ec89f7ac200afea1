// The three views as a visitor meets them.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Chess } from "chess.js";
import { cleanUp, folder, PLYWIRE, textOf, trace, visit } from "./browser.js";

/** @import { Page } from "playwright-core" */

after(cleanUp);

const TABS = ["split", "timeline", "chip"];
const timelineFile = join(folder, "timeline.json");
const { file } = trace("--machine deep-thought --depth 6 --timeline", timelineFile);

/** @param {Page} page @param {string} keys */
async function press(page, keys) {
  for (const key of keys.split(" ")) await page.keyboard.press(key);
}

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
    const job = Number((await textOf(page, "node-facts")).match(/Job (\d+) took/)?.[1]);
    assert.equal(await textOf(page, "node-fen"), slices.find(({ args }) => args?.job === job)?.args?.fen);
    await page.click("#show-elsewhere");
    assert.match(await selectedRow(page), /^chip/);
  });
});

test("a link restores each view", async () => {
  await visit(file, {}, async (page) => {
    for (const keys of ["ArrowDown ArrowRight ArrowDown", "2 j + ArrowRight", "3 m m ArrowRight"]) {
      await press(page, keys);
      const shown = await page.locator("main").innerText();
      // The address follows once the keys have come to rest.
      await page.evaluate(() => new Promise((done) => setTimeout(done, 400)));
      await visit(file, { link: new URL(page.url()).hash }, async (again) => {
        assert.equal(await again.locator("main").innerText(), shown);
      });
    }
  });
});

test("a damaged link opens the page all the same", async () => {
  const link = "#tab=chip&node=-7&open=x.99999999&job=1e9&film=no&clock=99999999&from=9&to=-1";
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

for (const [width, colorScheme] of /** @type {const} */ ([
  [1280, "light"],
  [390, "dark"],
])) {
  test(`nothing overflows at ${width} pixels, in the ${colorScheme} theme`, async () => {
    await visit(file, { viewport: { width, height: 800 }, colorScheme }, async (page) => {
      assert.equal(await page.getAttribute("html", "data-theme"), colorScheme);
      for (const tab of TABS) {
        await page.click(`#tab-${tab}`);
        const overflowing = await page.$$eval("html, .card, .caption, button, #tree, th, td", (boxes) =>
          boxes
            .filter((box) => box.scrollWidth > box.clientWidth + 1)
            .map((box) => box.outerHTML.slice(0, 80)),
        );
        assert.deepEqual(overflowing, [], tab);
      }
    });
  });
}

test("it finds the castling and the repetition that only the host sees", async () => {
  const flags = "--machine chiptest --set chip.plies=1 --depth 3 --moves Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 --fen";
  await visit(trace(flags, "r3k1n1/8/8/8/8/8/8/R3K1N1 w Qq - 0 1").file, {}, async (page) => {
    await page.click("#find-repetition");
    assert.match(await selectedRow(page), /Ng8.*repetition: host only/s);
    await page.click("#find-blind");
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
    await press(page, "2 j 3 m");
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
