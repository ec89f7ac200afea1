//! The mobility unit, which no historic machine had: what the pieces really attack.

use super::passed_pawns::ADVANCED;
use super::sink::Sink;
use super::tables::Table;
use super::view::{DARK_SQUARES, View, behind, enemy_pawn_attacks, own_pawn_attacks};
use crate::array::rays;
use crate::chess::{Role, Square, squares};

const OUTPOST_RANKS: u64 = 0x0000_ffff_ff00_0000;
const HOME_CENTRE: u64 = 0x0000_0000_3c3c_3c00;
const THIRD_RANK: u64 = 0xff << 16;
const USUAL_PAWNS: i32 = 5;
const MOST_ATTACKERS: usize = 5;

/// The squares that one side attacks.
#[derive(Default)]
struct Attacks {
    by_role: [u64; 6],
    once: u64,
    twice: u64,
    /// How many pieces bear on the enemy king's zone.
    attackers: usize,
}

impl Attacks {
    fn note(&mut self, role: Role, reached: u64) {
        self.by_role[role as usize] |= reached;
        self.twice |= self.once & reached;
        self.once |= reached;
    }

    fn by(&self, role: Role) -> u64 {
        self.by_role[role as usize]
    }
}

/// Each side comes with its passed pawns.
#[inline(always)]
pub(super) fn both_sides(white: (View, u64), black: (View, u64), sink: &mut impl Sink) {
    let (by_white, by_black) = (reach(white.0, sink), reach(black.0, sink));
    one_side(white, &by_white, &by_black, sink);
    one_side(black, &by_black, &by_white, sink);
}

#[inline(always)]
fn one_side((view, passed): (View, u64), own: &Attacks, enemy: &Attacks, sink: &mut impl Sink) {
    let (guarded, guarded_twice) = (enemy.once.swap_bytes(), enemy.twice.swap_bytes());
    posts(view, sink);
    king_attack(view, own, guarded, guarded_twice, sink);
    threats(view, own, guarded, sink);
    let stopped = guarded | view.occupied();
    view.add_by_rank(sink, Table::PASSED_SAFE_STEP, passed & ADVANCED & !(stopped >> 8));
    view.add_by_rank(sink, Table::PASSED_SAFE_PATH, passed & ADVANCED & !behind(stopped));
}

/// Sliders look through their own pieces that move the same way, as a battery does.
#[inline(always)]
fn attacks_from(view: View, role: Role, from: Square) -> u64 {
    let occupied = view.occupied();
    match role {
        Role::Knight => rays::knight(from),
        Role::Bishop => rays::bishop(from, occupied ^ view.own(Role::Queen)),
        Role::Rook => rays::rook(from, occupied ^ view.own(Role::Queen) ^ view.own(Role::Rook)),
        _ => rays::bishop(from, occupied) | rays::rook(from, occupied),
    }
}

#[inline(always)]
fn reach(view: View, sink: &mut impl Sink) -> Attacks {
    let mut attacks = Attacks::default();
    attacks.note(Role::Pawn, own_pawn_attacks(view.own(Role::Pawn)));
    attacks.note(Role::King, rays::king(view.own_king()));
    reach_of_role(view, Role::Knight, Table::KNIGHT_MOBILITY, &mut attacks, sink);
    reach_of_role(view, Role::Bishop, Table::BISHOP_MOBILITY, &mut attacks, sink);
    reach_of_role(view, Role::Rook, Table::ROOK_MOBILITY, &mut attacks, sink);
    reach_of_role(view, Role::Queen, Table::QUEEN_MOBILITY, &mut attacks, sink);
    attacks
}

#[inline(always)]
fn reach_of_role(view: View, role: Role, table: Table, attacks: &mut Attacks, sink: &mut impl Sink) {
    let pawns = view.own(Role::Pawn);
    let in_the_way = pawns & (view.occupied() >> 8 | 0xff00) | view.own(Role::King);
    let safe = !(in_the_way | enemy_pawn_attacks(view.enemy(Role::Pawn)));
    let ring = rays::king(view.enemy_king());
    let zone = ring | ring >> 8;
    let (piece, extra_pawns) = (role as usize - 1, pawns.count_ones() as i32 - USUAL_PAWNS);
    for from in squares(view.own(role)) {
        let reached = attacks_from(view, role, from);
        attacks.note(role, reached);
        attacks.attackers += usize::from(reached & zone != 0);
        view.add(sink, table, (reached & safe).count_ones() as usize, 1);
        view.add(sink, Table::ZONE_ATTACK, piece, (reached & zone).count_ones());
        view.add(sink, Table::PIECE_PAWNS, piece, extra_pawns);
    }
}

/// Where the minor pieces stand among the pawns, and the room that those leave.
#[inline(always)]
fn posts(view: View, sink: &mut impl Sink) {
    let (own, enemy) = (view.own(Role::Pawn), view.enemy(Role::Pawn));
    let (knights, bishops) = (view.own(Role::Knight), view.own(Role::Bishop));
    let contested = enemy_pawn_attacks(enemy);
    let outposts = OUTPOST_RANKS & own_pawn_attacks(own) & !(contested | behind(contested));
    view.add(sink, Table::OUTPOST, 0, (knights & outposts).count_ones());
    view.add(sink, Table::OUTPOST, 1, (bishops & outposts).count_ones());
    view.add(sink, Table::MINOR_BEHIND_PAWN, 0, ((knights | bishops) & (own | enemy) >> 8).count_ones());
    view.add(sink, Table::SPACE, 0, (HOME_CENTRE & behind(own) & !own & !contested).count_ones());

    let dark = if bishops & DARK_SQUARES != 0 { DARK_SQUARES } else { 0 };
    let light = if bishops & !DARK_SQUARES != 0 { !DARK_SQUARES } else { 0 };
    let hindering = own & (dark | light);
    view.add(sink, Table::BISHOP_PAWNS, 0, hindering.count_ones());
    view.add(sink, Table::BISHOP_PAWNS, 1, (hindering & view.occupied() >> 8).count_ones());
}

#[inline(always)]
fn king_attack(view: View, own: &Attacks, guarded: u64, guarded_twice: u64, sink: &mut impl Sink) {
    let (king, queen) = (view.enemy_king(), usize::from(view.own(Role::Queen) != 0));
    view.add(
        sink,
        Table::ZONE_ATTACKERS,
        (MOST_ATTACKERS + 1) * queen + own.attackers.min(MOST_ATTACKERS),
        1,
    );
    let weak = rays::king(king) & own.once & !guarded_twice;
    view.add(sink, Table::ZONE_WEAK, queen, weak.count_ones());

    let safe = !view.own_side() & (!guarded | weak & own.twice);
    let (diagonal, straight) = (rays::bishop(king, view.occupied()), rays::rook(king, view.occupied()));
    view.add(sink, Table::SAFE_CHECK, 0, safe & own.by(Role::Knight) & rays::knight(king) != 0);
    view.add(sink, Table::SAFE_CHECK, 1, safe & own.by(Role::Bishop) & diagonal != 0);
    view.add(sink, Table::SAFE_CHECK, 2, safe & own.by(Role::Rook) & straight != 0);
    view.add(sink, Table::SAFE_CHECK, 3, safe & own.by(Role::Queen) & (diagonal | straight) != 0);
}

#[inline(always)]
fn threats(view: View, own: &Attacks, guarded: u64, sink: &mut impl Sink) {
    let (on_move, pieces) = (usize::from(view.is_on_move()), view.enemy_pieces());
    let contested = enemy_pawn_attacks(view.enemy(Role::Pawn));
    view.add(sink, Table::PAWN_THREAT, on_move, (pieces & own.by(Role::Pawn)).count_ones());
    let (by_minor, by_rook) = (own.by(Role::Knight) | own.by(Role::Bishop), own.by(Role::Rook));
    for role in [Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::Queen] {
        let targets = view.enemy(role) & if role < Role::Rook { !contested } else { !0 };
        view.add(sink, Table::MINOR_THREAT, 5 * on_move + role as usize, (targets & by_minor).count_ones());
        view.add(sink, Table::ROOK_THREAT, 5 * on_move + role as usize, (targets & by_rook).count_ones());
    }
    let loose = own.once & !guarded;
    view.add(sink, Table::HANGING, 2 * on_move, (loose & view.enemy(Role::Pawn)).count_ones());
    view.add(sink, Table::HANGING, 2 * on_move + 1, (loose & pieces).count_ones());

    let step = view.own(Role::Pawn) << 8 & !view.occupied();
    let steps = step | (step & THIRD_RANK) << 8 & !view.occupied();
    let safe_steps = steps & !contested & (own.once | !guarded);
    view.add(sink, Table::PUSH_THREAT, 0, (own_pawn_attacks(safe_steps) & pieces).count_ones());
}
