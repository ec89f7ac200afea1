//! The nodes in which the host knows better than a chip, and so keeps for itself: endings, and positions in which
//! castling may give check.

use chipsim::{MAX_PLY, Score, Window};
use shakmaty::{Bitboard, CastlingSide, Chess, Color, Position, Rank, attacks};

use super::draws::FIFTY_MOVES;
use super::{Host, Node, Strand};
use crate::endings::{self, DRAWISH, Retrograde, STEP_LAYOUTS, WON};

/// With so few men, one move turns a draw into a win, and no margin holds.
const MOST_UNPRUNED_MEN: usize = 4;
/// The analysis knows only the stronger side's wins. The weaker side's are forks and skewers of at most so many plies.
const LONGEST_TRAP: usize = 8;
/// The analysis visits so many layouts for each position of the search. So a short search stays short, and has a
/// fair move to play if its time runs out first.
const LAYOUTS_PER_POSITION: u64 = 32;

impl Host {
    #[inline]
    pub(super) fn knows_ending(&self, node: &Node) -> bool {
        self.machine.search.endings && endings::is_ending(node.position.board())
    }

    #[inline]
    fn expects_castling_check(&self, node: &Node) -> bool {
        self.machine.search.castling_checks
            && node.position.castles().any()
            && Color::ALL.into_iter().any(|color| may_check_by_castling(&node.position, color))
    }

    /// Whether no chip may have a node.
    #[inline]
    pub(super) fn keeps(&self, node: &Node) -> bool {
        self.knows_ending(node) && endings::needs_judging(&node.position) || self.expects_castling_check(node)
    }

    /// Whether a node's evaluation is no ground for pruning.
    #[inline]
    pub(super) fn distrusts_evaluation(&self, node: &Node) -> bool {
        self.machine.search.endings && node.position.board().occupied().count() <= MOST_UNPRUNED_MEN
            || self.expects_castling_check(node)
    }
}

impl Strand<'_> {
    /// Takes the analysis of the root's ending further, if it can have one, in return for so many positions searched.
    /// The host pays for each layout as for a position. What is left undone goes on in the next search.
    pub fn analyse_ending(&mut self, root: &Chess, positions: u64) {
        let host = self.host;
        let mut kept = host.memory.retrograde.borrow_mut();
        let Some(analysis) = Retrograde::of(root, &mut kept) else { return };
        host.has_analysis.set(true);
        let (meter, cost) = (&host.hardware.borrow().meter, host.costs.position + host.costs.generation);
        let mut layouts = 0;
        while !analysis.is_finished()
            && layouts < positions.saturating_mul(LAYOUTS_PER_POSITION)
            && meter.deadline.is_none_or(|end| meter.now + self.work + cost * STEP_LAYOUTS as u64 <= end)
            && !meter.interrupt.is_due()
        {
            let visited = analysis.step() as u64;
            (layouts, self.work) = (layouts + visited, self.work + cost * visited);
        }
    }

    /// What retrograde analysis says of a node. A principal node that is won or lost gets its line too.
    pub(super) fn analysed_result(&mut self, node: &Node, window: Window) -> Option<Score> {
        let (host, position) = (self.host, &node.position);
        self.charge_evaluations(1);
        let analysis = host.memory.retrograde.borrow();
        let analysis = analysis.as_ref()?;
        let Some(plies) = analysis.plies_to_mate(position) else {
            return (self.path.ply() >= LONGEST_TRAP && analysis.settles(position)).then_some(Score::DRAW);
        };
        let is_in_time = plies == 0 || position.halfmoves().saturating_add(plies as u32) <= FIFTY_MOVES;
        let may_capture = position.us().more_than_one() && position.them().more_than_one();
        let score = if is_in_time && self.path.ply() + plies < MAX_PLY {
            if window.is_open() {
                self.variation.extend(analysis.line(position).into_iter().rev());
            }
            Score::mate_at(self.path.ply() + plies)
        } else if position.halfmoves() >= FIFTY_MOVES - LONGEST_TRAP as u32 && !is_in_time {
            // The search can see for itself whether anything is captured in time.
            return None;
        } else if is_in_time || may_capture {
            // A capture on the way may start the fifty moves anew.
            WON + (MAX_PLY - plies) as i32
        } else {
            DRAWISH - plies as i32
        };
        Some(if plies % 2 == 1 { score } else { -score })
    }
}

/// Whether a side's way to castle is clear, and the rook would then strike the enemy king. For a king that has
/// left home, and so can be driven, a square beside it is enough.
#[inline]
fn may_check_by_castling(position: &Chess, color: Color) -> bool {
    let (board, castles) = (position.board(), position.castles());
    let Some(target) = board.king_of(!color) else { return false };
    let is_abroad = color.relative_rank(target.rank()) < Rank::Seventh;
    let zone = if is_abroad { attacks::king_attacks(target).with(target) } else { Bitboard::from(target) };
    let blockers = board.occupied() & !board.kings();
    CastlingSide::ALL.into_iter().any(|side| {
        castles.has(color, side)
            && (castles.path(color, side) & blockers).is_empty()
            && (attacks::rook_attacks(side.rook_to(color), blockers) & zone).any()
    })
}
