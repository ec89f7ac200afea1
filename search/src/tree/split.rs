//! Young Brothers Wait: a node's eldest child is searched alone, and then its brothers together.
//!
//! If the eldest has not cut off, probably none will, so their searches are all needed. A node that is
//! expected to fail low does not wait even for the eldest, and one that is expected to fail high waits for
//! more. The brothers only scout; the node's own strand takes their answers, searches again those that beat
//! alpha, and cancels the rest on a cutoff.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use chipsim::{Depth, Score};

use super::moves::{MadeMove, NodeContext, Tally};
use super::ordering::Picker;
use super::{Searched, Strand};
use crate::hardware::{Halt, StrandId, parallel_lines};
use crate::{Handoff, Machine};

/// At a node that is expected to fail high, so many moves get their chance before the rest set out.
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
    /// A node that may yet fail high gives work that may be thrown away.
    may_cut_off: bool,
    /// Small subtrees first: they are soon done, and what they learn helps the large ones.
    depth: Depth,
}

#[derive(Default)]
struct Brothers {
    searching: Vec<StrandId>,
    scouted: VecDeque<(MadeMove, Searched<Score>)>,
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
fn moves_searched_alone(context: &NodeContext) -> usize {
    if context.target.window.is_open() {
        1
    } else if expects_to_fail_low(context) {
        // Nothing may be pruned before one move has a score, so a machine that prunes waits for that.
        usize::from(context.static_evaluation.is_some())
    } else {
        LIKELY_CUTOFFS
    }
}

impl Strand<'_> {
    #[inline]
    pub(super) fn may_split(&self, context: &NodeContext, tally: &Tally) -> bool {
        context.target.depth >= self.host.least_split_depth
            && tally.moves_begun >= moves_searched_alone(context)
    }

    /// Searches all the moves that a node has left.
    pub(super) fn search_together(
        &mut self,
        context: &NodeContext,
        picker: &mut Picker,
        tally: &mut Tally,
    ) -> Searched<()> {
        let brothers = Rc::new(RefCell::new(Brothers::default()));
        let result = self.share_out_moves(context, picker, tally, &brothers);
        for id in std::mem::take(&mut brothers.borrow_mut().searching) {
            self.host.cancel(id);
        }
        result
    }

    fn share_out_moves(
        &mut self,
        context: &NodeContext,
        picker: &mut Picker,
        tally: &mut Tally,
        brothers: &Rc<RefCell<Brothers>>,
    ) -> Searched<()> {
        let priority =
            SplitPriority { may_cut_off: !expects_to_fail_low(context), depth: context.target.depth };
        let mut has_moves = true;
        while !tally.is_cut_off() {
            let scouted = brothers.borrow_mut().scouted.pop_front();
            let is_alone = brothers.borrow().searching.is_empty();
            if let Some((made, score)) = scouted {
                self.variation.clear();
                self.enter(Some(made.m), &made.child)?;
                let score = self.search_again(&made, score?, tally.window)?;
                self.leave()?;
                self.record(context, tally, made.m, score);
            } else if has_moves && (is_alone || self.host.has_slot_for(priority)) {
                match self.make_next_move(context, picker, tally)? {
                    Some(made) => self.send_brother(made, brothers)?,
                    None => has_moves = false,
                }
            } else if is_alone {
                break;
            } else {
                self.park(has_moves.then_some(priority))?;
            }
        }
        Ok(())
    }

    fn send_brother(&mut self, made: MadeMove, brothers: &Rc<RefCell<Brothers>>) -> Searched<()> {
        let mut path = self.path.clone();
        path.push(Some(made.m), made.child.key);
        let (parent, family) = (self.id, Rc::clone(brothers));
        let id = self.spawn(path, move |strand| {
            let score = strand.check_cancelled().and_then(|()| strand.scout(&made));
            let score = score.and_then(|score| strand.spend_work().map(|()| score));
            if !matches!(score, Err(Halt::Cancelled)) {
                let mut family = family.borrow_mut();
                family.searching.retain(|&id| id != strand.id);
                family.scouted.push_back((made, score));
                strand.host.unpark(parent);
            } else {
                // Its work so far has been done, and some processor must find the time for it.
                strand.host.hardware.borrow_mut().book_abandoned(strand.work);
            }
        })?;
        brothers.borrow_mut().searching.push(id);
        Ok(())
    }
}
