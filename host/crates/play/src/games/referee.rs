//! The one loop that plays a game, in a match and in self-play: when it is over, and why.

use anyhow::Result;
use search::Game;
use serde::{Deserialize, Serialize};
use shakmaty::{Color, KnownOutcome, Move, Position};

use super::claims::ReportedScore;

/// A win needs this many plies in a row whose scores agree on it.
const WINNING_PLIES: usize = 8;
/// A draw needs this many plies in a row with level scores, the last of them no earlier than `EARLIEST_DRAW`.
const DRAWING_PLIES: usize = 16;
const EARLIEST_DRAW: usize = 80;
/// An adjudicated game is drawn at this length, in plies after its opening.
const LONGEST_GAME: usize = 600;

/// What ended a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Checkmate,
    Stalemate,
    Repetition,
    FiftyMoves,
    InsufficientMaterial,
    AdjudicatedWin,
    AdjudicatedDraw,
    Time,
    IllegalMove,
    Crash,
    Hang,
}

impl Cause {
    /// The ways in which a side forfeits.
    pub const FORFEITS: [Cause; 4] = [Cause::Time, Cause::IllegalMove, Cause::Crash, Cause::Hang];

    /// The cause in words.
    pub fn words(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().replace('_', " ")
    }

    /// The value of PGN's `Termination` tag.
    pub fn termination(self) -> &'static str {
        match self {
            Cause::AdjudicatedWin | Cause::AdjudicatedDraw => "adjudication",
            Cause::Time => "time forfeit",
            Cause::IllegalMove => "rules infraction",
            Cause::Crash | Cause::Hang => "abandoned",
            _ => "normal",
        }
    }
}

/// A side loses the game, and the match goes on. Any other error ends the match.
#[derive(Debug, thiserror::Error)]
#[error("{reason}")]
pub struct Forfeit {
    pub cause: Cause,
    pub reason: String,
}

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    pub outcome: KnownOutcome,
    pub cause: Cause,
    /// For a forfeit, the side at fault and what it did.
    pub forfeiter: Option<Color>,
    pub reason: Option<String>,
}

impl Ending {
    fn new(winner: Option<Color>, cause: Cause) -> Ending {
        Ending { outcome: KnownOutcome::from_winner(winner), cause, forfeiter: None, reason: None }
    }

    pub(super) fn forfeited(loser: Color, Forfeit { cause, reason }: Forfeit) -> Ending {
        Ending { forfeiter: Some(loser), reason: Some(reason), ..Ending::new(Some(!loser), cause) }
    }
}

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
        if let Some(ending) = by_the_rules(game).or_else(|| adjudication?.judge(&scores, !mover)) {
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

/// A side that cannot mate does not win on time (FIDE's article 6.9).
fn forfeited_move(game: &Game, mut forfeit: Forfeit) -> Ending {
    let mover = game.position().turn();
    if matches!(forfeit.cause, Cause::Time | Cause::Hang) && game.position().has_insufficient_material(!mover)
    {
        forfeit.reason += ", which is a draw since its opponent cannot mate";
        return Ending { outcome: KnownOutcome::Draw, ..Ending::forfeited(mover, forfeit) };
    }
    Ending::forfeited(mover, forfeit)
}

/// The ending that the rules give, with draws claimed as soon as they can be.
pub fn by_the_rules(game: &Game) -> Option<Ending> {
    let position = game.position();
    let draw = if position.is_checkmate() {
        return Some(Ending::new(Some(!position.turn()), Cause::Checkmate));
    } else if position.is_stalemate() {
        Cause::Stalemate
    } else if position.is_insufficient_material() {
        Cause::InsufficientMaterial
    } else if position.halfmoves() >= 100 {
        Cause::FiftyMoves
    } else if game.occurrences() >= 3 {
        Cause::Repetition
    } else {
        return None;
    };
    Some(Ending::new(None, draw))
}

/// The scores at which both sides' agreement ends a game early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Adjudication {
    pub win_centipawns: i32,
    pub draw_centipawns: i32,
}

impl Default for Adjudication {
    fn default() -> Self {
        Self { win_centipawns: 800, draw_centipawns: 10 }
    }
}

impl Adjudication {
    /// Judges by the score that each mover gave its move; `last_mover` gave the last.
    pub fn judge(self, scores: &[Option<ReportedScore>], last_mover: Color) -> Option<Ending> {
        let lately = |plies: usize, holds: &dyn Fn(i64) -> bool| {
            let for_last_mover = scores.iter().rev().zip([1, -1].into_iter().cycle());
            let recent = for_last_mover.map(|(score, sign)| Some(sign * i64::from((*score)?.centipawns())));
            scores.len() >= plies && recent.take(plies).all(|score| score.is_some_and(holds))
        };
        let (win, draw) = (i64::from(self.win_centipawns), i64::from(self.draw_centipawns));
        if lately(WINNING_PLIES, &|score| score >= win) {
            return Some(Ending::new(Some(last_mover), Cause::AdjudicatedWin));
        }
        if lately(WINNING_PLIES, &|score| score <= -win) {
            return Some(Ending::new(Some(!last_mover), Cause::AdjudicatedWin));
        }
        let is_level = scores.len() >= EARLIEST_DRAW && lately(DRAWING_PLIES, &|score| score.abs() <= draw);
        (is_level || scores.len() >= LONGEST_GAME).then(|| Ending::new(None, Cause::AdjudicatedDraw))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use plywire_io::formats::{fen, moves};

    #[test]
    fn each_rule_ends_its_game_and_mate_beats_the_fifty_moves() {
        for (start, line, cause) in [
            ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80", "Ra8", Cause::Checkmate),
            ("6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 80", "Ra7", Cause::FiftyMoves),
            ("7k/8/8/6Q1/8/8/8/4K3 w", "Qg6", Cause::Stalemate),
            ("7k/8/8/8/8/8/4r3/4KB2 w", "Bxe2", Cause::InsufficientMaterial),
            ("7k/8/8/8/8/8/8/R3K3 w", "Ra2 Kg8 Ra1 Kh8 Ra2 Kg8 Ra1 Kh8", Cause::Repetition),
        ] {
            let mut game = Game::new(fen::parse(start).unwrap());
            for word in line.split(' ') {
                assert_eq!(by_the_rules(&game), None, "{line}");
                game.play(moves::parse(game.position(), word).unwrap());
            }
            assert_eq!(by_the_rules(&game).unwrap().cause, cause);
        }
    }

    #[test]
    fn adjudication_needs_both_sides_to_agree_for_long_enough() {
        let judge = |white: i32, black: i32, moves: usize| {
            let scores = [white, black].map(|score| Some(ReportedScore::Centipawns(score))).repeat(moves);
            Adjudication::default().judge(&scores, Color::Black).map(|ending| ending.outcome.as_str())
        };
        assert_eq!(
            [judge(900, -900, 4), judge(-900, 900, 4), judge(5, -5, 40)],
            ["1-0", "0-1", "1/2-1/2"].map(Some)
        );
        assert_eq!([judge(900, -900, 3), judge(900, 900, 9), judge(5, -5, 39), judge(5, 50, 99)], [None; 4]);
    }
}
