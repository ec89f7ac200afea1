//! Late move reductions.
//!
//! With good ordering the best move comes early, so late quiet moves get less depth. One that beats alpha
//! all the same is searched again in full. Tactical moves, checks, replies to check, killers and the first
//! few moves are never reduced: those are where a shallow search is most often wrong.

use chipsim::Depth;

use crate::Machine;

/// What decides a move's reduction.
#[derive(Clone, Copy)]
pub(super) struct LateMove {
    pub depth: Depth,
    /// From 1.
    pub number: usize,
    pub is_principal: bool,
    pub was_principal: bool,
    pub is_quiet: bool,
    pub gives_check: bool,
    pub in_check: bool,
    pub is_killer: bool,
    pub history: i32,
    pub is_improving: bool,
    pub hash_move_captures: bool,
    pub expects_cutoff: bool,
}

/// The plies to take off: none, or at least one.
pub(super) fn reduction(m: &LateMove, Machine { search: keys, pruning, .. }: &Machine) -> i32 {
    let margins = &pruning.margins;
    let unreduced = if m.is_principal { keys.lmr_principal_moves as i32 } else { margins.unreduced_moves };
    let (is_late, good_history) = (m.number as i32 > unreduced, keys.lmr_good_history as i32);
    let is_deep = m.depth >= Depth(margins.reduction_depth);
    if !is_deep || !is_late || !m.is_quiet || m.gives_check || m.in_check || m.is_killer {
        return 0;
    }
    let less = [m.is_principal, m.history > good_history];
    let more = [
        keys.lmr_improving && !m.is_improving,
        keys.lmr_bad_history && m.history < -good_history,
        keys.lmr_hash_capture && m.hash_move_captures,
        keys.lmr_cut_node && m.expects_cutoff,
    ];
    let count = |reasons: &[bool]| reasons.iter().map(|&holds| i32::from(holds)).sum::<i32>();
    (pruning.lmr(m.depth, m.number) - count(&less) + count(&more)).max(1)
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub const LATE: LateMove = LateMove {
        depth: Depth(12),
        number: 20,
        is_principal: false,
        was_principal: false,
        is_quiet: true,
        gives_check: false,
        in_check: false,
        is_killer: false,
        history: 0,
        is_improving: false,
        hash_move_captures: true,
        expects_cutoff: true,
    };

    fn plain(m: LateMove) -> i32 {
        reduction(&m, &Machine::default())
    }

    #[test]
    fn the_table_is_chessmls() {
        let rows = [(3, [1, 1, 1, 1, 2]), (6, [1, 1, 2, 2, 3]), (12, [1, 2, 2, 3, 4]), (20, [2, 2, 3, 4, 4])];
        for (depth, row) in rows {
            assert_eq!(
                [4, 6, 10, 20, 40].map(|number| plain(LateMove { depth: Depth(depth), number, ..LATE })),
                row
            );
        }
    }

    #[test]
    fn tactical_moves_and_checks_are_not_reduced() {
        assert_eq!(plain(LateMove { is_quiet: false, ..LATE }), 0);
        assert_eq!(plain(LateMove { gives_check: true, ..LATE }), 0);
        let (from, to) = (shakmaty::Square::A7, shakmaty::Square::A8);
        let promotion = Some(shakmaty::Role::Knight);
        let m = shakmaty::Move::Normal { role: shakmaty::Role::Pawn, from, capture: None, to, promotion };
        assert!(!crate::translate::is_quiet(m));
    }

    #[test]
    fn nothing_is_reduced_in_check() {
        assert_eq!(plain(LateMove { in_check: true, ..LATE }), 0);
    }

    #[test]
    fn early_moves_killers_and_shallow_nodes_are_not_reduced() {
        let first_reduced =
            |is_principal| (1..).find(|&number| plain(LateMove { number, is_principal, ..LATE }) > 0);
        assert_eq!((first_reduced(false), first_reduced(true)), (Some(4), Some(6)));
        assert_eq!(plain(LateMove { is_killer: true, ..LATE }), 0);
        assert_eq!(plain(LateMove { depth: Depth(2), ..LATE }), 0);
    }

    #[test]
    fn principal_nodes_and_good_history_take_a_ply_off_but_leave_one() {
        assert_eq!(plain(LateMove { is_principal: true, ..LATE }), 2);
        assert_eq!(plain(LateMove { history: 1000, ..LATE }), 3);
        assert_eq!(plain(LateMove { history: 1001, ..LATE }), 2);
        assert_eq!(plain(LateMove { history: 1001, is_principal: true, number: 6, ..LATE }), 1);
    }

    #[test]
    fn each_refinement_adds_a_ply_only_when_switched_on() {
        let bad = LateMove { history: -1001, ..LATE };
        assert_eq!(plain(bad), 3);
        for key in ["lmr_improving", "lmr_bad_history", "lmr_hash_capture", "lmr_cut_node"] {
            let mut machine = Machine::default();
            machine.set(&format!("search.{key}"), &crate::Value::Bool(true)).unwrap();
            assert_eq!(reduction(&bad, &machine), 4);
        }
    }
}
