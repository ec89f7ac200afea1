//! What a task does, and where it is kept between its turns: in a box while it is a leaf, and else on a stack.

use std::ops::ControlFlow;
use std::rc::Rc;

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult};

use super::sibling::{Need, Sibling};
use super::speculation::Speculation;
use super::{Pool, Task, stacks};
use crate::alphabeta::Search;
use crate::alphabeta::recording::Recording;
use crate::rules::Path;
use crate::time::SimTime;
use crate::timing::TaskId;

pub(super) enum Assignment {
    Sibling(Sibling),
    Speculation(Speculation),
}

/// An assignment, and what its search keeps between two steps.
pub(super) struct TaskState {
    assignment: Assignment,
    path: Path,
    work: SimTime,
    recording: Recording,
    is_speculative: bool,
}

pub(super) enum Body {
    Boxed(Box<TaskState>),
    OnStack(Coroutine<(), (), Box<TaskState>, DefaultStack>),
}

/// A task that must wait, or the state of one that has ended.
type Turn = ControlFlow<Box<TaskState>, Body>;

/// Starts a task at the parent's node, with some work to pay for.
#[inline(always)]
pub(super) fn spawn(parent: &Search<Task>, assignment: Assignment, work: SimTime) -> TaskId {
    let (recording, is_speculative) = (parent.recording, parent.runtime.is_speculative);
    let mut scheduler = parent.runtime.pool.scheduler();
    let mut state = match scheduler.spare.pop() {
        Some(mut state) => {
            (state.assignment, state.work) = (assignment, work);
            (state.recording, state.is_speculative) = (recording, is_speculative);
            state
        }
        None => Box::new(TaskState { assignment, path: Path::default(), work, recording, is_speculative }),
    };
    state.path.copy(&parent.path);
    if let Assignment::Sibling(sibling) = &state.assignment {
        state.path.push(Some(sibling.made.m), sibling.child.key);
    }
    scheduler.start(Body::Boxed(state))
}

impl Body {
    /// Runs the task until it must wait, or has ended.
    #[inline]
    pub fn resume(self, pool: &Rc<Pool>, id: TaskId) -> Turn {
        match self {
            Body::Boxed(state) => state.step(pool, id),
            Body::OnStack(mut coroutine) => match coroutine.resume(()) {
                CoroutineResult::Yield(()) => ControlFlow::Continue(Body::OnStack(coroutine)),
                CoroutineResult::Return(state) => {
                    pool.scheduler().stacks.small.push(coroutine.into_stack());
                    ControlFlow::Break(state)
                }
            },
        }
    }
}

impl TaskState {
    #[inline]
    fn search<'a>(&mut self, pool: &'a Rc<Pool>, id: TaskId) -> Search<'a, Task<'a>> {
        let mut search = pool.main_search(std::mem::take(&mut self.path));
        (search.runtime.id, search.runtime.is_speculative) = (id, self.is_speculative);
        (search.work, search.recording) = (self.work, self.recording);
        search
    }

    #[inline]
    fn step(mut self: Box<TaskState>, pool: &Rc<Pool>, id: TaskId) -> Turn {
        let mut search = self.search(pool, id);
        let need = match &mut self.assignment {
            Assignment::Sibling(sibling) => sibling.step(&mut search),
            Assignment::Speculation(_) => Need::Stack,
        };
        (self.path, self.work) = (search.path, search.work);
        match need {
            Need::Waking => ControlFlow::Continue(Body::Boxed(self)),
            Need::Nothing => ControlFlow::Break(self),
            Need::Stack => self.go_on_with_stack(pool, id),
        }
    }

    fn go_on_with_stack(mut self: Box<TaskState>, pool: &Rc<Pool>, id: TaskId) -> Turn {
        let (stack, stack_floor) = match stacks::small(pool) {
            Ok(stack) => stack,
            Err(refusal) => {
                let search = self.search(pool, id);
                match &self.assignment {
                    Assignment::Sibling(sibling) => sibling.report(&search, Err(refusal)),
                    Assignment::Speculation(speculation) => speculation.report(Err(refusal)),
                }
                return ControlFlow::Break(self);
            }
        };
        let own_pool = Rc::clone(pool);
        let coroutine = Coroutine::with_stack(stack, move |yielder, ()| {
            let mut search = self.search(&own_pool, id);
            (search.runtime.yielder, search.runtime.stack_floor) = (Some(yielder), stack_floor);
            match &self.assignment {
                Assignment::Sibling(sibling) => sibling.finish(&mut search),
                Assignment::Speculation(speculation) => speculation.run(&mut search),
            }
            self.path = search.path;
            self
        });
        Body::OnStack(coroutine).resume(pool, id)
    }
}
