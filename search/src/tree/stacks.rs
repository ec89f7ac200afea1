//! The stacks of strands. Thousands are mapped at once, so they are small, and a strand that goes deep borrows a
//! large one for as long as it stays there.

use corosensei::stack::{DefaultStack, Stack};

use super::{Host, Searched, Strand};
use crate::hardware::Halt;
use crate::{Handoff, SearchError};

const SMALL_BYTES: usize = 256 << 10;
/// Enough for the longest line, with a chip's or an audit's search below it.
const LARGE_BYTES: usize = 4 << 20;
/// What a node may use before its children ask again, a probe of the endgame tables included.
const NODE_BYTES: usize = 160 << 10;

impl Host {
    /// A small stack, and the address below which it has too little room left for a node.
    pub(super) fn small_stack(&self) -> Searched<(DefaultStack, usize)> {
        let spare = self.hardware.borrow_mut().stacks().pop();
        let stack = spare.map_or_else(|| self.map_stack(SMALL_BYTES), Ok)?;
        let floor = stack.limit().get() + NODE_BYTES;
        Ok((stack, floor))
    }

    fn map_stack(&self, bytes: usize) -> Searched<DefaultStack> {
        DefaultStack::new(bytes).map_err(|_| {
            let has_chips = self.machine.search.handoff == Handoff::Plies;
            let keys = if has_chips { "`chip.count` or `chip.queue_depth`" } else { "`host.processors`" };
            Halt::Failed(Box::new(SearchError::Memory(format!(
                "another line of the parallel search; lower {keys}"
            ))))
        })
    }
}

impl Strand<'_> {
    #[inline(always)]
    pub(super) fn is_short_of_stack(&self) -> bool {
        let here = 0u8;
        (&raw const here).addr() < self.stack_floor
    }

    /// Runs `work` on a large stack, unless the strand is on one.
    #[cold]
    pub(super) fn on_large_stack<T>(&mut self, work: impl FnOnce(&mut Self) -> Searched<T>) -> Searched<T> {
        if self.stack_floor == 0 {
            return work(self);
        }
        let spare = self.host.large_stacks.borrow_mut().pop();
        let mut stack = spare.map_or_else(|| self.host.map_stack(LARGE_BYTES), Ok)?;
        let floor = std::mem::take(&mut self.stack_floor);
        let result = corosensei::on_stack(&mut stack, || work(self));
        self.stack_floor = floor;
        self.host.large_stacks.borrow_mut().push(stack);
        result
    }
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;
    use std::rc::Rc;

    use corosensei::{Coroutine, CoroutineResult};

    use super::*;
    use crate::Machine;
    use crate::tree::Path;

    /// Takes 8 kB a level, and waits at the bottom.
    fn descend(strand: &mut Strand, levels: usize) -> Searched<usize> {
        if strand.is_short_of_stack() {
            return strand.on_large_stack(|strand| descend(strand, levels));
        }
        let mut frame = [1u8; 8192];
        black_box(&mut frame);
        let Some(left) = levels.checked_sub(1) else {
            strand.yielder.unwrap().suspend(());
            return Ok(0);
        };
        Ok(descend(strand, left)? + usize::from(black_box(&frame)[levels]))
    }

    #[test]
    fn a_strand_outgrows_its_stack_and_waits_on_the_large_one() {
        let host = Host::for_test(&Machine::default());
        let ((stack, stack_floor), own) = (host.small_stack().unwrap(), Rc::clone(&host));
        let mut coroutine = Coroutine::with_stack(stack, move |yielder, ()| {
            let main = Strand::main(&own, Path::default());
            descend(&mut Strand { yielder: Some(yielder), stack_floor, ..main }, 128).unwrap()
        });
        assert_eq!(coroutine.resume(()), CoroutineResult::Yield(()));
        assert_eq!(coroutine.resume(()), CoroutineResult::Return(128));
        assert_eq!(host.large_stacks.borrow().len(), 1);
    }
}
