//! The chip's pruning: futility, the null move, late moves and losing exchanges. Each test is a state.

use super::{Engine, Node, Searched};
use crate::array::Array;
use crate::fittings::Fittings;
use crate::generator::{Generator, first_victim};
use crate::moves::Move;
use crate::probe::Probe;
use crate::{CaptureTrail, Depth, LookUp, MoveCode, Reason, Role, Score, State, Window, exchange};

/// The evaluation of a node that may prune.
#[derive(Clone, Copy)]
pub(super) struct StaticEvaluation {
    evaluation: Score,
    /// Whether it is above the mover's evaluation two plies ago.
    improving: bool,
}

impl<A: Array, P: Probe, F: Fittings> Engine<'_, A, P, F> {
    #[inline(always)]
    pub(super) fn prunes(&self) -> bool {
        let switches = self.switches();
        switches.futility | switches.null_move | switches.late_move_pruning | switches.exchange_pruning
    }

    /// Evaluates an inner node, on a chip that has a use for it.
    #[inline(always)]
    pub(super) fn static_evaluation(&mut self, node: Node) -> Option<StaticEvaluation> {
        if !self.prunes() {
            return None;
        }
        let earlier = self.parts.evaluations[self.ply];
        let evaluation = if node.in_check { earlier } else { self.evaluate() };
        self.parts.evaluations[self.ply + 2] = evaluation;
        (!node.in_check).then_some(StaticEvaluation { evaluation, improving: evaluation > earlier })
    }

    /// A score that ends the node before any move is made.
    #[inline(always)]
    pub(super) fn cut_early(
        &mut self,
        node: Node,
        StaticEvaluation { evaluation, improving }: StaticEvaluation,
    ) -> Searched<Option<Score>> {
        let beta = node.window.beta;
        if node.window.is_open() || beta.is_decisive() || evaluation < beta {
            return Ok(None);
        }
        if self.switches().futility {
            self.select(Reason::BetaMargin, MoveCode::NONE);
            if self.margins().is_safely_above(evaluation, beta, node.depth, improving) {
                self.clock.probe.conclude(Reason::Pruned);
                return Ok(Some(self.margins().score_above(evaluation, beta)));
            }
        }
        if !(self.switches().null_move
            && node.may_pass
            && node.depth >= Depth(self.margins().null_move_depth)
            && self.has_pieces())
        {
            return Ok(None);
        }
        let score =
            self.pass(self.margins().depth_after_null_move(node.depth, evaluation, beta), node.window)?;
        Ok((score >= beta).then_some(if score.is_win() { beta } else { score }))
    }

    /// With only pawns to move, a pass may well be better than any move, and there may be no move at all.
    #[inline(always)]
    fn has_pieces(&self) -> bool {
        self.board.mine & !self.board.plane(Role::Pawn) & !self.board.plane(Role::King) != 0
    }

    #[inline(always)]
    fn pass(&mut self, depth: Depth, window: Window) -> Searched<Score> {
        let passing = self.board.pass(0);
        self.change_board(State::NullMove);
        self.clock.probe.explain(Reason::Pass);
        first_victim::<A>(&self.board, &mut self.clock);
        self.enter_position()?;
        self.accumulate_pass();
        // It finds no check, but the evaluation's pipeline counts on its cycle.
        self.radiate_from_king();
        let child =
            Node { depth, window: -window, in_check: false, may_pass: false, trail: CaptureTrail::default() };
        let score = -self.search_aside(child)?;
        self.board.pass(passing);
        self.leave_position();
        self.change_board(State::NullMove);
        self.decide_aside(Reason::AfterPass, score);
        self.clock.probe.conclude(if score >= window.beta { Reason::CutsOff } else { Reason::NoBetter });
        Ok(score)
    }

    /// Until a move has escaped mate none is skipped, or else the skipped one counts as an escape. So a mate
    /// that the chip reports is forced.
    #[inline(always)]
    pub(super) fn may_skip(&self, node: Node, best: Score, is_hint: bool) -> bool {
        let may_skip_first = || {
            self.switches().skip_bounds
                && best == -Score::INFINITE
                && !(is_hint || node.in_check || node.window.is_open() || node.window.beta.is_decisive())
                && self.has_pieces()
        };
        self.prunes() && (!best.is_loss() || may_skip_first())
    }

    /// Whether to pass over a move without making it. It may also call off all further quiet moves, and raise
    /// `best` to what the skipped moves might bring.
    #[inline(always)]
    pub(super) fn skips(
        &mut self,
        m: Move,
        (node, standing): (Node, Option<StaticEvaluation>),
        (best, searched): (&mut Score, usize),
        generator: &mut Generator,
    ) -> bool {
        let (switches, Node { depth, window, .. }) = (self.switches(), node);
        if m.is_quiet() && !generator.gives_only_checks() && (switches.futility || switches.late_move_pruning)
        {
            self.select(Reason::QuietMargin, m.code());
            let is_done = match standing {
                Some(StaticEvaluation { evaluation, improving }) => {
                    let margins = self.margins();
                    let is_futile =
                        switches.futility && margins.quiet_is_futile(evaluation, window.alpha, depth);
                    if is_futile && switches.skip_bounds {
                        *best = margins.best_after_quiet(evaluation, depth).max(*best);
                    }
                    is_futile
                        || switches.late_move_pruning
                            && searched > 0
                            && margins.quiet_is_too_late(searched, depth, improving)
                }
                // In the capture search, one escape from check is enough.
                None => switches.late_move_pruning && depth == Depth::ZERO,
            };
            if is_done {
                self.clock.probe.conclude(Reason::Pruned);
            }
            if is_done && !self.call_off_quiets(m, standing.is_some(), generator) {
                return true;
            }
        }
        let least = self.margins().least_exchange(depth, m.is_quiet());
        let loses = switches.exchange_pruning && !self.exchange_gains(m, least);
        if loses
            && *best == -Score::INFINITE
            && let Some(StaticEvaluation { evaluation, .. }) = standing
        {
            *best = (evaluation + least).max(-Score::EVALUATION_LIMIT).min(window.alpha);
        }
        loses
    }

    /// Returns whether `m`, the move in hand, is spared. Radiating from the enemy king finds the checks.
    #[inline(always)]
    fn call_off_quiets(&mut self, m: Move, may_spare: bool, generator: &mut Generator) -> bool {
        if !(self.switches().quiet_checks && may_spare) {
            generator.skip_quiets();
            return false;
        }
        self.clock.enter(State::CheckTest);
        self.clock.probe.explain(Reason::QuietChecks);
        self.clock.probe.look(|| LookUp::for_quiet_checks::<A>(&self.board));
        let was_ranked = generator.is_ranked();
        generator.keep_only_checks::<A>(&self.board, &self.parts.memory, A::checking_squares(&self.board));
        let is_spared = self.gives_check(m);
        if is_spared && self.switches().history && !was_ranked {
            // The priorities go to the stack now, before the search of this killer changes them.
            self.clock.enter(State::Rank);
            self.clock.probe.explain(Reason::Priorities);
        }
        is_spared
    }

    #[inline(always)]
    fn gives_check(&self, m: Move) -> bool {
        A::checking_squares(&self.board)[m.mover as usize] & m.to.bit() != 0
    }

    #[inline(always)]
    pub(super) fn exchange_gains(&mut self, m: Move, least: i32) -> bool {
        self.select(Reason::ExchangeTest, m.code());
        let gains = exchange::gains::<A>(&self.board, m, least, || {
            self.clock.enter(State::Exchange);
            self.clock.probe.name(m.code());
        });
        if !gains {
            self.clock.probe.conclude(Reason::Pruned);
        }
        gains
    }
}
