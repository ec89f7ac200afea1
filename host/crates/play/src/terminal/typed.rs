//! A move as a person types it: in any case, with spaces and words, and perhaps incomplete.

use shakmaty::san::{San, SanPlus};
use shakmaty::{CastlingSide, Chess, File, Move, Position, Role};

use super::illegal;
use plywire_io::formats::moves;

/// What stands for a sign or a letter of notation.
const WORDS: [(&str, &str); 10] = [
    ("king", "K"),
    ("queen", "Q"),
    ("rook", "R"),
    ("bishop", "♗"),
    ("knight", "N"),
    ("pawn", ""),
    ("to", ""),
    ("takes", "x"),
    ("check", ""),
    ("mate", ""),
];

#[derive(Debug, PartialEq)]
pub enum Typed {
    Move(Move),
    /// These promotions, of which the piece is still to be named.
    Promotion(Vec<Move>),
    /// Why the move cannot be played, as a sentence.
    Refused(String),
    NoMove,
}

pub fn read(position: &Chess, text: &str) -> Typed {
    let readings = castling(position, text).unwrap_or_else(|| readings(position, &compact(text)));
    let Some(&likeliest) = readings.first() else { return Typed::NoMove };
    let fitting = |promoted_to: Option<Role>| -> Vec<Move> {
        let complete = |mut reading: San| {
            if let San::Normal { promotion, .. } = &mut reading {
                *promotion = promotion.or(promoted_to);
            }
            moves::fitting(position, reading)
        };
        readings.iter().copied().flat_map(complete).collect()
    };
    match &fitting(None)[..] {
        &[only] => Typed::Move(only),
        [] if fitting(Some(Role::Queen)).is_empty() => Typed::Refused(illegal::explain(position, likeliest)),
        [] => Typed::Promotion(Role::ALL.into_iter().flat_map(|role| fitting(Some(role))).collect()),
        several => Typed::Refused(format!("That is ambiguous: type {}.", list(position, several, " or "))),
    }
}

/// The piece that a letter, a figurine or a word names.
pub fn read_piece(text: &str) -> Option<Role> {
    match moves::read(&format!("a8{}", compact(text)))? {
        San::Normal { promotion, .. } => promotion,
        _ => None,
    }
}

/// Moves of one position in SAN, in the order of the alphabet.
pub fn list(position: &Chess, moves: &[Move], between: &str) -> String {
    let mut written: Vec<_> =
        moves.iter().map(|&m| SanPlus::from_move(position.clone(), m).to_string()).collect();
    written.sort();
    written.join(between)
}

/// Castling in words, to the side that they name or else to either.
fn castling(position: &Chess, text: &str) -> Option<Vec<San>> {
    let sides: &[CastlingSide] =
        match text.to_lowercase().strip_prefix("castle")?.trim_start_matches("s ").trim() {
            "short" | "kingside" => &[CastlingSide::KingSide],
            "long" | "queenside" => &[CastlingSide::QueenSide],
            "" | "s" if position.castles().has(position.turn(), CastlingSide::KingSide) => &CastlingSide::ALL,
            "" | "s" => &[CastlingSide::QueenSide],
            _ => return None,
        };
    Some(sides.iter().copied().map(San::Castle).collect())
}

/// The text as one word, without a move number or signs that only decorate.
fn compact(text: &str) -> String {
    let after_digits = text.trim_start_matches(|digit: char| digit.is_ascii_digit());
    let text = if after_digits.starts_with(['.', '…']) {
        after_digits.trim_start_matches(['.', '…'])
    } else {
        text
    };
    let letters = |word| {
        WORDS.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)).map_or(word, |(_, letters)| letters)
    };
    let joined: String = text.split_whitespace().map(letters).collect();
    joined.replace(['(', ')', '/', ',', '\u{fe0e}', '\u{fe0f}'], "")
}

/// What the word may mean, the likeliest first. Only `b` has two meanings, a file and a bishop.
fn readings(position: &Chess, word: &str) -> Vec<San> {
    let lower = word.to_lowercase();
    let plain = moves::read(lower.strip_prefix('p').unwrap_or(&lower));
    let named = lower.strip_prefix(['k', 'q', 'r', 'b', 'n']);
    let piece = named.and_then(|rest| moves::read(&(lower[..1].to_uppercase() + rest)));
    let (Some(San::Normal { rank, to, .. }), Some(_)) = (plain, piece) else {
        return plain.or(piece).into_iter().collect();
    };
    let board = position.board();
    let takers = board.attacks_to(to, position.turn(), board.occupied()) & board.pawns();
    let pawn_takes = takers.into_iter().any(|square| square.file() == File::B);
    let has_case = word.contains(char::is_lowercase);
    let chosen = match word.starts_with('B') {
        true if has_case && rank.is_some() => [plain, piece],
        _ if rank.is_some() => [plain, None],
        true if has_case => [piece, None],
        false if pawn_takes && lower.contains('x') => [plain, None],
        _ if pawn_takes => [plain, piece],
        _ if board.by_piece(position.turn().bishop()).is_empty() => [plain, None],
        _ => [piece, None],
    };
    chosen.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use plywire_io::formats::fen;

    use super::*;

    /// A pawn and a bishop can take on c3, two knights reach e4, and a pawn is about to promote.
    const POSITION: &str = "r3k3/1P6/8/3pP3/8/2n3N1/1P1B1N2/R3K2R w KQq d6";

    fn typed(text: &str) -> Typed {
        read(&fen::parse(POSITION).unwrap(), text)
    }

    #[test]
    fn whatever_people_type_is_understood() {
        let position = fen::parse(POSITION).unwrap();
        for (meant, spellings) in [
            (
                "g3f5",
                &["Nf5", "nf5", "NF5", "G3F5", "g3 f5", "Ng3-f5", "♘f5", "12. Nf5!", "knight to f5"][..],
            ),
            ("e1g1", &["O-O", "0-0", "oo", "o-o", "e1g1", "E1 H1", "castle short", "Castles kingside"]),
            ("b2c3", &["bxc3", "b2c3", "B2C3", "b2xc3", "pawn b takes c3"]),
            ("d2c3", &["Bxc3", "Bc3", "bd2c3", "bishop takes c3", "♗xc3"]),
            ("d2g5", &["bg5", "BG5"]),
            ("b2b4", &["b4", "B4", "Pb4", "♟\u{fe0f}b4"]),
            ("b7b8b", &["b8=b", "B8B", "b8(B)", "b8=♗", "b8 bishop"]),
            ("b7a8q", &["bxa8=Q+", "ba8q", "BXA8Q", "b7a8Q"]),
            ("e5d6", &["exd6", "EXD6", "exd6 e.p.", "ed6"]),
        ] {
            for spelling in spellings {
                assert_eq!(
                    typed(spelling),
                    Typed::Move(moves::parse_uci(&position, meant).unwrap()),
                    "{spelling}"
                );
            }
        }
    }

    #[test]
    fn nothing_is_guessed() {
        let ambiguous = |choices| Typed::Refused(format!("That is ambiguous: type {choices}."));
        assert_eq!(
            read(&fen::parse("4k3/8/8/8/8/8/8/R3K2R w KQ").unwrap(), "castle"),
            ambiguous("O-O or O-O-O")
        );
        assert_eq!(typed("ne4"), ambiguous("Nfe4 or Nge4"));
        assert_eq!([typed("bc3"), typed("BXC3")], [ambiguous("Bxc3 or bxc3"), ambiguous("Bxc3 or bxc3")]);
        assert!(matches!(typed("b8"), Typed::Promotion(moves) if moves.len() == 4));
        assert_eq!(
            ["n", "Rook", "♕", "e4", ""].map(read_piece),
            [Some(Role::Knight), Some(Role::Rook), Some(Role::Queen), None, None]
        );
        for text in ["", "hello", "e9", "é4", "12.", "long", "e4 e5 Nf3"] {
            assert_eq!(typed(text), Typed::NoMove, "{text}");
        }
    }
}
