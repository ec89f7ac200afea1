//! Chess as the host knows it, with castling, repetition and the fifty-move rule, and as it tells it to a chip.

mod game;
mod legal_moves;
mod node;
mod path;
mod translate;

pub use game::Game;
pub(crate) use legal_moves::{LegalMoves, legal_move};
pub(crate) use node::Node;
pub(crate) use path::Path;
use shakmaty::Position;
pub use translate::chip_board;
pub(crate) use translate::{chip_role, hash_key, is_quiet, move_code};

/// The half-moves without a capture or a pawn move that draw a game.
pub(crate) const FIFTY_MOVES: u32 = 100;

/// The rules that the chip lacks. Only an audit ever switches one off.
#[derive(Clone, Copy)]
pub(crate) struct Rules {
    pub castling: bool,
    pub repetition: bool,
    pub fifty_move: bool,
    pub insufficient_material: bool,
}

/// The rule by which a position is drawn.
#[derive(Clone, Copy)]
pub(crate) enum Draw {
    Repetition,
    FiftyMoves,
    InsufficientMaterial,
}

impl Rules {
    pub const ALL: Rules =
        Rules { castling: true, repetition: true, fifty_move: true, insufficient_material: true };

    /// Why the node at the end of a path is drawn, if it is.
    #[inline]
    pub fn draw(self, node: &Node, path: &Path) -> Option<Draw> {
        let (position, board) = (&node.position, node.position.board());
        if self.repetition && path.repeats(node.reversible_plies) {
            Some(Draw::Repetition)
        } else if self.fifty_move && position.halfmoves() >= FIFTY_MOVES && !position.is_checkmate() {
            Some(Draw::FiftyMoves)
        } else if self.insufficient_material
            && (board.pawns() | board.rooks_and_queens()).is_empty()
            && position.is_insufficient_material()
        {
            Some(Draw::InsufficientMaterial)
        } else {
            None
        }
    }
}

#[cfg(test)]
pub(crate) fn position(fen: &str) -> shakmaty::Chess {
    fen.parse::<shakmaty::fen::Fen>().unwrap().into_position(shakmaty::CastlingMode::Standard).unwrap()
}
