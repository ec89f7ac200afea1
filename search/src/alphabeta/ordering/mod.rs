//! The order of a node's moves: the hash move, captures by MVV-LVA, killers, quiet moves by their history, and
//! last the captures that lose. An early move often cuts off, so with `search.staged_moves` each kind is generated
//! only when its turn comes.

mod ranking;
mod whole;

use arrayvec::ArrayVec;
use chipsim::pruning::Idea;
use chipsim::{MoveCode, Role, with_best_instructions};

use self::ranking::Ranking;
use super::history::{HISTORY_LIMIT, QuietHistory, TacticalHistory};
use super::{NodeContext, Shared};
use crate::rules::{LegalMoves, Move, Node, Path, known_move, legal_move};

/// No position has more.
const MOST_MOVES: usize = 280;
/// The points of a capture's history that make up for one step in its aggressor. A step in its victim takes eight.
const AGGRESSOR_STEP: i32 = 384;
/// For each square, how far it is from the centre. As on the chip, ties go to the nearest.
const RINGS: [i8; 64] = {
    let (mut rings, mut square) = ([0; 64], 0);
    while square < 64 {
        let (files, ranks) = ((2 * (square % 8) - 7_i8).abs(), (2 * (square / 8) - 7_i8).abs());
        rings[square as usize] = if files > ranks { files } else { ranks };
        square += 1;
    }
    rings
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    HashMove,
    Unlisted,
    Tactics,
    Killer(usize),
    Quiets,
    /// With the number of those that have been given.
    Late(usize),
    /// In place of the four before.
    Whole,
}

pub(crate) struct MovePicker {
    stage: Stage,
    legal: LegalMoves,
    ranking: Ranking,
    /// The moves that come after the quiet ones. Another generator keeps here those that it has given.
    pub late: ArrayVec<MoveCode, MOST_MOVES>,
    hash_move: Option<Move>,
    killers: [MoveCode; 2],
    /// The squares that the opponent attacks. They are not found for captures alone.
    pub threats: u64,
    /// For each role, the squares to which its quiet moves are still wanted.
    wanted: [u64; 6],
    pub captures_only: bool,
    castles: bool,
    spares_checks: bool,
    skips_quiets: bool,
}

impl MovePicker {
    #[inline(always)]
    pub fn new(shared: &Shared, context: &NodeContext, captures_only: bool) -> MovePicker {
        let mut picker = MovePicker {
            stage: Stage::Unlisted,
            legal: LegalMoves::default(),
            ranking: Ranking::new(),
            late: ArrayVec::new(),
            hash_move: None,
            killers: [MoveCode::NONE; 2],
            threats: if captures_only { 0 } else { context.node.board.threats() },
            wanted: [u64::MAX; 6],
            captures_only,
            castles: shared.rules.castling,
            spares_checks: shared.parameters.pruning.on[Idea::QuietChecks]
                && context.static_evaluation.is_some(),
            skips_quiets: false,
        };
        if let Some(m) = legal_move(context.node, context.hash_move).filter(|&m| picker.allows(context, m)) {
            (picker.hash_move, picker.stage) = (Some(m), Stage::HashMove);
        }
        picker
    }

    #[inline]
    pub fn is_killer(&self, m: Move) -> bool {
        self.killers.contains(&m.code())
    }

    #[inline]
    pub fn hash_move_captures(&self) -> bool {
        self.hash_move.is_some_and(Move::is_capture)
    }

    /// Whether the hash move is past, and calling the quiet moves off would spare their generation.
    #[inline]
    pub fn is_before_quiets(&self) -> bool {
        !self.skips_quiets && matches!(self.stage, Stage::Unlisted | Stage::Tactics | Stage::Killer(_))
    }

    #[inline]
    pub fn skips_quiets(&self) -> bool {
        self.skips_quiets
    }

    /// Calls off the quiet moves that are left, except the direct checks if those are spared.
    #[inline(always)]
    pub fn skip_quiets(&mut self, node: &Node) {
        self.skips_quiets = true;
        self.wanted = if self.spares_checks { node.board.checking_squares() } else { [0; 6] };
        if self.stage == Stage::Quiets {
            let wanted = |role: u16| self.wanted.get(usize::from(role).wrapping_sub(1)).unwrap_or(&0);
            self.ranking.retain(|quiet| wanted(quiet >> 12 & 7) >> (quiet >> 6 & 63) & 1 == 1);
        } else if self.stage == Stage::Whole {
            self.drop_pruned_quiets(node);
        }
    }

    /// Whether a move is one of the quiet moves that are no longer wanted.
    #[inline]
    pub fn is_pruned_quiet(&self, m: Move) -> bool {
        self.skips_quiets && m.is_quiet() && self.wanted[m.role() as usize] & m.to().bit() == 0
    }

    /// The hash move, if it is to be searched and this is the first call.
    #[inline]
    pub fn take_hash_move(&mut self) -> Option<Move> {
        if self.stage != Stage::HashMove {
            return None;
        }
        self.stage = Stage::Unlisted;
        self.hash_move
    }

    #[inline]
    pub fn next(&mut self, shared: &Shared, path: &Path, context: &NodeContext) -> Option<Move> {
        if let Some(m) = self.take_hash_move() {
            return Some(m);
        }
        with_best_instructions(
            #[inline(always)]
            || loop {
                let m = self.next_of_any(shared, path, context)?;
                if Some(m) != self.hash_move && self.allows(context, m) {
                    return Some(m);
                }
            },
        )
    }

    #[inline(always)]
    fn next_of_any(&mut self, shared: &Shared, path: &Path, context: &NodeContext) -> Option<Move> {
        let node = context.node;
        if self.stage == Stage::Unlisted {
            if shared.parameters.search.staged_moves {
                self.rank_tactics(shared, node)
            } else {
                self.list_whole(shared, path, context)
            }
        }
        if self.stage == Stage::Whole {
            return self.next_of_whole(context);
        }
        if self.stage == Stage::Tactics {
            if let Some(m) = self.next_sound_tactic(shared, node) {
                return Some(m);
            }
            if self.captures_only {
                return None;
            }
            (self.killers, self.stage) = (shared.memory.history.killers(path.ply()), Stage::Killer(0));
        }
        while let Stage::Killer(number) = self.stage {
            let Some(&killer) = self.killers.get(number) else {
                self.rank_quiets(shared, path, node);
                break;
            };
            self.stage = Stage::Killer(number + 1);
            if let Some(m) = legal_move(node, killer).filter(|&m| m.is_quiet() && !self.is_pruned_quiet(m)) {
                return Some(m);
            }
        }
        if self.stage == Stage::Quiets {
            while let Some(m) = self.ranking.take_best().map(Move::of_quiet) {
                if let Some(next) = self.ranking.peek() {
                    shared.prefetch(node.key_after(Move::of_quiet(next)));
                }
                if !self.is_killer(m) {
                    return Some(m);
                }
            }
            self.stage = Stage::Late(0);
        }
        let Stage::Late(number) = self.stage else { return None };
        self.stage = Stage::Late(number + 1);
        self.late.get(number).map(|&code| known_move(node, code))
    }

    #[inline(always)]
    fn rank_tactics(&mut self, shared: &Shared, node: &Node) {
        (self.legal, self.stage) = (LegalMoves::of(node), Stage::Tactics);
        let history = shared.memory.history.tactical(node.turn());
        self.legal.tactics(
            node,
            #[inline(always)]
            |m| {
                self.ranking.add(tactical_rank(&history, m) - HISTORY_LIMIT, m.code().0);
                shared.prefetch(node.key_after(m));
            },
        );
        self.ranking.close();
    }

    #[inline(always)]
    fn next_sound_tactic(&mut self, shared: &Shared, node: &Node) -> Option<Move> {
        loop {
            let m = known_move(node, MoveCode(self.ranking.take_best()?));
            if is_sound(shared, node, self, m) {
                return Some(m);
            }
            self.late.push(m.code());
        }
    }

    #[inline(always)]
    fn rank_quiets(&mut self, shared: &Shared, path: &Path, node: &Node) {
        let history = shared.memory.history.quiet(path, 0, node.turn());
        self.stage = Stage::Quiets;
        self.ranking.keys.clear();
        self.legal.quiets(
            node,
            self.threats,
            &self.wanted,
            #[inline(always)]
            |m| {
                self.ranking.add(quiet_rank(&history, m), m.as_quiet());
            },
        );
        self.ranking.close();
    }

    /// Whether the moves after the hash move are still to be generated. Another generator may then give them.
    #[inline]
    pub fn is_unlisted(&self) -> bool {
        self.stage == Stage::Unlisted
    }

    /// Gives these moves, and no others.
    pub fn end_with(&mut self, moves: impl IntoIterator<Item = MoveCode>) {
        self.late.clear();
        self.late.extend(moves);
        self.stage = Stage::Late(0);
    }

    /// The quiescence search takes only captures and promotions to a queen.
    #[inline]
    pub fn is_of_its_kind(&self, m: Move) -> bool {
        !self.captures_only || m.promotion().map_or(m.is_capture(), |role| role == Role::Queen)
    }

    #[inline(always)]
    pub fn allows(&self, context: &NodeContext, m: Move) -> bool {
        self.is_of_its_kind(m)
            && context.root.is_none_or(|root| root.has(m))
            && (self.castles || !m.is_castle())
            && m.code() != context.excluded
    }
}

#[inline(always)]
fn quiet_rank(history: &QuietHistory, m: Move) -> i32 {
    history.of(m) - i32::from(RINGS[m.to().index()])
}

#[inline(always)]
fn tactical_rank(history: &TacticalHistory, m: Move) -> i32 {
    let [mover, _, captured] = m.numbers();
    let queening = if m.promotion() == Some(Role::Queen) { Role::Queen as usize } else { 0 };
    (8 * (captured + queening) as i32 - mover as i32) * AGGRESSOR_STEP + history.of(m)
}

/// False for a promotion to a lesser piece, and for a capture that loses by its exchange.
#[inline(always)]
fn is_sound(shared: &Shared, node: &Node, picker: &MovePicker, m: Move) -> bool {
    m.promotion().is_none_or(|role| role == Role::Queen)
        && (picker.captures_only
            || !shared.parameters.search.exchange_ordering
            || node.see(m, picker.threats, 0))
}
