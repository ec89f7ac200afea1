//! The hand-over: what the host sends to a chip, and how far it believes the answer.

use std::ops::ControlFlow;

use chipsim::{Bound, Depth, Ending, Job, MoveCode, Reply, Request, Score};
use shakmaty::Move;

use super::pruning::StaticEvaluation;
use super::{Node, SearchTarget, Searched, Strand};
use crate::hardware::Halt;
use crate::legal_moves::legal_move;
use crate::table::Entry;
use crate::translate::move_code;
use crate::{Handoff, Settled};

/// What the host knows of a node that it gives to a chip.
#[derive(Clone, Copy)]
pub(super) struct Handover {
    pub target: SearchTarget,
    pub entry: Option<Entry>,
    standing: Option<StaticEvaluation>,
}

impl Strand<'_> {
    /// Lets a chip search a node. With no score returned, the host must search it: it is not the chip's, or
    /// is over the chip's budget, or the chip claims a mate that must be proved.
    #[inline]
    pub(super) fn hand_over(
        &mut self,
        node: &Node,
        target: SearchTarget,
        entry: Option<Entry>,
    ) -> Searched<Option<(Settled, Score)>> {
        let machine = &self.host.machine;
        if !self.is_the_chips(node, target) {
            // With no jobs to wait for, strands keep in step here, so that none reads another's future.
            if machine.host.processors > 1
                && machine.search.handoff == Handoff::None
                && target.depth > Depth::ZERO
            {
                self.spend_work()?;
            }
            return Ok(None);
        }
        let handover = match self.prepare_handover(node, target, entry) {
            ControlFlow::Break(score) => return Ok(Some((Settled::Pruned, score))),
            ControlFlow::Continue(handover) => handover,
        };
        let reply = self.run_job(&self.job(node, &handover))?;
        Ok(self.take_reply(node, &handover, reply)?.map(|score| (Settled::Chip, score)))
    }

    /// A node that the host's cheapest pruning settles is not worth a job.
    #[inline]
    pub(super) fn prepare_handover(
        &mut self,
        node: &Node,
        target: SearchTarget,
        entry: Option<Entry>,
    ) -> ControlFlow<Score, Handover> {
        let looks_first = self.host.machine.search.prune_before_job && target.depth > Depth::ZERO;
        let standing = looks_first.then(|| self.evaluate_inner_node(node, entry)).flatten();
        if let Some(score) = standing.and_then(|standing| self.reverse_futility(target, entry, standing)) {
            return ControlFlow::Break(score);
        }
        ControlFlow::Continue(Handover { target, entry, standing })
    }

    #[inline(always)]
    pub(super) fn is_the_chips(&mut self, node: &Node, target: SearchTarget) -> bool {
        let machine = &self.host.machine;
        machine.search.handoff == Handoff::Plies
            && target.depth <= Depth(machine.chip.plies as i32)
            && !(machine.chip.null_window_only && target.window.is_open())
            && !self.host.keeps(node)
            && !self.keeps_from_chip(node, target.depth)
    }

    #[inline]
    pub(super) fn take_reply(
        &mut self,
        node: &Node,
        handover: &Handover,
        mut reply: Reply,
    ) -> Searched<Option<Score>> {
        let Handover { target, entry, standing } = *handover;
        // An event, not a span: strands interleave, so spans would not nest.
        tracing::trace!(ply = self.path.ply(), depth = target.depth.0, ?reply, "job");
        match reply.ending {
            Ending::Searched => {}
            Ending::Cancelled => return Err(Halt::Stopped),
            Ending::OverBudget => {
                self.host.hardware.borrow_mut().meter.statistics.split_jobs += 1;
                return Ok(None);
            }
        }
        if let Some(auditor) = &self.host.auditor {
            self.on_large_stack(|strand| {
                auditor.borrow_mut().review(strand.host, &strand.path, (node, target), &mut reply)
            })?;
        }
        let Some(score) = trusted_score(&reply, target) else { return Ok(None) };
        let Reply { best, bound, .. } = reply;
        let evaluation =
            standing.map(|standing| standing.uncorrected).or(entry.and_then(|entry| entry.evaluation));
        let was_principal = target.window.is_open() || entry.is_some_and(|entry| entry.was_principal);
        self.conclude(
            node,
            standing,
            Entry { best, score, bound, depth: target.depth, evaluation, was_principal },
        );
        if bound == Bound::Lower {
            self.learn_from_other_cutoff(node, target.depth, best);
        }
        if target.window.is_open() {
            self.variation.extend(legal_move(&node.position, reply.best));
        }
        Ok(Some(score))
    }

    #[inline]
    pub(super) fn job(&self, node: &Node, handover: &Handover) -> Job {
        let Handover { target, entry, .. } = *handover;
        let mut job = Job::new(node.board, target.depth, target.window);
        job.ply = self.path.ply();
        job.budget = self.host.machine.chip.job_budget;
        job.hint = entry.map_or(MoveCode::NONE, |entry| entry.best);
        job.exhaustive = self.host.is_exhaustive;
        job.last_capture = node.trail.last;
        job.horizon = self.host.iteration.get().horizon;
        job.root_score = self.root_score_at(job.ply);
        job.earlier = [self.path.evaluation(2), self.path.evaluation(1)];
        job
    }

    #[inline]
    fn run_job(&mut self, job: &Job) -> Searched<Reply> {
        self.work += self.host.costs.job;
        if self.host.scheduler.is_some() {
            return self.wait_for_job(job);
        }
        self.spend_work()?;
        self.record_job(0);
        self.host.hardware.borrow_mut().run_job(*job)
    }

    /// Steps down to a child. A chip on its tester is told; castling and a pass reach it as a new position.
    #[inline]
    pub(super) fn enter(&mut self, played: Option<Move>, child: &Node) -> Searched<()> {
        self.path.push(played, child.key);
        match played.filter(|m| !m.is_castle()) {
            Some(m) => self.tell_tester(|| Request::Make(move_code(m))),
            None => self.tell_tester(|| Request::SetPosition { board: child.board, is_root: false }),
        }
    }

    #[inline]
    pub(super) fn leave(&mut self) -> Searched<()> {
        self.path.pop();
        self.tell_tester(|| Request::Unmake)
    }

    pub fn enter_root(&mut self, root: &Node) -> Searched<()> {
        self.tell_tester(|| Request::SetPosition { board: root.board, is_root: true })
    }

    #[inline(always)]
    fn tell_tester(&mut self, request: impl FnOnce() -> Request) -> Searched<()> {
        if self.host.machine.search.handoff != Handoff::Moves {
            return Ok(());
        }
        self.spend_work()?;
        self.host.hardware.borrow_mut().tell(request())
    }

    pub(super) fn ask_for_move(&mut self, after: MoveCode, captures_only: bool) -> Searched<MoveCode> {
        self.spend_work()?;
        let answer = self.host.hardware.borrow_mut().next_move(after, captures_only)?;
        self.record_request((after, captures_only), answer);
        Ok(answer)
    }
}

/// The chip is blind, so its mates are never taken as mates. Where the window only asks whether the score
/// is very good or very bad, the claim counts as the largest evaluation; otherwise it has to be proved.
fn trusted_score(reply: &Reply, target: SearchTarget) -> Option<Score> {
    let limit = Score::EVALUATION_LIMIT;
    match reply.bound {
        _ if !reply.score.is_decisive() => Some(reply.score),
        Bound::Lower if reply.score.is_win() && target.window.beta <= limit => Some(limit),
        Bound::Upper if reply.score.is_loss() && target.window.alpha >= -limit => Some(-limit),
        _ => None,
    }
}
