//! The search of one node, as named steps.

use std::ops::ControlFlow;

use chipsim::{Board, Bound, CaptureTrail, Depth, MoveCode, Score, Window};
use shakmaty::{Chess, Move, Position};

use super::moves::{NodeContext, Tally};
use super::pruning::StaticEvaluation;
use super::{Searched, Strand};
use crate::legal_moves::legal_move;
use crate::table::Entry;
use crate::translate::{chip_board, chip_square, hash_key, move_code, play};
use crate::{Branch, FIFTY_MOVES, Settled};

/// Hash keys ignore the move counter, so scores are not taken from the table this near a fifty-move draw.
const FIFTY_MOVE_CAUTION: u32 = 10;

/// A position in the tree.
#[derive(Clone)]
pub(crate) struct Node {
    pub position: Chess,
    pub board: Board,
    pub key: u64,
    pub in_check: bool,
    /// The plies since the last capture, pawn move or null move.
    pub reversible_plies: usize,
    pub trail: CaptureTrail,
    /// The singular extensions on the way here.
    pub singular_plies: usize,
}

impl Node {
    pub fn new(position: Chess) -> Node {
        let (key, reversible_plies) = (hash_key(&position), position.halfmoves() as usize);
        Node::with_key(position, key, reversible_plies, CaptureTrail::default(), 0)
    }

    #[inline(always)]
    fn with_key(
        position: Chess,
        key: u64,
        reversible_plies: usize,
        trail: CaptureTrail,
        singular_plies: usize,
    ) -> Node {
        Node {
            board: chip_board(&position),
            in_check: position.is_check(),
            position,
            key,
            reversible_plies,
            trail,
            singular_plies,
        }
    }

    /// `on_key` is told the new key as early as it is known.
    #[inline(always)]
    pub(super) fn after(&self, m: Move, on_key: impl FnOnce(u64)) -> Node {
        let (position, key) = play(&self.position, self.key, m);
        on_key(key);
        let reversible_plies = if m.is_zeroing() { 0 } else { self.reversible_plies + 1 };
        let trail = self.trail.then(m.is_capture().then(|| chip_square(m.to())));
        Node::with_key(position, key, reversible_plies, trail, self.singular_plies)
    }

    pub(super) fn after_pass(&self) -> Option<Node> {
        let position = self.position.clone().swap_turn().ok()?;
        Some(Node { reversible_plies: 0, singular_plies: self.singular_plies, ..Node::new(position) })
    }
}

/// What a search of a node is asked.
#[derive(Clone, Copy)]
pub(crate) struct SearchTarget {
    pub depth: Depth,
    pub window: Window,
    /// Whether the node is expected to fail high, if the moves above it were well ordered.
    pub expects_cutoff: bool,
}

impl Strand<'_> {
    /// Searches the node at the end of the path.
    pub fn search(&mut self, node: &Node, target: SearchTarget) -> Searched<Score> {
        if self.is_short_of_stack() {
            return self.on_large_stack(|strand| strand.search(node, target));
        }
        let branch = |strand: &Self| strand.path.played(0).map_or(Branch::Pass, Branch::Move);
        self.visit(node, target, branch, |strand| strand.search_node(node, target))
    }

    #[inline(always)]
    fn search_node(&mut self, node: &Node, mut target: SearchTarget) -> Searched<Score> {
        let entry = match self.look_up(node, &mut target) {
            ControlFlow::Break((settled, score)) => return self.settle(settled, score),
            ControlFlow::Continue(entry) => entry,
        };
        if let Some((settled, score)) = self.hand_over(node, target, entry)? {
            return self.settle(settled, score);
        }
        self.search_on_host(node, target, entry)
    }

    /// Settles a node by the rules or by the hash table, or gives its entry.
    #[inline(always)]
    pub(super) fn look_up(
        &mut self,
        node: &Node,
        target: &mut SearchTarget,
    ) -> ControlFlow<(Settled, Score), Option<Entry>> {
        self.variation.clear();
        if let Some(score) = self.known_result(node, target.window) {
            return ControlFlow::Break((Settled::Known, score));
        }
        let entry = self.probe(node);
        if let Some(entry) = entry
            && let Some(score) = self.table_cutoff(node, *target, entry)
        {
            if score >= target.window.beta {
                self.learn_from_other_cutoff(node, target.depth, entry.best);
            }
            return ControlFlow::Break((Settled::Table, score));
        }
        let keys = &self.host.machine.search;
        if keys.internal_reduction
            && entry.is_none_or(|entry| entry.best == MoveCode::NONE)
            && target.depth >= Depth(keys.internal_reduction_depth as i32)
        {
            // A node that no earlier iteration found worth a best move is unlikely to matter now.
            target.depth = target.depth - 1;
        }
        ControlFlow::Continue(entry)
    }

    pub(super) fn search_on_host(
        &mut self,
        node: &Node,
        target: SearchTarget,
        entry: Option<Entry>,
    ) -> Searched<Score> {
        if target.depth == Depth::ZERO && !node.in_check {
            let score = self.search_captures(node, target.window, entry)?;
            return self.settle(Settled::Captures, score);
        }
        let mut context = NodeContext::new(node, target, entry, self.evaluate_inner_node(node, entry));
        if let Some(score) = self.cut_early(&context)? {
            return self.settle(Settled::Pruned, score);
        }
        if let Some(score) = self.try_probcut(&context)? {
            return self.settle(Settled::Pruned, score);
        }
        if let Some(score) = self.test_hash_move(&mut context)? {
            return self.settle(Settled::MultiCut, score);
        }
        let tally = self.search_moves(&context)?;
        let tally = self.test_best_move(&mut context, tally)?;
        Ok(self.store_result(&context, tally))
    }

    /// Searches some of the root's moves, `first` first.
    pub fn search_root(
        &mut self,
        root: &Node,
        target: SearchTarget,
        moves: &[Move],
        first: Option<Move>,
    ) -> Searched<Score> {
        self.root_best = None;
        let entry = self.probe(root);
        let mut context = NodeContext::new(root, target, entry, self.evaluate_inner_node(root, entry));
        context.hash_move = first.map_or(context.hash_move, move_code);
        context.only = Some(moves);
        self.open_node(target, Branch::Root);
        let searched = self.search_moves(&context);
        let tally = self.close_root(root, searched)?;
        // A score for some of the moves, or a biased one, is no score for the position.
        let is_whole = moves.len() == root.position.legal_moves().len() && self.host.biases.is_empty();
        Ok(if is_whole { self.store_result(&context, tally) } else { tally.best })
    }

    pub(super) fn store_result(&mut self, context: &NodeContext, tally: Tally) -> Score {
        let entry = Entry {
            best: tally.best_move.map_or(MoveCode::NONE, move_code),
            score: tally.best,
            bound: context.target.window.bound(tally.best),
            depth: context.target.depth,
            evaluation: context.static_evaluation.map(|standing| standing.uncorrected),
            was_principal: context.was_principal(),
        };
        self.conclude(context.node, context.static_evaluation, entry);
        self.variation = tally.variation;
        tally.best
    }

    /// Stores what the host or a chip has found of a node, and learns from it.
    #[inline]
    pub(super) fn conclude(&self, node: &Node, standing: Option<StaticEvaluation>, found: Entry) {
        self.store(node, found);
        if found.depth == Depth::ZERO {
            return;
        }
        if let Some(standing) = standing {
            self.learn_correction(node, standing.evaluation, &found);
        }
        if found.bound == Bound::Upper {
            self.learn_from_fail_low(node, found.depth);
        }
    }

    #[inline]
    fn probe(&self, node: &Node) -> Option<Entry> {
        let table = self.host.table.as_ref()?;
        if self.host.machine.evaluation.follows_root() {
            table.probe_this_search(node.key, self.path.ply())
        } else {
            table.probe(node.key, self.path.ply())
        }
    }

    /// Lengthens a line from the root with the hash table's moves, to at most `plies`. It stops at a draw.
    pub fn lengthen(&mut self, root: &Node, line: &mut Vec<Move>, plies: usize) {
        let mut node = root.clone();
        self.path.rewind();
        for ply in 0..plies {
            let stored =
                || legal_move(&node.position, self.probe(&node)?.best).filter(|_| !self.is_drawn(&node));
            let Some(m) = line.get(ply).copied().or_else(stored) else { break };
            line.extend((ply == line.len()).then_some(m));
            node = node.after(m, |_| ());
            self.path.push(Some(m), node.key);
        }
        self.path.rewind();
    }

    #[inline]
    pub(super) fn store(&self, node: &Node, entry: Entry) {
        if let Some(table) = &self.host.table {
            table.store(node.key, self.path.ply(), entry);
        }
    }

    /// Principal nodes are always searched, so that their lines are whole.
    #[inline]
    fn table_cutoff(&self, node: &Node, target: SearchTarget, entry: Entry) -> Option<Score> {
        let plies_to_mate =
            entry.score.mate_ply().map_or(0, |ply| ply.saturating_sub(self.path.ply()) as u32);
        let is_near_draw =
            node.position.halfmoves().saturating_add(plies_to_mate.max(FIFTY_MOVE_CAUTION)) > FIFTY_MOVES;
        let settles = entry.bound == Bound::Exact || entry.bound == target.window.bound(entry.score);
        let is_usable =
            self.host.machine.search.table_cutoffs && !target.window.is_open() && entry.depth >= target.depth;
        (is_usable && settles && !is_near_draw).then_some(entry.score)
    }
}
