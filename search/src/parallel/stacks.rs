//! The stacks of tasks. Thousands are mapped at once, so they are small, and a task that goes deep borrows a
//! large one for as long as it stays there.

use corosensei::stack::{DefaultStack, Stack};

use super::{Pool, Task};
use crate::alphabeta::Search;
use crate::error::SearchError;
use crate::machine::Handoff;
use crate::timing::{Halt, Searched};

const SMALL_BYTES: usize = 256 << 10;
/// Enough for the longest line, with a chip's or an audit's search below it.
const LARGE_BYTES: usize = 4 << 20;
/// What a node may use before its children ask again, a probe of the endgame tables included.
const NODE_BYTES: usize = 160 << 10;

/// The stacks that no task is using. A machine keeps them, since mapping thousands anew would delay every `stop`.
#[derive(Default)]
pub(crate) struct Stacks {
    pub(super) small: Vec<DefaultStack>,
    large: Vec<DefaultStack>,
}

/// A small stack, and the address below which it has too little room left for a node.
pub(super) fn small(pool: &Pool) -> Searched<(DefaultStack, usize)> {
    let stack = pool.scheduler().stacks.small.pop().map_or_else(|| map(pool, SMALL_BYTES), Ok)?;
    let floor = stack.limit().get() + NODE_BYTES;
    Ok((stack, floor))
}

/// Runs `work` on a large stack, unless the task is on one.
pub(super) fn on_large_stack<'a, 'b, T>(
    search: &mut Search<'a, Task<'b>>,
    work: impl FnOnce(&mut Search<'a, Task<'b>>) -> Searched<T>,
) -> Searched<T> {
    let Task { pool, stack_floor, .. } = search.runtime;
    if stack_floor == 0 {
        return work(search);
    }
    let mut stack = pool.scheduler().stacks.large.pop().map_or_else(|| map(pool, LARGE_BYTES), Ok)?;
    search.runtime.stack_floor = 0;
    let result = corosensei::on_stack(&mut stack, || work(search));
    search.runtime.stack_floor = stack_floor;
    pool.scheduler().stacks.large.push(stack);
    result
}

fn map(pool: &Pool, bytes: usize) -> Searched<DefaultStack> {
    DefaultStack::new(bytes).map_err(|_| {
        let has_chips = pool.shared.parameters.search.handoff == Handoff::Plies;
        let keys = if has_chips { "`chip.count` or `chip.queue_depth`" } else { "`host.processors`" };
        Halt::Failed(Box::new(SearchError::Memory(format!(
            "another line of the parallel search; lower {keys}"
        ))))
    })
}

#[cfg(test)]
mod tests {
    use std::hint::black_box;
    use std::rc::Rc;

    use chipsim::Simulator;
    use chipsim::evaluation::Tables;
    use corosensei::{Coroutine, CoroutineResult};

    use super::*;
    use crate::alphabeta::{Memory, Runtime, Shared};
    use crate::machine::Parameters;
    use crate::offload::Offload;
    use crate::rules::Path;
    use crate::timing::{Chips, Hardware};
    use crate::{Limits, Machine};

    /// Takes 8 kB a level, and waits at the bottom.
    fn descend(search: &mut Search<Task>, levels: usize) -> Searched<usize> {
        if search.runtime.is_short_of_stack() {
            return on_large_stack(search, |search| descend(search, levels));
        }
        let mut frame = [1u8; 8192];
        black_box(&mut frame);
        let Some(left) = levels.checked_sub(1) else {
            search.runtime.yielder.unwrap().suspend(());
            return Ok(0);
        };
        Ok(descend(search, left)? + usize::from(black_box(&frame)[levels]))
    }

    #[test]
    fn a_task_outgrows_its_stack_and_waits_on_the_large_one() {
        let (machine, evaluation) = (Machine::default(), Tables::material().into());
        let chips = Chips::new(&machine, Simulator::default()).unwrap();
        let hardware = Hardware::start(&machine, chips, &evaluation, &Limits::default(), None).unwrap();
        let shared =
            Shared::new(Parameters::new(&machine, &evaluation, None), Memory::new(&machine), &evaluation);
        let pool = Pool::new(&machine, shared, Offload::new(&machine), hardware, Stacks::default());
        let ((stack, stack_floor), own) = (small(&pool).unwrap(), Rc::clone(&pool));
        let mut coroutine = Coroutine::with_stack(stack, move |yielder, ()| {
            let mut search = own.main_search(Path::default());
            (search.runtime.yielder, search.runtime.stack_floor) = (Some(yielder), stack_floor);
            descend(&mut search, 128).unwrap()
        });
        assert_eq!(coroutine.resume(()), CoroutineResult::Yield(()));
        assert_eq!(coroutine.resume(()), CoroutineResult::Return(128));
        assert_eq!(pool.scheduler().stacks.large.len(), 1);
    }
}
