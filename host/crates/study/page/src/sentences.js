// One plain sentence for each clock: what it does, and why.

import { about, lookOf } from "./record.js";
import { capital, counted, moveText, occupant, scoreText, sides } from "./words.js";

/** @import { Scene } from "./film.js" */
/** @import { Job } from "./record.js" */

/** What the controller concludes as it leaves a state. @type {Record<string, string>} */
const CONSEQUENCES = {
  AlreadyTried: "that move has been tried out of turn, so it is skipped",
  Mate: "with no legal move and in check, this is mate",
  Stalemate: "with no legal move and no check, this is stalemate",
  Unplayable: "it cannot",
  Pruned: "the test says to prune",
  Extended: "the recapture earns an extra ply",
  CutsOff: "it reaches beta, so the position is cut off",
  NoBetter: "it falls short",
};

/** @param {Scene} scene */
function findVictim(scene) {
  const { fen, reason, before } = scene;
  const [{ choice }, [mover, other]] = [lookOf(scene), sides(fen)];
  const victim = choice === undefined ? "" : occupant(fen, choice);
  const picks = victim ? `the arbiter picks ${victim}` : "no square answers";
  switch (reason) {
    case "KingFlag":
      return `${mover}'s pieces radiate and a ray hits ${other}'s king, which raises the flag: the last move was illegal`;
    case "Evasions":
      return `${mover} is in check, so the pieces radiate again with only the squares that may end it unmasked, and ${picks}`;
    case "SecondVisit":
      return `The shallow search beat alpha, so the ply begins again at full depth, and ${picks}`;
    case "NoCaptureLeft":
      return victim
        ? `${mover}'s pieces radiate, but every capture is masked as tried, so the quiet moves come next`
        : `${mover}'s pieces radiate, but no capture is left to try`;
    case "NextVictim":
      return victim
        ? `${mover}'s pieces radiate again with the tried victims masked, and ${picks} as the best that is left`
        : `${mover}'s pieces radiate again, but every square is masked as tried: no move is left`;
  }
  return before?.state === "make"
    ? `${mover}'s pieces radiate: no ray hits ${other}'s king, so the move was legal, and in the same clock ${picks}${victim && " as first victim"}`
    : `All of ${mover}'s pieces radiate at once to find the most valuable victim, and ${picks}`;
}

/** @param {Scene} scene */
function findAggressor(scene) {
  const { senders, answers, choice } = lookOf(scene);
  const victim = capital(occupant(scene.fen, senders[0]));
  if (scene.reason === "LesserPromotion") {
    return `The same pawn can promote to a lesser piece, which gives ${scene.name}`;
  }
  if (choice === undefined) {
    return `${victim} radiates again, but every piece that reaches it is masked as tried, so another victim is needed`;
  }
  const aggressor = occupant(scene.fen, choice);
  return answers.length === 1
    ? `${victim} radiates as every kind of piece to find who can move there, and only ${aggressor} answers, which gives ${scene.name}`
    : `${victim} radiates as every kind of piece, and of the ${answers.length} that answer the arbiter picks the cheapest, ${aggressor}, which gives ${scene.name}`;
}

/** @param {Scene} scene */
function checkTest(scene) {
  const [{ answers }, [mover, other]] = [lookOf(scene), sides(scene.fen)];
  if (scene.reason === "QuietChecks") {
    return `${other}'s king radiates to find the squares that give check, since moves to them are spared from pruning`;
  }
  const attackers = answers.map((square) => occupant(scene.fen, square)).join(" and ");
  return attackers
    ? `${mover}'s king radiates and finds ${attackers}: ${mover} is in check and must evade it`
    : `${mover}'s king radiates to see whether it is in check, and no enemy piece answers`;
}

/** @param {Scene} scene */
function evaluate({ fen, reason, score, beta }) {
  const [mover] = sides(fen);
  const given = `The evaluation gives ${mover} ${scoreText(score)}`;
  if (reason === "StandsPat") {
    return score >= beta
      ? `${given}, which already reaches beta (${scoreText(beta)}), so ${mover} stands pat and no capture is searched`
      : `${given}, and the stack is full, so the line ends here`;
  }
  return reason === "SeeksCaptures"
    ? `${given}, which is below beta (${scoreText(beta)}), so ${mover} looks for a capture that does better`
    : `${given}, for the tests that prune or extend`;
}

/** @param {Scene} scene */
function decide({ fen, reason, name, score, alpha, beta }) {
  const [mover, other] = sides(fen);
  const scores = `${name} scores ${scoreText(score)} for ${mover}`;
  switch (reason) {
    case "CutsOff":
      return `${scores}, which reaches beta (${scoreText(beta)}): a cut-off, since ${other} would never allow this, so the other moves are skipped`;
    case "RaisesAlpha":
      return `${scores}, the best so far, so alpha rises to it`;
    case "AfterPass":
      return `The pass scores ${scoreText(score)} for ${mover}, against a beta of ${scoreText(beta)}`;
    case "AfterReduction":
      return `The shallow search scores ${scoreText(score)} for ${other}, and must beat alpha to earn a full one`;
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
    CheckExtension: "A check forces the reply, so it is searched a ply deeper",
    RecaptureTest: "The move recaptures, and is tested for an extra ply",
  };
  return sentences[reason];
}

/** @param {Scene} scene */
function recall({ reason, name }) {
  if (!reason) return `The chip recalls ${name}, its last answer, and rebuilds the masks from it`;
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
    ? "Each kind of piece radiates in turn, but no quiet move is left"
    : `Each kind of piece radiates in turn, and the arbiter picks ${occupant(scene.fen, choice)}, which has the best history`;
}

/** @param {Scene} scene */
function probe({ reason, score }) {
  if (reason === "TableCutoff") {
    return `The transposition table already has a score for this position, ${scoreText(score)}, so it is not searched`;
  }
  return reason === "TableHit"
    ? "The transposition table knows this position, but its entry does not settle it"
    : "The transposition table is asked for this position, and does not have it";
}

/** @param {Scene} _ @param {Job} job */
function reply(_, { ending, score, answer, node, positions }) {
  if (ending === "Cancelled")
    return "The host no longer needs this job, so the chip stops and replies with no score";
  if (score === null) return "The job has spent its budget, so the chip replies that the host must split it";
  const best = answer && ` and the move ${moveText(node.fen, answer)}`;
  return `After ${counted(positions, "position")} the chip writes its reply to the host: the score ${scoreText(score)}${best}`;
}

/** @param {Scene} scene */
function word({ before, name }) {
  if (!before) return "The chip reads the host's request for the next move";
  return name ? `The chip answers the host with ${name}` : "The chip answers the host that no move is left";
}

/** @type {Record<string, (scene: Scene, job: Job) => string | undefined>} */
const SENTENCES = {
  load: () =>
    "The job arrives from the host a word at a time: the board, the depth to search, and alpha and beta",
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
      ? `${sides(fen)[1]} passes, since if even that reaches beta, a real move surely will`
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
