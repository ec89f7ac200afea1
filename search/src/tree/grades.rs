//! Graded reductions. Every move but a node's first is a candidate, and each thing that is known of it adds or
//! takes off a fraction of a ply. So a check with a bad history is reduced, and an early move with a good one is not.

use std::sync::LazyLock;

use chipsim::Depth;

use super::history::HISTORY_LIMIT;
use super::reductions::LateMove;
use crate::GradeKeys;

const PLY: i32 = 100;

/// In hundredths of a ply, the terms that are known before a move is made.
#[inline]
fn usual_terms(Depth(depth): Depth, number: usize, history: i32, keys: &GradeKeys) -> i32 {
    static LOGARITHMS: LazyLock<[i32; 64]> =
        LazyLock::new(|| std::array::from_fn(|n| (100.0 * (n.max(1) as f64).ln()).round() as i32));
    let product = LOGARITHMS[depth.clamp(0, 63) as usize] * LOGARITHMS[number.min(63)];
    keys.constant as i32 + keys.growth as i32 * product / 10_000
        - keys.history as i32 * history / HISTORY_LIMIT
}

/// The plies that come off a quiet move of which nothing is known but its number and its history.
#[inline]
pub(super) fn usual_reduction(depth: Depth, number: usize, history: i32, keys: &GradeKeys) -> i32 {
    (usual_terms(depth, number, history, keys) / PLY).max(0)
}

/// The plies to take off. They leave the move at least one.
#[inline]
pub(super) fn graded_reduction(m: &LateMove, keys: &GradeKeys) -> i32 {
    if m.number == 1 {
        return 0;
    }
    let more = [
        (m.expects_cutoff, keys.cut_node),
        (!m.is_improving, keys.not_improving),
        (m.hash_move_captures, keys.hash_capture),
    ];
    let less = [
        (m.is_principal, keys.principal),
        (m.was_principal, keys.once_principal),
        (m.gives_check, keys.check),
        (m.is_killer, keys.killer),
        (!m.is_quiet, keys.tactical),
    ];
    let sum = |terms: &[(bool, u32)]| {
        terms.iter().map(|&(holds, term)| i32::from(holds) * term as i32).sum::<i32>()
    };
    ((usual_terms(m.depth, m.number, m.history, keys) + sum(&more) - sum(&less)) / PLY)
        .min(m.depth.0 - 2)
        .max(0)
}

#[cfg(test)]
mod tests {
    use super::super::reductions::tests::LATE;
    use super::*;

    fn plies(m: LateMove) -> i32 {
        let keys = GradeKeys {
            constant: 50,
            growth: 40,
            cut_node: 100,
            not_improving: 0,
            hash_capture: 0,
            check: 200,
            history: 100,
            ..GradeKeys::default()
        };
        graded_reduction(&m, &keys)
    }

    #[test]
    fn the_terms_are_summed_and_rounded_down() {
        // 0.5 + 0.4 ln(12) ln(20) + 1 is 4.48.
        assert_eq!(plies(LATE), 4);
        assert_eq!(plies(LateMove { gives_check: true, ..LATE }), 2);
        assert_eq!(plies(LateMove { history: -HISTORY_LIMIT * 3 / 4, ..LATE }), 5);
    }

    #[test]
    fn a_first_move_is_not_reduced_and_no_move_gains_depth_or_loses_all() {
        assert_eq!(plies(LateMove { number: 1, ..LATE }), 0);
        assert_eq!(plies(LateMove { number: 2, history: 3 * HISTORY_LIMIT, gives_check: true, ..LATE }), 0);
        assert_eq!(plies(LateMove { depth: Depth(3), ..LATE }), 1);
    }
}
