//! A brother: the scout of one move, on a strand of its own.
//!
//! Most brothers only send one job and wait for it. Such a *leaf* needs no stack: it is taken a step further whenever
//! it is woken, and gets a coroutine only if the host turns out to have more to search.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::rc::Rc;

use chipsim::Score;

use super::bias::Bias;
use super::handover::Handover;
use super::moves::MadeMove;
use super::{Node, Searched, Strand};
use crate::hardware::{Halt, StrandId};

/// The brothers of one node.
#[derive(Default)]
pub(super) struct Family {
    pub searching: Vec<StrandId>,
    pub scouted: VecDeque<(MadeMove, Searched<Score>)>,
}

impl Family {
    /// The oldest answer. Given an alpha, those that do not beat it come first, and then the highest.
    #[inline]
    pub fn next_answer(&mut self, alpha: Option<Score>) -> Option<(MadeMove, Searched<Score>)> {
        let Some(alpha) = alpha else { return self.scouted.pop_front() };
        let urgency = |&place: &usize| {
            self.scouted[place].1.as_ref().ok().filter(|&&score| score > alpha).map(|&score| -score)
        };
        self.scouted.remove((0..self.scouted.len()).min_by_key(urgency)?)
    }
}

pub(super) struct Brother {
    pub child: Node,
    pub made: MadeMove,
    pub parent: StrandId,
    pub family: Rc<RefCell<Family>>,
    pub stage: Stage,
}

/// How far a brother has come.
#[derive(Clone, Copy)]
pub(super) enum Stage {
    Unsearched,
    /// Its job is on the way.
    Sent(Handover),
    /// The chip has given no score that the host can use.
    Returned(Handover),
    /// Its first search has a score.
    Searched(Score),
    /// All is done but the work on a processor.
    Finishing(Score),
}

/// What a leaf needs after a step.
pub(super) enum Need {
    Waking,
    Stack,
    Nothing,
}

impl Strand<'_> {
    /// Takes a leaf as far as it can go without waiting.
    #[inline]
    pub(super) fn step(&mut self, brother: &mut Brother) -> Need {
        let result = match self.check_cancelled().and_then(|()| self.advance(brother)) {
            Ok(ControlFlow::Continue(need)) => return need,
            Ok(ControlFlow::Break(score)) => Ok(score),
            Err(halt) => Err(halt),
        };
        self.report(brother, result);
        Need::Nothing
    }

    #[inline]
    fn advance(&mut self, brother: &mut Brother) -> Searched<ControlFlow<Score, Need>> {
        let Brother { child, made, stage, .. } = brother;
        loop {
            *stage = match *stage {
                Stage::Unsearched => {
                    let mut target = made.first_target();
                    // A trace and an audit follow a job on its strand's stack.
                    let is_watched = self.recording.node.is_some() || self.host.auditor.is_some();
                    if is_watched || made.bias != Bias::default() || !self.is_the_chips(child, target) {
                        return Ok(ControlFlow::Continue(Need::Stack));
                    }
                    let prepared = match self.look_up(child, &mut target) {
                        ControlFlow::Break((_, score)) => ControlFlow::Break(score),
                        ControlFlow::Continue(entry) => self.prepare_handover(child, target, entry),
                    };
                    match prepared {
                        ControlFlow::Break(score) => Stage::Searched(-score),
                        ControlFlow::Continue(handover) => {
                            *stage = Stage::Sent(handover);
                            self.work += self.host.costs.job;
                            self.post_job(&self.job(child, &handover))?;
                            return Ok(ControlFlow::Continue(Need::Waking));
                        }
                    }
                }
                Stage::Sent(handover) => {
                    let reply = self.collect_reply()?;
                    let score = self.take_reply(child, &handover, reply)?;
                    score.map_or(Stage::Returned(handover), |score| Stage::Searched(-score))
                }
                Stage::Searched(score) if !made.needs_confirming(score) => {
                    *stage = Stage::Finishing(score);
                    return Ok(if self.post_work() {
                        ControlFlow::Continue(Need::Waking)
                    } else {
                        ControlFlow::Break(score)
                    });
                }
                Stage::Returned(..) | Stage::Searched(_) => return Ok(ControlFlow::Continue(Need::Stack)),
                Stage::Finishing(score) => return Ok(ControlFlow::Break(score)),
            }
        }
    }

    /// Takes a brother to its end, on a stack.
    pub(super) fn finish_brother(&mut self, brother: &Brother) {
        let Brother { child, made, .. } = brother;
        let score = match brother.stage {
            Stage::Returned(Handover { target, entry, .. }) => {
                self.search_on_host(child, target, entry).and_then(|score| self.confirm(child, made, -score))
            }
            Stage::Searched(score) => self.confirm(child, made, score),
            _ => self.scout(child, made),
        };
        let score = score.and_then(|score| self.spend_work().map(|()| score));
        self.report(brother, score);
    }

    #[inline]
    pub(super) fn report(&self, brother: &Brother, score: Searched<Score>) {
        if matches!(score, Err(Halt::Cancelled)) {
            // Its work so far has been done, and some processor must find the time for it.
            return self.host.hardware.borrow_mut().book_abandoned(self.work);
        }
        let mut family = brother.family.borrow_mut();
        family.searching.retain(|&id| id != self.id);
        family.scouted.push_back((brother.made, score));
        self.host.unpark(brother.parent);
    }
}
