// Follows docs/lab.md: runs its commands, presses what is in bold, and finds what its answers quote.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { chooseJob, cleanUp, click, folder, PLYWIRE, visit } from "./browser.js";

after(cleanUp);

const lab = readFileSync(new URL("../../../../../docs/lab.md", import.meta.url), "utf8");
const [exercise, answers] = lab.split("\n## Answers\n");

/** The numbered items of a text, each on one line. @param {string} text */
function itemsOf(text) {
  const items = [...text.matchAll(/^(\d+)\. (.*(?:\n {3,}\S.*)*)/gm)];
  return new Map(items.map(([, number, item]) => [number, item.replace(/\s+/g, " ")]));
}

/** The texts between two marks. @param {string} text @param {RegExp} marks */
function marked(text, marks) {
  return [...text.matchAll(marks)].map(([, words]) => words);
}

test("each question of the lab has an answer", () => {
  assert(itemsOf(exercise).size >= 9);
  assert.deepEqual([...itemsOf(exercise).keys()], [...itemsOf(answers).keys()]);
});

for (const part of exercise.split(/^ {4}plywire /m).slice(1)) {
  const [command] = part.split("\n\n");
  const [file] = marked(command, /--html (\S+)/g);
  test(`the steps on ${file} lead to their answers`, async () => {
    execSync(`"$PLYWIRE" ${command}`, { cwd: folder, env: { PLYWIRE } });
    await visit(join(folder, file), {}, async (page) => {
      for (const [number, step] of itemsOf(part)) {
        for (const [, verb, name] of step.matchAll(/(job called )?\*\*(.+?)\*\*/g)) {
          await (verb ? chooseJob : click)(page, name);
        }
        const shown = (await page.innerText("main")).replaceAll("\u2060", "").replace(/\s+/g, " ");
        const quotations = marked(itemsOf(answers).get(number) ?? "", /"(.+?)"/g);
        assert(quotations.length > 0, `answer ${number} quotes nothing`);
        for (const words of quotations)
          assert(shown.includes(words), `step ${number} lacks "${words}": ${shown}`);
      }
    });
  });
}
