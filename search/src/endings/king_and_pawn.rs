//! The bitbase of king and pawn against king. It is computed on first use, in about a millisecond.
//!
//! The pawn is White's. For each square of the pawn and of its king, one word holds the squares of the black king
//! for which White wins.

use std::sync::LazyLock;

use shakmaty::{Bitboard, Color, Rank, Square, attacks};

use super::force::Force;
use super::layout::king_steps;

/// By the white king's square.
type Wins = [Bitboard; 64];

struct Bitbase {
    /// By the pawn's square, with White to move.
    white: Vec<Wins>,
    /// The same with Black to move.
    black: Vec<Wins>,
}

static BITBASE: LazyLock<Bitbase> = LazyLock::new(Bitbase::new);

/// Whether the attacker would win with this pawn alone, against a bare king.
pub(super) fn wins(attacker: &Force, pawn: Square, defender: Square) -> bool {
    let seen = |square: Square| attacker.color.fold_wb(square, square.flip_vertical());
    let table = if attacker.is_on_move { &BITBASE.white } else { &BITBASE.black };
    table[seen(pawn) as usize][seen(attacker.king) as usize].contains(seen(defender))
}

/// The squares on which the black king may stand, and those of them on which it is not in check.
fn places(pawn: Square, king: Square) -> (Bitboard, Bitboard) {
    let legal = !attacks::king_attacks(king).with(king).with(pawn);
    (legal, legal & !attacks::pawn_attacks(Color::White, pawn))
}

impl Bitbase {
    /// A pawn never goes back, so each of its squares is solved after those ahead of it.
    fn new() -> Bitbase {
        let empty = vec![[Bitboard::EMPTY; 64]; 64];
        let mut bitbase = Bitbase { white: empty.clone(), black: empty };
        for pawn in (!Bitboard::BACKRANKS).into_iter().rev() {
            let mut has_grown = true;
            while std::mem::take(&mut has_grown) {
                for king in !Bitboard::from(pawn) {
                    let won = bitbase.white_wins(pawn, king);
                    has_grown |= won != bitbase.white[pawn as usize][king as usize];
                    bitbase.white[pawn as usize][king as usize] = won;
                    bitbase.black[pawn as usize][king as usize] = black_loses(pawn, king, won);
                }
            }
        }
        bitbase
    }

    fn white_wins(&self, pawn: Square, king: Square) -> Bitboard {
        let after = |pawn: Square, king: Square| self.black[pawn as usize][king as usize];
        let king_moves = attacks::king_attacks(king).without(pawn).into_iter();
        let by_king = king_moves.fold(Bitboard::EMPTY, |won, to| won | after(pawn, to));
        let step = Square::new(pawn as u32 + 8);
        let by_pawn = match pawn.rank() {
            _ if step == king => Bitboard::EMPTY,
            Rank::Seventh if king.distance(step) == 1 => Bitboard::FULL,
            Rank::Seventh => !attacks::king_attacks(step),
            Rank::Second => after(step, king) | after(Square::new(pawn as u32 + 16), king),
            _ => after(step, king),
        };
        (by_king | by_pawn.without(step)) & places(pawn, king).1
    }
}

/// Black loses where it has a move, and every move leads to one of White's wins.
fn black_loses(pawn: Square, king: Square, won: Bitboard) -> Bitboard {
    let (legal, unchecked) = places(pawn, king);
    let targets = unchecked | Bitboard::from(pawn) & !attacks::king_attacks(king);
    legal & king_steps(targets) & !king_steps(targets & !won)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_has_as_many_wins_as_the_endgame_tables() {
        let count = |table: &[Wins]| table.as_flattened().iter().map(|kings| kings.count()).sum::<usize>();
        assert_eq!((count(&BITBASE.white), count(&BITBASE.black)), (124_960, 97_604));
    }
}
