//! Retrograde analysis of one ending without pawns, of three or four men.
//!
//! A queen needs up to 35 moves against a rook, and no rule of thumb finds them. So the host works back from the
//! mates, a ply each pass: the attacker wins where some move leads to a loss, and the defender loses where every
//! move leads to a win. One word stands for all 64 squares of the defender's king, which makes a pass quick.

use shakmaty::{Bitboard, Chess, Color, File, Move, Piece, Position, Rank, Square, attacks};

use super::force::{Force, MINOR};

/// The board is mirrored until the attacker's king is on one of the 16 squares from a1 to d4.
const LAYOUTS: usize = 16 * 64 * 64;
/// The most layouts of one step. It takes so little time that a clock need not interrupt it.
pub(crate) const STEP_LAYOUTS: usize = 1024;

/// The attacker's piece, and one more of either side's. If the attacker loses a piece, it cannot win.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Material {
    first: Piece,
    second: Option<Piece>,
}

/// Where all men but the defender's king stand. A second piece that is gone shares the attacker's king's square.
#[derive(Clone, Copy)]
struct Layout {
    king: Square,
    first: Square,
    second: Square,
}

/// The positions in which the attacker mates, with one side to move.
struct Mates {
    /// By layout, the squares of the defender's king.
    kings: Vec<Bitboard>,
    /// By layout and square, the plies to mate.
    plies: Vec<u8>,
}

/// An ending's distances to mate, as far as they have been worked out.
pub(crate) struct Retrograde {
    material: Material,
    layouts: Vec<Layout>,
    /// By layout, the squares on which the defender's king is not in check.
    unchecked: Vec<Bitboard>,
    /// By layout, the stalemates.
    stalemates: Vec<Bitboard>,
    won: Mates,
    lost: Mates,
    /// Absent when all mates are found.
    pass: Option<Pass>,
}

/// One visit to every layout, which finds the mates of one length.
#[derive(Clone, Copy, Default)]
struct Pass {
    plies: u8,
    visited: usize,
    has_grown: bool,
}

/// The squares a king's step away from any of some squares.
pub(super) fn king_steps(squares: Bitboard) -> Bitboard {
    let (west, east) = (squares & !Bitboard::from_file(File::A), squares & !Bitboard::from_file(File::H));
    let aside = west.0 >> 1 | east.0 << 1;
    Bitboard(aside | (aside | squares.0) << 8 | (aside | squares.0) >> 8)
}

impl Material {
    fn of(position: &Chess) -> Option<Material> {
        let board = position.board();
        if board.occupied().count() > 4 || board.pawns().any() {
            return None;
        }
        let [white, black] = [Color::White, Color::Black].map(|color| Force::of(position, color));
        let (attacker, defender) = if white.pieces > black.pieces { (white, black) } else { (black, white) };
        let men = (board.occupied() & !board.kings()).into_iter().filter_map(|square| board.piece_at(square));
        let mut pieces: Vec<Piece> = men.collect();
        pieces.sort_by_key(|piece| (piece.color != attacker.color, piece.role));
        let needs_every_piece = pieces.len() == 1 || defender.pieces > 0 || attacker.pieces == 2 * MINOR;
        (attacker.pieces > defender.pieces && attacker.can_force_mate() && needs_every_piece)
            .then(|| Material { first: pieces[0], second: pieces.get(1).copied() })
    }

    /// The second piece, if it is this side's and still on the board.
    #[inline]
    fn second_of(self, color: Color, layout: Layout) -> Option<Piece> {
        self.second.filter(|piece| piece.color == color && layout.second != layout.king)
    }

    /// The squares that the attacker strikes, through the defender's king.
    fn attacked(self, layout: Layout) -> Bitboard {
        let strikes = |square, piece| attacks::attacks(square, piece, layout.occupied());
        let second = self.second_of(self.first.color, layout).map(|piece| strikes(layout.second, piece));
        attacks::king_attacks(layout.king) | strikes(layout.first, self.first) | second.unwrap_or_default()
    }
}

impl Layout {
    #[inline]
    fn occupied(self) -> Bitboard {
        Bitboard::from(self.king).with(self.first).with(self.second)
    }

    /// The bits to flip in every square's number, to bring the king to its quarter of the board.
    #[inline]
    fn mirror(self) -> usize {
        7 * usize::from(self.king.file() > File::D) + 56 * usize::from(self.king.rank() > Rank::Fourth)
    }

    #[inline]
    fn index(self) -> usize {
        let mirror = self.mirror();
        let king = self.king as usize ^ mirror;
        ((king >> 1 & 12 | king & 3) << 12)
            | (self.second as usize ^ mirror) << 6
            | self.first as usize ^ mirror
    }
}

impl Mates {
    fn new() -> Mates {
        Mates { kings: vec![Bitboard::EMPTY; LAYOUTS], plies: vec![0; 64 * LAYOUTS] }
    }

    #[inline]
    fn kings(&self, layout: Layout) -> Bitboard {
        let kings = self.kings[layout.index()];
        let kings = if layout.mirror() & 7 == 0 { kings } else { kings.flip_horizontal() };
        if layout.mirror() & 56 == 0 { kings } else { kings.flip_vertical() }
    }

    /// Enters mates of an unmirrored layout, and says whether any is new.
    fn add(&mut self, layout: Layout, kings: Bitboard, plies: u8) -> bool {
        let index = layout.index();
        let new = kings & !self.kings[index];
        self.kings[index] |= new;
        new.for_each(|king| self.plies[64 * index + king as usize] = plies);
        new.any()
    }
}

impl Retrograde {
    /// The analysis of a position's ending, if it can have one. It goes on from `kept` if that is of the same.
    pub fn of<'a>(position: &Chess, kept: &'a mut Option<Retrograde>) -> Option<&'a mut Retrograde> {
        let material = Material::of(position)?;
        kept.take_if(|kept| kept.material != material);
        Some(kept.get_or_insert_with(|| Retrograde::new(material)))
    }

    fn new(material: Material) -> Retrograde {
        let mut layouts = Vec::new();
        let mut unchecked = vec![Bitboard::EMPTY; LAYOUTS];
        for king in Bitboard(0x0f0f_0f0f) {
            for second in if material.second.is_some() { Bitboard::FULL } else { king.into() } {
                for first in !Bitboard::from(king).with(second) {
                    let layout = Layout { king, first, second };
                    unchecked[layout.index()] = !layout.occupied() & !material.attacked(layout);
                    layouts.push(layout);
                }
            }
        }
        let (won, lost, stalemates) = (Mates::new(), Mates::new(), vec![Bitboard::EMPTY; LAYOUTS]);
        Retrograde { material, layouts, unchecked, stalemates, won, lost, pass: Some(Pass::default()) }
    }

    pub fn is_finished(&self) -> bool {
        self.pass.is_none()
    }

    /// Takes the analysis a little further, and returns the number of layouts that it has visited.
    pub fn step(&mut self) -> usize {
        let Some(mut pass) = self.pass else { return 0 };
        let places = pass.visited..self.layouts.len().min(pass.visited + STEP_LAYOUTS);
        for place in places.clone() {
            let layout = self.layouts[place];
            pass.has_grown |= match pass.plies % 2 {
                0 => self.add_losses(layout, pass.plies),
                _ => self.add_wins(layout, pass.plies),
            };
        }
        self.pass = if places.end < self.layouts.len() {
            Some(Pass { visited: places.end, ..pass })
        } else {
            pass.has_grown.then_some(Pass { plies: pass.plies + 1, ..Pass::default() })
        };
        places.len()
    }

    fn add_losses(&mut self, layout: Layout, plies: u8) -> bool {
        let index = layout.index();
        let open = self.defenders_places(layout) & !self.lost.kings[index] & !self.stalemates[index];
        if open.is_empty() {
            return false;
        }
        let trapped = open & !self.escapes(layout);
        if plies == 0 {
            self.stalemates[index] = trapped & self.unchecked[index];
        }
        self.lost.add(layout, trapped & !self.stalemates[index], plies)
    }

    fn add_wins(&mut self, layout: Layout, plies: u8) -> bool {
        let open = self.unchecked[layout.index()] & !self.won.kings[layout.index()];
        open.any() && self.won.add(layout, open & self.wins(layout), plies)
    }

    /// The squares on which the defender's king may stand when it is to move: the attacker is not in check.
    fn defenders_places(&self, layout: Layout) -> Bitboard {
        let places = !layout.occupied() & !attacks::king_attacks(layout.king);
        match self.material.second_of(!self.material.first.color, layout) {
            Some(piece)
                if attacks::attacks(layout.second, piece, layout.occupied()).contains(layout.king) =>
            {
                places & attacks::between(layout.second, layout.king)
            }
            _ => places,
        }
    }

    /// The squares of the defender's king for which it has a move that is not known to lose.
    fn escapes(&self, layout: Layout) -> Bitboard {
        let holding = |layout: Layout| self.unchecked[layout.index()] & !self.won.kings[layout.index()];
        let piece = self.material.second_of(!self.material.first.color, layout);
        let prey = if piece.is_some() { layout.first.into() } else { layout.occupied().without(layout.king) };
        let mut escapes = king_steps(holding(layout) | prey & !self.material.attacked(layout));
        if let Some(piece) = piece {
            for to in attacks::attacks(layout.second, piece, layout.occupied()).without(layout.king) {
                let holds = if to == layout.first {
                    Bitboard::FULL
                } else {
                    holding(Layout { second: to, ..layout })
                };
                escapes |= holds & !attacks::between(layout.second, to);
            }
        }
        escapes
    }

    /// The squares of the defender's king for which the attacker has a move to a known loss.
    fn wins(&self, layout: Layout) -> Bitboard {
        let Layout { king, first, second } = layout;
        let own_second = self.material.second_of(self.material.first.color, layout);
        let own = if own_second.is_some() { layout.occupied() } else { Bitboard::from(king).with(first) };
        let targets = |from, piece| attacks::attacks(from, piece, layout.occupied()) & !own;
        let mut wins = Bitboard::EMPTY;
        for to in attacks::king_attacks(king) & !own {
            wins |=
                self.lost.kings(Layout { king: to, first, second: if second == king { to } else { second } });
        }
        for to in targets(first, self.material.first) {
            let after = Layout { king, first: to, second: if to == second { king } else { second } };
            wins |= self.lost.kings[after.index()] & !attacks::between(first, to);
        }
        for to in own_second.map(|piece| targets(second, piece)).unwrap_or_default() {
            wins |= self.lost.kings[Layout { second: to, ..layout }.index()] & !attacks::between(second, to);
        }
        wins
    }

    /// The layout and the defender's king of a position that has come from the analysed ending, unless the attacker
    /// has lost a piece.
    fn locate(&self, position: &Chess) -> Option<(Layout, Square)> {
        let (board, Material { first, second }) = (position.board(), self.material);
        let (king, first_square) = (board.king_of(first.color)?, board.by_piece(first).first()?);
        let second_square = second.and_then(|piece| board.by_piece(piece).without(first_square).first());
        let is_attacker_whole =
            second_square.is_some() || second.is_none_or(|piece| piece.color != first.color);
        let layout = Layout { king, first: first_square, second: second_square.unwrap_or(king) };
        (is_attacker_whole && !position.castles().any()).then_some((layout, board.king_of(!first.color)?))
    }

    /// Whether a position for which no mate is known surely has none.
    pub fn settles(&self, position: &Chess) -> bool {
        self.is_finished() && self.locate(position).is_some()
    }

    /// The plies in which the attacker mates, if that is known. They are odd if it is to move.
    pub fn plies_to_mate(&self, position: &Chess) -> Option<usize> {
        let (layout, defender) = self.locate(position)?;
        let mates = if position.turn() == self.material.first.color { &self.won } else { &self.lost };
        let plies = mates.plies[64 * layout.index() + (defender as usize ^ layout.mirror())];
        mates.kings(layout).contains(defender).then_some(plies.into())
    }

    /// The moves of the mate, with the best play of both sides.
    pub fn line(&self, position: &Chess) -> Vec<Move> {
        let (mut position, mut line) = (position.clone(), Vec::new());
        for left in (0..self.plies_to_mate(&position).unwrap_or(0)).rev() {
            let mut steps = position.legal_moves().into_iter().map(|m| {
                let mut after = position.clone();
                after.play_unchecked(m);
                (m, after)
            });
            let Some((m, after)) = steps.find(|(_, after)| self.plies_to_mate(after) == Some(left)) else {
                break;
            };
            line.push(m);
            position = after;
        }
        line
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::endings::position;

    #[test]
    fn the_longest_mates_are_the_known_ones_and_lines_mate() {
        for (fen, longest_moves) in [
            ("8/8/8/3k4/8/8/8/KQ6 w - -", 10),
            ("8/8/8/3K4/8/8/8/kr6 b - -", 16),
            ("8/8/8/3k4/8/8/8/KBB5 w - -", 19),
            ("8/8/8/3k4/8/8/8/KBN5 w - -", 33),
            ("8/8/8/3k3r/8/8/8/KQ6 w - -", 35),
            ("k7/8/8/8/8/8/7n/KR6 w - -", 40),
        ] {
            let (start, mut kept) = (position(fen), None);
            let analysis = Retrograde::of(&start, &mut kept).unwrap();
            while !analysis.is_finished() {
                analysis.step();
            }
            assert_eq!(analysis.won.plies.iter().max(), Some(&(2 * longest_moves - 1)), "{fen}");
            if longest_moves < 40 {
                let end =
                    analysis.line(&start).into_iter().fold(start, |position, m| position.play(m).unwrap());
                assert!(end.is_checkmate(), "{fen}");
            }
        }
    }
}
