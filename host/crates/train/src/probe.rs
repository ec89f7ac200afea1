//! A shallow alpha-beta search that carries up the position whose evaluation is the score.
//!
//! The tuners ask this of every move of thousands of positions, round after round. The machine's own search would
//! take over ten times as long, and every change to it would change the training data.

use std::cmp::Reverse;

use chipsim::evaluation::{Evaluator, Tables, Units};
use chipsim::{Score, Window};
use shakmaty::{Chess, Move, MoveList, Position, Role};

/// Captures are followed this far. Only positions made to explode need more.
const CAPTURE_PLIES: i32 = 12;
/// After this many captures only those on the last square are tried.
const FREE_CAPTURE_PLIES: i32 = 4;

/// A search's score, and where it comes from.
pub struct Found {
    pub score: Score,
    /// Absent if the line ends the game, or the score lies outside the window.
    pub leaf: Option<Chess>,
}

pub struct Probe(Evaluator);

impl Probe {
    pub fn new(units: Units, tables: &Tables) -> Probe {
        let mut evaluator = Evaluator::new(units);
        evaluator.load(0, tables.entries());
        Probe(evaluator)
    }

    /// The end of the capture search's best line, unless that is the end of the game.
    pub fn quiet_leaf(&mut self, position: &Chess) -> Option<Chess> {
        self.search(position, None, 0, Window::FULL).leaf
    }

    /// The worth of a move to its maker, with `depth` more plies before the captures.
    pub fn after(&mut self, position: &Chess, played: Move, depth: i32, window: Window) -> Found {
        let mut next = position.clone();
        next.play_unchecked(played);
        let found = self.search(&next, Some(played), depth, -window);
        Found { score: -found.score, ..found }
    }

    fn search(&mut self, position: &Chess, last: Option<Move>, depth: i32, mut window: Window) -> Found {
        let mut best = Found { score: -Score::INFINITE, leaf: None };
        let may_stand = depth <= 0 && (!position.is_check() || depth <= -CAPTURE_PLIES);
        if may_stand {
            best.score = self.0.evaluate(&search::chip_board(position));
            if best.score >= window.beta {
                return best;
            }
            best.leaf = (best.score > window.alpha).then(|| position.clone());
        }
        let mut moves = position.legal_moves();
        if moves.is_empty() {
            return Found {
                score: if position.is_check() { -Score::mate_at(0) } else { Score::DRAW },
                leaf: None,
            };
        }
        if may_stand {
            keep_captures(&mut moves, position, last, depth);
        }
        moves.sort_by_key(|m| (Reverse((m.promotion(), m.capture())), m.role()));
        for m in moves {
            window.alpha = window.alpha.max(best.score);
            let found = self.after(position, m, depth - 1, window);
            if found.score > best.score {
                best = found;
            }
            if best.score >= window.beta {
                break;
            }
        }
        best
    }
}

/// Keeps queen promotions, and captures other than those of a guarded piece by one worth more than victim and guard.
fn keep_captures(moves: &mut MoveList, position: &Chess, last: Option<Move>, depth: i32) {
    let board = position.board();
    let worth = |role: Role| chipsim::Role::ALL[role as usize - 1].worth();
    let is_futile = |m: Move, victim: Role| {
        let mut guards = board.attacks_to(m.to(), !position.turn(), board.occupied()).into_iter();
        let loses_to = |guard: Role| guard != Role::King && worth(victim) + worth(guard) < worth(m.role());
        guards.any(|square| board.role_at(square).is_some_and(loses_to))
    };
    moves.retain(|&mut m| {
        let in_reach = depth > -FREE_CAPTURE_PLIES || last.is_some_and(|last| last.to() == m.to());
        let gains = match m.promotion() {
            Some(role) => role == Role::Queen,
            None => m.capture().is_some_and(|victim| !is_futile(m, victim)),
        };
        depth > -CAPTURE_PLIES && in_reach && gains
    });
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
