//! The legal moves of a position, found one at a time or listed.
//!
//! `shakmaty` returns whole lists by value, which cost a tenth of a search. This uses its attack tables, and leaves it
//! the rare moves: castling and en passant. A test holds the two equal, in their order too.

use chipsim::MoveCode;
use shakmaty::{Bitboard, Board, CastlingSide, Chess, Color, Move, Position, Rank, Role, Square, attacks};

use crate::rules::move_code;

const PROMOTIONS: [Role; 4] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight];

/// What limits the moves of a position.
pub(crate) struct LegalMoves<'a> {
    position: &'a Chess,
    board: &'a Board,
    turn: Color,
    king: Square,
    in_check: bool,
    /// The squares that are open to other pieces than the king.
    remedies: Bitboard,
}

/// The legal move that a code stands for.
#[inline]
pub(crate) fn legal_move(position: &Chess, code: MoveCode) -> Option<Move> {
    let [from, to] = [code.from(), code.to()].map(|square| Square::new(square.index() as u32));
    let (board, turn) = (position.board(), position.turn());
    if code == MoveCode::NONE || !position.us().contains(from) {
        return None;
    }
    let (role, king) = (board.role_at(from)?, board.king_of(turn)?);
    let is_special = position.maybe_ep_square() == Some(to) || Bitboard::BACKRANKS.contains(to);
    if position.us().contains(to) {
        return (role == Role::King).then(|| rare_move(position, code))?;
    }
    if role == Role::Pawn && is_special {
        return rare_move(position, code);
    }
    let reached = match role {
        Role::Pawn => {
            let [single, double] = pawn_steps(board, turn, from.into());
            attacks::pawn_attacks(turn, from) & position.them() | single | double
        }
        _ => attacks::attacks(from, role.of(turn), board.occupied()),
    };
    let m = Move::Normal { role, from, capture: board.role_at(to), to, promotion: None };
    let attackers = board.attacks_to(
        if from == king { to } else { king },
        !turn,
        board.occupied().without(from).with(to),
    );
    (reached.contains(to) && attackers.without(to).is_empty() && move_code(m) == code).then_some(m)
}

#[cold]
fn rare_move(position: &Chess, code: MoveCode) -> Option<Move> {
    position.legal_moves().into_iter().find(|&m| move_code(m) == code)
}

/// Where some pawns get with a single step, and with a double one.
#[inline(always)]
fn pawn_steps(board: &Board, turn: Color, pawns: Bitboard) -> [Bitboard; 2] {
    let single = advance(turn, pawns, 0) & !board.occupied();
    [single, advance(turn, single & turn.relative_rank(Rank::Third), 0) & !board.occupied()]
}

#[inline(always)]
fn step(turn: Color, files: i32) -> i32 {
    turn.fold_wb(8, -8) + files
}

/// Moves pawns a rank forwards and some files sideways.
#[inline(always)]
fn advance(turn: Color, pawns: Bitboard, files: i32) -> Bitboard {
    Bitboard(pawns.0.rotate_left(step(turn, files) as u32))
}

impl<'a> LegalMoves<'a> {
    #[inline(always)]
    pub fn of(position: &'a Chess, in_check: bool) -> LegalMoves<'a> {
        let (board, turn) = (position.board(), position.turn());
        let king = board.king_of(turn).expect("a legal position has both kings");
        let remedies = match in_check.then(|| position.checkers().single_square()) {
            None => !position.us(),
            Some(Some(checker)) => attacks::between(king, checker).with(checker),
            Some(None) => Bitboard::EMPTY,
        };
        LegalMoves { position, board, turn, king, in_check, remedies }
    }

    /// Shows every move to `see`. With `only_tactics` it leaves out those that neither capture nor promote.
    #[inline(always)]
    pub fn for_each(&self, only_tactics: bool, mut see: impl FnMut(Move)) {
        let targets = if only_tactics { self.position.them() } else { !self.position.us() };
        if self.position.maybe_ep_square().is_some() {
            self.position.en_passant_moves().into_iter().for_each(&mut see);
        }
        if self.in_check {
            self.king_moves(targets, &mut see);
        }
        let pinned = self.pinned();
        self.pawn_moves(only_tactics, pinned, &mut see);
        for role in [Role::Knight, Role::Bishop, Role::Rook, Role::Queen] {
            for from in self.position.our(role) {
                let mut reached = attacks::attacks(from, role.of(self.turn), self.board.occupied());
                if pinned.contains(from) {
                    reached &= attacks::ray(self.king, from);
                }
                for to in reached & targets & self.remedies {
                    see(Move::Normal { role, from, capture: self.captured(to), to, promotion: None });
                }
            }
        }
        if !self.in_check {
            self.king_moves(targets, &mut see);
        }
        if !only_tactics && self.may_castle() {
            for side in CastlingSide::ALL {
                self.position.castling_moves(side).into_iter().for_each(&mut see);
            }
        }
    }

    /// Whether the mover has a right to castle, and the way is clear.
    #[inline(always)]
    pub fn may_castle(&self) -> bool {
        let castles = self.position.castles();
        let is_open = |side| {
            castles.has(self.turn, side) && (castles.path(self.turn, side) & self.board.occupied()).is_empty()
        };
        CastlingSide::ALL.into_iter().any(is_open)
    }

    #[inline(always)]
    fn captured(&self, square: Square) -> Option<Role> {
        const BY_NUMBER: [Option<Role>; 8] = [
            None,
            Some(Role::Pawn),
            Some(Role::Knight),
            Some(Role::Bishop),
            Some(Role::Rook),
            Some(Role::Queen),
            None,
            None,
        ];
        // Most squares are empty, but which ones follows no pattern, so there is no branch.
        let (board, bit) = (self.board, |plane: Bitboard| (plane.0 >> square as u32 & 1) as usize);
        let (ones, twos) = (board.pawns() | board.bishops_and_queens(), board.knights() | board.bishops());
        BY_NUMBER[bit(ones) + 2 * bit(twos) + 4 * bit(board.rooks_and_queens())]
    }

    /// The pieces that stand alone between the king and an enemy slider.
    #[inline(always)]
    fn pinned(&self) -> Bitboard {
        let sliders = attacks::rook_attacks(self.king, Bitboard::EMPTY) & self.board.rooks_and_queens()
            | attacks::bishop_attacks(self.king, Bitboard::EMPTY) & self.board.bishops_and_queens();
        let mut pinned = Bitboard::EMPTY;
        for slider in sliders & self.position.them() {
            let between = attacks::between(self.king, slider) & self.board.occupied();
            pinned |= if between.more_than_one() { Bitboard::EMPTY } else { between };
        }
        pinned
    }

    #[inline(always)]
    fn king_moves(&self, targets: Bitboard, see: &mut impl FnMut(Move)) {
        let (from, occupied) = (self.king, self.board.occupied().without(self.king));
        for to in attacks::king_attacks(from) & targets {
            if self.board.attacks_to(to, !self.turn, occupied).is_empty() {
                see(Move::Normal { role: Role::King, from, capture: self.captured(to), to, promotion: None });
            }
        }
    }

    #[inline(always)]
    fn pawn_moves(&self, only_tactics: bool, pinned: Bitboard, see: &mut impl FnMut(Move)) {
        let (turn, pawns, enemies) = (self.turn, self.position.our(Role::Pawn), self.position.them());
        let [west, east] = [(shakmaty::File::A, -1), (shakmaty::File::H, 1)]
            .map(|(edge, files)| advance(turn, pawns & !Bitboard::from_file(edge), files) & enemies);
        let wanted = if only_tactics { Bitboard::BACKRANKS } else { Bitboard::FULL };
        let [single, double] = pawn_steps(self.board, turn, pawns).map(|squares| squares & wanted);
        let forwards = step(turn, 0);
        for (reached, offset) in
            [(west, forwards - 1), (east, forwards + 1), (single, forwards), (double, 2 * forwards)]
        {
            let reached = reached & self.remedies;
            let origin = |to: Square| {
                let from = Square::new((to as i32 - offset) as u32 & 63);
                (!pinned.contains(from) || attacks::aligned(from, to, self.king)).then_some(from)
            };
            for to in reached & !Bitboard::BACKRANKS {
                let Some(from) = origin(to) else { continue };
                see(Move::Normal { role: Role::Pawn, from, capture: self.captured(to), to, promotion: None });
            }
            for to in reached & Bitboard::BACKRANKS {
                let Some(from) = origin(to) else { continue };
                for promotion in PROMOTIONS.map(Some) {
                    see(Move::Normal { role: Role::Pawn, from, capture: self.captured(to), to, promotion });
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use shakmaty::CastlingMode;
    use shakmaty::fen::Fen;

    use super::*;
    use crate::rules::is_quiet;

    const STARTS: [&str; 5] = [
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
        "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1",
        "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1",
        "1r2k1r1/P6P/8/2q5/2Q5/8/p6p/1R2K1R1 b GBgb - 0 1",
        "4k3/p1p1p1p1/8/1P1P1P1P/p1p1p1p1/8/1P1P1P1P/4K3 w - - 0 1",
    ];

    proptest! {
        #![proptest_config(ProptestConfig { cases: 100, failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_moves_are_those_of_shakmaty(start in 0..STARTS.len(), choices in prop::collection::vec(any::<usize>(), 40)) {
            let mut position: Chess = STARTS[start].parse::<Fen>().unwrap().into_position(CastlingMode::Chess960).unwrap();
            for choice in choices {
                let expected = position.legal_moves().to_vec();
                let [all, tactics] = [false, true].map(|only_tactics| {
                    let mut moves = Vec::new();
                    LegalMoves::of(&position, position.is_check()).for_each(only_tactics, |m| moves.push(m));
                    moves
                });
                prop_assert_eq!(&all, &expected);
                prop_assert!(tactics.iter().eq(expected.iter().filter(|&&m| !is_quiet(m))));
                let found: Vec<_> = (0..5 << 12).filter_map(|code| legal_move(&position, MoveCode(code))).collect();
                prop_assert!(found.len() == expected.len() && found.iter().all(|m| expected.contains(m)));
                let Some(&m) = expected.get(choice % expected.len().max(1)) else { break };
                position.play_unchecked(m);
            }
        }
    }
}
