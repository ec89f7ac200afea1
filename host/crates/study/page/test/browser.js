// Runs the program, and opens what it wrote in headless Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @import { BrowserContextOptions, Page } from "playwright-core" */

export const PLYWIRE =
  process.env.PLYWIRE ?? fileURLToPath(new URL("../../../../../target/debug/plywire", import.meta.url));

function findChromium() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((place) => join(place, "chromium"));
  const found = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  assert(found, "Chromium is missing: run `apt-get install chromium`, or set CHROMIUM to its path");
  return found;
}

const browser = await chromium.launch({ executablePath: findChromium() });
export const folder = mkdtempSync(join(tmpdir(), "plywire-page-"));
let pages = 0;

export async function cleanUp() {
  await browser.close();
  rmSync(folder, { recursive: true });
}

/**
 * Runs `trace --html`, and returns the file and the command's JSON.
 * @param {string} flags
 * @param {string[]} words Further arguments, which may hold spaces.
 */
export function trace(flags, ...words) {
  const file = join(folder, `${pages++}.html`);
  const line = ["trace", ...flags.split(" "), ...words, "--html", file, "--json"];
  return { file, run: JSON.parse(execFileSync(PLYWIRE, line, { encoding: "utf8" })) };
}

/**
 * Opens a page, and fails if during the visit it writes to the console, throws or asks for anything.
 * @param {string} file
 * @param {BrowserContextOptions & {link?: string}} options
 * @param {(page: Page) => Promise<void>} use
 */
export async function visit(file, { link = "", ...options }, use) {
  const context = await browser.newContext({
    offline: true,
    viewport: { width: 1280, height: 800 },
    ...options,
  });
  const [page, address] = [await context.newPage(), pathToFileURL(file).href];
  /** @type {string[]} */
  const faults = [];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("request", (request) => request.url().startsWith(address) || faults.push(request.url()));
  try {
    await page.goto(address + link);
    assert.deepEqual(faults, []);
    await use(page);
    assert.deepEqual(faults, []);
  } finally {
    await context.close();
  }
}

/** @param {Page} page @param {string} id */
export async function textOf(page, id) {
  return (await page.locator(`#${id}`).textContent()) ?? "";
}

/** @param {Page} page @param {string} keys */
export async function press(page, keys) {
  for (const key of keys.split(" ")) await page.keyboard.press(key);
}

/** Clicks the button in sight whose name begins with some words. @param {Page} page @param {string} name */
export async function click(page, name) {
  const words = name.replace(/[^\w\s]/g, "\\$&");
  await page.getByRole("button", { name: new RegExp(`^(\\d )?${words}`) }).click({ timeout: 10000 });
}

/**
 * What the chip's view shows at one clock.
 * @typedef {object} Sight
 * @property {string} state The state that is lit on the diagram.
 * @property {string} sentence
 * @property {Record<string, string>} pieces The FEN letter of each piece that is drawn, by its square.
 * @property {string} window Alpha and beta, from the stack's last row.
 * @property {Record<string, number>} ledger
 * @property {string} markup
 */

/**
 * Presses a button until the clock stands still, and returns the sight before each press.
 * @param {Page} page @param {string} button
 * @returns {Promise<Sight[]>}
 */
export function stepThrough(page, button) {
  return page.evaluate((button) => {
    const all = (/** @type {string} */ selector) => [...document.querySelectorAll(selector)];
    const text = (/** @type {string} */ selector) => all(selector).map((found) => found.textContent);
    const piece = (/** @type {Element} */ shape) => {
      const letter = shape.getAttribute("href")?.at(-1);
      return [shape.getAttribute("data-square"), shape.matches(".white") ? letter?.toUpperCase() : letter];
    };
    const entry = (/** @type {Element} */ row) => [
      row.getAttribute("data-state"),
      Number(row.querySelector(".sofar")?.textContent?.replaceAll(",", "")),
    ];
    const sights = [];
    for (let count = ""; count !== text("#count").join(); ) {
      count = text("#count").join();
      sights.push({
        state: all("#diagram .present")[0].getAttribute("data-state") ?? "",
        sentence: text("#sentence").join(),
        pieces: Object.fromEntries(all("#array use").map(piece)),
        window: text("#stack .present td").slice(1, 3).join(" "),
        ledger: Object.fromEntries(all("#ledger [data-state]").map(entry)),
        markup: [".caption", "#array > :last-child", ".taken", "#stack", "#ledger"]
          .map((part) => all(part)[0].outerHTML)
          .join(),
      });
      document.getElementById(button)?.click();
    }
    return sights;
  }, button);
}

/** Chooses a job by the reason for which the page carries it. @param {Page} page @param {string} why */
export async function chooseJob(page, why) {
  const labels = await page.locator("#films option").allTextContents();
  const label = labels.find((text) => text.includes(why));
  assert(label, `no job ${why} among ${labels}`);
  await page.selectOption("#films", { label });
}
