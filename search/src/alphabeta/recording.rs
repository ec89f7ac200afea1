//! Records the tree for a trace. Without a trace, each hook is one test or one store.

use chipsim::Score;

use super::{Runtime, Search, SearchTarget};
use crate::machine::Handoff;
use crate::timing::{Halt, Searched};
use crate::trace::{Branch, Extension, Settled, Trace, TracedNode};

/// Where a search stands in the recorded tree.
#[derive(Clone, Copy, Default)]
pub(crate) struct Recording {
    /// The node being searched. There is none without a trace, nor below a node that it has left out.
    pub node: Option<usize>,
    /// The extension and the reduction of the child that is about to be searched.
    pub next_child: (Option<Extension>, i32),
}

/// Runs the search of a node, and records it if its parent has been recorded.
#[inline(always)]
pub(crate) fn visit<'a, R: Runtime>(
    search: &mut Search<'a, R>,
    target: SearchTarget,
    branch: impl FnOnce(&Search<'a, R>) -> Branch,
    work: impl FnOnce(&mut Search<'a, R>) -> Searched<(Settled, Score)>,
) -> Searched<Score> {
    let parent = search.recording.node;
    if parent.is_some() {
        open(search, target, branch(search));
    }
    let searched = work(search);
    if parent.is_some() {
        close(search, searched.as_ref().copied(), parent);
    }
    Ok(searched?.1)
}

/// Changes the trace's entry for the present node, if it has one.
#[inline]
pub(crate) fn amend(search: &mut Search<impl Runtime>, change: impl FnOnce(&mut Trace, usize)) {
    if let Some(node) = search.recording.node
        && let Some(trace) = &mut search.runtime.hardware().meter.trace
    {
        change(trace, node);
    }
}

#[cold]
pub(super) fn open(search: &mut Search<impl Runtime>, target: SearchTarget, branch: Branch) {
    let Recording { node: parent, next_child: (extension, reduction) } =
        std::mem::take(&mut search.recording);
    let meter = &mut search.runtime.hardware().meter;
    let node = TracedNode {
        parent,
        branch,
        ply: search.path.ply(),
        depth: target.depth,
        window: target.window,
        extension,
        reduction,
        kept: None,
        settled: Settled::Stopped,
        score: None,
        start: meter.now + search.work,
        end: meter.now + search.work,
        left_out: 0,
    };
    let has_chips = search.shared.parameters.search.handoff != Handoff::None;
    search.recording.node = meter.trace.as_mut().and_then(|trace| trace.add_node(node, has_chips));
}

#[cold]
pub(super) fn close(
    search: &mut Search<impl Runtime>,
    searched: Result<(Settled, Score), &Halt>,
    parent: Option<usize>,
) {
    let end = search.runtime.hardware().meter.now + search.work;
    let cancel = search.runtime.cancellation();
    amend(search, |trace, node| {
        let traced = &mut trace.nodes[node];
        traced.end = end.max(traced.start);
        (traced.settled, traced.score) = match searched {
            Ok((settled, score)) => (settled, Some(score)),
            Err(Halt::Cancelled) => (Settled::Cancelled(cancel), None),
            Err(_) => (Settled::Stopped, None),
        };
    });
    search.recording = Recording { node: parent, ..Recording::default() };
}
