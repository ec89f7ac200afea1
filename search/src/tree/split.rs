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

use super::moves::{Attempt, Tally, Visit};
use super::ordering::Picker;
use super::{Searched, Strand};
use crate::hardware::Halt;
use crate::hardware::cluster::StrandId;

/// At a node that is expected to fail high, so many moves get their chance before the rest set out.
const LIKELY_CUTOFFS: usize = 3;

/// The order in which splits get free slots; the least goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Urgency {
    /// A node that may yet fail high gives work that may be thrown away.
    may_cut_off: bool,
    /// Small subtrees first: they are soon done, and what they learn helps the large ones.
    depth: Depth,
}

#[derive(Default)]
struct Brothers {
    searching: Vec<StrandId>,
    scouted: VecDeque<(Attempt, Searched<Score>)>,
}

fn expects_to_fail_low(visit: &Visit) -> bool {
    let window = visit.aim.window;
    match visit.entry {
        _ if window.is_open() => false,
        Some(entry) if entry.reaches(window.beta) => false,
        Some(entry) if entry.stays_within(window.alpha) => true,
        _ => !visit.aim.expects_cutoff,
    }
}

/// How many of a node's moves are searched alone.
fn elders(visit: &Visit) -> usize {
    if visit.aim.window.is_open() {
        1
    } else if expects_to_fail_low(visit) {
        // Nothing may be pruned before one move has a score, so a machine that prunes waits for that.
        usize::from(visit.outlook.is_some())
    } else {
        LIKELY_CUTOFFS
    }
}

impl Strand<'_> {
    #[inline]
    pub(super) fn may_split(&self, visit: &Visit, tally: &Tally) -> bool {
        self.host.scheduler.is_some() && visit.aim.depth > Depth::ZERO && tally.attempts >= elders(visit)
    }

    /// Searches all the moves that a node has left.
    pub(super) fn search_together(
        &mut self,
        visit: &Visit,
        picker: &mut Picker,
        tally: &mut Tally,
    ) -> Searched<()> {
        let brothers = Rc::new(RefCell::new(Brothers::default()));
        let result = self.direct(visit, picker, tally, &brothers);
        for id in std::mem::take(&mut brothers.borrow_mut().searching) {
            self.host.cancel(id);
        }
        result
    }

    fn direct(
        &mut self,
        visit: &Visit,
        picker: &mut Picker,
        tally: &mut Tally,
        brothers: &Rc<RefCell<Brothers>>,
    ) -> Searched<()> {
        let urgency = Urgency { may_cut_off: !expects_to_fail_low(visit), depth: visit.aim.depth };
        let mut has_moves = true;
        while !tally.is_cut_off() {
            let scouted = brothers.borrow_mut().scouted.pop_front();
            let is_alone = brothers.borrow().searching.is_empty();
            if let Some((attempt, score)) = scouted {
                self.variation.clear();
                self.enter(Some(attempt.m), &attempt.child)?;
                let score = self.search_again(&attempt, score?, tally.window)?;
                self.leave()?;
                self.record(visit, tally, attempt.m, score);
            } else if has_moves && (is_alone || self.host.has_slot_for(urgency)) {
                match self.next_attempt(visit, picker, tally)? {
                    Some(attempt) => self.send_brother(attempt, brothers)?,
                    None => has_moves = false,
                }
            } else if is_alone {
                break;
            } else {
                self.park(has_moves.then_some(urgency))?;
            }
        }
        Ok(())
    }

    fn send_brother(&mut self, attempt: Attempt, brothers: &Rc<RefCell<Brothers>>) -> Searched<()> {
        let mut path = self.path.clone();
        path.push(Some(attempt.m), attempt.child.key);
        let (parent, family) = (self.id, Rc::clone(brothers));
        let id = self.spawn(path, move |strand| {
            let score = strand.check_cancelled().and_then(|()| strand.scout(&attempt));
            let score = score.and_then(|score| strand.spend_work().map(|()| score));
            if !matches!(score, Err(Halt::Cancelled)) {
                let mut family = family.borrow_mut();
                family.searching.retain(|&id| id != strand.id);
                family.scouted.push_back((attempt, score));
                strand.host.unpark(parent);
            } else {
                // Its work so far has been done, and some processor must find the time for it.
                strand.host.book_abandoned(strand.work);
            }
        })?;
        brothers.borrow_mut().searching.push(id);
        Ok(())
    }
}
