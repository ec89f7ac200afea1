//! Rehearsals, by which the speculative scheme finds work for idle chips.
//!
//! At a principal node the brothers wait for the eldest, only to learn their alpha. That is most often near the last
//! iteration's score. So idle chips scout the brothers against a guess just below it, and leave the answers in the
//! hash table. If the guess was low enough, the real scouts find them there.

use std::cell::RefCell;
use std::rc::Rc;

use chipsim::{Depth, Score, Window};
use shakmaty::Move;

use super::moves::{NodeContext, Tally};
use super::ordering::Picker;
use super::task::Assignment;
use super::{Node, SearchTarget, Searched, Strand};
use crate::hardware::{Halt, StrandId};
use crate::translate::move_code;
use crate::{Branch, Parallel};

/// With less depth left, the brothers take no longer than the wait for them would.
const LEAST_DEPTH: Depth = Depth(3);
/// How far below the last iteration's score the guess lies, in centipawns.
const GUESS_MARGIN: i32 = 15;

type Ending = Rc<RefCell<Option<Searched<()>>>>;

pub(super) struct Rehearsal {
    node: Node,
    eldest: Move,
    target: SearchTarget,
    ending: Ending,
}

/// What the node's own strand keeps of a rehearsal.
pub(super) struct RehearsalUnderWay(StrandId, Ending);

impl Rehearsal {
    pub fn end(&self, result: Searched<()>) {
        self.ending.replace(Some(result));
    }
}

impl Strand<'_> {
    /// Starts a rehearsal of all moves but the eldest, if there is a use for one.
    #[inline]
    pub(super) fn start_rehearsal(&self, context: &NodeContext, eldest: Move) -> Option<RehearsalUnderWay> {
        let SearchTarget { depth, window, .. } = context.target;
        let is_wanted = self.host.machine.search.parallel == Parallel::Speculative
            && window.is_open()
            && depth >= LEAST_DEPTH.max(self.host.least_split_depth)
            && self.host.has_idle_slot();
        let guess: Score =
            is_wanted.then(|| self.root_score_at(self.path.ply()).min(window.beta) - GUESS_MARGIN)?;
        let window = Window::above(Some(guess.max(window.alpha)).filter(|guess| !guess.is_decisive())?);
        let (target, ending) = (SearchTarget { depth, window, expects_cutoff: false }, Ending::default());
        let rehearsal = Rehearsal { node: context.node.clone(), eldest, target, ending: Rc::clone(&ending) };
        Some(RehearsalUnderWay(self.spawn(Assignment::Rehearsal(rehearsal), Default::default()), ending))
    }

    /// Calls a rehearsal off, unless it has ended. If it failed, so does the search.
    pub(super) fn end_rehearsal(&self, RehearsalUnderWay(id, ending): RehearsalUnderWay) -> Searched<()> {
        match ending.take() {
            None => self.host.cancel(id),
            Some(Err(Halt::Failed(error))) => return Err(Halt::Failed(error)),
            Some(_) => {}
        }
        Ok(())
    }

    pub(super) fn rehearse(&mut self, rehearsal: &Rehearsal) {
        let (Rehearsal { node, target, .. }, excluded) = (rehearsal, move_code(rehearsal.eldest));
        let context =
            NodeContext { excluded, is_rehearsal: true, ..NodeContext::new(node, *target, None, None) };
        self.is_speculating = true;
        let search = |strand: &mut Self| {
            let mut picker = Picker::new(&context, false, strand.host);
            strand.search_together(&context, &mut picker, &mut Tally::new(target.window))?;
            Ok(target.window.alpha)
        };
        let searched = self
            .check_cancelled()
            .and_then(|()| self.visit(node, *target, |_| Branch::Rehearsal(excluded), search));
        rehearsal.end(searched.map(drop));
        self.host.hardware.borrow_mut().book_abandoned(self.work);
    }
}
