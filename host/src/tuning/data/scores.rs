//! The positions of a self-play game that a network learns from: all whose score an evaluation could see.

use chipsim::Score;
use shakmaty::Position;

use super::game_id;
use super::labelled::{self, Labelled};
use crate::formats::pgn;

/// Those of a finished game, given the scores of its last moves.
pub fn quiet_positions(game: &pgn::Game, scores: &[Score]) -> impl Iterator<Item = Labelled> {
    let (result, id) = (game.outcome.map(labelled::for_white), game_id(game));
    let searched = game.plies().skip(game.moves.len() - scores.len()).zip(scores);
    searched.filter_map(move |((position, played), score)| {
        let is_quiet = !(position.is_check() || played.is_capture() || played.is_promotion());
        let result = result.filter(|_| is_quiet && score.0.abs() < Score::EVALUATION_LIMIT.0)?;
        Some(Labelled { position, result, score: Some(score.0), game: id })
    })
}
