//! Records the tree for a trace. Without a trace, each hook is one test or one store.

use chipsim::{MoveCode, Score};
use shakmaty::Position;

use super::moves::Tally;
use super::{Node, SearchTarget, Searched, Strand};
use crate::hardware::Halt;
use crate::{Branch, Extension, FIFTY_MOVES, Handoff, Settled, SimTime, Trace, TracedNode};

/// Where a strand stands in the recorded tree.
#[derive(Clone, Copy, Default)]
pub(super) struct Recording {
    /// The node being searched. There is none without a trace, nor below a node that it has left out.
    pub node: Option<usize>,
    /// What settled the node that is about to return.
    settled: Settled,
    /// The extension and the reduction of the child that is about to be searched.
    pub lean: (Option<Extension>, i32),
}

impl Strand<'_> {
    /// Returns a node's score, and notes what gave it.
    #[inline(always)]
    pub(super) fn settle(&mut self, settled: Settled, score: Score) -> Searched<Score> {
        self.recording.settled = settled;
        Ok(score)
    }

    /// Runs the search of a node, and records it if its parent has been recorded.
    #[inline(always)]
    pub(super) fn visit(
        &mut self,
        node: &Node,
        target: SearchTarget,
        branch: impl FnOnce(&Self) -> Branch,
        search: impl FnOnce(&mut Self) -> Searched<Score>,
    ) -> Searched<Score> {
        let parent = self.recording.node;
        if parent.is_some() {
            self.open_node(target, branch(self));
        }
        let searched = search(self);
        if parent.is_some() {
            self.close_node(node, searched.as_ref().copied(), parent);
        }
        searched
    }

    #[cold]
    pub(super) fn open_node(&mut self, target: SearchTarget, branch: Branch) {
        let Recording { node: parent, lean: (extension, reduction), .. } =
            std::mem::take(&mut self.recording);
        let now = self.now();
        let node = TracedNode {
            parent,
            branch,
            ply: self.path.ply(),
            depth: target.depth,
            window: target.window,
            extension,
            reduction,
            settled: Settled::Stopped,
            score: None,
            start: now,
            end: now,
            left_out: 0,
        };
        let has_chips = self.host.machine.search.handoff != Handoff::None;
        self.recording.node = self.with_trace(|trace| trace.add_node(node, has_chips)).flatten();
    }

    /// Closes a search of the root, and hands its result on.
    pub(super) fn close_root(&mut self, root: &Node, searched: Searched<Tally>) -> Searched<Tally> {
        self.close_node(root, searched.as_ref().map(|tally| tally.best), None);
        searched
    }

    #[cold]
    fn close_node(&mut self, node: &Node, searched: Result<Score, &Halt>, parent: Option<usize>) {
        let recording =
            std::mem::replace(&mut self.recording, Recording { node: parent, ..Recording::default() });
        let Some(index) = recording.node else { return };
        let settled = match searched {
            Ok(_) if recording.settled == Settled::Known => self.known_by(node),
            Ok(_) => recording.settled,
            Err(Halt::Cancelled) => Settled::Cancelled,
            Err(_) => Settled::Stopped,
        };
        let end = self.now();
        self.with_trace(|trace| {
            let traced = &mut trace.nodes[index];
            (traced.settled, traced.score) = (settled, searched.ok());
            traced.end = end.max(traced.start);
        });
    }

    fn known_by(&self, node: &Node) -> Settled {
        if self.path.repeats(node.reversible_plies) {
            Settled::Repetition
        } else if node.position.halfmoves() >= FIFTY_MOVES && !node.position.is_checkmate() {
            Settled::FiftyMoves
        } else if node.position.is_insufficient_material() {
            Settled::InsufficientMaterial
        } else {
            Settled::Known
        }
    }

    /// Notes that the present node's job goes to a chip.
    #[inline(always)]
    pub(super) fn record_job(&self, chip: usize) {
        if let Some(node) = self.recording.node {
            self.with_trace(|trace| trace.expect_job(chip, node));
        }
    }

    /// Notes that the chip on its tester has answered the present node.
    #[inline(always)]
    pub(super) fn record_request(&self, request: (MoveCode, bool), answer: MoveCode) {
        if let Some(node) = self.recording.node {
            self.with_trace(|trace| trace.add_request(node, request, answer, self.host.costs.cycle));
        }
    }

    fn now(&self) -> SimTime {
        self.host.hardware.borrow().meter.now + self.work
    }

    #[cold]
    fn with_trace<T>(&self, change: impl FnOnce(&mut Trace) -> T) -> Option<T> {
        self.host.hardware.borrow_mut().meter.trace.as_mut().map(change)
    }
}
