//! A position's terms, without the zeros.

use chipsim::evaluation::{FULL_PHASE, Terms, Units};
use shakmaty::{Chess, Color, Position};

use search::weights::Pair;

/// Table entries in rising order, each with the factors of its middlegame and endgame value.
pub type Row = Vec<(usize, Pair)>;

/// The terms of one position, in four bytes each.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Vector {
    counts: Box<[(u16, i16)]>,
    phase: i32,
}

impl Vector {
    /// The terms of a position as `side` sees it.
    pub fn of(position: &Chess, side: Color, units: Units) -> Vector {
        let terms = Terms::of(&search::chip_board(position), units);
        let sign = if position.turn() == side { 1 } else { -1 };
        let counts = (0..).zip(&terms.counts).filter(|&(_, &count)| count != 0);
        let counts = counts.map(|(entry, &count)| (entry, sign * count as i16));
        Vector { counts: counts.collect(), phase: terms.phase }
    }

    /// The vector times the entries of the tables: the score, with nothing rounded.
    pub fn score(&self, entries: &[Pair]) -> f64 {
        let (mut middlegame, mut endgame) = (0.0, 0.0);
        for &(entry, count) in &self.counts {
            middlegame += f64::from(count) * entries[usize::from(entry)][0];
            endgame += f64::from(count) * entries[usize::from(entry)][1];
        }
        endgame + (middlegame - endgame) * self.middlegame_share()
    }

    pub fn row(&self) -> Row {
        let share = self.middlegame_share();
        let factors = |count: f64| [count * share, count * (1.0 - share)];
        self.counts.iter().map(|&(entry, count)| (entry.into(), factors(count.into()))).collect()
    }

    /// The row of the difference between two positions' scores.
    pub fn minus(&self, other: &Vector) -> Row {
        let mut row = self.row();
        row.extend(other.row().into_iter().map(|(entry, factors)| (entry, factors.map(|factor| -factor))));
        row.sort_by_key(|&(entry, _)| entry);
        row.dedup_by(|later, kept| {
            let is_same_entry = later.0 == kept.0;
            if is_same_entry {
                kept.1 = [kept.1[0] + later.1[0], kept.1[1] + later.1[1]];
            }
            is_same_entry
        });
        row.retain(|&(_, factors)| factors != [0.0; 2]);
        row
    }

    fn middlegame_share(&self) -> f64 {
        f64::from(self.phase) / f64::from(FULL_PHASE)
    }
}

#[cfg(test)]
mod tests {
    use chipsim::evaluation::Evaluator;
    use rand::seq::IndexedRandom;

    use super::*;
    use search::weights::{BUILT_IN, Weights};

    /// Half a centipawn for each use of a rounded entry, and one for the blend.
    fn rounding(vector: &Vector) -> f64 {
        1.0 + 0.5 * vector.counts.iter().map(|&(_, count)| f64::from(count.abs())).sum::<f64>()
    }

    #[test]
    fn the_vector_times_the_weights_is_the_chips_score() {
        let mut random = crate::data::random_stream(1, 0);
        for (name, _) in BUILT_IN {
            let weights = Weights::built_in(name).unwrap();
            let (entries, mut evaluator) = (weights.expanded(), Evaluator::new(Units::ALL));
            evaluator.load(0, weights.tables().entries());
            let mut position = Chess::default();
            for _ in 0..300 {
                let Some(&played) = position.legal_moves().choose(&mut random) else { break };
                position.play_unchecked(played);
                let vector = Vector::of(&position, position.turn(), Units::ALL);
                let chip = f64::from(evaluator.evaluate(&search::chip_board(&position)).0);
                assert!((vector.score(&entries) - chip).abs() <= rounding(&vector), "{name}: {position:?}");
            }
        }
    }
}
