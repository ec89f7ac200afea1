//! Static exchange evaluation (SEE): both sides capture on one square, cheapest piece first, while it pays.

use super::{Array, Model, with_array};
use crate::chess::{Board, Move, MoveCode, Role};

/// Whether a move and the exchange that follows gain at least `threshold` centipawns. A code that is no move
/// of the chip's counts as an even trade.
pub fn see(board: &Board, code: MoveCode, threshold: i32) -> bool {
    match board.role_at(code.from()) {
        Some(mover) if board.mine & code.to().bit() == 0 => {
            let m = Move::join(board, (code.from(), mover), (code.to(), board.role_at(code.to())));
            with_array!(Model::Fast, A => A::call(#[inline(always)] || see_on::<A>(board, m, threshold, || {})))
        }
        _ => threshold <= 0,
    }
}

/// `step` is called before each search for a capturer.
#[inline(always)]
pub(crate) fn see_on<A: Array>(board: &Board, m: Move, threshold: i32, mut step: impl FnMut()) -> bool {
    // The lead of the side that captured last, counted so that zero is just good enough for it.
    let mut lead = m.captured.map_or(0, Role::worth) - threshold;
    if lead < 0 {
        return false;
    }
    let mut exposed = m.mover;
    let mut occupied = (board.occupied() ^ m.from.bit()) & !m.victim.bit();
    let (mut to_capture, mut captured_last) = (board.theirs, board.mine);
    let mut mover_captured_last = true;
    while lead < exposed.worth() {
        step();
        let attackers = A::attackers(board, m.to, occupied) & occupied;
        if attackers & to_capture == 0 {
            break;
        }
        let (square, role) = A::cheapest(board, attackers & to_capture);
        if role == Role::King && attackers & captured_last != 0 {
            break;
        }
        lead = exposed.worth() - lead - 1;
        exposed = role;
        occupied ^= square.bit();
        (to_capture, captured_last) = (captured_last, to_capture);
        mover_captured_last = !mover_captured_last;
    }
    mover_captured_last
}
