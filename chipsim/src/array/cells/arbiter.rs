//! The arbiter: a knock-out tree of 63 comparators, six levels deep.

use std::cmp::Reverse;

use super::wires::Signal;
use crate::array::rank::place;
use crate::chess::Square;

/// The requesting cell with the highest priority, or among equals the first in the fixed rank.
pub(super) fn arbitrate(requests: &Signal, priority: impl Fn(Square) -> usize) -> Square {
    let strength = |square| (priority(square), Reverse(place(square)));
    let mut bids: [Option<Square>; 64] =
        std::array::from_fn(|index| requests[index].then(|| Square::new(index)));
    for comparators in [32, 16, 8, 4, 2, 1] {
        for index in 0..comparators {
            bids[index] = match (bids[2 * index], bids[2 * index + 1]) {
                (Some(left), Some(right)) => {
                    Some(if strength(left) > strength(right) { left } else { right })
                }
                (left, right) => left.or(right),
            };
        }
    }
    bids[0].unwrap_or_default()
}
