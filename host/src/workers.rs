//! Work on several threads whose results arrive in order, so that nothing depends on which thread was quickest.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use anyhow::{Context, Result};
use crossbeam::channel;
use parking_lot::Mutex;

/// The most threads that may be asked for.
pub const MAX_WORKERS: usize = 256;

/// Does each task on one of `workers` threads, and hands the results to `take` in the order of the tasks.
///
/// Each thread makes its own worker with `new_worker`. The work ends at the first error or when `take` breaks
/// off; `stop` is then raised, for tasks under way to see. Raised from outside, it lets no further task begin.
pub fn in_order<Task, Done: Send, Worker: FnMut(Task) -> Result<Done>>(
    tasks: impl Iterator<Item = Task> + Send,
    workers: usize,
    stop: &AtomicBool,
    new_worker: impl Fn() -> Worker + Sync,
    take: impl FnMut(Done) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let tasks = Mutex::new(tasks.fuse().enumerate());
    let next_task = || if stop.load(Ordering::Relaxed) { None } else { tasks.lock().next() };
    thread::scope(|scope| {
        let (sender, results) = channel::bounded(workers);
        let started = (0..workers).try_for_each(|_| {
            let (sender, new_worker, next_task) = (sender.clone(), &new_worker, &next_task);
            let work = move || {
                let mut worker = new_worker();
                while let Some((place, task)) = next_task() {
                    if sender.send((place, worker(task))).is_err() {
                        break;
                    }
                }
            };
            thread::Builder::new().stack_size(search::STACK_BYTES).spawn_scoped(scope, work).map(drop)
        });
        drop(sender);
        let ended = started.context("cannot start a thread").and_then(|()| deliver(results, take));
        stop.store(true, Ordering::Relaxed);
        ended
    })
}

fn deliver<Done>(
    results: channel::Receiver<(usize, Result<Done>)>,
    mut take: impl FnMut(Done) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let (mut early, mut next) = (BTreeMap::new(), 0);
    for (place, result) in results {
        early.insert(place, result);
        while let Some(result) = early.remove(&next) {
            next += 1;
            if take(result?)?.is_break() {
                return Ok(());
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_first_task_still_comes_first_and_a_break_ends_endless_work() {
        let (release, held) = channel::bounded(1);
        let work = |task: usize| {
            match task {
                0 => held.recv()?,
                3 => release.send(())?,
                _ => {}
            }
            Ok(task)
        };
        let mut seen = Vec::new();
        let take = |task| {
            seen.push(task);
            Ok(if task == 4 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        };
        in_order(0.., 2, &AtomicBool::new(false), || work, take).unwrap();
        assert_eq!(seen, [0, 1, 2, 3, 4]);
    }
}
