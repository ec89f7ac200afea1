//! Masking the victims and aggressors that have been tried. Each function gives the squares still enabled.
//!
//! Belle kept the mask of every ply on a stack. Hsu saw that the arbiter's order is fixed, so that the last
//! move tells what came before it: the mask can be rebuilt, and the stack's silicon saved.

use crate::array::rank::after;
use crate::array::{Array, Priorities};
use crate::chess::{Board, Move, Role};
use crate::settings::Masking;

impl Masking {
    /// Whether this model of the array rebuilds the mask.
    pub(super) fn rebuilds<A: Array>(self) -> bool {
        !A::REMEMBERS && self == Masking::LastMove
    }
}

/// The pieces that the arbiter would pick after the one that made `last`.
#[inline(always)]
pub(super) fn aggressors_after(board: &Board, last: Move) -> u64 {
    let dearer = roles_where(board, |role| role > last.mover);
    dearer | board.plane(last.mover) & after(last.from)
}

/// The squares that the arbiter would pick after the victim of `last`.
#[inline(always)]
pub(super) fn victims_after(board: &Board, last: Move) -> u64 {
    let empty = !board.occupied();
    match last.captured {
        Some(captured) => {
            empty | roles_where(board, |role| role < captured) | board.plane(captured) & after(last.victim)
        }
        None => empty & after(last.victim),
    }
}

/// The squares at which `role` would be picked after `last`, under programmed priorities.
#[inline(always)]
pub(super) fn ranked_after(priorities: &Priorities, role: Role, last: Move) -> u64 {
    let (mut lower, mut equal) = (0, u64::MAX);
    for planes in priorities.iter().rev() {
        let last_has_bit = 0u64.wrapping_sub(planes[last.mover as usize] >> last.to.index() & 1);
        lower |= equal & last_has_bit & !planes[role as usize];
        equal &= !(last_has_bit ^ planes[role as usize]);
    }
    lower | equal & (after(last.to) | u64::from(role > last.mover) << last.to.index())
}

#[inline(always)]
fn roles_where(board: &Board, chosen: impl Fn(Role) -> bool) -> u64 {
    let mut planes = 0;
    for role in Role::ALL {
        planes |= std::hint::select_unpredictable(chosen(role), board.plane(role), 0);
    }
    planes
}
