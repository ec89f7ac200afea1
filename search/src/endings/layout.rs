//! Where the men of an ending stand, but for the black king. Each rule is worked out for all its squares at once.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, Chess, Color, File, Piece, Position, Rank, Role, Square, attacks};

/// The men beside the kings.
pub(super) type Men = [Option<(Piece, Square)>; 2];

#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// White's.
    pub king: Square,
    pub men: Men,
}

/// A capture or a pawn's move, which leaves an ending for good.
pub(super) struct Exit {
    pub after: Layout,
    /// The squares on which the black king is not in the way.
    pub clear: Bitboard,
    /// The layout after a capture en passant, if the move allows one.
    pub passed: Option<Layout>,
}

/// The squares a king's step away from any of some squares.
pub(super) fn king_steps(squares: Bitboard) -> Bitboard {
    let (west, east) = (squares & !Bitboard::from_file(File::A), squares & !Bitboard::from_file(File::H));
    let aside = west.0 >> 1 | east.0 << 1;
    Bitboard(aside | (aside | squares.0) << 8 | (aside | squares.0) >> 8)
}

impl Layout {
    /// A position of up to four men with `winner` as White, and the square of the other king.
    pub fn of(position: &Chess, winner: Color) -> (Layout, Square) {
        let (board, seen) =
            (position.board(), |square: Square| winner.fold_wb(square, square.flip_vertical()));
        let king = |color| seen(board.king_of(color).expect("a legal position has both kings"));
        let mut men = (board.occupied() & !board.kings()).into_iter().filter_map(|square| {
            let Piece { color, role } = board.piece_at(square)?;
            Some((role.of(Color::from_white(color == winner)), seen(square)))
        });
        (Layout { king: king(winner), men: [men.next(), men.next()] }.sorted(), king(!winner))
    }

    fn sorted(mut self) -> Layout {
        self.men.sort_unstable_by_key(|man| {
            man.map(|(piece, square)| (piece.color.is_white(), piece.role, square))
        });
        self
    }

    /// A side's men, each with its place in the layout.
    #[inline]
    pub fn men_of(self, color: Color) -> impl Iterator<Item = (usize, Piece, Square)> {
        let man = move |place: usize| self.men[place].map(|(piece, square)| (place, piece, square));
        (0..2).filter_map(man).filter(move |(_, piece, _)| piece.color == color)
    }

    #[inline]
    pub fn occupied(self) -> Bitboard {
        self.men.iter().flatten().fold(self.king.into(), |occupied: Bitboard, man| occupied.with(man.1))
    }

    /// The squares on which the black king may stand when White is to move.
    pub fn unchecked(self) -> Bitboard {
        let strikes = |(_, piece, square)| attacks::attacks(square, piece, self.occupied());
        let attacked = self.men_of(Color::White).map(strikes).fold(Bitboard::EMPTY, |all, more| all | more);
        !(self.occupied() | attacks::king_attacks(self.king) | attacked)
    }

    /// The squares on which it may stand when Black is to move: it must block any check to White.
    pub fn places(self) -> Bitboard {
        let free = !(self.occupied() | attacks::king_attacks(self.king));
        self.men_of(Color::Black)
            .filter(|&(_, piece, square)| {
                attacks::attacks(square, piece, self.occupied()).contains(self.king)
            })
            .fold(free, |places, (_, _, square)| places & attacks::between(square, self.king))
    }

    pub fn without(self, square: Square) -> Layout {
        Layout { men: self.men.map(|man| man.filter(|man| man.1 != square)), ..self }.sorted()
    }

    fn moved(mut self, place: usize, piece: Piece, to: Square) -> Layout {
        self.men = self.men.map(|man| man.filter(|man| man.1 != to));
        self.men[place] = Some((piece, to));
        self.sorted()
    }

    /// All of a side's exits but the black king's captures.
    pub fn exits(self, color: Color) -> ArrayVec<Exit, 12> {
        let (mut exits, occupied) = (ArrayVec::new(), self.occupied());
        let prey: Bitboard = self.men_of(!color).map(|(_, _, square)| square).collect();
        for king in color.fold_wb(attacks::king_attacks(self.king) & prey, Bitboard::EMPTY) {
            exits.push(Exit {
                after: Layout { king, ..self.without(king) },
                clear: Bitboard::FULL,
                passed: None,
            });
        }
        for (place, piece, from) in self.men_of(color) {
            let is_pawn = piece.role == Role::Pawn;
            let ahead =
                |square: Square| square.offset(color.fold_wb(8, -8)).filter(|&to| !occupied.contains(to));
            let step = ahead(from).filter(|_| is_pawn);
            let leap = step.filter(|_| from.rank() == color.relative_rank(Rank::Second)).and_then(ahead);
            for to in (attacks::attacks(from, piece, occupied) & prey).into_iter().chain(step).chain(leap) {
                let passed = step.filter(|_| Some(to) == leap).and_then(|step| self.en_passant(color, step));
                let roles = match is_pawn && Bitboard::BACKRANKS.contains(to) {
                    true => &[Role::Queen, Role::Rook, Role::Bishop, Role::Knight][..],
                    false => &[piece.role][..],
                };
                let clear = !attacks::between(from, to);
                exits.extend(roles.iter().map(|role| Exit {
                    after: self.moved(place, role.of(color), to),
                    clear,
                    passed,
                }));
            }
        }
        exits
    }

    /// What is left if the other side takes a pawn of this side's that passes a square.
    fn en_passant(self, color: Color, square: Square) -> Option<Layout> {
        let (_, taker, from) = self.men_of(!color).next()?;
        (taker.role == Role::Pawn && attacks::pawn_attacks(!color, from).contains(square))
            .then_some(Layout { men: [None, Some((taker, square))], ..self })
    }
}
