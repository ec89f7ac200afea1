//! Root moves that are misjudged on purpose.
//!
//! A move's bias is added to its score, and taken off the window that it is searched with. So the search picks
//! the best move by the biased scores, and takes no longer than it would to pick the truly best.

use chipsim::{Score, Window};
use shakmaty::Move;

const LARGEST_BIAS: i32 = 2000;
/// Mates and the chips' claims of them lie beyond this, and are left as they are.
const LARGEST_BIASED: i32 = Score::EVALUATION_LIMIT.0 / 2;

/// Centipawns that are added to a move's score.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Bias(i32);

impl Bias {
    pub fn add_to(self, score: Score) -> Score {
        if score.0.abs() < LARGEST_BIASED { score + self.0 } else { score }
    }

    pub fn take_from(self, score: Score) -> Score {
        Bias(-self.0).add_to(score)
    }

    /// The window for the true score. A null window stays one.
    pub fn take_from_window(self, window: Window) -> Window {
        let alpha = self.take_from(window.alpha);
        if window.is_open() {
            Window { alpha, beta: self.take_from(window.beta).max(alpha + 2) }
        } else {
            Window::above(alpha)
        }
    }
}

pub(crate) struct Biases(Vec<(Move, i32)>);

impl Biases {
    pub fn new(biases: &[(Move, i32)]) -> Biases {
        Biases(biases.to_vec())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn of(&self, m: Move) -> Bias {
        let found = self.0.iter().find(|&&(biased, _)| biased == m);
        Bias(found.map_or(0, |&(_, bias)| bias.clamp(-LARGEST_BIAS, LARGEST_BIAS)))
    }
}
