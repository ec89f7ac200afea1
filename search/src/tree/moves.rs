//! The loop over a node's moves. The first gets the whole window; the others are scouted with a null window,
//! which only asks whether they are better, and are searched again if they are.

use arrayvec::ArrayVec;
use chipsim::pruning::Idea;
use chipsim::{Depth, MoveCode, Score, Window, with_best_instructions};
use shakmaty::{Move, Position};

use super::bias::Bias;
use super::grades::graded_reduction;
use super::ordering::Picker;
use super::pruning::StaticEvaluation;
use super::reductions::{LateMove, reduction};
use super::{Node, SearchTarget, Searched, Strand};
use crate::table::Entry;
use crate::translate::{is_quiet, move_code};
use crate::{Extension, Handoff, Machine, Research};

/// What is known of a node before its moves are searched.
#[derive(Clone, Copy)]
pub(super) struct NodeContext<'a> {
    pub node: &'a Node,
    pub target: SearchTarget,
    pub entry: Option<Entry>,
    pub static_evaluation: Option<StaticEvaluation>,
    pub hash_move: MoveCode,
    /// At the root, the moves to choose from.
    pub only: Option<&'a [Move]>,
    /// In a test for singularity, the move to leave out.
    pub excluded: MoveCode,
    /// The move that has been tested for being singular, and the plies that it gains or loses by the test.
    pub singular: (MoveCode, i32),
    /// Whether the search only fills the hash table for one that is expected to follow.
    pub is_rehearsal: bool,
}

impl NodeContext<'_> {
    pub fn new(
        node: &Node,
        target: SearchTarget,
        entry: Option<Entry>,
        static_evaluation: Option<StaticEvaluation>,
    ) -> NodeContext<'_> {
        let hash_move = entry.map_or(MoveCode::NONE, |entry| entry.best);
        NodeContext {
            node,
            target,
            entry,
            static_evaluation,
            hash_move,
            only: None,
            excluded: MoveCode::NONE,
            singular: (MoveCode::NONE, 0),
            is_rehearsal: false,
        }
    }

    #[inline]
    pub fn was_principal(&self) -> bool {
        self.target.window.is_open() || self.entry.is_some_and(|entry| entry.was_principal)
    }

    #[inline]
    pub fn singular_plies(&self, m: Move) -> i32 {
        if move_code(m) == self.singular.0 { self.singular.1 } else { 0 }
    }
}

/// How a node stands after some of its moves.
pub(super) struct Tally {
    pub window: Window,
    pub best: Score,
    /// The move that raised alpha last.
    pub best_move: Option<Move>,
    pub variation: Vec<Move>,
    /// The moves whose search has begun.
    pub moves_begun: usize,
    /// The moves with a history that have failed to cut off.
    failed: ArrayVec<Move, 24>,
}

impl Tally {
    pub fn new(window: Window) -> Tally {
        let best = -Score::INFINITE;
        Tally {
            window,
            best,
            best_move: None,
            variation: Vec::new(),
            moves_begun: 0,
            failed: ArrayVec::new(),
        }
    }

    pub fn is_cut_off(&self) -> bool {
        self.best >= self.window.beta
    }
}

/// A move that has been made, and how deep to search it.
#[derive(Clone, Copy)]
pub(super) struct MadeMove {
    pub m: Move,
    pub depth: Depth,
    pub extension: Option<Extension>,
    pub reduction: i32,
    /// Alpha when the move was made.
    pub alpha: Score,
    pub expects_cutoff: bool,
    /// Whether a reduced search that beats alpha is repeated with the whole window before the whole depth.
    pub widens_first: bool,
    /// Only a root move has one.
    pub bias: Bias,
}

impl MadeMove {
    /// What the first search of a scout asks of the child.
    pub fn first_target(&self) -> SearchTarget {
        let (depth, window) = (self.depth - self.reduction, -Window::above(self.alpha));
        SearchTarget { depth, window, expects_cutoff: self.expects_cutoff }
    }

    pub fn needs_confirming(&self, score: Score) -> bool {
        score > self.alpha && self.reduction > 0 && !self.widens_first
    }
}

impl Strand<'_> {
    pub(super) fn search_moves(&mut self, context: &NodeContext) -> Searched<Tally> {
        self.note_threats(context.node);
        let mut picker = Picker::new(context, false, self.host);
        let mut tally = Tally::new(context.target.window);
        while !tally.is_cut_off() {
            if self.may_split(context, &tally) {
                self.search_together(context, &mut picker, &mut tally)?;
                break;
            }
            let Some(m) = self.next_move(context, &mut picker, &mut tally)? else { break };
            let mut child = self.make(context.node, m);
            let made = self.plan(m, &mut child, context, &picker, &tally);
            let score = if tally.moves_begun == 1 {
                let rehearsal = self.start_rehearsal(context, m);
                let entered = self.enter(Some(m), &child);
                let searched =
                    entered.and_then(|()| self.search_child(&child, &made, made.depth, tally.window));
                rehearsal.map_or(Ok(()), |rehearsal| self.end_rehearsal(rehearsal)).and(searched)?
            } else {
                self.enter(Some(m), &child)?;
                let scouted = self.scout(&child, &made)?;
                self.search_again(&child, &made, scouted, tally.window)?
            };
            self.leave()?;
            self.record(context, &mut tally, made.m, score);
        }
        if tally.best == -Score::INFINITE {
            tally.best = match context.excluded {
                MoveCode::NONE if context.node.in_check => -Score::mate_at(self.path.ply()),
                MoveCode::NONE => Score::DRAW,
                _ => context.target.window.alpha,
            };
        }
        Ok(tally)
    }

    /// The next move that is not pruned. It counts as begun.
    #[inline]
    pub(super) fn next_move(
        &mut self,
        context: &NodeContext,
        picker: &mut Picker,
        tally: &mut Tally,
    ) -> Searched<Option<Move>> {
        while let Some(m) = picker.next(self, context)? {
            if !self.skips(m, context, tally, picker) {
                self.count_move(m)?;
                tally.moves_begun += 1;
                return Ok(Some(m));
            }
        }
        Ok(None)
    }

    /// Decides how to search the move that was last begun.
    #[inline]
    pub(super) fn plan(
        &mut self,
        m: Move,
        child: &mut Node,
        context: &NodeContext,
        picker: &Picker,
        tally: &Tally,
    ) -> MadeMove {
        let (keys, target) = (&self.host.machine.search, context.target);
        let bias = if context.only.is_some() {
            self.begin_root_move(m, target.depth, tally.moves_begun)
        } else {
            Bias::default()
        };
        let singular_plies = context.singular_plies(m);
        child.singular_plies += singular_plies.max(0) as usize;
        let extension = match singular_plies {
            1.. => Some(Extension::Singular),
            0 if target.depth > Depth::ZERO => self.extension(child, -tally.window),
            _ => None,
        };
        let gain = if singular_plies == 0 { i32::from(extension.is_some()) } else { singular_plies };
        let late_move = || LateMove {
            depth: target.depth,
            number: tally.moves_begun,
            is_principal: target.window.is_open(),
            was_principal: context.was_principal(),
            is_quiet: is_quiet(m),
            gives_check: child.in_check,
            in_check: context.node.in_check,
            is_killer: picker.is_killer(m),
            history: self.history_rows(0, context.node.position.turn()).of(m),
            is_improving: context
                .static_evaluation
                .is_none_or(|static_evaluation| static_evaluation.improving),
            hash_move_captures: picker.hash_move_captures,
            expects_cutoff: target.expects_cutoff,
        };
        MadeMove {
            m,
            depth: target.depth - (1 - gain),
            extension,
            reduction: match self.host.machine.pruning.on[Idea::LateMoveReductions] {
                true if keys.lmr_graded => graded_reduction(&late_move(), &self.host.machine.grades),
                true if gain == 0 => reduction(&late_move(), &self.host.machine),
                _ => 0,
            },
            alpha: tally.window.alpha,
            expects_cutoff: tally.moves_begun > 1 || !target.expects_cutoff,
            widens_first: keys.lmr_research == Research::WindowFirst && tally.window.is_open(),
            bias,
        }
    }

    #[cold]
    fn begin_root_move(&self, m: Move, depth: Depth, number: usize) -> Bias {
        if let Some(watcher) = &self.host.watcher {
            watcher.root_move(depth, number, m);
        }
        self.host.biases.of(m)
    }

    /// Pays for a move that is about to be made.
    #[inline]
    pub(super) fn count_move(&mut self, m: Move) -> Searched<()> {
        self.count_position()?;
        if self.host.machine.search.handoff != Handoff::Moves || m.is_castle() {
            self.work += self.host.costs.generation;
            self.host.hardware.borrow_mut().meter.statistics.host_generations += 1;
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn make(&self, node: &Node, m: Move) -> Node {
        let table = self.host.table.as_deref();
        with_best_instructions(
            #[inline(always)]
            || node.after(m, |key| table.iter().for_each(|table| table.prefetch(key))),
        )
    }

    /// A check forces the reply, so it is not counted as a ply; nor, by its rule, is a recapture.
    fn extension(&mut self, child: &Node, window: Window) -> Option<Extension> {
        if self.host.machine.search.check_extension && child.in_check {
            return Some(Extension::Check);
        }
        let (ply, recapture) = (self.path.ply() + 1, self.host.machine.recapture());
        let within_horizon = ply <= self.host.iteration.get().horizon;
        recapture
            .extends(child.trail, within_horizon, (window, self.root_score_at(ply)), || self.evaluate(child))
            .then_some(Extension::Recapture)
    }

    pub(super) fn root_score_at(&self, ply: usize) -> Score {
        let score = self.host.iteration.get().root_score;
        if ply.is_multiple_of(2) { score } else { -score }
    }

    #[inline]
    fn search_child(
        &mut self,
        child: &Node,
        made: &MadeMove,
        depth: Depth,
        window: Window,
    ) -> Searched<Score> {
        let expects_cutoff = made.expects_cutoff && !window.is_open();
        self.recording.lean = (made.extension, made.depth.0 - depth.0);
        if made.bias != Bias::default() {
            let window = -made.bias.take_from_window(window);
            let score = -self.search(child, SearchTarget { depth, window, expects_cutoff })?;
            return Ok(made.bias.add_to(score));
        }
        Ok(-self.search(child, SearchTarget { depth, window: -window, expects_cutoff })?)
    }

    /// Asks whether a move beats alpha. A reduced search may say no, but only the whole depth may say yes.
    pub(super) fn scout(&mut self, child: &Node, made: &MadeMove) -> Searched<Score> {
        let score = self.search_child(child, made, made.depth - made.reduction, Window::above(made.alpha))?;
        self.confirm(child, made, score)
    }

    /// The second half of a scout.
    #[inline]
    pub(super) fn confirm(&mut self, child: &Node, made: &MadeMove, score: Score) -> Searched<Score> {
        if !made.needs_confirming(score) {
            return Ok(score);
        }
        let Machine { search: keys, grades, .. } = &self.host.machine;
        // So great a surprise from so shallow a search deserves a closer look.
        let margin = grades.deepening_margin as i32;
        let deepens = keys.lmr_graded
            && margin > 0
            && score > made.alpha + margin
            && self.path.ply() <= self.host.iteration.get().horizon;
        self.search_child(child, made, made.depth + i32::from(deepens), Window::above(made.alpha))
    }

    /// Turns a scout's answer into a score for the node's present window.
    pub(super) fn search_again(
        &mut self,
        child: &Node,
        made: &MadeMove,
        mut score: Score,
        window: Window,
    ) -> Searched<Score> {
        if score <= made.alpha {
            return Ok(score);
        }
        if score <= window.alpha {
            // A brother has raised alpha since the scout set out, so its answer is out of date.
            let renewed = MadeMove { alpha: window.alpha, ..*made };
            let scouted = self.scout(child, &renewed)?;
            return self.search_again(child, &renewed, scouted, window);
        }
        if made.widens_first && made.reduction > 0 {
            score = self.search_child(child, made, made.depth - made.reduction, window)?;
            return if score > window.alpha {
                self.search_child(child, made, made.depth, window)
            } else {
                Ok(score)
            };
        }
        if score < window.beta { self.search_child(child, made, made.depth, window) } else { Ok(score) }
    }

    /// Enters a move's score. `self.variation` must hold the line below it, if it has one.
    pub(super) fn record(&mut self, context: &NodeContext, tally: &mut Tally, m: Move, score: Score) {
        if context.only.is_some() {
            self.host.effort.borrow_mut().book(m, self.host.hardware.borrow().meter.positions);
        }
        tally.best = tally.best.max(score);
        if score > tally.window.alpha {
            tally.best_move = Some(m);
            if context.target.window.is_open() {
                self.variation.push(m);
                if context.only.is_some() {
                    self.root_best = Some((score, self.line()));
                }
                tally.variation = std::mem::take(&mut self.variation);
            }
            if tally.is_cut_off() {
                return self.learn_from_cutoff(context.node, context.target.depth, m, &tally.failed);
            }
            tally.window.alpha = score;
        }
        if is_quiet(m) || self.host.machine.learning.captures {
            // Moves past the list's length go unpunished.
            let _ = tally.failed.try_push(m);
        }
    }
}
