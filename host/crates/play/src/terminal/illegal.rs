//! Why a move is illegal, in the words of someone who explains the rules.

use shakmaty::san::San;
use shakmaty::{
    Bitboard, CastlingSide, Chess, Color, EnPassantMode, File, Position, Rank, Role, Square, attacks,
};

/// How far a man gets before a rule stops it. Of several men, the one that gets furthest is the one that was meant.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Pattern,
    Path,
    KingSafety,
}

/// One sentence on a move that fits no legal move of the position.
pub fn explain(position: &Chess, written: San) -> String {
    let reason = match written {
        San::Castle(side) => castling(position, side),
        San::Normal { role, file, rank, to, .. } => ordinary(position, role, file, rank, to),
        _ => "it is no move of chess".into(),
    };
    format!("That is illegal: {reason}.")
}

fn ordinary(position: &Chess, role: Role, file: Option<File>, rank: Option<Rank>, to: Square) -> String {
    let men = match named_men(position, role, file, rank, to) {
        Ok(men) => men,
        Err(reason) => return reason,
    };
    if let Some(king) = (men & position.board().kings()).first()
        && let Some(side) = castling_side(position, king, to)
    {
        return castling(position, side);
    }
    if position.us().contains(to) {
        return format!("your own {} stands on {to}", noun(position, to));
    }
    let faults = men.into_iter().map(|from| fault(position, from, to));
    match faults.max_by(|one, other| one.0.cmp(&other.0)) {
        Some((Stage::Pattern, _)) if men.more_than_one() => {
            format!("none of your {}s reaches {to}", name(role))
        }
        fault => fault.map(|(_, reason)| reason).unwrap_or_default(),
    }
}

/// The mover's men that the notation may name, or why there is none.
fn named_men(
    position: &Chess,
    role: Role,
    file: Option<File>,
    rank: Option<Rank>,
    to: Square,
) -> Result<Bitboard, String> {
    if let Some(from) = file.zip(rank).map(|(file, rank)| Square::from_coords(file, rank)) {
        // Coordinates read as a pawn's move, but name any man.
        return match position.board().piece_at(from) {
            None => Err(format!("there is no piece on {from}")),
            Some(piece) if piece.color != position.turn() => {
                Err(format!("{} is not yours", man(position, from)))
            }
            Some(piece) if ![Role::Pawn, piece.role].contains(&role) => {
                Err(format!("{} is no {}", man(position, from), name(role)))
            }
            Some(_) => Ok(from.into()),
        };
    }
    if role == Role::Pawn
        && file.is_none()
        && let Some(capture) =
            position.legal_moves().iter().find(|m| m.role() == role && m.to() == to && m.is_capture())
    {
        return Err(format!("a pawn's capture names its file, as in {}", San::from_move(position, *capture)));
    }
    let file = file.or((role == Role::Pawn).then_some(to.file()));
    let (place, words) = match (file, rank) {
        (Some(file), _) => (Bitboard::from_file(file), format!(" on the {file}-file")),
        (_, Some(rank)) => (Bitboard::from_rank(rank), format!(" on rank {rank}")),
        _ => (Bitboard::FULL, String::new()),
    };
    let men = position.our(role) & place;
    if men.any() { Ok(men) } else { Err(format!("you have no {}{words}", name(role))) }
}

/// What stops the man on `from`, if no man of its own side is on `to`.
fn fault(position: &Chess, from: Square, to: Square) -> (Stage, String) {
    let (board, mover) = (position.board(), man(position, from));
    let role = board.role_at(from).unwrap_or(Role::Pawn);
    let mut path = attacks::between(from, to);
    let mut taken = Bitboard::from(to);
    if role == Role::Pawn && from.file() == to.file() {
        let colour = position.turn();
        match (i32::from(to.rank()) - i32::from(from.rank())) * colour.fold_wb(1, -1) {
            1 => {}
            2 if from.rank() == colour.relative_rank(Rank::Second) => {}
            ..=0 => return (Stage::Pattern, format!("{mover} cannot move backwards")),
            _ => return (Stage::Pattern, format!("{mover} goes one square, or two on its first move")),
        }
        path.add(to);
    } else if !attacks::attacks(from, role.of(position.turn()), Bitboard::EMPTY).contains(to) {
        return (Stage::Pattern, format!("{mover} does not reach {to}, since {}", pattern(role)));
    } else if role == Role::Pawn && !position.them().contains(to) {
        let beside = Square::from_coords(to.file(), from.rank());
        if position.ep_square(EnPassantMode::Always) != Some(to) {
            let is_late = position.their(Role::Pawn).contains(beside)
                && from.rank() == position.turn().relative_rank(Rank::Fifth);
            let rule =
                if is_late { ", and en passant must come straight after the pawn's double step" } else { "" };
            return (Stage::Path, format!("there is nothing to take on {to}{rule}"));
        }
        taken = beside.into();
    }
    if let Some(blocker) = (path & board.occupied()).into_iter().min_by_key(|square| square.distance(from)) {
        return (Stage::Path, format!("{mover} is blocked by {}", man(position, blocker)));
    }
    (Stage::KingSafety, king_safety(position, from, to, taken))
}

fn king_safety(position: &Chess, from: Square, to: Square, taken: Bitboard) -> String {
    let board = position.board();
    let king = board.king_of(position.turn()).filter(|&king| king != from).unwrap_or(to);
    let occupied = board.occupied().without(from).without(taken).with(to);
    let attackers = board.attacks_to(king, !position.turn(), occupied).without(taken);
    let checker = (attackers & position.checkers()).first();
    let Some(attacker) = checker.or(attackers.first()).map(|square| man(position, square)) else {
        return "only a pawn that reaches the last rank promotes, to a queen, rook, bishop or knight".into();
    };
    if king == to {
        format!("on {to} your king would be in check from {attacker}")
    } else if checker.is_some() {
        format!("you are in check from {attacker}, and that move does not stop it")
    } else if taken.contains(to) {
        format!("{} is pinned to your king by {attacker}", man(position, from))
    } else {
        format!("taking en passant would leave your king in check from {attacker}")
    }
}

/// The side to which a king castles that goes two files along its first rank, or onto its rook.
fn castling_side(position: &Chess, king: Square, to: Square) -> Option<CastlingSide> {
    let side = CastlingSide::from_queen_side(to < king);
    let is_two_files = king.file() == File::E && to.file() == side.king_to_file();
    let is_at_home = [king, to].iter().all(|square| square.rank() == position.turn().backrank());
    (is_at_home && is_two_files || position.castles().rook(position.turn(), side) == Some(to)).then_some(side)
}

fn castling(position: &Chess, side: CastlingSide) -> String {
    let (board, colour) = (position.board(), position.turn());
    let Some((king, rook)) = board.king_of(colour).zip(position.castles().rook(colour, side)) else {
        let wing = if side.is_king_side() { "kingside" } else { "queenside" };
        return format!(
            "you may no longer castle {wing}, since the king or that rook has moved, or the rook is gone"
        );
    };
    if let Some(blocker) = (position.castles().path(colour, side) & board.occupied()).first() {
        return format!("castling is blocked by {}", man(position, blocker));
    }
    let target = side.king_to(colour);
    let attack =
        |square, occupied| board.attacks_to(square, !colour, occupied).first().map(|by| man(position, by));
    if let Some(attacker) = attack(king, board.occupied()) {
        return format!("you cannot castle out of check, which {attacker} gives");
    }
    let occupied = board.occupied().without(king).without(rook);
    let mut squares = attacks::between(king, target).into_iter().chain([target]);
    match squares.find_map(|square| Some((square, attack(square, occupied)?))) {
        Some((square, attacker)) => {
            let way = if square == target { "into" } else { "through" };
            format!("you cannot castle {way} check, and {attacker} attacks {square}")
        }
        None => format!("to castle, type {}", San::Castle(side)),
    }
}

fn man(position: &Chess, square: Square) -> String {
    let colour = position.board().color_at(square).unwrap_or(Color::White);
    format!("the {colour} {} on {square}", noun(position, square))
}

fn noun(position: &Chess, square: Square) -> &'static str {
    position.board().role_at(square).map_or("piece", name)
}

fn name(role: Role) -> &'static str {
    ["pawn", "knight", "bishop", "rook", "queen", "king"][role as usize - 1]
}

fn pattern(role: Role) -> &'static str {
    match role {
        Role::Pawn => "a pawn goes straight ahead, and takes one square diagonally ahead",
        Role::Knight => "a knight goes two squares one way and one square the other",
        Role::Bishop => "a bishop moves along diagonals",
        Role::Rook => "a rook moves along ranks and files",
        Role::Queen => "a queen moves along ranks, files and diagonals",
        Role::King => "a king moves one square",
    }
}

#[cfg(test)]
mod tests {
    use plywire_io::formats::{fen, moves};

    use super::*;

    const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -";

    #[test]
    fn each_rule_is_named_with_the_men_that_it_concerns() {
        for (position, text, reason) in [
            (START, "e3e4", "there is no piece on e3"),
            (START, "e7e5", "the black pawn on e7 is not yours"),
            (START, "Bg1f3", "the white knight on g1 is no bishop"),
            (START, "Nd2", "your own pawn stands on d2"),
            (START, "Nd4", "none of your knights reaches d4"),
            (START, "g1g3", "does not reach g3, since a knight"),
            (START, "Bc4", "the white bishop on f1 is blocked by the white pawn on e2"),
            (START, "e5", "or two on its first move"),
            (START, "exd3", "there is nothing to take on d3"),
            (START, "e4=Q", "only a pawn that reaches the last rank promotes"),
            (START, "O-O", "castling is blocked by the white bishop on f1"),
            ("4k3/8/8/4p3/4P3/8/8/4K3 b", "e4", "the black pawn on e5 is blocked by the white pawn on e4"),
            ("4k3/8/8/4p3/4P3/8/8/4K3 b", "e6", "cannot move backwards"),
            ("4k3/8/8/4p3/4P3/8/8/4K3 b", "Qd1", "you have no queen"),
            ("4k3/8/8/3p4/4P3/8/8/4K3 w", "d5", "as in exd5"),
            ("4k3/8/8/3pP3/8/8/8/4K3 w", "exd6", "en passant must come straight after"),
            (
                "4k3/8/8/K2pP2r/8/8/8/8 w - d6",
                "exd6",
                "would leave your king in check from the black rook on h5",
            ),
            (
                "4k3/8/8/8/1b6/2N5/8/4K1N1 w",
                "Nd5",
                "the white knight on c3 is pinned to your king by the black bishop",
            ),
            ("4k3/4r3/8/8/8/8/8/R3K2R w KQ", "Ra2", "you are in check from the black rook on e7"),
            ("4k3/4r3/8/8/8/8/4K3/8 w", "Ke1", "on e1 your king would be in check from the black rook on e7"),
            ("4k3/4r3/8/8/8/8/8/R3K2R w KQ", "O-O", "out of check"),
            ("4kr2/8/8/8/8/8/8/R3K2R w KQ", "e1g1", "through check, and the black rook on f8 attacks f1"),
            ("2r1k3/8/8/8/8/8/8/R3K2R w KQ", "O-O-O", "into check"),
            ("4k3/8/8/8/8/8/8/R3K2R w Q", "Kg1", "no longer castle kingside"),
            ("4k3/8/8/8/8/8/8/R3K2R w Q", "Kc1", "to castle, type O-O-O"),
        ] {
            let (position, written) = (fen::parse(position).unwrap(), moves::read(text).unwrap());
            let sentence = explain(&position, written);
            assert!(
                moves::fitting(&position, written).is_empty() && sentence.contains(reason),
                "{text}: {sentence}"
            );
        }
    }
}
