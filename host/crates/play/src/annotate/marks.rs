//! What a move cost in winning chances, and the mark and accuracy that follow. The curves are Lichess's.
//!
//! They describe people's games. The player's own chances are a machine's, which wins whenever it is two pawns up.

use chipsim::Score;
use shakmaty::Color;

/// The curve is made for Stockfish's scores. Beyond so many centipawns `modern`'s grow twice as fast (fitted).
const KNEE: f64 = 300.0;
/// A mate, and any larger score, counts as so many centipawns.
const CEILING: f64 = 1_000.0;
const SLOPE_PER_CENTIPAWN: f64 = 0.003_682_08;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Mark {
    /// The mark for a loss of so many percentage points.
    pub fn of(loss: f64) -> Option<Mark> {
        match loss {
            15.0.. => Some(Mark::Blunder),
            10.0.. => Some(Mark::Mistake),
            5.0.. => Some(Mark::Inaccuracy),
            _ => None,
        }
    }

    pub fn sign(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["an inaccuracy", "a mistake", "a blunder"][self as usize]
    }
}

/// The winning chances of the side whose score it is, in percent.
pub fn chances(score: Score) -> f64 {
    let score = f64::from(score.0);
    let centipawns = score.midpoint(score.clamp(-KNEE, KNEE)).clamp(-CEILING, CEILING);
    100.0 / (1.0 + (-SLOPE_PER_CENTIPAWN * centipawns).exp())
}

/// From 0 to 100, for a player whose moves lost so much each. The harmonic mean lets a single blunder count.
pub fn accuracy(losses: &[f64]) -> Option<f64> {
    let of_move = |loss: &f64| (103.1668 * (-0.04354 * loss).exp() - 2.1669).clamp(1.0, 100.0);
    let (each, moves) = (losses.iter().map(of_move), losses.len() as f64);
    let (mean, harmonic) = (each.clone().sum::<f64>() / moves, moves / each.map(f64::recip).sum::<f64>());
    (!losses.is_empty()).then(|| (5.0 * (mean + harmonic)).round() / 10.0)
}

/// The score of the side to move as `[%eval]` has it: White's, in pawns or moves to mate. A mate on the board has none.
pub fn eval_text(score: Score, turn: Color) -> Option<String> {
    let whites = turn.fold_wb(score.0, -score.0);
    match score.mate_ply() {
        Some(0) => None,
        Some(plies) => Some(format!("#{}", whites.signum() * plies.div_ceil(2) as i32)),
        None => Some(format!("{:.2}", f64::from(whites) / 100.0)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_same_loss_counts_for_less_in_a_won_game() {
        let mark = |before, after| Mark::of(chances(before) - chances(after));
        assert_eq!(mark(Score(0), Score(-50)), None);
        assert_eq!(mark(Score(0), Score(-60)), Some(Mark::Inaccuracy));
        assert_eq!(mark(Score(0), Score(-120)), Some(Mark::Mistake));
        assert_eq!(mark(Score(0), Score(-200)), Some(Mark::Blunder));
        assert_eq!(mark(Score(900), Score(700)), None);
        assert_eq!(mark(Score::mate_at(3), Score(1200)), None);
        assert_eq!(mark(Score(700), Score(300)), Some(Mark::Mistake));
    }

    #[test]
    fn one_blunder_spoils_the_accuracy() {
        assert_eq!(
            [accuracy(&[]), accuracy(&[0.0, 0.0]), accuracy(&[0.0, 0.0, 0.0, 50.0])],
            [None, Some(100.0), Some(53.5)]
        );
    }
}
