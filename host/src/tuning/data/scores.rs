//! The positions of a self-play game that a network learns from: all whose score an evaluation could see.

use chipsim::Score;
use shakmaty::Position;

use super::game_id;
use super::labelled::{self, Labelled};
use crate::formats::pgn;

/// The labelled lines of a finished game, given the score that each move's search found.
pub fn lines(game: &pgn::Game, scores: &[Score]) -> Vec<String> {
    let Some(outcome) = game.outcome else { return Vec::new() };
    let (result, id, unsearched) =
        (labelled::for_white(outcome), game_id(game), game.moves.len() - scores.len());
    let searched = game.plies().skip(unsearched).zip(scores);
    let quiet = searched.filter(|((position, played), score)| {
        !(position.is_check() || played.is_capture() || played.is_promotion())
            && score.0.abs() < Score::EVALUATION_LIMIT.0
    });
    quiet
        .map(|((position, _), score)| Labelled { position, result, score: Some(score.0), game: id }.line())
        .collect()
}
