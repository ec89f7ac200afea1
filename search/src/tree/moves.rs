//! The loop over a node's moves. The first gets the whole window; the others are scouted with a null window,
//! which only asks whether they are better, and are searched again if they are.

use arrayvec::ArrayVec;
use chipsim::{Depth, MoveCode, Score, Window};
use shakmaty::Move;

use super::ordering::Picker;
use super::pruning::Outlook;
use super::reductions::{LateMove, reduction};
use super::{Aim, Node, Searched, Strand};
use crate::Research;
use crate::table::Entry;
use crate::translate::{is_quiet, move_code};

/// What is known of a node before its moves are searched.
#[derive(Clone, Copy)]
pub(super) struct Visit<'a> {
    pub node: &'a Node,
    pub aim: Aim,
    pub entry: Option<Entry>,
    pub outlook: Option<Outlook>,
    pub hash_move: MoveCode,
    /// At the root, the moves to choose from.
    pub only: Option<&'a [Move]>,
    /// In a test for singularity, the move to leave out.
    pub excluded: MoveCode,
    /// The move that has been found singular.
    pub singular: MoveCode,
}

impl Visit<'_> {
    pub fn new(node: &Node, aim: Aim, entry: Option<Entry>, outlook: Option<Outlook>) -> Visit<'_> {
        let hash_move = entry.map_or(MoveCode::NONE, |entry| entry.best);
        Visit {
            node,
            aim,
            entry,
            outlook,
            hash_move,
            only: None,
            excluded: MoveCode::NONE,
            singular: MoveCode::NONE,
        }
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
    pub attempts: usize,
    /// The quiet moves that have failed to cut off.
    failed_quiets: ArrayVec<Move, 24>,
}

impl Tally {
    pub fn new(window: Window) -> Tally {
        let best = -Score::INFINITE;
        Tally {
            window,
            best,
            best_move: None,
            variation: Vec::new(),
            attempts: 0,
            failed_quiets: ArrayVec::new(),
        }
    }

    pub fn is_cut_off(&self) -> bool {
        self.best >= self.window.beta
    }
}

/// A move that has been made, and how deep to search it.
#[derive(Clone)]
pub(super) struct Attempt {
    pub m: Move,
    pub child: Node,
    pub depth: Depth,
    pub reduction: i32,
    /// Alpha when the move was made.
    pub alpha: Score,
    pub expects_cutoff: bool,
    /// Whether a reduced search that beats alpha is repeated with the whole window before the whole depth.
    pub widens_first: bool,
}

impl Strand<'_> {
    pub(super) fn search_moves(&mut self, visit: &Visit) -> Searched<Tally> {
        let mut picker = Picker::new(visit, false, self.host);
        let mut tally = Tally::new(visit.aim.window);
        while !tally.is_cut_off() {
            if self.may_split(visit, &tally) {
                self.search_together(visit, &mut picker, &mut tally)?;
                break;
            }
            let Some(attempt) = self.next_attempt(visit, &mut picker, &mut tally)? else { break };
            self.enter(Some(attempt.m), &attempt.child)?;
            let score = if tally.attempts == 1 {
                self.search_child(&attempt, attempt.depth, tally.window)?
            } else {
                let scouted = self.scout(&attempt)?;
                self.search_again(&attempt, scouted, tally.window)?
            };
            self.leave()?;
            self.record(visit, &mut tally, attempt.m, score);
        }
        if tally.attempts == 0 {
            tally.best = match visit.excluded {
                MoveCode::NONE if visit.node.in_check => -Score::mate_at(self.path.ply()),
                MoveCode::NONE => Score::DRAW,
                _ => visit.aim.window.alpha,
            };
        }
        Ok(tally)
    }

    /// Makes the next move that is not pruned.
    pub(super) fn next_attempt(
        &mut self,
        visit: &Visit,
        picker: &mut Picker,
        tally: &mut Tally,
    ) -> Searched<Option<Attempt>> {
        let m = loop {
            let Some(m) = picker.next(self, visit)? else { return Ok(None) };
            if !self.skips(m, visit, tally, picker) {
                break m;
            }
        };
        let mut child = self.make(visit.node, m)?;
        tally.attempts += 1;
        let (keys, aim) = (&self.host.machine.search, visit.aim);
        let is_singular = move_code(m) == visit.singular;
        child.singular_plies += usize::from(is_singular);
        let is_extended = is_singular || aim.depth > Depth::ZERO && self.extends(&child, -tally.window);
        let late_move = || LateMove {
            depth: aim.depth,
            number: tally.attempts,
            is_principal: aim.window.is_open(),
            is_quiet: is_quiet(m),
            gives_check: child.in_check,
            in_check: visit.node.in_check,
            is_killer: picker.is_killer(m),
            history: self.lessons(visit.node).history(m),
            is_improving: visit.outlook.is_none_or(|outlook| outlook.improving),
            hash_move_captures: picker.hash_move_captures,
            expects_cutoff: aim.expects_cutoff,
        };
        Ok(Some(Attempt {
            m,
            depth: if is_extended { aim.depth } else { aim.depth - 1 },
            reduction: if keys.lmr && !is_extended { reduction(&late_move(), keys) } else { 0 },
            alpha: tally.window.alpha,
            expects_cutoff: tally.attempts > 1 || !aim.expects_cutoff,
            widens_first: keys.lmr_research == Research::WindowFirst && tally.window.is_open(),
            child,
        }))
    }

    #[inline]
    pub(super) fn make(&mut self, node: &Node, m: Move) -> Searched<Node> {
        self.count_position()?;
        Ok(node.after(m, |key| self.host.table.iter().for_each(|table| table.prefetch(key))))
    }

    /// A check forces the reply, so it is not counted as a ply; nor, by its rule, is a recapture.
    fn extends(&mut self, child: &Node, window: Window) -> bool {
        if self.host.machine.search.check_extension && child.in_check {
            return true;
        }
        let (ply, recapture) = (self.path.ply() + 1, self.host.machine.recapture());
        let within_horizon = ply <= self.host.iteration.get().horizon;
        recapture
            .extends(child.trail, within_horizon, (window, self.root_score_at(ply)), || self.evaluate(child))
    }

    pub(super) fn root_score_at(&self, ply: usize) -> Score {
        let score = self.host.iteration.get().root_score;
        if ply.is_multiple_of(2) { score } else { -score }
    }

    #[inline]
    fn search_child(&mut self, attempt: &Attempt, depth: Depth, window: Window) -> Searched<Score> {
        let expects_cutoff = attempt.expects_cutoff && !window.is_open();
        Ok(-self.search(&attempt.child, Aim { depth, window: -window, expects_cutoff })?)
    }

    /// Asks whether a move beats alpha. A reduced search may say no, but only the whole depth may say yes.
    pub(super) fn scout(&mut self, attempt: &Attempt) -> Searched<Score> {
        let window = Window::above(attempt.alpha);
        let score = self.search_child(attempt, attempt.depth - attempt.reduction, window)?;
        if score > attempt.alpha && attempt.reduction > 0 && !attempt.widens_first {
            return self.search_child(attempt, attempt.depth, window);
        }
        Ok(score)
    }

    /// Turns a scout's answer into a score for the node's present window.
    pub(super) fn search_again(
        &mut self,
        attempt: &Attempt,
        mut score: Score,
        window: Window,
    ) -> Searched<Score> {
        if score <= attempt.alpha {
            return Ok(score);
        }
        if score <= window.alpha {
            // A brother has raised alpha since the scout set out, so its answer is out of date.
            let renewed = Attempt { alpha: window.alpha, ..attempt.clone() };
            let scouted = self.scout(&renewed)?;
            return self.search_again(&renewed, scouted, window);
        }
        if attempt.widens_first && attempt.reduction > 0 {
            score = self.search_child(attempt, attempt.depth - attempt.reduction, window)?;
            return if score > window.alpha {
                self.search_child(attempt, attempt.depth, window)
            } else {
                Ok(score)
            };
        }
        if score < window.beta { self.search_child(attempt, attempt.depth, window) } else { Ok(score) }
    }

    /// Enters a move's score. `self.variation` must hold the line below it, if it has one.
    pub(super) fn record(&mut self, visit: &Visit, tally: &mut Tally, m: Move, score: Score) {
        tally.best = tally.best.max(score);
        if score > tally.window.alpha {
            tally.best_move = Some(m);
            if visit.aim.window.is_open() {
                self.variation.push(m);
                if visit.only.is_some() {
                    self.root_best = Some((score, self.line()));
                }
                tally.variation = std::mem::take(&mut self.variation);
            }
            if tally.is_cut_off() {
                return self.learn(visit, m, &tally.failed_quiets);
            }
            tally.window.alpha = score;
        }
        if is_quiet(m) {
            // Moves past the list's length go unpunished.
            let _ = tally.failed_quiets.try_push(m);
        }
    }
}
