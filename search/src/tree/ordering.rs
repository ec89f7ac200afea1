//! The order of a node's moves: the hash move, captures by victim and aggressor, killers, and quiet moves
//! by their history. With `handoff = "moves"` the chip chooses all but the first, and the host adds castling.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use chipsim::{MoveCode, exchange_gains};
use shakmaty::fen::Fen;
use shakmaty::{Chess, EnPassantMode, Move, MoveList, Position, Rank, Role, attacks};

use super::history::HistoryRows;
use super::moves::NodeContext;
use super::{Host, Node, Searched, Strand};
use crate::hardware::Halt;
use crate::translate::{is_quiet, legal_move, move_code};
use crate::{Handoff, SearchError};

/// No less than a [`MoveList`] holds.
const MOST_MOVES: usize = 288;
const CAPTURE: i32 = 3 << 20;
const KILLER: i32 = 2 << 20;
const LOSING_CAPTURE: i32 = -(1 << 20);

#[derive(Clone, Copy)]
enum Stage {
    HashMove,
    /// The hash move often cuts off, so the others are not listed before it has failed to.
    Unlisted,
    /// The last move that the chip gave.
    Chip(MoveCode),
    Unranked,
    Ranked,
}

pub(super) struct Picker {
    moves: MoveList,
    ranks: ArrayVec<i32, MOST_MOVES>,
    stage: Stage,
    captures_only: bool,
    castles: bool,
    killers: [MoveCode; 2],
    spares_checks: bool,
    has_dropped_quiets: bool,
    pub skips_quiets: bool,
    pub hash_move_captures: bool,
}

/// Whether the piece that moves will attack the enemy king.
#[inline]
fn checks_directly(position: &Chess, m: Move) -> bool {
    let attacked = attacks::attacks(m.to(), m.role().of(position.turn()), position.board().occupied());
    (attacked & position.their(Role::King)).any()
}

impl Picker {
    #[inline]
    pub fn new(context: &NodeContext, captures_only: bool, host: &Host) -> Picker {
        Picker {
            moves: MoveList::new(),
            ranks: ArrayVec::new(),
            stage: Stage::HashMove,
            captures_only,
            castles: host.rules.get().castling,
            killers: [MoveCode::NONE; 2],
            spares_checks: host.machine.search.quiet_checks && context.static_evaluation.is_some(),
            has_dropped_quiets: false,
            skips_quiets: false,
            hash_move_captures: false,
        }
    }

    pub fn is_killer(&self, m: Move) -> bool {
        self.killers.contains(&move_code(m))
    }

    /// Whether a move is one of the quiet moves that are no longer wanted.
    #[inline]
    pub fn is_pruned_quiet(&self, context: &NodeContext, m: Move) -> bool {
        self.skips_quiets
            && is_quiet(m)
            && !(self.spares_checks && checks_directly(&context.node.position, m))
    }

    pub fn next(&mut self, strand: &mut Strand, context: &NodeContext) -> Searched<Option<Move>> {
        loop {
            match self.stage {
                Stage::HashMove => {
                    self.stage = Stage::Unlisted;
                    let found = legal_move(&context.node.position, context.hash_move);
                    if let Some(m) = found.filter(|&m| self.allows(context, m)) {
                        self.hash_move_captures = m.is_capture();
                        return Ok(Some(m));
                    }
                }
                Stage::Unlisted if strand.host.machine.search.handoff == Handoff::Moves => {
                    self.list(context, |picker, m| picker.is_of_its_kind(m));
                    self.stage = Stage::Chip(MoveCode::NONE);
                }
                Stage::Unlisted => {
                    let is_choosy =
                        !self.castles || context.only.is_some() || context.excluded != MoveCode::NONE;
                    let allows_all = !self.captures_only && !is_choosy;
                    self.list(context, |picker, m| allows_all || picker.allows(context, m));
                    self.take(context.hash_move);
                    self.stage = Stage::Unranked;
                }
                Stage::Chip(after) => {
                    let code = strand.ask_for_move(after, self.captures_only)?;
                    if let Some(m) = self.take_from_chip(context, code)? {
                        return Ok(Some(m));
                    }
                }
                Stage::Unranked => {
                    self.killers = strand.host.memory.history.killers(strand.path.ply());
                    let rows = strand.history_rows(context.node);
                    let sorts_exchanges = strand.host.machine.search.exchange_ordering && !self.captures_only;
                    for &m in &self.moves {
                        self.ranks.push(if is_quiet(m) {
                            self.rank_quiet(&rows, m)
                        } else {
                            rank_tactical(context.node, m, sorts_exchanges)
                        });
                    }
                    self.stage = Stage::Ranked;
                }
                Stage::Ranked => return Ok(self.take_best(context)),
            }
        }
    }

    /// Checks a move of the chip's against the host's list, and returns it if it is to be searched. The chip
    /// must give each legal move but castling exactly once.
    fn take_from_chip(&mut self, context: &NodeContext, code: MoveCode) -> Searched<Option<Move>> {
        let is_new = |picker: &Picker, m| picker.allows(context, m) && move_code(m) != context.hash_move;
        if code == MoveCode::NONE {
            if let Some(&missing) = self.moves.iter().find(|m| !m.is_castle()) {
                return Err(chip_fault(context.node, "left out", move_code(missing)));
            }
            for index in (0..self.moves.len()).rev() {
                if !is_new(self, self.moves[index]) {
                    self.moves.swap_remove(index);
                }
            }
            self.stage = Stage::Unranked;
            return Ok(None);
        }
        let Some(m) = self.take(code).filter(|m| !m.is_castle()) else {
            return Err(chip_fault(context.node, "wrongly gave", code));
        };
        self.stage = Stage::Chip(code);
        Ok((is_new(self, m) && !self.is_pruned_quiet(context, m)).then_some(m))
    }

    /// The capture search takes only captures and promotions to a queen.
    #[inline]
    fn is_of_its_kind(&self, m: Move) -> bool {
        !self.captures_only || m.promotion().map_or(m.is_capture(), |role| role == Role::Queen)
    }

    #[inline]
    fn allows(&self, context: &NodeContext, m: Move) -> bool {
        self.is_of_its_kind(m)
            && context.only.is_none_or(|only| only.contains(&m))
            && (self.castles || !m.is_castle())
            && move_code(m) != context.excluded
    }

    #[inline]
    fn list(&mut self, context: &NodeContext, is_wanted: impl Fn(&Picker, Move) -> bool) {
        let position = &context.node.position;
        let may_promote = (position.our(Role::Pawn) & position.turn().relative_rank(Rank::Seventh)).any();
        let moves = if self.captures_only && !may_promote {
            position.capture_moves()
        } else {
            position.legal_moves()
        };
        // A whole list is kilobytes long, so only its moves are copied.
        for &m in &moves {
            if is_wanted(self, m) {
                self.moves.push(m);
            }
        }
    }

    fn take(&mut self, code: MoveCode) -> Option<Move> {
        let index =
            (code != MoveCode::NONE).then(|| self.moves.iter().position(|&m| move_code(m) == code))??;
        Some(self.moves.swap_remove(index))
    }

    fn take_best(&mut self, context: &NodeContext) -> Option<Move> {
        if self.skips_quiets && !std::mem::replace(&mut self.has_dropped_quiets, true) {
            for index in (0..self.moves.len()).rev() {
                if self.is_pruned_quiet(context, self.moves[index]) {
                    self.remove(index);
                }
            }
        }
        // With the index below the rank in one word, one pass without branches finds the first of the best.
        let keyed = (0u32..).zip(&self.ranks).map(|(index, &rank)| i64::from(rank) << 32 | i64::from(!index));
        let key = keyed.reduce(|best, key| select_unpredictable(key > best, key, best))?;
        Some(self.remove(!(key as u32) as usize))
    }

    #[inline]
    fn remove(&mut self, index: usize) -> Move {
        self.ranks.swap_remove(index);
        self.moves.swap_remove(index)
    }

    #[inline]
    fn rank_quiet(&self, rows: &HistoryRows, m: Move) -> i32 {
        let from_centre = |line: u32| (2 * line as i32 - 7).abs();
        match self.killers.iter().position(|&killer| killer == move_code(m)) {
            Some(slot) => KILLER - slot as i32,
            // As on the chip, ties go to the centre.
            None => {
                rows.history(m) - from_centre(m.to().file().into()).max(from_centre(m.to().rank().into()))
            }
        }
    }
}

#[cold]
fn chip_fault(node: &Node, deed: &str, code: MoveCode) -> Halt {
    let fault = format!("{deed} the move {code}");
    let fen = Fen::from_position(&node.position, EnPassantMode::Legal).to_string();
    Halt::Failed(Box::new(SearchError::ChipMoves { fault, fen }))
}

fn rank_tactical(node: &Node, m: Move, sorts_exchanges: bool) -> i32 {
    let queening =
        if m.promotion() == Some(Role::Queen) { Role::Queen as i32 - Role::Pawn as i32 } else { 0 };
    let gain = m.capture().map_or(0, |role| role as i32) + queening;
    let is_losing = m.promotion().is_some_and(|role| role != Role::Queen)
        || sorts_exchanges && !exchange_gains(&node.board, move_code(m), 0);
    8 * gain - m.role() as i32 + if is_losing { LOSING_CAPTURE } else { CAPTURE }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use chipsim::evaluation::Tables;
    use chipsim::{Depth, Simulator, Window};
    use shakmaty::CastlingMode;

    use super::*;
    use crate::hardware::{Chips, Hardware};
    use crate::tree::{HostMemory, Path, SearchTarget};
    use crate::{Game, Limits, Machine};

    /// The error of a host that searches one position while its chip holds another.
    fn complaint(on_host: &str, on_chip: &str) -> Option<String> {
        let [root, held] = [on_host, on_chip]
            .map(|fen| Node::new(fen.parse::<Fen>().unwrap().into_position(CastlingMode::Standard).unwrap()));
        let (mut machine, limits, evaluation) =
            (Machine::default(), Limits::default(), Tables::material().into());
        machine.search.handoff = Handoff::Moves;
        let chips = Chips::new(&machine, Simulator::default()).unwrap();
        let hardware = Hardware::start(&machine, chips, &evaluation, &limits, None).unwrap();
        let host = Rc::new(Host::new(&machine, &limits, HostMemory::new(&machine), hardware));
        let mut strand = Strand::main(&host, Path::new(&Game::new(root.position.clone())));
        strand.enter_root(&held).unwrap();
        let target = SearchTarget { depth: Depth(1), window: Window::FULL, expects_cutoff: false };
        match strand.search_root(&root, target, &root.position.legal_moves(), None) {
            Err(Halt::Failed(error)) => Some(error.to_string()),
            _ => None,
        }
    }

    #[test]
    fn a_wrong_or_missing_move_from_the_chip_is_an_error() {
        let (one_pawn, two_pawns) = ("7k/8/8/8/8/P7/8/K7 w - - 0 1", "7k/8/8/8/8/P6P/8/K7 w - - 0 1");
        assert_eq!(complaint(one_pawn, one_pawn), None);
        let wrong = format!("the chip wrongly gave the move h3h4 in the position {one_pawn}");
        assert_eq!(complaint(one_pawn, two_pawns), Some(wrong));
        let missing = format!("the chip left out the move h3h4 in the position {two_pawns}");
        assert_eq!(complaint(two_pawns, one_pawn), Some(missing));
    }
}
