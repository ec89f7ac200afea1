// The chip's view shows what the chip did. The waveform and chess.js are its two witnesses.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Chess } from "chess.js";
import { chooseJob, cleanUp, folder, stepThrough, textOf, trace, visit } from "./browser.js";

/** @import { Sight } from "./browser.js" */

after(cleanUp);

const MIDDLEGAME = "r3k2r/ppq2ppp/2nbpn2/3p1b2/3P1B2/2NBPN2/PPQ2PPP/R3K2R w KQkq - 4 10";
const ON_THE_CHIP = { link: "#tab=chip" };

/** @param {string} fen */
function piecesOf(fen) {
  const pieces = new Chess(fen, { skipValidation: true }).board().flat();
  return Object.fromEntries(
    pieces.flatMap((piece) =>
      piece ? [[piece.square, piece.color === "w" ? piece.type.toUpperCase() : piece.type]] : [],
    ),
  );
}

/** A waveform's signals at each falling edge. @param {string} file */
function readWaveform(file) {
  /** @type {Record<string, string>[]} */
  const [names, signals, ...clocks] = [{}, {}];
  for (const line of readFileSync(file, "utf8").split("\n")) {
    const words = line.split(" ");
    if (words[0] === "$var") names[words[3]] = words[4];
    else if (/^[bs]/.test(line)) signals[names[words[1]]] = words[0].slice(1).replaceAll("_", " ");
    else if (line[0] === "0") clocks.push({ ...signals });
  }
  return clocks;
}

/** Each move that is made is legal, unless the king flag then rises. @param {Sight[]} sights @param {string} fen */
function assertMovesFollowTheRules(sights, fen) {
  const line = [fen];
  for (const [clock, { state, sentence, pieces }] of sights.entries()) {
    if (state === "unmake") line.pop();
    if (state === "make") {
      const [, from, to, promoted] = sentence.match(/([a-h][1-8])\W+([a-h][1-8])(?:=(.))?/) ?? [];
      const isSame = (/** @type {{lan: string}} */ { lan }) =>
        lan === from + to + (promoted?.toLowerCase() ?? "");
      const move = new Chess(line.at(-1)).moves({ verbose: true }).find(isSame);
      assert.equal(sights[clock + 1].sentence.includes("illegal"), !move, sentence);
      line.push(move?.after ?? "");
    }
    const present = line.at(-1);
    if (present) assert.deepEqual(pieces, piecesOf(present), `clock ${clock + 1}`);
  }
  assert.equal(line.length, 1);
}

/** @param {Sight[]} sights */
function assertLedgerCountsTheClocks(sights) {
  const counted = Object.fromEntries(Object.keys(sights[0].ledger).map((state) => [state, 0]));
  for (const { state, ledger, sentence } of sights) {
    counted[state] += 1;
    assert.deepEqual(ledger, counted);
    assert.doesNotMatch(sentence, /undefined|NaN|is in the state/);
  }
}

for (const machine of ["deep-thought", "modern"]) {
  test(`a whole job of ${machine} has the engine's boards, windows and ledger, forwards and back`, async () => {
    const [flags, vcd] = [`--machine ${machine} --set chip.plies=2 --depth 4`, join(folder, "job.vcd")];
    const { job } = trace(flags, "--fen", MIDDLEGAME, "--max-cycles", "400", "--vcd", vcd).run.waveform;
    const { file, run } = trace(flags, "--fen", MIDDLEGAME, "--job", String(job), "--vcd", vcd);
    const waveform = readWaveform(vcd);
    await visit(file, ON_THE_CHIP, async (page) => {
      const sights = await stepThrough(page, "clock-after");
      assert(sights.length > 200);
      assert.equal(sights.length, run.waveform.clocks);
      for (const [clock, { board, state_name, alpha, beta }] of waveform.entries()) {
        const { state, pieces, window } = sights[clock];
        assert.equal(state.replace("_", " "), state_name);
        assert.deepEqual(pieces, piecesOf(`${board} 0 1`));
        if (/[M∞]/.test(window)) continue;
        const shown = window.replaceAll("−", "-").split(" ").map(Number);
        assert.deepEqual(shown, [Number.parseInt(alpha, 2) | 0, Number.parseInt(beta, 2) | 0]);
      }
      assertLedgerCountsTheClocks(sights);
      const ledger = Object.entries(run.waveform.cycles).filter(([, cycles]) => cycles > 0);
      assert.deepEqual(sights.at(-1)?.ledger, Object.fromEntries(ledger));
      if (machine === "deep-thought") assertMovesFollowTheRules(sights, waveform[0].job_fen);
      assert.deepEqual((await stepThrough(page, "clock-before")).reverse(), sights);

      const moves = (await stepThrough(page, "move-after")).slice(1, -1);
      const changes = sights.filter(({ state }) => ["make", "unmake", "null_move"].includes(state));
      assert.deepEqual(moves, changes);
      const positions = (await stepThrough(page, "position-before")).slice(1, -1);
      assert.match(await textOf(page, "count"), /^Clock 1 /);
      assert.match(sights.at(-1)?.sentence ?? "", new RegExp(`After ${positions.length} positions`));
    });
  });
}

/** Why the page carries a job, a position that has such a job, and what one of its clocks says. @type {[string, string, RegExp][]} */
const SPECIAL_JOBS = [
  ["begins in check", "4k3/8/8/8/8/8/8/R3K3 w - - 0 1", /is in check and must evade it/],
  ["can promote", "k7/8/8/8/8/8/4p3/7K w - - 0 1", /plays e2\W+e1=Q/],
  ["can capture en passant", "k7/8/8/8/3p4/8/4P3/7K w - - 0 1", /plays d4×e3 e\.p\./],
  ["finds a mate", "6k1/5ppp/8/8/8/8/8/R6K w - - 0 1", /this is mate/],
];

for (const [why, fen, saying] of SPECIAL_JOBS) {
  test(`a job that ${why} says so, and follows the rules`, async () => {
    const { file } = trace("--machine chiptest --set chip.plies=1 --depth 3", "--fen", fen);
    await visit(file, ON_THE_CHIP, async (page) => {
      await chooseJob(page, why);
      const sights = await stepThrough(page, "clock-after");
      assert.match(sights.map(({ sentence }) => sentence).join("\n"), saying);
      assertLedgerCountsTheClocks(sights);
      await page.click("#tab-split");
      assertMovesFollowTheRules(sights, await textOf(page, "node-fen"));
    });
  });
}

test("the chip on its tester finds a move for the host", async () => {
  const { file } = trace("--machine tester-1986 --depth 2", "--fen", MIDDLEGAME);
  await visit(file, ON_THE_CHIP, async (page) => {
    await chooseJob(page, "to start with");
    const sights = await stepThrough(page, "clock-after");
    assert.match(sights.at(-1)?.sentence ?? "", /answers the host with \w+×/);
    assertLedgerCountsTheClocks(sights);
    await page.click("#tab-split");
    assertMovesFollowTheRules(sights, await textOf(page, "node-fen"));
  });
});
