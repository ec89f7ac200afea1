//! The arguments of `position`.

use anyhow::{Context, Result, bail};
use search::Game;
use shakmaty::{CastlingMode, Chess, Position};

use plywire_io::formats::{fen, moves};

const NULL_MOVE: &str = "0000";

/// The game that starts as the words before `moves` say, and goes on with those after it.
pub fn read_game(start: &[String], played: &[String], castling: CastlingMode) -> Result<Game> {
    let start = match start {
        [word] if word.eq_ignore_ascii_case("startpos") => fen::write(&Chess::new()),
        [word, fields @ ..] if word.eq_ignore_ascii_case("fen") => fields.join(" "),
        _ => bail!("its form is `position (startpos | fen FEN) [moves MOVE...]`"),
    };
    let mut game = Game::new(fen::parse_as(start.trim_matches('"'), castling)?);
    for (number, word) in (1..).zip(played) {
        let position = game.position();
        if word == NULL_MOVE {
            // Nothing repeats across a pass, so the game starts anew from it.
            let passed = position.clone().swap_turn().ok();
            let refusal = || format!("move {number}: a side that is in check cannot pass");
            game = Game::new(passed.with_context(refusal)?);
            continue;
        }
        let played = moves::parse_uci(position, word).map_or_else(|| moves::parse(position, word), Ok);
        game.play(played.with_context(|| format!("move {number}"))?);
    }
    Ok(game)
}
