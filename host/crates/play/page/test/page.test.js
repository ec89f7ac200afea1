// The page of annotated games as a visitor meets it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, test } from "node:test";
import { cleanUp, folder, PLYWIRE, textOf, visit } from "../../../study/page/test/browser.js";

after(cleanUp);

const NAME = "<script>console.log(1)</script>";
const COMMENT = "</script><img src=x onerror=console.log(2)><!--";
const GAMES = `[White "${NAME}"]\n[Black "${"Long".repeat(20)}"]
1. e4 {${COMMENT} [%clk 0:05:00]} e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0
[White "Second"]\n[FEN "4k3/8/8/8/8/8/8/R3K3 b Q - 0 9"]\n9... Kd7 10. O-O-O+ *
[White "Third"]\n*`;
const file = join(folder, "games.html");
const flags = "annotate - --nodes 3000 --compare chiptest --compare-seconds 0.01".split(" ");
execFileSync(PLYWIRE, [...flags, "--out", join(folder, "games.pgn"), "--html", file], { input: GAMES });

test("the keys step through a game and its better line, and choose another game", () =>
  visit(file, {}, async (page) => {
    const after = async (/** @type {string} */ keys) => {
      for (const key of keys.split(" ")) await page.keyboard.press(key);
      return page.locator("#board").getAttribute("aria-label");
    };
    assert.match(`${await after("ArrowRight ArrowRight ArrowLeft")}`, /pppppppp\/8\/8\/4P3/);
    assert.match(`${await after("End")}`, /pppp1Qpp/);
    assert.match(await textOf(page, "verdict"), /^4\. Qxf7# · score mate · White's chances 98%/);
    const blunder = await after("ArrowLeft");
    assert.match(
      await textOf(page, "verdict"),
      /^3\.\.\. Nf6\?\? · score #1 .*a blunder.*chiptest would have played/,
    );
    assert.equal(await page.locator("#board .arrow").count(), 1);
    assert.doesNotMatch(`${await after("ArrowDown")}`, /2n2n2/);
    assert.equal(await after("ArrowRight ArrowUp"), blunder);
    assert.equal(await after("ArrowLeft n"), blunder);
    await after("f");
    assert.equal(await page.locator("#board .white[href='#piece-k']").getAttribute("y"), "0");
    assert.match(`${await after("Tab ArrowDown ArrowRight ArrowRight")}`, /2KR4$/);
    assert.equal(await textOf(page, "moves"), "9.Kd710.O-O-O+");
    await after("ArrowDown ArrowRight");
    assert.equal(await textOf(page, "verdict"), "Start");
  }));

test("at 360 pixels nothing sticks out, and the graph and the moves answer a click", () =>
  visit(file, { viewport: { width: 360, height: 640 } }, async (page) => {
    await page.click("#graph [data-mark='??']");
    assert.equal(await page.locator("#moves [aria-current]").textContent(), "Nf6??");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    await page.click("#moves button");
    await page.click("#forward");
    assert.match(await textOf(page, "verdict"), /^1\.\.\. e5/);
  }));

test("names and comments stay text", () =>
  visit(file, {}, async (page) => {
    await page.keyboard.press("ArrowRight");
    for (const id of ["players", "games", "sides"]) assert((await textOf(page, id)).includes(NAME), id);
    assert((await textOf(page, "verdict")).endsWith(`${COMMENT} Clock 0:05:00`));
    assert.equal(await page.locator("img, script:not(.game)").count(), 1);
  }));
