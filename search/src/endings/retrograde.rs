//! Retrograde analysis of the endings of up to four men.
//!
//! A queen needs up to 35 moves against a rook, and no rule of thumb finds them. So the host solves the root's
//! ending, and first those that it can turn into. Black's wins are White's with the colours swapped.

use std::cell::Cell;

use shakmaty::{Chess, Color, Move, Position};

use super::layout::Layout;
use super::ranking::Ranking;
use super::table::{Ending, Known, Metric, Table, Tables, table_of};
use crate::{Distance, Game, Verdict};

const MOST_MEN: usize = 4;
/// No one game needs so many tables. Beyond it they are all forgotten.
const MOST_TABLES: usize = 1000;

/// The endings that have been solved, or begun.
#[derive(Default)]
pub(crate) struct Retrograde {
    tables: Tables,
}

impl Retrograde {
    /// Ranks a root's moves, unless it has too many men or the analysis is not far enough. `pay` is told the layouts
    /// and positions that have been looked at, and says whether to go on.
    pub fn rank(
        &mut self,
        game: &Game,
        candidates: &[Move],
        count: usize,
        mut pay: impl FnMut(usize) -> bool,
    ) -> Option<Ranking> {
        let root = game.position();
        if root.board().occupied().count() > MOST_MEN || root.castles().any() {
            return None;
        }
        self.forget_others(root);
        loop {
            let (ranking, missing, probes) = self.try_ranking(game, candidates, count);
            let mut may_go_on = pay(probes);
            let Some(missing) = missing else { return ranking };
            while may_go_on && !self.tables.get(&missing).is_some_and(Table::is_finished) {
                may_go_on = pay(self.advance(missing));
            }
            if !self.tables.get(&missing).is_some_and(Table::is_finished) {
                return ranking;
            }
        }
    }

    /// Distances take eight times the memory of results, so they are kept only for the root's ending and for three men.
    fn forget_others(&mut self, root: &Chess) {
        let roots = Color::ALL.map(|winner| Ending::of(Layout::of(root, winner).0, Metric::Result).men);
        let has_room = self.tables.len() < MOST_TABLES;
        self.tables.retain(|Ending { men, metric }, _| {
            has_room && (*metric == Metric::Result || men.contains(&None) || roots.contains(men))
        });
    }

    /// The ranking as far as it is known, the table that would take it further, and the number of probes.
    fn try_ranking(
        &self,
        game: &Game,
        candidates: &[Move],
        count: usize,
    ) -> (Option<Ranking>, Option<Ending>, usize) {
        let (missing, probes) = (Cell::new(None), Cell::new(0));
        let probe = |position: &Chess, winners: &[Color], metric| {
            probes.set(probes.get() + 1);
            self.distance(position, winners, metric).map_err(|ending| missing.set(Some(ending))).ok()
        };
        let mut ranking = Ranking::new(game, candidates, count, &|position| {
            probe(
                position,
                &Color::ALL,
                if position.halfmoves() == 0 { Metric::Result } else { Metric::Zeroing },
            )
        });
        if let Some(ranking) = ranking.as_mut().filter(|_| game.position().board().pawns().is_empty()) {
            for winner in Color::ALL {
                ranking.add_mates(game, winner, &|position| probe(position, &[winner], Metric::Mate));
            }
        }
        (ranking, missing.get(), probes.get())
    }

    /// A win for any but `winners` counts as a draw.
    fn distance(&self, position: &Chess, winners: &[Color], metric: Metric) -> Known<Distance> {
        if position.legal_ep_square().is_some() {
            // The tables know no en passant, but such a position has just seen a pawn move and needs only its result.
            let mut verdict = Verdict::Loss;
            for m in position.legal_moves() {
                verdict = verdict.max(-self.distance(&super::after(position, m), winners, metric)?.verdict);
            }
            return Ok(Distance { verdict, plies: 0 });
        }
        for &winner in winners {
            let ((layout, king), is_on_move) = (Layout::of(position, winner), position.turn() == winner);
            let table = table_of(&self.tables, layout, metric)?;
            if let Some(plies) =
                table.and_then(|table| table.plies(Color::from_white(is_on_move), layout, king))
            {
                let verdict = if is_on_move { Verdict::Win } else { Verdict::Loss };
                return Ok(Distance { verdict, plies: plies.into() });
            }
        }
        Ok(Distance::DRAW)
    }

    /// Takes one step in an ending, or in the first that it waits for.
    fn advance(&mut self, ending: Ending) -> usize {
        let mut table = self.tables.remove(&ending).unwrap_or_else(|| Table::new(ending));
        let stepped = table.step(&self.tables);
        self.tables.insert(ending, table);
        stepped.unwrap_or_else(|needed| self.advance(needed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::position;

    fn solved(solver: &mut Retrograde, fen: &str, metric: Metric) -> Distance {
        loop {
            match solver.distance(&position(fen), &Color::ALL, metric) {
                Ok(distance) => return distance,
                Err(missing) => solver.advance(missing),
            };
        }
    }

    #[test]
    fn the_longest_wins_are_the_known_ones() {
        for (fen, metric, longest_moves) in [
            ("8/8/8/3k4/8/8/8/KQ6 w - -", Metric::Mate, 10),
            ("8/8/8/3k4/8/8/8/KR6 w - -", Metric::Mate, 16),
            ("8/8/8/3k4/8/8/8/KBB5 w - -", Metric::Mate, 19),
            ("8/8/8/3k4/8/8/8/KBN5 w - -", Metric::Mate, 33),
            ("8/8/8/3k3r/8/8/8/KQ6 w - -", Metric::Mate, 35),
            ("8/8/8/3k3r/8/8/8/KQ6 w - -", Metric::Zeroing, 31),
            ("k7/8/8/8/8/8/7n/KR6 w - -", Metric::Mate, 40),
            ("k7/8/8/8/8/8/7n/KR6 w - -", Metric::Zeroing, 27),
        ] {
            let mut solver = Retrograde::default();
            solved(&mut solver, fen, metric);
            let table = &solver.tables[&Ending::of(Layout::of(&position(fen), Color::White).0, metric)];
            assert_eq!(table.longest_win(), Some(2 * longest_moves - 1), "{fen}");
        }
    }
}
