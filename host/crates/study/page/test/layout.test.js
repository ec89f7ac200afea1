// The trace's page and the sweep's report fit a telephone and a desk, in letters that can be read.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after, test } from "node:test";
import { cleanUp, folder, PLYWIRE, press, trace, visit } from "./browser.js";

/** @import { Page } from "playwright-core" */

after(cleanUp);

const SMALLEST_LETTERS = 11;
const FALSE_MATE = "r3k3/1R6/p3p3/8/4R3/B7/8/6K1 w q";

/** What overflows, is too small, or in a plot lies over other text or outside the picture. @param {Page} page */
function faultsOf(page) {
  return page.evaluate((smallest) => {
    const inSight = [...document.querySelectorAll("html, body *")].filter((box) => box.checkVisibility());
    const texts = inSight.filter((box) =>
      [...box.childNodes].some((child) => child instanceof Text && child.data.trim()),
    );
    const isSmall = (/** @type {Element} */ text) => {
      const { a, b } = (text instanceof SVGGraphicsElement && text.getScreenCTM()) || { a: 1, b: 0 };
      return Number.parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b) < smallest;
    };
    const overflows = (/** @type {Element} */ box) =>
      box instanceof HTMLElement && box.clientWidth > 0 && box.scrollWidth > box.clientWidth + 1;
    const labels = texts.flatMap((text) => {
      const picture = text.closest("svg");
      return picture ? [{ text, picture, box: text.getBoundingClientRect() }] : [];
    });
    const strays = labels.filter(({ text, picture, box }) => {
      const frame = picture.getBoundingClientRect();
      const touches = (/** @type {DOMRect} */ other) =>
        Math.min(box.right, other.right) > Math.max(box.left, other.left) &&
        Math.min(box.bottom, other.bottom) > Math.max(box.top, other.top) + 3;
      const isOutside = box.left < frame.left - 1 || box.right > frame.right + 1;
      return isOutside || labels.some((other) => other.text !== text && touches(other.box));
    });
    const name = (/** @type {string} */ fault) => (/** @type {Element} */ box) =>
      `${fault}: ${box.outerHTML.slice(0, 200)}`;
    return [
      ...inSight.filter(overflows).map(name("overflows")),
      ...texts.filter(isSmall).map(name("too small")),
      ...strays.map(({ text }) => text).map(name("out of place")),
    ];
  }, SMALLEST_LETTERS);
}

const pages = [
  trace("--machine chiptest --set chip.plies=2 --depth 4 --fen", FALSE_MATE).file,
  trace("--machine modern --depth 7").file,
  trace("--machine next-generation --depth 5").file,
];

const study = join(folder, "study");
const grid = "--vary chip.plies=0..2 --vary link.latency_us=0.5,5000 --vary chip.check_evasion=false,true";
const sweep = `sweep ${grid} --device ecp5-85 --depth 3 --precision 0.1 --budget 32 --out`;
execFileSync(PLYWIRE, [...sweep.split(" "), study], { stdio: "pipe" });

for (const [width, colorScheme] of /** @type {const} */ ([
  [320, "light"],
  [390, "dark"],
  [1280, "light"],
])) {
  const screen = { viewport: { width, height: 800 }, colorScheme };

  test(`the page fits ${width} pixels, in the ${colorScheme} theme`, async () => {
    for (const file of pages) {
      await visit(file, screen, async (page) => {
        assert.equal(await page.getAttribute("html", "data-theme"), colorScheme);
        for (const keys of ["b", "d", "Shift+K", "2 i", "j", "3 c"]) {
          await press(page, keys);
          assert.deepEqual(await faultsOf(page), [], keys);
        }
      });
    }
  });

  test(`the sweep's report fits ${width} pixels`, async () => {
    await visit(join(study, "report.html"), screen, async (page) => {
      assert.deepEqual(await faultsOf(page), []);
      assert.equal(await page.locator("figure svg:visible").count(), await page.locator("figure").count());
    });
  });
}

test("the report says which of the best point's positions it lists", async () => {
  await visit(join(study, "report.html"), {}, async (page) => {
    const triedOn = await page.locator('[data-label="tried on"]').first().innerText();
    const listed = await page.locator(".positions tbody tr").count();
    assert.match(
      await page.innerText("body"),
      new RegExp(`tried on ${triedOn} positions. These are the ${listed} `),
    );
  });
});
