//! Tells a file's format from its first lines, since standard input has no name and names mislead.

use anyhow::Result;
use serde::Serialize;

use super::text::{Lines, is_remark};
use super::{epd, moves, scored_games};

/// How many lines are looked at.
const LINES_SEEN: usize = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Epd,
    Pgn,
    ScoredGames,
    Machine,
}

/// The format of `lines`, which are left unread. What is like no format counts as EPD.
pub fn kind(lines: &mut Lines) -> Result<Kind> {
    // A title may look like moves or like a key, so these decide only where nothing else does.
    let mut likely = lines.name().to_lowercase().ends_with(".toml").then_some(Kind::Machine);
    for ahead in 0..LINES_SEEN {
        let Some(text) = lines.peek(ahead)?.map(str::trim) else { break };
        let bracketed = text.strip_prefix('[').and_then(|rest| rest.split(']').next()).map(str::trim);
        let first_word = text.trim_start_matches(['1', '.', ' ']).split_whitespace().next();
        let key = text.split_once('=').map(|(key, _)| key.trim());
        match text {
            _ if scored_games::is_ours(text) => return Ok(Kind::ScoredGames),
            _ if epd::starts_with_board(text) => return Ok(Kind::Epd),
            _ if is_remark(text) => {}
            _ if bracketed.is_some_and(|tag| tag.contains([' ', '\t', '"'])) => return Ok(Kind::Pgn),
            _ if text.starts_with('{') || first_word.is_some_and(moves::is_move) => {
                likely = likely.or(Some(Kind::Pgn));
            }
            _ if bracketed.is_some() || key.is_some_and(|key| !key.is_empty() && !key.contains(' ')) => {
                likely = likely.or(Some(Kind::Machine))
            }
            _ => {}
        }
    }
    Ok(likely.unwrap_or(Kind::Epd))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn content_decides_and_no_line_is_lost() {
        for (text, expected) in [
            ("1. e4 openings\n\n4k3/8/8/8/8/8/8/4K3 w - -\n", Kind::Epd),
            ("My games\n[Event \"x\"]\n", Kind::Pgn),
            ("1.e4 e5 *\n", Kind::Pgn),
            ("[Round 1]\n", Kind::Pgn),
            ("1-0 1 0 AAAA\n", Kind::ScoredGames),
            ("# slow\nbase = \"chiptest\"\n", Kind::Machine),
            ("[chip] # the \"chip\"\n", Kind::Machine),
        ] {
            let mut lines = Lines::from_text("standard input", text);
            assert_eq!(kind(&mut lines).unwrap(), expected, "{text}");
            assert_eq!(lines.into_string().unwrap(), text);
        }
    }
}
