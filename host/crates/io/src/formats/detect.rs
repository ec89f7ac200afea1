//! Tells a file's format from its first lines, since standard input has no name and names mislead.

use anyhow::Result;
use serde::Serialize;

use super::text::{Line, Lines};
use super::{epd, moves};

/// How many lines are looked at, not counting blank lines and comments.
const LINES_SEEN: usize = 50;
/// How many lines are looked at in all.
const LINES_HELD: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Epd,
    Pgn,
    Machine,
}

/// The format of `lines`, which are left unread. What is like no format counts as EPD.
pub fn kind(lines: &mut Lines) -> Result<Kind> {
    let mut seen: Vec<Line> = Vec::new();
    let (mut sure, mut likely, mut telling_lines) = (None, None, 0);
    while sure.is_none() && telling_lines < LINES_SEEN && seen.len() < LINES_HELD {
        let Some(line) = lines.next().transpose()? else { break };
        if !epd::is_remark(&line.text) {
            telling_lines += 1;
            sure = proof(line.text.trim());
            likely = likely.or_else(|| hint(line.text.trim()));
        }
        seen.push(line);
    }
    seen.into_iter().rev().for_each(|line| lines.put_back(line));
    let by_name = lines.name().to_lowercase().ends_with(".toml").then_some(Kind::Machine);
    Ok(sure.or(by_name).or(likely).unwrap_or(Kind::Epd))
}

fn proof(text: &str) -> Option<Kind> {
    if epd::starts_with_board(text) {
        return Some(Kind::Epd);
    }
    let (name, _) = text.strip_prefix('[')?.split_once('"')?;
    name.trim().chars().all(char::is_alphanumeric).then_some(Kind::Pgn)
}

fn hint(text: &str) -> Option<Kind> {
    let is_key = |key: &str| key.trim().chars().all(|sign| sign.is_ascii_alphabetic() || "._".contains(sign));
    let key = text.split_once('=').or_else(|| text.strip_prefix('[')?.split_once(']')).map(|(key, _)| key);
    if key.is_some_and(|key| !key.is_empty() && is_key(key)) {
        return Some(Kind::Machine);
    }
    let first_word = text.trim_start_matches(['1', '.', ' ']).split_whitespace().next()?;
    (text.starts_with('{') || moves::is_move(first_word)).then_some(Kind::Pgn)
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
            ("# slow\nbase = \"chiptest\"\n", Kind::Machine),
            ("[chip] # the \"chip\"\n", Kind::Machine),
        ] {
            let mut lines = Lines::from_text("standard input", text);
            assert_eq!(kind(&mut lines).unwrap(), expected, "{text}");
            assert_eq!(lines.into_string().unwrap(), text);
        }
    }
}
