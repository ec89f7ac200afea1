//! The positions of a self-play game that a network learns from: all whose score an evaluation could see.

use chipsim::Score;
use shakmaty::Position;

use super::game_id;
use super::labelled::{self, Labelled};
use plywire_io::formats::{pgn, scored_games};

/// The lead in centipawns at which the odds are e to one. Assumed.
pub const LOGISTIC_SCALE: f32 = 240.0;

/// The share of a win that a score stands for.
pub fn expectation(centipawns: f32) -> f32 {
    1.0 / (1.0 + (-centipawns / LOGISTIC_SCALE).exp())
}

/// Moves each score by the share `foresight` towards the next, and the last towards the result, as in TD(λ). The
/// later searches have seen what lay beyond a shallow one's horizon.
pub fn foresee(game: &pgn::Game, scores: &mut [Score], foresight: f32) {
    let Some(for_white) = game.outcome.map(labelled::for_white).filter(|_| foresight > 0.0) else { return };
    let mut expected = game.end.turn().fold_wb(for_white, 1.0 - for_white) as f32;
    let limit = Score::EVALUATION_LIMIT.0;
    for score in scores.iter_mut().rev() {
        expected = (1.0 - foresight) * expectation(score.0 as f32) + foresight * (1.0 - expected);
        if score.0.abs() < limit {
            let centipawns = LOGISTIC_SCALE * (expected / (1.0 - expected)).ln();
            *score = Score((centipawns.round() as i32).clamp(1 - limit, limit - 1));
        }
    }
}

/// Those of a finished game, given the scores of its last moves.
pub fn quiet_positions(game: &pgn::Game, scores: &[Score]) -> impl Iterator<Item = Labelled> {
    let (result, id) = (game.outcome.map(labelled::for_white), game_id(game));
    scored_games::quiet_positions(game, scores).filter_map(move |(position, score)| {
        Some(Labelled { position, result: result?, score: Some(score.0), game: id })
    })
}

#[cfg(test)]
mod tests {
    use shakmaty::{Color, KnownOutcome};

    use super::*;

    #[test]
    fn a_win_shines_back_on_each_side_and_fades() {
        // White is to move at the end, so the last score is Black's.
        let outcome = Some(KnownOutcome::Decisive { winner: Color::White });
        let mut scores = [Score(0); 3];
        foresee(&pgn::Game { outcome, ..pgn::Game::default() }, &mut scores, 0.5);
        // The odds are 7 to 9, 5 to 3, and 1 to 3.
        assert_eq!(scores, [-60, 123, -264].map(Score));
    }
}
