//! The one loop that plays a game, in a match and in self-play.

use anyhow::Result;
use search::Game;
use shakmaty::{Color, KnownOutcome, Move, Position};

use super::claims::ReportedScore;
use super::contestant::Forfeit;
use super::referee::{self, Adjudication, Cause, Ending};

/// Plays on until the rules, the adjudication or a forfeit end the game.
///
/// `choose` gives the mover's move and score. If it gives none the game is abandoned, and has no ending.
pub fn play_out(
    game: &mut Game,
    adjudication: Option<Adjudication>,
    mut choose: impl FnMut(&Game) -> Result<Option<(Move, Option<ReportedScore>)>>,
) -> Result<Option<Ending>> {
    let mut scores = Vec::new();
    loop {
        let mover = game.position().turn();
        if let Some(ending) = referee::by_the_rules(game).or_else(|| adjudication?.judge(&scores, !mover)) {
            return Ok(Some(ending));
        }
        match choose(game) {
            Ok(Some((played, score))) => {
                game.play(played);
                scores.push(score);
            }
            Ok(None) => return Ok(None),
            Err(error) => return Ok(Some(forfeited_move(game, error.downcast()?))),
        }
    }
}

pub(super) fn forfeited(loser: Color, Forfeit { cause, reason }: Forfeit) -> Ending {
    Ending {
        outcome: KnownOutcome::Decisive { winner: !loser },
        cause,
        forfeiter: Some(loser),
        reason: Some(reason),
    }
}

/// A side that cannot mate does not win on time (FIDE's article 6.9).
fn forfeited_move(game: &Game, mut forfeit: Forfeit) -> Ending {
    let mover = game.position().turn();
    if matches!(forfeit.cause, Cause::Time | Cause::Hang) && game.position().has_insufficient_material(!mover)
    {
        forfeit.reason += ", which is a draw since its opponent cannot mate";
        return Ending { outcome: KnownOutcome::Draw, ..forfeited(mover, forfeit) };
    }
    forfeited(mover, forfeit)
}
