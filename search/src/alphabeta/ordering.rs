//! The order of a node's moves: the hash move, captures by MVV-LVA, killers, and quiet moves
//! by their history.

use arrayvec::ArrayVec;
use chipsim::pruning::Idea;
use chipsim::{MoveCode, see, with_best_instructions};
use shakmaty::{Bitboard, Chess, Move, MoveList, Position, Role, attacks};

use super::history::{HISTORY_LIMIT, HistoryRows};
use super::{NodeContext, Shared};
use crate::rules::{LegalMoves, Node, Path, is_quiet, legal_move, move_code};

/// No less than a [`MoveList`] holds, and a multiple of [`LANES`].
const MOST_MOVES: usize = 288;
/// The keys that are compared at once.
const LANES: usize = 16;
/// A key holds a move's rank above these bits, and in them its index, so that the greatest is the first of the best.
const INDEX_BITS: u32 = 9;
const INDEX_MASK: i32 = (1 << INDEX_BITS) - 1;
const NO_KEY: i32 = i32::MIN;
/// The points of a capture's history that make up for one step in its aggressor. A step in its victim takes eight.
const AGGRESSOR_STEP: i32 = 384;
const CAPTURE: i32 = 3 << 18;
const KILLER: i32 = 2 << 18;
const LOSING_CAPTURE: i32 = -(1 << 18);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    HashMove,
    /// The hash move often cuts off, so the others are not listed before it has failed to.
    Unlisted,
    Unranked,
    Ranked,
}

pub(crate) struct MovePicker {
    /// The moves still to be given.
    pub moves: MoveList,
    /// One for each move, and then [`NO_KEY`] up to a multiple of [`LANES`].
    keys: ArrayVec<i32, MOST_MOVES>,
    /// The destinations of the moves that were listed one by one.
    listed_to: Bitboard,
    hash_move: Option<Move>,
    stage: Stage,
    pub captures_only: bool,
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

impl MovePicker {
    #[inline(always)]
    pub fn new(shared: &Shared, context: &NodeContext, captures_only: bool) -> MovePicker {
        MovePicker {
            moves: MoveList::new(),
            keys: ArrayVec::new(),
            listed_to: Bitboard::EMPTY,
            hash_move: None,
            stage: Stage::HashMove,
            captures_only,
            castles: shared.rules.castling,
            killers: [MoveCode::NONE; 2],
            spares_checks: shared.parameters.pruning.on[Idea::QuietChecks]
                && context.static_evaluation.is_some(),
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

    #[inline]
    pub fn next(&mut self, shared: &Shared, path: &Path, context: &NodeContext) -> Option<Move> {
        if self.stage != Stage::Ranked {
            if let Some(m) = self.take_hash_move(context) {
                return Some(m);
            }
            self.prepare(shared, path, context);
        }
        self.take_best(context)
    }

    /// The hash move, if it is to be searched and this is the first call.
    #[inline]
    pub fn take_hash_move(&mut self, context: &NodeContext) -> Option<Move> {
        if self.stage != Stage::HashMove {
            return None;
        }
        self.stage = Stage::Unlisted;
        self.hash_move = legal_move(&context.node.position, context.hash_move);
        let m = self.hash_move.filter(|&m| self.allows(context, m))?;
        self.hash_move_captures = m.is_capture();
        Some(m)
    }

    fn prepare(&mut self, shared: &Shared, path: &Path, context: &NodeContext) {
        with_best_instructions(
            #[inline(always)]
            || {
                if self.is_unlisted() {
                    self.list(context);
                    self.take(self.hash_move);
                }
                self.rank(shared, path, context);
            },
        );
        self.stage = Stage::Ranked;
    }

    /// Whether the moves after the hash move are still to be generated. Another generator may then list them.
    #[inline]
    pub fn is_unlisted(&self) -> bool {
        self.stage == Stage::Unlisted
    }

    #[inline]
    pub fn list_one(&mut self, m: Move) {
        self.moves.push(m);
        self.listed_to.add(m.to());
    }

    /// Whether a move has come through [`MovePicker::list_one`].
    #[inline]
    pub fn has_listed(&self, m: Move) -> bool {
        self.listed_to.contains(m.to()) && self.moves.iter().rev().any(|listed| *listed == m)
    }

    /// Takes the list as the moves that are left.
    pub fn go_on_with_list(&mut self, context: &NodeContext) {
        self.take(self.hash_move);
        for index in (0..self.moves.len()).rev() {
            if !self.allows(context, self.moves[index]) {
                self.moves.swap_remove(index);
            }
        }
        self.stage = Stage::Unranked;
    }

    /// Gives no more moves.
    #[inline]
    pub fn end(&mut self) {
        self.moves.clear();
        self.stage = Stage::Ranked;
    }

    /// The quiescence search takes only captures and promotions to a queen.
    #[inline]
    pub fn is_of_its_kind(&self, m: Move) -> bool {
        !self.captures_only || m.promotion().map_or(m.is_capture(), |role| role == Role::Queen)
    }

    #[inline]
    pub fn allows(&self, context: &NodeContext, m: Move) -> bool {
        self.is_of_its_kind(m)
            && context.root.is_none_or(|root| root.moves.contains(&m))
            && (self.castles || !m.is_castle())
            && move_code(m) != context.excluded
    }

    #[inline(always)]
    fn list(&mut self, context: &NodeContext) {
        let legal = LegalMoves::of(&context.node.position, context.node.in_check);
        legal.for_each(
            self.captures_only,
            #[inline(always)]
            |m| self.moves.push(m),
        );
        if self.captures_only || !self.castles || context.root.is_some() || context.excluded != MoveCode::NONE
        {
            let mut kept = 0;
            for index in 0..self.moves.len() {
                self.moves[kept] = self.moves[index];
                kept += usize::from(self.allows(context, self.moves[index]));
            }
            self.moves.truncate(kept);
        }
    }

    #[inline(always)]
    fn rank(&mut self, shared: &Shared, path: &Path, context: &NodeContext) {
        self.killers = shared.memory.history.killers(path.ply());
        let rows = shared.memory.history.rows(path, 0, context.node.position.turn());
        let keys = &shared.parameters.search;
        let leeway = (keys.exchange_ordering && !self.captures_only).then_some(keys.exchange_leeway);
        for _ in 0..self.moves.len().div_ceil(LANES) {
            self.keys.extend([NO_KEY; LANES]);
        }
        for (index, (&m, key)) in self.moves.iter().zip(&mut self.keys).enumerate() {
            let rank = if is_quiet(m) {
                rank_quiet(self.killers, &rows, m)
            } else {
                let history = rows.of_tactical(m);
                let least = leeway.map(|leeway| -leeway * (HISTORY_LIMIT + history) / HISTORY_LIMIT);
                rank_tactical(context.node, m, least) + history
            };
            *key = with_index(rank << INDEX_BITS, index);
        }
    }

    #[inline]
    pub fn take(&mut self, m: Option<Move>) {
        if let Some(index) =
            m.and_then(|m| self.moves.iter().position(|listed| listed.to() == m.to() && *listed == m))
        {
            self.moves.swap_remove(index);
        }
    }

    fn take_best(&mut self, context: &NodeContext) -> Option<Move> {
        if self.skips_quiets && !std::mem::replace(&mut self.has_dropped_quiets, true) {
            for index in (0..self.moves.len()).rev() {
                if self.is_pruned_quiet(context, self.moves[index]) {
                    self.remove(index);
                }
            }
        }
        let chunks = &self.keys.as_chunks::<LANES>().0[..self.moves.len().div_ceil(LANES)];
        let key = with_best_instructions(
            #[inline(always)]
            || {
                let mut best = [NO_KEY; LANES];
                for chunk in chunks {
                    best = std::array::from_fn(|lane| best[lane].max(chunk[lane]));
                }
                best.into_iter().fold(NO_KEY, i32::max)
            },
        );
        (key != NO_KEY).then(|| self.remove((!key & INDEX_MASK) as usize))
    }

    #[inline]
    fn remove(&mut self, index: usize) -> Move {
        let last = self.moves.len() - 1;
        self.keys[index] = with_index(self.keys[last], index);
        self.keys[last] = NO_KEY;
        self.moves.swap_remove(index)
    }
}

#[inline]
fn with_index(key: i32, index: usize) -> i32 {
    (key | INDEX_MASK) ^ index as i32
}

#[inline(always)]
fn rank_quiet(killers: [MoveCode; 2], rows: &HistoryRows, m: Move) -> i32 {
    let from_centre = |line: u32| (2 * line as i32 - 7).abs();
    match move_code(m) {
        code if code == killers[0] => KILLER,
        code if code == killers[1] => KILLER - 1,
        // As on the chip, ties go to the centre.
        _ => rows.of_quiet(m) - from_centre(m.to().file().into()).max(from_centre(m.to().rank().into())),
    }
}

/// A capture whose exchange gains less than `least` comes after the quiet moves.
fn rank_tactical(node: &Node, m: Move, least: Option<i32>) -> i32 {
    let queening =
        if m.promotion() == Some(Role::Queen) { Role::Queen as i32 - Role::Pawn as i32 } else { 0 };
    let gain = m.capture().map_or(0, |role| role as i32) + queening;
    let is_losing = m.promotion().is_some_and(|role| role != Role::Queen)
        || least.is_some_and(|least| !see(&node.board, move_code(m), least));
    (8 * gain - m.role() as i32) * AGGRESSOR_STEP + if is_losing { LOSING_CAPTURE } else { CAPTURE }
}
