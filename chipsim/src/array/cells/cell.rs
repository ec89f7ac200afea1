//! One cell: its piece register and its receiver.

use super::wires::{Signal, Wires};
use crate::chess::{Board, Color, Role, Square};

#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub square: Square,
    piece: Option<(Color, Role)>,
    /// Whether the piece is a pawn that has just made a double step.
    pub is_passing: bool,
}

impl Cell {
    pub fn read(board: &Board, square: Square) -> Cell {
        let color = if board.mine & square.bit() != 0 { board.turn } else { !board.turn };
        let piece = board.role_at(square).map(|role| (color, role));
        Cell { square, piece, is_passing: board.passing == square.bit() }
    }

    /// The cell as it would be with a piece on it.
    pub fn holding(self, color: Color, role: Role) -> Cell {
        Cell { piece: Some((color, role)), ..self }
    }

    pub fn role(self) -> Option<Role> {
        self.piece.map(|(_, role)| role)
    }

    pub fn piece_of(self, side: Color) -> Option<Role> {
        self.piece.filter(|&(color, _)| color == side).map(|(_, role)| role)
    }

    fn hears(self, wire: &Signal) -> bool {
        wire[self.square.index()]
    }

    fn hears_any(self, wires: &[Signal]) -> bool {
        wires.iter().any(|wire| self.hears(wire))
    }

    fn hears_pawn_step(self, wires: &Wires, color: Color) -> bool {
        self.hears(&wires.pawn_step[color as usize]) || self.hears(&wires.pawn_double_step[color as usize])
    }

    /// Find victim: whether one of the mover's signals makes this cell a place to go.
    pub fn is_reached(self, wires: &Wires, mover: Color) -> bool {
        let by_pawn = match self.piece {
            None => self.hears_pawn_step(wires, mover),
            Some((color, _)) if color == mover => return false,
            Some(_) => {
                self.hears(&wires.pawn_capture[mover as usize])
                    || self.is_passing && self.hears(&wires.pawn_beside)
            }
        };
        by_pawn
            || self.hears(&wires.knight)
            || self.hears(&wires.king)
            || self.hears_any(&wires.diagonal)
            || self.hears_any(&wires.straight)
    }

    /// Find aggressor: a piece that hears its own kind of signal attacks the transmitter. Pawns attack
    /// one way only, so they listen for the other colour's signal.
    pub fn attacks_transmitter(self, wires: &Wires) -> bool {
        self.piece.is_some_and(|(color, role)| match role {
            Role::Pawn => self.hears(&wires.pawn_capture[!color as usize]),
            Role::Knight => self.hears(&wires.knight),
            Role::Bishop => self.hears_any(&wires.diagonal),
            Role::Rook => self.hears_any(&wires.straight),
            Role::Queen => self.hears_any(&wires.diagonal) || self.hears_any(&wires.straight),
            Role::King => self.hears(&wires.king),
        })
    }

    pub fn steps_to_transmitter(self, wires: &Wires, pawn: Color) -> bool {
        self.hears_pawn_step(wires, !pawn)
    }

    pub fn is_pawn_beside_transmitter(self, wires: &Wires) -> bool {
        self.role() == Some(Role::Pawn) && self.hears(&wires.pawn_beside)
    }
}
