//! The piece placement unit: a value for each piece on each square, kept up to date move by move.

use super::Pieces;
use super::sink::{Packed, Sink};
use super::tables::{PHASE_OF_ROLE, Table, Tables};
use super::view::{View, is_several};
use crate::chess::{Color, Move, PLANES, Role, Square, slot, squares};

/// The running sum of a board's pieces, for White, with the board's phase.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Placement(pub(super) Packed);

/// What each piece adds to a [`Placement`], by colour and [`slot`]. "No piece" adds nothing.
#[derive(Clone, Debug)]
pub(super) struct PieceValues([[Packed; 64 * PLANES]; 2]);

impl PieceValues {
    /// With the unit switched off only the phase is counted, which the other units need.
    pub fn new(values: &[Packed; Tables::LEN], is_on: bool) -> PieceValues {
        let [mut white, mut black] = [[0; 64 * PLANES]; 2];
        for (role, phase) in Role::ALL.into_iter().zip(PHASE_OF_ROLE.map(i64::from)) {
            for square in 0..64 {
                let entry = Table::PIECE_SQUARE.first + 64 * role as usize + square;
                let value = if is_on { values[entry] } else { 0 };
                white[slot(Some(role), Square::new(square))] = phase + value;
                black[slot(Some(role), Square::new(square ^ 56))] = phase - value;
            }
        }
        PieceValues([white, black])
    }

    /// The sum of some pieces, from that of others.
    #[inline(always)]
    pub fn replace(&self, Placement(mut total): Placement, old: Pieces, new: Pieces) -> Placement {
        for (pieces, others, sign) in [(old, new, -1), (new, old, 1)] {
            for square in squares(pieces.without(others)) {
                let (color, role) = pieces.at(square);
                total += sign * self.0[color][slot(Role::ALL.get(role).copied(), square)];
            }
        }
        Placement(total)
    }

    pub fn after(&self, before: Placement, mover: Color, m: Move) -> Placement {
        let ([lifted, landed, taken], own) = (m.slots(), &self.0[mover as usize]);
        Placement(before.0 - own[lifted] + own[landed] - self.0[!mover as usize][taken])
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
