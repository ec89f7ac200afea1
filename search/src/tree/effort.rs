//! The positions that each root move has taken. A best move that takes nearly all has no rival.

use shakmaty::Move;

#[derive(Default)]
pub(crate) struct Effort {
    by_move: Vec<(Move, u64)>,
    booked: u64,
}

impl Effort {
    /// Books to a move the positions since the last one ended. Of moves searched together that is only a guess.
    pub fn book(&mut self, m: Move, positions_so_far: u64) {
        let positions = positions_so_far.saturating_sub(self.booked);
        self.booked += positions;
        match self.by_move.iter_mut().find(|(known, _)| *known == m) {
            Some((_, total)) => *total += positions,
            None => self.by_move.push((m, positions)),
        }
    }

    pub fn share(&self, m: Option<&Move>) -> f64 {
        let found = self.by_move.iter().find(|(known, _)| Some(known) == m);
        found.map_or(0.0, |&(_, positions)| positions as f64 / self.booked.max(1) as f64)
    }
}
