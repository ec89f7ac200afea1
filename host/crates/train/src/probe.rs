//! The tuners' shallow searches, which carry up the position whose evaluation is the score. They are the host's, in
//! software, because a chip's reply holds no line.

use chipsim::evaluation::{Tables, Units};
use chipsim::pruning::Idea;
use chipsim::{Depth, Score, Window};
use search::{Limits, Machine, SoftwareSearch};
use shakmaty::{Chess, Move, Position};

/// Only positions made to explode need a quiescence search of more than this, and they teach nothing.
const MOST_POSITIONS: u64 = 20_000;

/// A search's score, and where it comes from.
pub struct Found {
    pub score: Score,
    /// Absent if the line ends the game, or the score lies outside the window.
    pub leaf: Option<Chess>,
}

pub struct Probe(SoftwareSearch);

impl Probe {
    pub fn new(units: Units, tables: &Tables) -> Probe {
        let mut machine = Machine::default();
        let keys = &mut machine.evaluation;
        Units {
            placement: keys.placement,
            pawn_structure: keys.pawn_structure,
            passed_pawns: keys.passed_pawns,
            files: keys.files,
            mobility: keys.mobility,
        } = units;
        machine.search.check_extension = false;
        // Losing captures are skipped in the quiescence search alone.
        (machine.pruning.on[Idea::SeePruning], machine.pruning.margins.pruning_depth) = (true, 0);
        let search = SoftwareSearch::new(&machine, &tables.clone().into(), &Limits::default());
        Probe(search.expect("the keys are in range"))
    }

    /// The end of the quiescence search's best line, unless that is the end of the game.
    pub fn quiet_leaf(&mut self, position: &Chess) -> Option<Chess> {
        self.search(position.clone(), 0, Window::FULL).leaf
    }

    /// The worth of a move to its maker, with `depth` more plies before the captures.
    pub fn after(&mut self, position: &Chess, played: Move, depth: i32, window: Window) -> Found {
        let mut next = position.clone();
        next.play_unchecked(played);
        let found = self.search(next, depth, -window);
        Found { score: -found.score, ..found }
    }

    fn search(&mut self, mut position: Chess, depth: i32, window: Window) -> Found {
        let most = MOST_POSITIONS.saturating_mul(8u64.saturating_pow(depth.unsigned_abs()));
        let Some((score, line)) = self.0.search(position.clone(), Depth(depth), window, most) else {
            return Found { score: window.beta, leaf: None };
        };
        line.into_iter().for_each(|m| position.play_unchecked(m));
        let is_evaluation = window.alpha < score && score < window.beta && !position.is_game_over();
        Found { score, leaf: is_evaluation.then_some(position) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use plywire_io::formats::fen;

    fn leaf(text: &str) -> Option<String> {
        let mut probe = Probe::new(Units::default(), &Tables::material());
        probe.quiet_leaf(&fen::parse(text).unwrap()).map(|leaf| leaf.board().to_string())
    }

    #[test]
    fn the_leaf_is_the_end_of_the_best_exchange() {
        // Pawn takes knight and is taken; the queen leaves the guarded pawn alone.
        assert_eq!(leaf("4k3/8/2p5/3n4/4P3/8/8/4K3 w - -").unwrap(), "4k3/8/8/3p4/8/8/8/4K3");
        assert_eq!(leaf("4k3/8/2p5/3p4/8/8/8/3QK3 w - -").unwrap(), "4k3/8/2p5/3p4/8/8/8/3QK3");
    }

    #[test]
    fn a_capture_that_mates_leaves_no_leaf() {
        assert_eq!(leaf("3r2k1/5ppp/8/8/8/8/8/3RK3 w - -"), None);
    }
}
