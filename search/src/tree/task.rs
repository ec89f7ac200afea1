//! What a strand does, and where it is kept between its turns: in a box while it is a leaf, and else on a stack.

use std::ops::ControlFlow;
use std::rc::Rc;

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult};

use super::brother::{Brother, Need};
use super::recording::Recording;
use super::rehearsal::Rehearsal;
use super::{Host, Path, Strand};
use crate::SimTime;
use crate::hardware::StrandId;

pub(super) enum Assignment {
    Brother(Brother),
    Rehearsal(Rehearsal),
}

/// An assignment, and what its strand keeps between two steps.
pub(super) struct Task {
    assignment: Assignment,
    path: Path,
    work: SimTime,
    recording: Recording,
    is_speculating: bool,
}

pub(super) enum Body {
    Boxed(Box<Task>),
    OnStack(Coroutine<(), (), Box<Task>, DefaultStack>),
}

/// A strand that must wait, or the task of one that has ended.
type Turn = ControlFlow<Box<Task>, Body>;

impl Body {
    /// A strand at its parent's node. A `spare` task lends its room.
    #[inline(always)]
    pub fn new(parent: &Strand, assignment: Assignment, work: SimTime, spare: Option<Box<Task>>) -> Body {
        let Strand { recording, is_speculating, .. } = *parent;
        let mut task = match spare {
            Some(mut task) => {
                (task.assignment, task.work) = (assignment, work);
                (task.recording, task.is_speculating) = (recording, is_speculating);
                task
            }
            None => Box::new(Task { assignment, path: Path::default(), work, recording, is_speculating }),
        };
        task.path.copy(&parent.path);
        if let Assignment::Brother(brother) = &task.assignment {
            task.path.push(Some(brother.made.m), brother.child.key);
        }
        Body::Boxed(task)
    }

    /// Runs the strand until it must wait, or has ended.
    #[inline(always)]
    pub fn resume(self, host: &Rc<Host>, id: StrandId) -> Turn {
        match self {
            Body::Boxed(task) => task.step(host, id),
            Body::OnStack(mut coroutine) => match coroutine.resume(()) {
                CoroutineResult::Yield(()) => ControlFlow::Continue(Body::OnStack(coroutine)),
                CoroutineResult::Return(task) => {
                    host.hardware.borrow_mut().stacks().push(coroutine.into_stack());
                    ControlFlow::Break(task)
                }
            },
        }
    }
}

impl Task {
    #[inline(always)]
    fn strand<'a>(&mut self, host: &'a Rc<Host>, id: StrandId) -> Strand<'a> {
        let Task { work, recording, is_speculating, .. } = *self;
        Strand { id, work, recording, is_speculating, ..Strand::main(host, std::mem::take(&mut self.path)) }
    }

    #[inline(always)]
    fn step(mut self: Box<Task>, host: &Rc<Host>, id: StrandId) -> Turn {
        let mut strand = self.strand(host, id);
        let need = match &mut self.assignment {
            Assignment::Brother(brother) => strand.step(brother),
            Assignment::Rehearsal(_) => Need::Stack,
        };
        (self.path, self.work) = (strand.path, strand.work);
        match need {
            Need::Waking => ControlFlow::Continue(Body::Boxed(self)),
            Need::Nothing => ControlFlow::Break(self),
            Need::Stack => self.go_on_with_stack(host, id),
        }
    }

    fn go_on_with_stack(mut self: Box<Task>, host: &Rc<Host>, id: StrandId) -> Turn {
        let (stack, stack_floor) = match host.small_stack() {
            Ok(stack) => stack,
            Err(refusal) => {
                let strand = self.strand(host, id);
                match &self.assignment {
                    Assignment::Brother(brother) => strand.report(brother, Err(refusal)),
                    Assignment::Rehearsal(rehearsal) => rehearsal.end(Err(refusal)),
                }
                return ControlFlow::Break(self);
            }
        };
        let own_host = Rc::clone(host);
        let coroutine = Coroutine::with_stack(stack, move |yielder, ()| {
            let mut strand = Strand { yielder: Some(yielder), stack_floor, ..self.strand(&own_host, id) };
            match &self.assignment {
                Assignment::Brother(brother) => strand.finish_brother(brother),
                Assignment::Rehearsal(rehearsal) => strand.rehearse(rehearsal),
            }
            self.path = strand.path;
            self
        });
        Body::OnStack(coroutine).resume(host, id)
    }
}
