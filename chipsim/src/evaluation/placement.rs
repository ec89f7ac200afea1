//! The piece placement unit: a value for each piece on each square, kept up to date move by move.

use super::sink::{Packed, Sink};
use super::tables::{PHASE_OF_ROLE, Table, Tables};
use super::view::{View, is_several};
use crate::moves::Move;
use crate::piece::plane_index;
use crate::square::squares;
use crate::{Board, Color, Role};

/// The running sum of a board's pieces, for White, with the board's phase.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Placement(pub(super) Packed);

/// What each piece adds to a [`Placement`], by plane, colour and square. "No piece" adds nothing.
#[derive(Clone, Debug)]
pub(super) struct PieceValues([[[Packed; 64]; 2]; 7]);

impl PieceValues {
    /// With the unit switched off only the phase is counted, which the other units need.
    pub fn new(values: &[Packed; Tables::LEN], is_on: bool) -> PieceValues {
        let mut pieces = [[[0; 64]; 2]; 7];
        for (role, phase) in PHASE_OF_ROLE.map(i64::from).into_iter().enumerate() {
            for square in 0..64 {
                let value = if is_on { values[Table::PIECE_SQUARE.first + 64 * role + square] } else { 0 };
                pieces[role][Color::White as usize][square] = phase + value;
                pieces[role][Color::Black as usize][square ^ 56] = phase - value;
            }
        }
        PieceValues(pieces)
    }

    #[inline(always)]
    pub fn sum(&self, board: &Board) -> Placement {
        let mut total = 0;
        for role in Role::ALL {
            for color in [Color::White, Color::Black] {
                for square in squares(board.plane(role) & board.side(color)) {
                    total += self.0[role as usize][color as usize][square.index()];
                }
            }
        }
        Placement(total)
    }

    #[inline(always)]
    pub fn after(&self, before: Placement, mover: Color, m: Move) -> Placement {
        let lifted = self.0[m.mover as usize][mover as usize][m.from.index()];
        let landed = self.0[m.lands as usize][mover as usize][m.to.index()];
        let taken = self.0[plane_index(m.captured)][!mover as usize][m.victim.index()];
        Placement(before.0 - lifted + landed - taken)
    }
}

/// The terms that a [`Placement`] sums.
pub(super) fn pieces(view: View, sink: &mut impl Sink) {
    for role in Role::ALL {
        for square in squares(view.own(role)) {
            view.add(sink, Table::PIECE_SQUARE, 64 * role as usize + square.index(), 1);
        }
    }
}

/// The terms that belong to no square.
#[inline(always)]
pub(super) fn bonuses(view: View, sink: &mut impl Sink) {
    view.add(sink, Table::BISHOP_PAIR, 0, is_several(view.own(Role::Bishop)));
    view.add(sink, Table::TEMPO, 0, view.is_on_move());
}
