//! Positions in FEN, X-FEN and Shredder-FEN.

use anyhow::{Result, anyhow, ensure};
use shakmaty::fen::Fen;
use shakmaty::{
    CastlingMode, Chess, Color, EnPassantMode, Position, PositionError, PositionErrorKinds, Setup,
};

use super::text::excerpt;

/// The largest halfmove clock and move number.
pub const MAX_COUNTER: u32 = 1_000_000;

const REFUSALS: [(PositionErrorKinds, &str); 7] = [
    (PositionErrorKinds::EMPTY_BOARD, "the board is empty"),
    (PositionErrorKinds::MISSING_KING, "a king is missing"),
    (PositionErrorKinds::TOO_MANY_KINGS, "a side has more than one king"),
    (PositionErrorKinds::PAWNS_ON_BACKRANK, "a pawn stands on the first or last rank"),
    (
        PositionErrorKinds::OPPOSITE_CHECK,
        "the side that is not to move is in check, so its king could be captured",
    ),
    (PositionErrorKinds::TOO_MUCH_MATERIAL, "a side has more material than promotions can give"),
    (PositionErrorKinds::VARIANT, "it belongs to a chess variant"),
];

/// Reads a position. The fields after the side to move may be missing.
///
/// Castling rights and en-passant squares that cannot be right are dropped. The position is one of Chess960
/// if its castling rights need that, unless they are a mere `KQkq` left over beside a king that has moved.
pub fn parse(text: &str) -> Result<Chess> {
    parse_as(text, CastlingMode::Standard)
}

/// As [`parse`], but `CastlingMode::Chess960` says that the position is known to be one of Chess960.
pub fn parse_as(text: &str, mode: CastlingMode) -> Result<Chess> {
    Ok(read(text, mode)?.0)
}

/// As [`parse_as`], and says in words what was dropped.
pub fn read(text: &str, mode: CastlingMode) -> Result<(Chess, Option<&'static str>)> {
    // Word processors and web pages turn a lone hyphen into a dash.
    let undash = |field| if matches!(field, "–" | "—") { "-" } else { field };
    let fields: Vec<&str> = text.split_whitespace().map(undash).collect();
    let unreadable =
        |cause: &dyn std::fmt::Display| anyhow!("cannot read the FEN `{}`: {cause}", excerpt(text));
    if fields.len() < 2 {
        return Err(unreadable(&"it needs a board and the side to move"));
    }
    let setup =
        Fen::from_ascii(fields.join(" ").as_bytes()).map_err(|error| unreadable(&error))?.into_setup();
    let counters_fit = setup.halfmoves.max(setup.fullmoves.get()) <= MAX_COUNTER;
    ensure!(counters_fit, unreadable(&format!("a move counter is above the limit of {MAX_COUNTER}")));

    let names_files = fields.get(2).is_some_and(|rights| rights.contains(|letter| !"KQkq-".contains(letter)));
    let mode = match mode {
        CastlingMode::Standard if names_files || is_shuffled(&setup) => CastlingMode::detect(&setup),
        known => known,
    };
    let checked = setup.clone().position(mode);
    let dropped = checked.as_ref().err().and_then(|error| dropped(setup, error.kinds()));
    let position = checked
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(PositionError::ignore_impossible_check)
        .map_err(|error| {
            let refusal = REFUSALS.iter().find(|(kind, _)| error.kinds().contains(*kind));
            anyhow!("impossible position: {}", refusal.map_or("it breaks the rules", |(_, cause)| cause))
        })?;
    Ok((position, dropped))
}

fn dropped(setup: Setup, faults: PositionErrorKinds) -> Option<&'static str> {
    let castling = PositionErrorKinds::INVALID_CASTLING_RIGHTS;
    let suits_chess960 = || {
        !setup.position::<Chess>(CastlingMode::Chess960).is_err_and(|error| error.kinds().contains(castling))
    };
    match (faults.contains(castling), faults.contains(PositionErrorKinds::INVALID_EP_SQUARE)) {
        (true, true) => Some("castling rights and an en-passant square that cannot be right were dropped"),
        (true, false) if suits_chess960() => Some(
            "castling rights that only Chess960 allows were dropped; to keep them, name the rooks' files, as in HAha",
        ),
        (true, false) => Some("castling rights that cannot be right were dropped"),
        (false, true) => Some("an en-passant square that cannot be right was dropped"),
        (false, false) => None,
    }
}

/// Whether `KQkq` means Chess960: every right has its rook, and either the two sides' kings and rooks mirror
/// each other, or both back ranks are still full, as at the start of a game with two shuffles.
fn is_shuffled(setup: &Setup) -> bool {
    let rights = setup.castling_rights;
    let kings = setup.board.kings();
    let is_mirrored = rights == rights.flip_vertical() && kings == kings.flip_vertical();
    let is_start = Color::ALL.iter().all(|&side| setup.board.by_color(side).is_superset(side.backrank()));
    rights.is_subset(setup.board.rooks()) && (is_mirrored || is_start)
}

/// The six-field FEN, with an en-passant square only where the capture is legal.
///
/// Chess960 castling rights name their files, so that [`parse`] gives the same rights back.
pub fn write(position: &Chess) -> String {
    if CastlingMode::detect(&position.to_setup(EnPassantMode::Legal)).is_standard() {
        return Fen::from_position(position, EnPassantMode::Legal).to_string();
    }
    write_shredder(position)
}

/// As [`write()`], but all castling rights name their files.
pub fn write_shredder(position: &Chess) -> String {
    let fen = Fen::from_position(position, EnPassantMode::Legal).to_string();
    let rooks = position.castles().castling_rights();
    let files = |color: Color| (rooks & color.backrank()).into_iter().rev().map(|rook| rook.file());
    let white = files(Color::White).map(|file| file.upper_char());
    let rights: String = white.chain(files(Color::Black).map(|file| file.char())).collect();
    let mut fields: Vec<&str> = fen.split(' ').collect();
    if !rights.is_empty() {
        fields[2] = &rights;
    }
    fields.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn harmless_faults_are_mended() {
        for (given, meant) in [
            ("4k3/8/8/8/8/8/8/4K2R  w\tK –", "4k3/8/8/8/8/8/8/4K2R w K - 0 1"),
            ("4k3/8/8/8/8/8/8/4K2R w KQkq e6 3 0", "4k3/8/8/8/8/8/8/4K2R w K - 3 1"),
            ("r3k2r/8/8/8/8/8/8/R4K1R w KQkq - 0 1", "r3k2r/8/8/8/8/8/8/R4K1R w kq - 0 1"),
            ("r3k2r/8/8/8/8/8/8/1R2K2R w KQkq - 0 1", "r3k2r/8/8/8/8/8/8/1R2K2R w Kkq - 0 1"),
            ("r3k2r/8/8/8/8/8/8/R3K2R w HAha - 0 1", "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"),
            ("4k3/8/3N1N2/8/8/8/8/4K3 b - -", "4k3/8/3N1N2/8/8/8/8/4K3 b - - 0 1"),
        ] {
            assert_eq!(write(&parse(given).unwrap()), meant);
        }
    }

    #[test]
    fn chess960_rights_survive_a_round_trip() {
        let shredder = "bqnb1rkr/pppppppp/8/8/8/8/PPPPPPPP/BQNB1RKR w HFhf - 0 1";
        assert_eq!(write(&parse(&shredder.replace("HFhf", "KQkq")).unwrap()), shredder);
        let double = "bqnbnrkr/pppppppp/8/8/8/8/PPPPPPPP/RKRBBNNQ w CAhf - 0 1";
        assert_eq!(write(&parse(&double.replace("CAhf", "KQkq")).unwrap()), double);
        for fen in [shredder, "4k3/8/8/8/8/8/8/1RK5 w B - 0 1"] {
            assert_eq!(write(&parse(fen).unwrap()), fen);
        }
    }

    #[test]
    fn a_refusal_names_its_cause() {
        for (fen, cause) in [
            ("4k3/8/8/8/8/8/4R3/4K3 w - -", "could be captured"),
            ("4k3/8/8/8/8/QQ6/PPPPPPPP/4K3 w - -", "more material"),
            ("8/8/8/8/8/8/8/4K3 w - -", "king is missing"),
            ("4k3/8/8/8/8/8/8/4K3", "side to move"),
            ("4k3/8/8/8/8/8/8/4K3 w - - 0 99999999999", "limit"),
        ] {
            assert!(parse(fen).unwrap_err().to_string().contains(cause), "{fen}");
        }
    }
}
