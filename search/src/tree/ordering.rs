//! The order of a node's moves: the hash move, captures by victim and aggressor, killers, and quiet moves
//! by their history. With `handoff = "moves"` the chip chooses all but the first, and the host adds castling.

use arrayvec::ArrayVec;
use chipsim::pruning::Idea;
use chipsim::{MoveCode, see, with_best_instructions};
use shakmaty::fen::Fen;
use shakmaty::{Bitboard, Chess, EnPassantMode, Move, MoveList, Position, Role, attacks};

use super::history::{HISTORY_LIMIT, HistoryRows};
use super::moves::NodeContext;
use super::{Host, Node, Searched, Strand};
use crate::hardware::Halt;
use crate::legal_moves::{LegalMoves, legal_move};
use crate::translate::{is_quiet, move_code};
use crate::{Handoff, SearchError};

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
    /// The moves still to be given, or those that the chip has given.
    moves: MoveList,
    /// One for each move, and then [`NO_KEY`] up to a multiple of [`LANES`].
    keys: ArrayVec<i32, MOST_MOVES>,
    /// The destinations of the moves that the chip has given.
    given_to: Bitboard,
    hash_move: Option<Move>,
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
    #[inline(always)]
    pub fn new(context: &NodeContext, captures_only: bool, host: &Host) -> Picker {
        Picker {
            moves: MoveList::new(),
            keys: ArrayVec::new(),
            given_to: Bitboard::EMPTY,
            hash_move: None,
            stage: Stage::HashMove,
            captures_only,
            castles: host.rules.get().castling,
            killers: [MoveCode::NONE; 2],
            spares_checks: host.machine.pruning.on[Idea::QuietChecks] && context.static_evaluation.is_some(),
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
                    self.hash_move = legal_move(&context.node.position, context.hash_move);
                    if let Some(m) = self.hash_move.filter(|&m| self.allows(context, m)) {
                        self.hash_move_captures = m.is_capture();
                        return Ok(Some(m));
                    }
                }
                Stage::Unlisted if strand.host.machine.search.handoff == Handoff::Moves => {
                    self.stage = Stage::Chip(MoveCode::NONE);
                }
                Stage::Unlisted => {
                    with_best_instructions(
                        #[inline(always)]
                        || self.list(context),
                    );
                    self.take(self.hash_move);
                    self.stage = Stage::Unranked;
                }
                Stage::Chip(after) => {
                    let code = strand.ask_for_move(after, self.captures_only)?;
                    if let Some(m) = self.take_from_chip(context, code)? {
                        return Ok(Some(m));
                    }
                }
                Stage::Unranked => {
                    with_best_instructions(
                        #[inline(always)]
                        || self.rank(strand, context),
                    );
                    self.stage = Stage::Ranked;
                }
                Stage::Ranked => return Ok(self.take_best(context)),
            }
        }
    }

    /// Checks a move of the chip's against the rules, and returns it if it is to be searched. The chip must give
    /// each legal move but castling exactly once.
    fn take_from_chip(&mut self, context: &NodeContext, code: MoveCode) -> Searched<Option<Move>> {
        let node = context.node;
        if code == MoveCode::NONE {
            let (legal, mut count) = (LegalMoves::of(&node.position, node.in_check), 0);
            with_best_instructions(
                #[inline(always)]
                || {
                    legal.for_each(
                        self.captures_only,
                        #[inline(always)]
                        |m| count += usize::from(self.is_of_its_kind(m)),
                    )
                },
            );
            if count == self.moves.len() {
                self.moves.clear();
                self.stage = Stage::Ranked;
            } else {
                self.keep_what_chip_left(context)?;
                self.stage = Stage::Unranked;
            }
            return Ok(None);
        }
        let is_due = |m: &Move| self.is_of_its_kind(*m) && !m.is_castle() && !self.was_given(*m);
        let Some(m) = legal_move(&node.position, code).filter(is_due) else {
            return Err(chip_fault(node, "wrongly gave", code));
        };
        self.moves.push(m);
        self.given_to.add(m.to());
        self.stage = Stage::Chip(code);
        let is_new = self.allows(context, m) && code != context.hash_move;
        Ok((is_new && !self.is_pruned_quiet(context, m)).then_some(m))
    }

    #[inline]
    fn was_given(&self, m: Move) -> bool {
        self.given_to.contains(m.to()) && self.moves.iter().rev().any(|given| *given == m)
    }

    /// Leaves in the list the castling moves that are to be searched.
    #[cold]
    fn keep_what_chip_left(&mut self, context: &NodeContext) -> Searched<()> {
        let mut all = context.node.position.legal_moves();
        all.retain(|m| self.is_of_its_kind(*m));
        for given in std::mem::replace(&mut self.moves, all) {
            self.take(Some(given));
        }
        if let Some(&missing) = self.moves.iter().find(|m| !m.is_castle()) {
            return Err(chip_fault(context.node, "left out", move_code(missing)));
        }
        self.take(self.hash_move);
        for index in (0..self.moves.len()).rev() {
            if !self.allows(context, self.moves[index]) {
                self.moves.swap_remove(index);
            }
        }
        Ok(())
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

    #[inline(always)]
    fn list(&mut self, context: &NodeContext) {
        let legal = LegalMoves::of(&context.node.position, context.node.in_check);
        legal.for_each(
            self.captures_only,
            #[inline(always)]
            |m| self.moves.push(m),
        );
        if self.captures_only || !self.castles || context.only.is_some() || context.excluded != MoveCode::NONE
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
    fn rank(&mut self, strand: &Strand, context: &NodeContext) {
        self.killers = strand.host.memory.history.killers(strand.path.ply());
        let rows = strand.history_rows(0, context.node.position.turn());
        let keys = &strand.host.machine.search;
        let leeway = (keys.exchange_ordering && !self.captures_only).then_some(keys.exchange_leeway as i32);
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
    fn take(&mut self, m: Option<Move>) {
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

#[inline(always)]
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

#[cold]
fn chip_fault(node: &Node, deed: &str, code: MoveCode) -> Halt {
    let fault = format!("{deed} the move {code}");
    let fen = Fen::from_position(&node.position, EnPassantMode::Legal).to_string();
    Halt::Failed(Box::new(SearchError::ChipMoves { fault, fen }))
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

#[cfg(test)]
mod tests {
    use chipsim::{Depth, Window};
    use shakmaty::CastlingMode;

    use super::*;
    use crate::tree::{Path, SearchTarget};
    use crate::{Game, Machine};

    /// The error of a host that searches one position while its chip holds another.
    fn complaint(on_host: &str, on_chip: &str) -> Option<String> {
        let [root, held] = [on_host, on_chip]
            .map(|fen| Node::new(fen.parse::<Fen>().unwrap().into_position(CastlingMode::Standard).unwrap()));
        let mut machine = Machine::default();
        machine.search.handoff = Handoff::Moves;
        let host = Host::for_test(&machine);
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
