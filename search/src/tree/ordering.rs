//! The order of a node's moves: the hash move, captures by victim and aggressor, killers, and quiet moves
//! by their history. With `handoff = "moves"` the chip chooses all but the first, and the host adds castling.

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use chipsim::{MoveCode, exchange_gains};
use shakmaty::{Chess, Move, MoveList, Position, Rank, Role, attacks};

use super::history::HistoryRows;
use super::moves::NodeContext;
use super::{Host, Node, Searched, Strand};
use crate::Handoff;
use crate::translate::{is_quiet, legal_move, move_code};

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
                Stage::Unlisted => {
                    self.list(context);
                    self.take(context.hash_move);
                    let asks_chip = strand.host.machine.search.handoff == Handoff::Moves;
                    self.stage = if asks_chip { Stage::Chip(MoveCode::NONE) } else { Stage::Unranked };
                }
                Stage::Chip(after) => match strand.ask_for_move(after, self.captures_only)? {
                    MoveCode::NONE => {
                        debug_assert!(self.moves.iter().all(|m| m.is_castle()));
                        self.stage = Stage::Unranked;
                    }
                    code => {
                        self.stage = Stage::Chip(code);
                        if let Some(m) = self.take(code).filter(|&m| !self.is_pruned_quiet(context, m)) {
                            return Ok(Some(m));
                        }
                    }
                },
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

    #[inline]
    fn allows(&self, context: &NodeContext, m: Move) -> bool {
        (!self.captures_only || m.promotion().map_or(m.is_capture(), |role| role == Role::Queen))
            && context.only.is_none_or(|only| only.contains(&m))
            && (self.castles || !m.is_castle())
            && move_code(m) != context.excluded
    }

    fn list(&mut self, context: &NodeContext) {
        let position = &context.node.position;
        let may_promote = (position.our(Role::Pawn) & position.turn().relative_rank(Rank::Seventh)).any();
        let moves = if self.captures_only && !may_promote {
            position.capture_moves()
        } else {
            position.legal_moves()
        };
        let allows_all = !self.captures_only
            && self.castles
            && context.only.is_none()
            && context.excluded == MoveCode::NONE;
        // A whole list is kilobytes long, so only its moves are copied.
        for &m in &moves {
            if allows_all || self.allows(context, m) {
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

fn rank_tactical(node: &Node, m: Move, sorts_exchanges: bool) -> i32 {
    let queening =
        if m.promotion() == Some(Role::Queen) { Role::Queen as i32 - Role::Pawn as i32 } else { 0 };
    let gain = m.capture().map_or(0, |role| role as i32) + queening;
    let is_losing = m.promotion().is_some_and(|role| role != Role::Queen)
        || sorts_exchanges && !exchange_gains(&node.board, move_code(m), 0);
    8 * gain - m.role() as i32 + if is_losing { LOSING_CAPTURE } else { CAPTURE }
}
