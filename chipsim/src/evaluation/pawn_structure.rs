//! The pawn structure unit: support, the centre, the king's cover, and endings where pawns are lacking.

use super::sink::Sink;
use super::tables::Table;
use super::view::{
    DARK_SQUARES, View, ahead, behind, enemy_pawn_attacks, first_king_file, is_several, own_pawn_attacks,
};
use crate::chess::{Board, Role, beside};

const CENTRE: u64 = 0x0000_0018_1800_0000;

/// The terms that depend on pawns alone.
#[inline(always)]
pub(super) fn pawns(view: View, sink: &mut impl Sink) {
    let (own, enemy) = (view.own(Role::Pawn), view.enemy(Role::Pawn));
    view.add_by_rank(sink, Table::SUPPORTED, own & own_pawn_attacks(own));
    view.add_by_rank(sink, Table::PHALANX, own & beside(own));
    view.add_by_rank(sink, Table::RAMMED, own & enemy >> 8);
    view.add(sink, Table::CENTRE_CONTROL, 0, (own_pawn_attacks(own) & CENTRE).count_ones());

    let left_behind = own & behind(beside(own)) & !beside(own | ahead(own));
    let backward = left_behind & enemy_pawn_attacks(enemy) >> 8;
    view.add(sink, Table::BACKWARD, 0, (backward & behind(enemy)).count_ones());
    view.add(sink, Table::BACKWARD, 1, (backward & !behind(enemy)).count_ones());
}

#[inline(always)]
pub(super) fn king_cover(view: View, sink: &mut impl Sink) {
    let king = view.own_king();
    let corner = 8 * king.rank() + first_king_file(king);
    let (own, enemy) = (view.own(Role::Pawn) >> corner, view.enemy(Role::Pawn) >> corner);
    let pattern = (own >> 8 & 0o7 | own >> 13 & 0o70) as usize;
    view.add(sink, Table::KING_COVER, 64 * (king.file() / 4) + pattern, 1);
    for distance in 0..Table::KING_STORM.len {
        view.add(sink, Table::KING_STORM, distance, (enemy & 0x700 << (8 * distance)).count_ones());
    }
}

/// Endings in which material misleads. They are rare, so one test skips them all.
#[inline(always)]
pub(super) fn endings(board: &Board, sink: &mut impl Sink) {
    let (pawns, bishops) = (board.plane(Role::Pawn), board.plane(Role::Bishop));
    let only_bishops = board.occupied() == pawns | bishops | board.plane(Role::King);
    if only_bishops | (pawns & board.mine == 0) | (pawns & board.theirs == 0) {
        let (white, black) = View::both(board);
        ending(white, sink);
        ending(black, sink);
    }
}

#[inline(always)]
fn ending(view: View, sink: &mut impl Sink) {
    let (mut own, mut enemy) = (0, 0);
    for (role, pawns) in [(Role::Knight, 3), (Role::Bishop, 3), (Role::Rook, 5), (Role::Queen, 9)] {
        own += pawns * view.own(role).count_ones() as i32;
        enemy += pawns * view.enemy(role).count_ones() as i32;
    }
    if view.own(Role::Pawn) == 0 {
        let two_knights = own == 6 && is_several(view.own(Role::Knight));
        match (own, own - enemy) {
            (3, 3) => view.add(sink, Table::PAWNLESS_LEAD, 2, 1),
            (_, 6) if two_knights => view.add(sink, Table::PAWNLESS_LEAD, 2, 2),
            (_, lead @ 2..=3) => view.add(sink, Table::PAWNLESS_LEAD, lead as usize - 2, 1),
            _ => {}
        }
    }
    if view.enemy(Role::Pawn) == 0 && own - enemy >= 4 {
        let hunted = view.enemy_king();
        let off_centre = (2 * hunted.file()).abs_diff(7) / 2 + (2 * hunted.rank()).abs_diff(7) / 2;
        view.add(sink, Table::KING_HUNT, 0, 7 - view.own_king().distance(hunted) as i32);
        view.add(sink, Table::KING_HUNT, 1, off_centre as i32);
    }
    let bishops = view.own(Role::Bishop) | view.enemy(Role::Bishop);
    if own == 3 && enemy == 3 && bishops & DARK_SQUARES != 0 && bishops & !DARK_SQUARES != 0 {
        view.add(sink, Table::OPPOSITE_BISHOPS, 0, view.own(Role::Pawn).count_ones());
    }
}
