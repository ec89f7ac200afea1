// One plain sentence for each clock: what it does, and why.

import { whyStopped } from "../common/causes.js";
import { about, lookOf } from "../common/record.js";
import {
  boundOf,
  boundWords,
  capital,
  counted,
  moveText,
  occupant,
  scoreText,
  sides,
} from "../common/words.js";

/** @import { Scene } from "./film.js" */
/** @import { Job } from "../common/record.js" */

/** What the controller concludes as it leaves a state. @type {Record<string, string>} */
const CONSEQUENCES = {
  AlreadyTried: "that move has been tried out of turn, so it is skipped",
  Mate: "with no legal move and in check, this is mate",
  Stalemate: "with no legal move and no check, this is stalemate",
  Unplayable: "it cannot",
  Pruned: "the test says to prune",
  PutOff: "the capture loses material, so it waits until after the quiet moves",
  Extended: "the recapture earns an extra ply",
  CutsOff: "it reaches beta, so the position is cut off",
  NoBetter: "it falls short",
};

/** @param {Scene} scene @param {Job} job */
function findVictim(scene, { capturesOnly }) {
  const { fen, reason, before } = scene;
  const [{ choice }, [mover, other]] = [lookOf(scene), sides(fen)];
  const victim = choice === undefined ? "" : occupant(fen, choice);
  const [send, picks] = [
    `${mover}'s pieces send`,
    victim ? `the arbiter picks ${victim}` : "no square answers",
  ];
  switch (reason) {
    case "KingFlag":
      return `${send} their rays, and one hits ${other}'s king: the last move was illegal`;
    case "Evasions":
      return `${mover} is in check, so the pieces send again, now with every square masked that cannot end the check, and ${picks}`;
    case "SecondVisit":
      return `The shallow search beat alpha, so the ply begins again at full depth, and ${picks}`;
    case "NoCaptureLeft":
      return `${send} again, but no capture or promotion is left to try${victim && `, so the quiet moves begin with ${victim}`}`;
    case "NextVictim":
      return victim
        ? `${send} again with the squares that are done masked, and ${picks} as the best that is left`
        : `${send} again, but no square answers that has not been tried, so no move is left`;
  }
  if (before?.state === "make") {
    return `${send} their rays. None hits ${other}'s king, so the last move was legal, and in the same clock ${picks}${victim && " as the first victim"}`;
  }
  return capturesOnly && !reason
    ? `The host has asked only for captures and promotions, so ${send} with all other squares masked, and ${picks}`
    : `All of ${send} rays at once. The squares that they reach answer, the most valuable one is the victim, and ${picks}`;
}

/** @param {Scene} scene */
function findAggressor(scene) {
  const { senders, answers, choice } = lookOf(scene);
  const victim = capital(occupant(scene.fen, senders[0]));
  if (scene.reason === "LesserPromotion") {
    return `The same pawn can promote to a lesser piece, which gives ${scene.name}`;
  }
  if (choice === undefined) {
    return `${victim} sends again, but no piece answers that has not been tried, so another victim is needed`;
  }
  const [asks, aggressor] = [
    `${victim} sends rays as every kind of piece, to find who can move there`,
    occupant(scene.fen, choice),
  ];
  return answers.length === 1
    ? `${asks}. Only ${aggressor} answers, which gives ${scene.name}`
    : `${asks}. Of the ${answers.length} that answer the arbiter picks the cheapest, ${aggressor}, which gives ${scene.name}`;
}

/** @param {Scene} scene */
function checkTest(scene) {
  const [{ answers }, [mover, other]] = [lookOf(scene), sides(scene.fen)];
  if (scene.reason === "QuietChecks") {
    return `${other}'s king sends rays to find the squares that give check, since moves to them are spared from pruning`;
  }
  const attackers = answers.map((square) => occupant(scene.fen, square)).join(" and ");
  return attackers
    ? `${mover}'s king sends rays and finds ${attackers}: ${mover} is in check and must evade it`
    : `${mover}'s king sends rays to see whether it is in check, and no enemy piece answers`;
}

/** @param {Scene} scene */
function evaluate({ fen, reason, score, beta }) {
  const [mover] = sides(fen);
  const given = `The evaluation gives ${mover} ${scoreText(score)}`;
  if (reason === "StandsPat") {
    return score >= beta
      ? `${given}, which already reaches beta (${scoreText(beta)}), so ${mover} needs no capture and the line ends here (${mover} stands pat)`
      : `${given}, and the stack is full, so the line ends here`;
  }
  return reason === "SeeksCaptures"
    ? `${given}, which is below beta (${scoreText(beta)}), so ${mover} looks for a capture that does better`
    : `${given}, for the tests that prune or extend`;
}

/** @param {Scene} scene */
function decide({ fen, reason, name, score, alpha, beta }) {
  const [mover, other] = sides(fen);
  const bound = { CutsOff: "Lower", NoBetter: "Upper" }[reason] ?? "Exact";
  const scores = `${name} scores ${boundWords(score, bound)} for ${mover}`;
  switch (reason) {
    case "CutsOff":
      return `${scores}, which reaches beta (${scoreText(beta)}): a cut-off, since ${other} would never allow this, so the other moves are skipped`;
    case "RaisesAlpha":
      return `${scores}, the best so far, so alpha rises to it`;
    case "AfterPass":
      return `The pass scores ${boundWords(score, score >= beta ? "Lower" : "Upper")} for ${mover}, against a beta of ${scoreText(beta)}`;
    case "AfterReduction":
      return `The shallow search has ended, and its score for ${other} must beat alpha to earn a full one`;
  }
  return `${scores}, no better than alpha (${scoreText(alpha)}), so it is dropped`;
}

/** @param {Scene} scene */
function select({ reason, name, level }) {
  /** @type {Record<string, string>} */
  const sentences = {
    BetaMargin: "The evaluation is tested for being so far from beta that the position needs no full search",
    CaptureMargin: `The most that ${name} can win is compared with alpha, to see whether it is worth making`,
    QuietMargin: `The quiet move ${name} is tested for coming too late, or from too far below alpha, to matter`,
    ExchangeTest: `A static exchange begins, to see whether ${name} loses material`,
    Reduced: `${level.above?.move} comes late in the order, so it is first searched less deeply`,
    TableEstimate:
      "The table's score is compared with the evaluation, and the better guess goes to the tests that prune",
    CheckExtension: "A check forces the reply, so it is searched a ply deeper",
    RecaptureTest: "The move recaptures, and is tested for an extra ply",
  };
  return sentences[reason];
}

/** @param {Scene} scene */
function recall({ reason, name }) {
  if (!reason) return `The chip recalls ${name}, its last answer, and rebuilds the masks from it`;
  if (reason === "LosingCapture")
    return `The quiet moves are done, so the chip recalls ${name}, a losing capture that it put off`;
  const source =
    reason === "Killer" ? "a killer that cut off elsewhere at this ply" : "the best move last time";
  return `The chip tests whether ${name}, ${source}, can be played here`;
}

/** @param {Scene} scene */
function learn({ reason, name }) {
  if (reason === "Killer") return `${name} cut off, so it is kept as a killer, to be tried early at this ply`;
  return reason === "Rewarded"
    ? `${name} cut off, so its history rises and it will be tried sooner`
    : `${name} failed to cut off, so its history falls and it will be tried later`;
}

/** @param {Scene} scene */
function rank(scene) {
  if (scene.reason === "Priorities")
    return "The history's priorities are copied before a search changes them";
  const { choice } = lookOf(scene);
  return choice === undefined
    ? "Each kind of piece sends in turn, but no quiet move is left"
    : `Each kind of piece sends in turn, and the arbiter picks ${occupant(scene.fen, choice)}, which has the best history`;
}

/** @param {Scene} scene */
function probe(scene) {
  const { reason, score } = scene;
  if (reason === "TableCutoff") {
    return `The transposition table already has a score for this position, ${boundWords(score, boundOf(score, scene))}, so it is not searched`;
  }
  return reason === "TableHit"
    ? "The transposition table knows this position, but its entry does not settle it"
    : "The transposition table is asked for this position, and does not have it";
}

/** @param {Scene} _ @param {Job} job */
function reply(_, job) {
  const { ending, score, bound, answer, node, positions } = job;
  if (ending === "Cancelled") return `The chip stops and replies with no score, because ${whyStopped(job)}`;
  if (score === null)
    return "The job has used up the positions that it was allowed, so the chip replies with no score";
  const best = answer && `, with ${moveText(node.fen, answer)}`;
  return `After ${counted(positions, "position")} the chip writes its reply to the host: ${sides(node.fen)[0]} scores ${boundWords(score, bound)}${best}`;
}

/** @param {Scene} scene @param {Job} job */
function word({ before, name }, { capturesOnly }) {
  const wanted = capturesOnly ? "capture or promotion" : "move";
  if (!before) return `The chip reads the host's request for the next ${wanted}`;
  return name
    ? `The chip answers the host with ${name}`
    : `The chip answers the host that no ${wanted} is left`;
}

/** @type {Record<string, (scene: Scene, job: Job) => string | undefined>} */
const SENTENCES = {
  load: () =>
    "The job arrives from the host a word at a time: the board, the depth to search, and alpha and beta. It holds no castling rights and no earlier positions",
  find_victim: findVictim,
  find_aggressor: findAggressor,
  make: ({ fen, name }) => `${sides(fen)[1]} plays ${name}, without yet knowing whether it is legal`,
  unmake: ({ reason, name }) =>
    reason === "Illegal"
      ? `${name} left its own king attacked, so it is taken back unsearched`
      : `${name} is taken back, since ${about.handoff === "moves" ? "it was only made to test it" : "its score is now known"}`,
  check_test: checkTest,
  evaluate,
  decide,
  recall,
  learn,
  null_move: ({ fen, reason }) =>
    reason === "Pass"
      ? `${sides(fen)[1]} passes, since if even that reaches beta, a real move should too`
      : "The pass is taken back, since its score is now known",
  select,
  exchange: ({ name }) => `The array seeks the cheapest piece that can capture next after ${name}`,
  accumulate: () =>
    "The network's accumulators follow the pieces, so that an evaluation need not add them all up",
  multiply: () => "The network squares and weighs its accumulators, to evaluate the position",
  reply,
  rank,
  fetch: ({ name }) => `The history of ${name} is read, so that it can be changed`,
  probe,
  store: () => "The position's score goes into the transposition table, in case it comes up again",
  word,
};

/** @param {Scene} scene @param {Job} job */
export function sentence(scene, job) {
  const said = SENTENCES[scene.state]?.(scene, job) ?? `The controller is in the state ${scene.state}`;
  return scene.consequence ? `${said}; ${CONSEQUENCES[scene.consequence]}.` : `${said}.`;
}
