//! Moves in SAN, long algebraic and coordinate notation.

use anyhow::{Result, anyhow, bail};
use shakmaty::san::San;
use shakmaty::uci::UciMove;
use shakmaty::{CastlingSide, Chess, Move, MoveList, Position, Role, Square};

use super::text::excerpt;

/// Reads a legal move as people write it: `Nf3`, `Ng1-f3`, `g1f3`, `0-0`, `e8Q`, `♘f3!?`.
pub fn parse(position: &Chess, text: &str) -> Result<Move> {
    let written = read(text).ok_or_else(|| anyhow!("`{}` is not a move", excerpt(text)))?;
    match fitting(position, written)[..] {
        [only] => Ok(only),
        [] => bail!("{} is not legal in {}", excerpt(text), super::fen::write(position)),
        _ => bail!("{} is ambiguous in {}", excerpt(text), super::fen::write(position)),
    }
}

/// The legal moves that a notation may mean.
pub fn fitting(position: &Chess, written: San) -> MoveList {
    let mut candidates = position.legal_moves();
    candidates.retain(|candidate| fits(written, *candidate));
    // In Chess960 a king's step and castling can share their squares; coordinates then mean the step.
    if candidates.len() > 1 {
        candidates.retain(|candidate| !candidate.is_castle());
    }
    candidates
}

/// Whether the text has the shape of a move, in whatever position.
pub fn is_move(text: &str) -> bool {
    read(text).is_some()
}

/// Reads a legal move in UCI's notation and no other, as an engine must write it.
pub fn parse_uci(position: &Chess, text: &str) -> Option<Move> {
    UciMove::from_ascii(text.as_bytes()).ok()?.to_move(position).ok()
}

/// A move of `position`'s game in UCI's notation; in Chess960, castling is the king taking its rook.
pub fn uci(position: &Chess, played: Move) -> String {
    played.to_uci(position.castles().mode()).to_string()
}

/// Every notation is SAN with more or less of its origin, once the signs are gone.
pub fn read(text: &str) -> Option<San> {
    let text =
        text.trim_end_matches(|sign: char| !sign.is_ascii_alphanumeric() && !('♔'..='♟').contains(&sign));
    let text = text.strip_suffix("e.p").or_else(|| text.strip_suffix("ep")).unwrap_or(text);
    let mut letters: Vec<u8> = text.chars().filter_map(significant_letter).collect();
    if matches!(letters.len(), 2 | 3) && letters.iter().all(|letter| b"O0o".contains(letter)) {
        return Some(San::Castle(CastlingSide::from_queen_side(letters.len() == 3)));
    }
    if letters.last()?.is_ascii_alphabetic() {
        letters.insert(letters.len() - 1, b'=');
    }
    // A rank alone names no pawn, and is more likely a move number without its dot.
    let is_move = |san: &San| matches!(san, San::Normal { .. }) && !letters[0].is_ascii_digit();
    San::from_ascii(&letters).ok().filter(is_move)
}

fn fits(written: San, candidate: Move) -> bool {
    let (San::Normal { role, file, rank, to, promotion, .. }, Some(from)) = (written, candidate.from())
    else {
        return candidate.castling_side().map(San::Castle) == Some(written);
    };
    let has_origin = file.is_some() && rank.is_some();
    let arrives = match candidate.castling_side() {
        Some(side) => {
            has_origin
                && [candidate.to(), Square::from_coords(side.king_to_file(), from.rank())].contains(&to)
        }
        None => to == candidate.to(),
    };
    // Coordinates name no piece, and a pawn without a file goes straight.
    let is_the_piece = match role {
        Role::Pawn => has_origin || candidate.role() == role && (file.is_some() || !candidate.is_capture()),
        _ => candidate.role() == role,
    };
    arrives
        && is_the_piece
        && candidate.promotion() == promotion
        && file.is_none_or(|file| file == from.file())
        && rank.is_none_or(|rank| rank == from.rank())
}

/// Drops the signs that say nothing about which move is meant, and turns figurines into letters.
fn significant_letter(character: char) -> Option<u8> {
    match character {
        'x' | '×' | ':' | '-' | '‐'..='—' | '=' | '♙' | '♟' => None,
        '♔' | '♚' => Some(b'K'),
        '♕' | '♛' => Some(b'Q'),
        '♖' | '♜' => Some(b'R'),
        '♗' | '♝' => Some(b'B'),
        '♘' | '♞' => Some(b'N'),
        other => Some(u8::try_from(other).unwrap_or(b'?')),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<String> {
        let position = crate::formats::fen::parse("r3k3/1P6/8/3pP3/8/2N3N1/8/R3K2R w KQq d6")?;
        Ok(uci(&position, parse(&position, text)?))
    }

    #[test]
    fn every_notation_gives_the_same_move() {
        for (meant, spellings) in [
            ("c3d5", &["Nxd5", "Nd5", "Nc3xd5", "c3d5", "c3-d5", "♘xd5!?", "Ncd5+-"][..]),
            ("e1g1", &["O-O", "0-0", "o-o+", "0–0", "e1g1", "e1h1", "Ke1-g1"]),
            ("e1c1", &["O-O-O", "0-0-0"]),
            ("b7a8n", &["bxa8=N", "ba8N", "b7a8n", "b7xa8N+"]),
            ("b7b8b", &["b8=B", "b8b", "b7b8b", "b8=♗+"]),
            ("e5d6", &["exd6", "exd6e.p.", "e5xd6ep"]),
        ] {
            for spelling in spellings {
                assert_eq!(read(spelling).unwrap(), meant, "{spelling}");
            }
        }
    }

    #[test]
    fn nothing_is_guessed() {
        for (text, cause) in [
            ("Ne4", "ambiguous"),
            ("b8", "not legal"),
            ("d6", "not legal"),
            ("Kg1", "not legal"),
            ("Sf3", "not a move"),
        ] {
            assert!(read(text).unwrap_err().to_string().contains(cause), "{text}");
        }
    }
}
