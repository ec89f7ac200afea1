//! The line from the root to the present node, and the game before it.

use chipsim::Score;
use shakmaty::{Bitboard, Move};

use super::Game;

#[derive(Clone, Copy)]
struct Step {
    /// The move that led here; none at the root and after a null move.
    played: Option<Move>,
    evaluation: Score,
    is_evaluated: bool,
    /// The squares that the mover's opponent attacks, on a machine that has a use for them.
    threats: Bitboard,
}

impl Step {
    #[inline]
    fn new(played: Option<Move>, evaluation: Score) -> Step {
        Step { played, evaluation, is_evaluated: false, threats: Bitboard::EMPTY }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Path {
    /// The game's keys and then the line's, the present node's last.
    keys: Vec<u64>,
    /// The root's step is the first.
    steps: Vec<Step>,
}

impl Path {
    pub fn new(game: &Game) -> Path {
        Path { keys: game.recurring_keys().to_vec(), steps: vec![Step::new(None, -Score::INFINITE)] }
    }

    /// Becomes a copy of another, in the room that it has.
    #[inline]
    pub fn copy(&mut self, other: &Path) {
        self.keys.clone_from(&other.keys);
        self.steps.clone_from(&other.steps);
    }

    #[inline]
    pub fn ply(&self) -> usize {
        self.steps.len() - 1
    }

    /// Until a node is evaluated, it has the evaluation of two plies before.
    #[inline]
    pub fn push(&mut self, played: Option<Move>, key: u64) {
        self.steps.push(Step::new(played, self.evaluation(1)));
        self.keys.push(key);
    }

    #[inline]
    pub fn pop(&mut self) {
        self.steps.pop();
        self.keys.pop();
    }

    #[inline]
    fn step(&self, plies_back: usize) -> Option<&Step> {
        self.steps.iter().nth_back(plies_back)
    }

    /// The move that led to the node so many plies above the present one.
    #[inline]
    pub fn played(&self, plies_back: usize) -> Option<Move> {
        self.step(plies_back)?.played
    }

    #[inline]
    pub fn evaluation(&self, plies_back: usize) -> Score {
        self.step(plies_back).map_or(-Score::INFINITE, |step| step.evaluation)
    }

    #[inline]
    pub fn set_evaluation(&mut self, evaluation: Score) {
        let ply = self.ply();
        (self.steps[ply].evaluation, self.steps[ply].is_evaluated) = (evaluation, true);
    }

    /// The evaluation of the node above, if it has one of its own.
    #[inline]
    pub fn parents_evaluation(&self) -> Option<Score> {
        self.step(1).filter(|step| step.is_evaluated).map(|step| step.evaluation)
    }

    #[inline]
    pub fn threats(&self, plies_back: usize) -> Bitboard {
        self.step(plies_back).map_or(Bitboard::EMPTY, |step| step.threats)
    }

    #[inline]
    pub fn set_threats(&mut self, threats: Bitboard) {
        let ply = self.ply();
        self.steps[ply].threats = threats;
    }

    /// The moves from the root, up to the first null move.
    pub fn moves(&self) -> Vec<Move> {
        self.steps[1..].iter().map_while(|step| step.played).collect()
    }

    /// Whether the present node is a draw by repetition, looking back so many plies.
    ///
    /// One recurrence below the root is enough, since what was best once is best again. The root and
    /// the positions before it must have stood twice already.
    #[inline]
    pub fn repeats(&self, reversible_plies: usize) -> bool {
        let key = self.keys[self.keys.len() - 1];
        let earlier = self.keys.iter().rev().enumerate().take(reversible_plies + 1).skip(4).step_by(2);
        let mut recurrences =
            earlier.filter(|&(_, &earlier)| earlier == key).map(|(plies_back, _)| plies_back);
        recurrences.next().is_some_and(|plies_back| plies_back < self.ply() || recurrences.next().is_some())
    }
}
