//! The file structure unit: what the pawns of each file mean for pawns, rooks and kings.

use super::cache::PawnFacts;
use super::sink::Sink;
use super::tables::Table;
use super::view::{View, behind, files_of, first_king_file, is_several, whole_files};
use crate::chess::{Role, beside, squares};

/// The terms that depend on pawns alone.
#[inline(always)]
pub(super) fn pawns(view: View, sink: &mut impl Sink) {
    let (own, enemy) = (view.own(Role::Pawn), view.enemy(Role::Pawn));
    for pawn in squares(own & behind(own)) {
        view.add(sink, Table::DOUBLED, pawn.file().min(7 - pawn.file()), 1);
    }
    for pawn in squares(own & !beside(whole_files(files_of(own)))) {
        view.add(sink, Table::ISOLATED, usize::from(pawn.bit() & behind(enemy) == 0), 1);
    }
}

#[inline(always)]
pub(super) fn rooks(view: View, facts: PawnFacts, sink: &mut impl Sink) {
    let (no_own, no_enemy) = (!facts.own_files, !facts.enemy_files);
    let free = view.own(Role::Rook) & whole_files(no_own);
    view.add(sink, Table::ROOK_FILE, 0, (free & !whole_files(no_enemy)).count_ones());
    view.add(sink, Table::ROOK_FILE, 1, (free & whole_files(no_enemy)).count_ones());
    if is_several(free) {
        view.add(sink, Table::ROOKS_DOUBLED, 0, free & behind(free) != 0);
    }
}

#[inline(always)]
pub(super) fn rook_behind_passer(view: View, passed: u64, sink: &mut impl Sink) {
    view.add(sink, Table::ROOK_BEHIND_PASSER, 0, view.own(Role::Rook) & behind(passed) != 0);
}

#[inline(always)]
pub(super) fn king(view: View, facts: PawnFacts, sink: &mut impl Sink) {
    let (no_own, no_enemy) = (!facts.own_files, !facts.enemy_files);
    let near_king = 0b111 << first_king_file(view.own_king());
    view.add(sink, Table::KING_FILE, 0, (near_king & no_own & !no_enemy).count_ones());
    view.add(sink, Table::KING_FILE, 1, (near_king & !no_own & no_enemy).count_ones());
    view.add(sink, Table::KING_FILE, 2, (near_king & no_own & no_enemy).count_ones());
}
