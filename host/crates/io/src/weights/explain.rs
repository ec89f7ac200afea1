//! A position's score, unit by unit, for people.

use chipsim::Score;
use chipsim::evaluation::{Evaluation, Evaluator, FULL_PHASE, Units, phase};
use shakmaty::{Chess, Position};

use crate::output;

/// A table of each unit's share and the whole score, in centipawns for the side to move; and that score.
pub fn explain(position: &Chess, units: Units, evaluation: &Evaluation) -> (String, Score) {
    let board = search::chip_board(position);
    let mut evaluator = Evaluator::new(units);
    evaluator.adopt(evaluation);
    let mut shares = evaluator.shares(&board);
    let total = evaluator.evaluate(&board);
    shares.push(("total", total));
    let rows = shares.iter().map(|(unit, score)| [unit.to_string(), score.0.to_string()]);
    let table = output::table(["unit", "centipawns"], rows, 1);
    (format!("{table}\nfor {}, at phase {} of {FULL_PHASE}", position.turn(), phase(&board)), total)
}
