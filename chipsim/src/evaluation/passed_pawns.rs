//! The passed pawn unit: pawns that no pawn can stop, and their races with the kings.

use super::sink::Sink;
use super::tables::Table;
use super::view::{View, ahead, behind, own_pawn_attacks};
use crate::chess::{Role, Square, beside, squares};

/// The fourth rank and beyond, where blockers and kings begin to matter.
pub(super) const ADVANCED: u64 = !0 << 24;

/// This side's passed pawns. Of two on a file, only the first counts.
pub(super) fn find(view: View) -> u64 {
    let (own, enemy) = (view.own(Role::Pawn), view.enemy(Role::Pawn));
    own & !behind(own | enemy | beside(enemy))
}

/// The terms that depend on pawns alone.
#[inline(always)]
pub(super) fn pawns(view: View, sink: &mut impl Sink) {
    let (own, enemy, passed) = (view.own(Role::Pawn), view.enemy(Role::Pawn), find(view));
    view.add_by_rank(sink, Table::PASSED, passed);
    view.add_by_rank(sink, Table::PASSED_CONNECTED, passed & (beside(own) | own_pawn_attacks(own)));
    for pawn in squares(own & !passed & !behind(own | enemy)) {
        let flanks = beside(pawn.bit());
        let (helpers, sentries) = (own & (flanks | behind(flanks)), enemy & ahead(flanks));
        view.add(sink, Table::CANDIDATE, pawn.rank(), helpers.count_ones() >= sentries.count_ones());
    }
}

/// `passed` holds this side's passed pawns.
#[inline(always)]
pub(super) fn kings(view: View, passed: u64, sink: &mut impl Sink) {
    for next in squares((passed & ADVANCED) << 8) {
        let rank = next.rank().saturating_sub(1);
        view.add(sink, Table::PASSED_OWN_KING, rank, view.own_king().distance(next) as i32);
        view.add(sink, Table::PASSED_ENEMY_KING, rank, view.enemy_king().distance(next) as i32);
    }
}

/// Blockers, and the race where there are none.
#[inline(always)]
pub(super) fn pieces(view: View, passed: u64, sink: &mut impl Sink) {
    view.add_by_rank(sink, Table::PASSED_BLOCKED, passed & ADVANCED & view.occupied() >> 8);
    if view.enemy_pieces() == 0 {
        view.add(sink, Table::UNSTOPPABLE, 0, outruns_king(view, passed));
    }
}

/// The rule of the square.
fn outruns_king(view: View, passed: u64) -> bool {
    squares(passed & !behind(view.occupied())).any(|pawn| {
        let steps = (7 - pawn.rank()).min(5) + usize::from(!view.is_on_move());
        view.enemy_king().distance(Square::new(56 + pawn.file())) > steps
    })
}
