//! The split of a node: its eldest child is searched alone, and then its brothers together (Young Brothers Wait).
//!
//! If the eldest has not cut off, probably none will, so their searches are all needed. A node that is
//! expected to fail low does not wait even for the eldest, and how long one waits that is expected to fail high
//! depends on the scheme. The brothers only scout; the node's own strand takes their answers, searches again those
//! that beat alpha, and cancels the rest on a cutoff.

use std::cell::RefCell;
use std::rc::Rc;

use chipsim::{Depth, Score};
use shakmaty::Move;

use super::brother::{Brother, Family, Stage};
use super::moves::{MadeMove, NodeContext, Tally};
use super::ordering::Picker;
use super::task::Assignment;
use super::{Node, Searched, Strand};
use crate::hardware::parallel_lines;
use crate::{Handoff, Machine, Parallel};

/// At a node that is expected to fail high, Young Brothers Wait lets so many moves go alone.
const LIKELY_CUTOFFS: usize = 3;
/// The model charges nothing for giving a line to another processor, so only lines that would repay it go.
const LEAST_SOFTWARE_SPLIT: Depth = Depth(3);

/// The least depth left at which a node's moves are searched together.
pub(super) fn least_depth(machine: &Machine) -> Depth {
    match machine.search.handoff {
        _ if parallel_lines(machine) == 1 => Depth(i32::MAX),
        Handoff::None => LEAST_SOFTWARE_SPLIT,
        Handoff::Plies | Handoff::Moves => Depth(1),
    }
}

/// The order in which splits get free slots; the least goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SplitPriority {
    is_speculating: bool,
    /// A node that may yet fail high gives work that may be thrown away.
    may_cut_off: bool,
    /// Small subtrees first: they are soon done, and what they learn helps the large ones.
    depth: Depth,
}

fn expects_to_fail_low(context: &NodeContext) -> bool {
    let window = context.target.window;
    match context.entry {
        _ if window.is_open() => false,
        Some(entry) if entry.reaches(window.beta) => false,
        Some(entry) if entry.stays_within(window.alpha) => true,
        _ => !context.target.expects_cutoff,
    }
}

/// How many of a node's moves are searched alone.
fn moves_searched_alone(context: &NodeContext, scheme: Parallel) -> usize {
    if context.target.window.is_open() {
        return 1;
    }
    match scheme {
        // Nothing may be pruned before one move has a score, so a machine that prunes waits for that.
        _ if expects_to_fail_low(context) => usize::from(context.static_evaluation.is_some()),
        Parallel::YoungBrothers => LIKELY_CUTOFFS,
        Parallel::DelayedBranching => usize::MAX,
        Parallel::Speculative => 1,
    }
}

impl Strand<'_> {
    #[inline]
    pub(super) fn may_split(&self, context: &NodeContext, tally: &Tally) -> bool {
        context.target.depth >= self.host.least_split_depth
            && tally.moves_begun >= moves_searched_alone(context, self.host.machine.search.parallel)
    }

    /// Searches all the moves that a node has left.
    pub(super) fn search_together(
        &mut self,
        context: &NodeContext,
        picker: &mut Picker,
        tally: &mut Tally,
    ) -> Searched<()> {
        let family = Rc::new(RefCell::new(Family::default()));
        let result = self.share_out_moves(context, picker, tally, &family);
        for id in std::mem::take(&mut family.borrow_mut().searching) {
            self.host.cancel(id);
        }
        result
    }

    fn share_out_moves(
        &mut self,
        context: &NodeContext,
        picker: &mut Picker,
        tally: &mut Tally,
        family: &Rc<RefCell<Family>>,
    ) -> Searched<()> {
        let priority = SplitPriority {
            is_speculating: self.is_speculating,
            may_cut_off: !expects_to_fail_low(context),
            depth: context.target.depth,
        };
        let is_speculative = self.host.machine.search.parallel == Parallel::Speculative;
        let best_first = is_speculative && context.target.window.is_open();
        let mut has_moves = true;
        while !tally.is_cut_off() {
            let scouted = family.borrow_mut().next_answer(best_first.then_some(tally.window.alpha));
            let is_alone = family.borrow().searching.is_empty();
            if let Some((made, score)) = scouted {
                match score? {
                    _ if context.is_rehearsal => {}
                    // A brother has raised alpha since this one set out. Many may be as out of date.
                    score if is_speculative && made.alpha < score && score <= tally.window.alpha => {
                        let renewed = MadeMove { alpha: tally.window.alpha, ..made };
                        self.send_brother(self.remake(context, made.m), renewed, family);
                    }
                    score => self.take_answer(context, tally, &made, score)?,
                }
            } else if has_moves && (is_alone || self.host.has_slot_for(priority)) {
                let Some(m) = self.next_move(context, picker, tally)? else {
                    has_moves = false;
                    continue;
                };
                let mut child = self.make(context.node, m);
                let made = self.plan(m, &mut child, context, picker, tally);
                self.send_brother(child, made, family);
            } else if is_alone {
                break;
            } else {
                self.park(has_moves.then_some(priority))?;
            }
        }
        Ok(())
    }

    fn take_answer(
        &mut self,
        context: &NodeContext,
        tally: &mut Tally,
        made: &MadeMove,
        mut score: Score,
    ) -> Searched<()> {
        self.variation.clear();
        if score > made.alpha {
            let child = self.remake(context, made.m);
            self.enter(Some(made.m), &child)?;
            score = self.search_again(&child, made, score, tally.window)?;
            self.leave()?;
        }
        self.record(context, tally, made.m, score);
        Ok(())
    }

    /// Few brothers are searched again, so their positions are not kept.
    fn remake(&self, context: &NodeContext, m: Move) -> Node {
        let mut child = self.make(context.node, m);
        child.singular_plies += context.singular_plies(m).max(0) as usize;
        child
    }

    /// The brother takes over this strand's unspent work.
    #[inline(always)]
    fn send_brother(&mut self, child: Node, made: MadeMove, family: &Rc<RefCell<Family>>) {
        let brother =
            Brother { child, made, parent: self.id, family: Rc::clone(family), stage: Stage::Unsearched };
        let work = std::mem::take(&mut self.work);
        family.borrow_mut().searching.push(self.spawn(Assignment::Brother(brother), work));
    }
}
