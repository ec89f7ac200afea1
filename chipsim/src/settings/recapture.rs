//! The recapture extension, for host and chip alike.
//!
//! A capture that is answered by a capture is a forced pair of moves. It uses up two plies and decides
//! nothing, so a search can hide a loss behind it. Giving one ply back takes that hiding place away.

use crate::chess::{Score, Square, Window};

/// Which pairs of captures are extended outright.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RecaptureRule {
    /// No pair is extended, whatever the test says.
    #[default]
    Off,
    /// Any two in a row: GNU Chess's flag that held no square.
    AnyCapture,
    /// Two on one square.
    SameSquare,
}

/// Which other pairs of captures are extended, by the evaluation after them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RecaptureTest {
    /// No others.
    #[default]
    Neither,
    /// Those that leave it inside the window.
    Window,
    /// Hitech's: those that leave it within a quarter pawn of the root's score.
    RootScore,
}

const QUARTER_PAWN: i32 = 25;

/// Where the last two moves captured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CaptureTrail {
    /// The square of the last move, if it captured.
    pub last: Option<Square>,
    /// The square of the move before, if it captured.
    pub before: Option<Square>,
}

impl CaptureTrail {
    /// The trail after one more move.
    pub fn then(self, capture: Option<Square>) -> CaptureTrail {
        CaptureTrail { last: capture, before: self.last }
    }

    /// Whether both moves captured.
    pub fn is_pair(self) -> bool {
        self.last.is_some() && self.before.is_some()
    }
}

/// A form of the recapture extension.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Recapture {
    /// The test on the squares.
    pub rule: RecaptureRule,
    /// The test on the score.
    pub test: RecaptureTest,
}

impl Recapture {
    /// Whether a position gets another ply. The rule on squares holds only `within_horizon`, the nominal
    /// depth of the search. The window, the root's score and the estimate are all the mover's.
    #[inline]
    pub fn extends(
        self,
        trail: CaptureTrail,
        within_horizon: bool,
        (window, root_score): (Window, Score),
        estimate: impl FnOnce() -> Score,
    ) -> bool {
        if self.rule == RecaptureRule::Off || !trail.is_pair() {
            return false;
        }
        if within_horizon && (self.rule == RecaptureRule::AnyCapture || trail.last == trail.before) {
            return true;
        }
        let band = match self.test {
            RecaptureTest::Neither => return false,
            RecaptureTest::Window => window,
            RecaptureTest::RootScore => {
                Window { alpha: root_score - QUARTER_PAWN, beta: root_score + QUARTER_PAWN }
            }
        };
        let estimate = estimate();
        band.alpha < estimate && estimate < band.beta
    }
}

#[cfg(test)]
mod tests {
    use super::{RecaptureRule as Rule, RecaptureTest as Test, *};

    fn extends(
        rule: Rule,
        test: Test,
        squares: [Option<usize>; 2],
        within_horizon: bool,
        estimate: i32,
    ) -> bool {
        let [last, before] = squares.map(|square| square.map(Square::new));
        let scores = (Window { alpha: Score(0), beta: Score(50) }, Score(200));
        Recapture { rule, test }
            .extends(CaptureTrail { last, before }, within_horizon, scores, || Score(estimate))
    }

    #[test]
    fn only_the_fixed_rule_tells_squares_apart() {
        assert!(extends(Rule::AnyCapture, Test::Neither, [Some(1), Some(2)], true, 0));
        assert!(!extends(Rule::SameSquare, Test::Neither, [Some(1), Some(2)], true, 0));
        assert!(extends(Rule::SameSquare, Test::Neither, [Some(2), Some(2)], true, 0));
        assert!(!extends(Rule::SameSquare, Test::Neither, [Some(2), Some(2)], false, 0));
    }

    #[test]
    fn it_takes_two_captures_and_a_rule() {
        assert!(!extends(Rule::AnyCapture, Test::Window, [Some(1), None], true, 25));
        assert!(!extends(Rule::Off, Test::Window, [Some(1), Some(1)], true, 25));
    }

    #[test]
    fn the_score_tests_have_open_bands_and_no_horizon() {
        let passing = |test| -> Vec<i32> {
            (-300..300)
                .filter(|&score| extends(Rule::SameSquare, test, [Some(1), Some(2)], false, score))
                .collect()
        };
        assert_eq!(passing(Test::Window), (1..50).collect::<Vec<_>>());
        assert_eq!(passing(Test::RootScore), (176..225).collect::<Vec<_>>());
    }
}
