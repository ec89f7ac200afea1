//! One pass through the array, as a probe sees it.

use crate::array::{Array, Cells};
use crate::chess::{Board, Role, Square, squares};

/// Who transmits, who answers and whom the arbiter picks. A plane has a bit for each square, a1's lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LookUp {
    /// The cells that transmit.
    pub senders: u64,
    /// Whether they transmit as every piece at once, and not as what stands on them.
    pub as_every_piece: bool,
    /// The cells whose answers reach the arbiter.
    pub answers: u64,
    /// The cells that would answer but for the mask.
    pub masked: u64,
    /// The arbiter's choice.
    pub choice: Option<Square>,
}

impl LookUp {
    /// Each signal's sender and the last cell that it comes to, on the wires of the 64 cells.
    pub fn rays(&self, board: &Board) -> Vec<(Square, Square)> {
        let from = |sender: Square| {
            let heard = Cells::hearers(board, sender, self.as_every_piece);
            let is_last = move |&cell: &Square| {
                let files = cell.file() as i32 - sender.file() as i32;
                let ranks = cell.rank() as i32 - sender.rank() as i32;
                let is_jump = (files * ranks).abs() == 2;
                is_jump
                    || cell
                        .offset((files.signum(), ranks.signum()))
                        .is_none_or(|next| heard & next.bit() == 0)
            };
            squares(heard).filter(is_last).map(move |end| (sender, end))
        };
        squares(self.senders).flat_map(from).collect()
    }

    /// The mover's pieces transmit.
    pub(crate) fn for_victim<A: Array>(board: &Board, answers: u64, choice: Option<Square>) -> LookUp {
        let masked = A::radiate(board) & !answers;
        LookUp { senders: board.mine, as_every_piece: false, answers, masked, choice }
    }

    /// The victim's square transmits.
    pub(crate) fn for_aggressor<A: Array>(board: &Board, victim: Square, answers: u64) -> LookUp {
        let is_capture = board.theirs & victim.bit() != 0;
        let all = if is_capture { A::capturers(board, victim) } else { A::movers(board, victim) };
        let choice = (answers != 0).then(|| A::cheapest(board, answers).0);
        LookUp { senders: victim.bit(), as_every_piece: true, answers, masked: all & !answers, choice }
    }

    /// The mover's king transmits.
    pub(crate) fn for_check<A: Array>(board: &Board) -> LookUp {
        let senders = board.plane(Role::King) & board.mine;
        let answers = A::attackers(board, Square::lowest(senders), board.occupied()) & board.theirs;
        LookUp { senders, as_every_piece: true, answers, masked: 0, choice: None }
    }

    /// The enemy king transmits.
    pub(crate) fn for_quiet_checks<A: Array>(board: &Board) -> LookUp {
        let answers = A::checking_squares(board).iter().fold(0, |all, plane| all | plane) & !board.occupied();
        let senders = board.plane(Role::King) & board.theirs;
        LookUp { senders, as_every_piece: true, answers, masked: 0, choice: None }
    }
}
