//! The results that need no search: draws by rule, mates that cannot be bettered, and endgame tables.

use chipsim::{MAX_PLY, Score, Window};
use shakmaty::Position;

use super::{Node, Strand};
use crate::FIFTY_MOVES;

/// The rules that the chip lacks. Only an audit ever switches one off.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Rules {
    pub castling: bool,
    pub repetition: bool,
    pub fifty_move: bool,
    pub insufficient_material: bool,
}

impl Rules {
    pub const ALL: Rules =
        Rules { castling: true, repetition: true, fifty_move: true, insufficient_material: true };
}

impl Strand<'_> {
    #[inline]
    pub(super) fn known_result(&mut self, node: &Node, window: Window) -> Option<Score> {
        if self.is_drawn(node) {
            return Some(Score::DRAW);
        }
        let ply = self.path.ply();
        if -Score::mate_at(ply) >= window.beta {
            return Some(-Score::mate_at(ply));
        }
        if Score::mate_at(ply + 1) <= window.alpha {
            return Some(Score::mate_at(ply + 1));
        }
        if ply == MAX_PLY - 1 {
            return Some(self.evaluate(node));
        }
        self.probe_tablebase(node)
    }

    #[inline]
    pub(super) fn is_drawn(&self, node: &Node) -> bool {
        let (rules, position) = (self.host.rules.get(), &node.position);
        let board = position.board();
        rules.repetition && self.path.repeats(node.reversible_plies)
            || rules.fifty_move && position.halfmoves() >= FIFTY_MOVES && !position.is_checkmate()
            || rules.insufficient_material
                && (board.pawns() | board.rooks_and_queens()).is_empty()
                && position.is_insufficient_material()
    }

    #[inline]
    fn probe_tablebase(&self, node: &Node) -> Option<Score> {
        let (tablebase, position) = (self.host.tablebase.as_ref()?, &node.position);
        if position.halfmoves() > 0 || position.board().occupied().count() > tablebase.max_pieces() {
            return None;
        }
        // A mate on the board is worth more than the table's word for a win.
        let verdict = tablebase.probe(position).filter(|_| !position.is_checkmate())?;
        self.host.hardware.borrow_mut().meter.statistics.tablebase_hits += 1;
        Some(verdict.score(self.path.ply()))
    }
}
