//! The line from the root to the present node, and the game before it.

use chipsim::Score;
use shakmaty::Move;

use crate::Game;

#[derive(Clone, Copy)]
struct Step {
    /// The move that led here; none at the root and after a null move.
    played: Option<Move>,
    evaluation: Score,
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
        Path {
            keys: game.recurring_keys().to_vec(),
            steps: vec![Step { played: None, evaluation: -Score::INFINITE }],
        }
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
        self.steps.push(Step { played, evaluation: self.evaluation(1) });
        self.keys.push(key);
    }

    #[inline]
    pub fn pop(&mut self) {
        self.steps.pop();
        self.keys.pop();
    }

    /// Goes back to the root, from wherever a search was stopped.
    pub fn rewind(&mut self) {
        (0..self.ply()).for_each(|_| self.pop());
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
        self.steps[ply].evaluation = evaluation;
    }

    /// The moves from the root, up to the first null move.
    pub fn moves(&self) -> Vec<Move> {
        self.steps[1..].iter().map_while(|step| step.played).collect()
    }

    /// Whether the present node is a draw by repetition, looking back so many plies.
    ///
    /// One recurrence inside the search is enough, since what was best once is best again. A position
    /// from before the root must have stood twice already.
    #[inline]
    pub fn repeats(&self, reversible_plies: usize) -> bool {
        let key = self.keys[self.keys.len() - 1];
        let earlier = self.keys.iter().rev().enumerate().take(reversible_plies + 1).skip(4).step_by(2);
        let mut recurrences =
            earlier.filter(|&(_, &earlier)| earlier == key).map(|(plies_back, _)| plies_back);
        recurrences.next().is_some_and(|plies_back| plies_back <= self.ply() || recurrences.next().is_some())
    }
}
