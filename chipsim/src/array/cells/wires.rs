//! The transmitters, and the wires that carry their signals from cell to cell.

use bitvec::prelude::{BitArray, Lsb0};

use crate::array::{DIAGONAL_STEPS, KNIGHT_STEPS, STRAIGHT_STEPS, Step};
use crate::chess::{Color, Role, Square};

/// One wire at each of the 64 cells. Bytes store it, so that it is the same on every computer.
pub(super) type Signal = BitArray<[u8; 8], Lsb0>;

pub(super) fn signal(plane: u64) -> Signal {
    Signal::new(plane.to_le_bytes())
}

pub(super) fn plane(signal: Signal) -> u64 {
    u64::from_le_bytes(signal.into_inner())
}

/// The receivers' inputs: for each kind of signal, the cells at which it arrives.
#[derive(Default)]
pub(super) struct Wires {
    pub knight: Signal,
    pub king: Signal,
    /// One for each of `DIAGONAL_STEPS`.
    pub diagonal: [Signal; 4],
    /// One for each of `STRAIGHT_STEPS`.
    pub straight: [Signal; 4],
    /// The rest are by the colour of the pawn that the transmitter acts as.
    pub pawn_capture: [Signal; 2],
    pub pawn_step: [Signal; 2],
    pub pawn_double_step: [Signal; 2],
    pub pawn_beside: Signal,
    /// Whether a double step is passed on towards a pawn's home rank, or away from it.
    backwards: bool,
}

fn drive(wire: &mut Signal, from: Square, steps: &[Step]) {
    for neighbour in steps.iter().filter_map(|&step| from.offset(step)) {
        wire.set(neighbour.index(), true);
    }
}

fn forward(color: Color) -> i32 {
    if color == Color::White { 1 } else { -1 }
}

impl Wires {
    /// Makes a cell transmit to its neighbours as one piece.
    pub fn transmit(&mut self, from: Square, role: Role, color: Color) {
        match role {
            Role::Pawn => {
                let ahead = forward(color);
                drive(&mut self.pawn_capture[color as usize], from, &[(-1, ahead), (1, ahead)]);
                drive(&mut self.pawn_step[color as usize], from, &[(0, ahead)]);
                drive(&mut self.pawn_beside, from, &[(-1, 0), (1, 0)]);
            }
            Role::Knight => drive(&mut self.knight, from, &KNIGHT_STEPS),
            Role::King => drive(&mut self.king, from, [STRAIGHT_STEPS, DIAGONAL_STEPS].as_flattened()),
            Role::Bishop | Role::Rook | Role::Queen => {
                for line in 0..4 {
                    if role != Role::Rook {
                        drive(&mut self.diagonal[line], from, &[DIAGONAL_STEPS[line]]);
                    }
                    if role != Role::Bishop {
                        drive(&mut self.straight[line], from, &[STRAIGHT_STEPS[line]]);
                    }
                }
            }
        }
    }

    /// Makes a cell transmit as every piece of both colours.
    pub fn transmit_everything(&mut self, from: Square) {
        for role in [Role::Pawn, Role::Knight, Role::Queen, Role::King] {
            self.transmit(from, role, Color::White);
        }
        self.transmit(from, Role::Pawn, Color::Black);
        self.backwards = true;
    }

    /// Lets empty cells pass signals on, until nothing changes.
    pub fn settle(mut self, occupied: &Signal) -> Wires {
        let diagonal = self.diagonal.iter_mut().zip(DIAGONAL_STEPS);
        for (wire, step) in diagonal.chain(self.straight.iter_mut().zip(STRAIGHT_STEPS)) {
            let mut front = *wire;
            while front.any() {
                front = pass_on(&front, occupied, step, |_| true);
                *wire |= front;
            }
        }
        for color in [Color::White, Color::Black] {
            // Only the cells that a double step crosses are wired to pass a pawn's step on.
            let crossed = if (color == Color::White) != self.backwards { 2 } else { 5 };
            let (arrived, step) = (&self.pawn_step[color as usize], (0, forward(color)));
            self.pawn_double_step[color as usize] =
                pass_on(arrived, occupied, step, |cell| cell.rank() == crossed);
        }
        self
    }
}

fn pass_on(arrived: &Signal, occupied: &Signal, step: Step, is_wired: impl Fn(Square) -> bool) -> Signal {
    let mut next = Signal::ZERO;
    for cell in arrived.iter_ones().map(Square::new) {
        if !occupied[cell.index()] && is_wired(cell) {
            drive(&mut next, cell, &[step]);
        }
    }
    next
}
