//! Correction history: where searches have kept finding the evaluation too high or too low, it is moved their way.
//!
//! The errors are filed under features that outlast a move or two: the pawns, each side's pieces, and the last two
//! moves. A chip keeps no such record, but the host can correct a whole job by that of the job's root.

use std::cell::Cell;

use chipsim::{Bound, Depth, Score};
use shakmaty::Position;

use super::history::{nudge, placing};
use super::{Shared, knowledge};
use crate::machine::LearningKeys;
use crate::rules::{Node, Path, is_quiet, legal_move};
use crate::transposition::Entry;

/// Each entry stays between this and its negative.
const LIMIT: i32 = 1024;
const LARGEST_STEP: i32 = LIMIT / 4;
/// An error moves an entry by its centipawns, times the depth at which it was found, over this.
const STEP_DIVISOR: i32 = 6;
const ROW_BITS: u32 = 13;
const FEATURES: usize = 4;

/// By side to move, feature and the feature's hash. It is empty on a machine that corrects nothing.
pub(super) struct Corrections(Vec<Cell<i16>>);

fn weights(keys: &LearningKeys) -> [i32; FEATURES] {
    [keys.pawn_correction, keys.piece_correction, keys.piece_correction, keys.move_correction]
}

impl Corrections {
    pub fn new(keys: &LearningKeys) -> Corrections {
        let rows = if weights(keys) == [0; FEATURES] { 0 } else { 2 * FEATURES };
        Corrections(vec![Cell::new(0); rows << ROW_BITS])
    }

    pub fn forget(&mut self) {
        self.0.fill(Cell::new(0));
    }
}

#[inline]
fn hash<const N: usize>(words: [u64; N]) -> usize {
    const ODD: u128 = 0x9e37_79b9_7f4a_7c15;
    let mix = |hash: u64, word: u64| {
        let product = u128::from(hash ^ word) * ODD;
        product as u64 ^ (product >> 64) as u64
    };
    (mix(words.into_iter().fold(0, mix), 0) >> (64 - ROW_BITS)) as usize
}

/// What the host knows of an ending needs no correction.
#[inline]
fn entries<'a>(shared: &'a Shared, path: &Path, node: &Node) -> Option<[&'a Cell<i16>; FEATURES]> {
    let (entries, board) = (&shared.memory.corrections.0, node.position.board());
    if entries.is_empty() || knowledge::is_known_ending(shared, node) {
        return None;
    }
    let pieces = |side| {
        hash(
            [(side & !board.pawns()), side & board.rooks_and_queens(), side & board.bishops_and_queens()]
                .map(u64::from),
        )
    };
    let played = |plies_back| path.played(plies_back).map_or(0, |m| placing(m) as u64 + 1);
    let hashes = [
        hash([board.pawns() & board.white(), board.pawns() & board.black()].map(u64::from)),
        pieces(board.white()),
        pieces(board.black()),
        hash([played(0) << 16 | played(1)]),
    ];
    let first_row = node.position.turn() as usize * FEATURES;
    Some(std::array::from_fn(|feature| &entries[(first_row + feature) << ROW_BITS | hashes[feature]]))
}

/// A node's evaluation with its correction. No correction makes or unmakes a mate.
#[inline]
pub(super) fn apply(shared: &Shared, path: &Path, node: &Node, score: Score) -> Score {
    let limit = Score::EVALUATION_LIMIT;
    let Some(entries) = entries(shared, path, node).filter(|_| score.0.abs() < limit.0) else { return score };
    (score + sum(shared, &entries)).clamp(-limit, limit)
}

/// The centipawns to add to the score of a job. The record of the last two moves does not outlast a ply.
#[inline]
pub(crate) fn for_job(shared: &Shared, path: &Path, node: &Node, depth: Depth) -> i32 {
    let features = if depth == Depth::ZERO { FEATURES } else { FEATURES - 1 };
    entries(shared, path, node).map_or(0, |entries| sum(shared, &entries[..features]))
}

#[inline]
fn sum(shared: &Shared, entries: &[&Cell<i16>]) -> i32 {
    let terms = entries.iter().zip(weights(&shared.parameters.learning));
    terms.map(|(entry, weight)| i32::from(entry.get()) * weight).sum::<i32>() / LIMIT
}

/// Compares a corrected evaluation with what a search has found. No evaluation is blamed for missing a capture.
#[inline]
pub(super) fn learn(shared: &Shared, path: &Path, node: &Node, evaluation: Score, found: &Entry) {
    let error = found.score.0 - evaluation.0;
    let is_shown = match found.bound {
        Bound::Upper => error < 0,
        Bound::Lower => error > 0,
        Bound::Exact => true,
    };
    if is_shown
        && let Some(entries) = entries(shared, path, node)
        && legal_move(&node.position, found.best).is_none_or(is_quiet)
    {
        let step = (error * found.depth.0 / STEP_DIVISOR).clamp(-LARGEST_STEP, LARGEST_STEP);
        entries.into_iter().for_each(|entry| nudge(entry, step, LIMIT));
    }
}
