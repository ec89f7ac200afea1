//! Work on several threads whose results arrive in order, so that nothing depends on which thread was quickest.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use crossbeam::channel;
use indicatif::ProgressBar;
use parking_lot::Mutex;

/// The most threads that may be asked for.
pub const MAX_WORKERS: usize = 256;
/// The addresses that a thread takes without filling them: its stack, and the allocator's heap for it.
const THREAD_ADDRESSES: u64 = search::STACK_BYTES as u64 + (64 << 20);
/// Where Linux shows the memory of a container.
const CONTAINER_LIMITS: [&str; 2] =
    ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];

/// Refuses several workers that will fill so many bytes each, if this computer does not have as much.
///
/// A system may grant each worker's memory and kill the program once it is used, so all is asked for at once.
pub fn check_memory(workers: usize, bytes_each: u64) -> Result<()> {
    let needed = bytes_each.saturating_mul(workers as u64);
    let reserve = |bytes: u64| {
        let mut room = Vec::<u8>::new();
        room.try_reserve_exact(bytes.try_into().ok()?).ok().map(|()| black_box(room))
    };
    let limit = CONTAINER_LIMITS.iter().find_map(|path| fs::read_to_string(path).ok()?.trim().parse().ok());
    let fits = || {
        let parts = [needed].into_iter().chain(vec![THREAD_ADDRESSES; workers]);
        needed <= limit.unwrap_or(u64::MAX) && parts.map(reserve).collect::<Option<Vec<_>>>().is_some()
    };
    ensure!(
        workers <= 1 || fits(),
        "not enough memory for {workers} searches at once; lower --concurrency, or host.hash_mb"
    );
    Ok(())
}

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
    check_memory(workers, 0)?;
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

/// [`in_order`] for work that runs to its end, and counts each task on a progress bar.
///
/// Each thread makes a state of its own, such as a searcher, before its first task.
pub fn share<Task, State, Done: Send>(
    (bar, threads): (&ProgressBar, usize),
    tasks: impl IntoIterator<Item = Task, IntoIter: Send>,
    new_state: impl Fn() -> Result<State> + Sync,
    work: impl Fn(&mut State, Task) -> Result<Done> + Sync,
    mut take: impl FnMut(Done) -> Result<()>,
) -> Result<()> {
    let (tasks, new_state, work) = (tasks.into_iter(), &new_state, &work);
    let threads = threads.min(tasks.size_hint().1.unwrap_or(threads));
    let new_worker = || {
        let mut kept = None;
        move |task| match &mut kept {
            Some(state) => work(state, task),
            none => work(none.insert(new_state()?), task),
        }
    };
    in_order(tasks, threads, &AtomicBool::new(false), new_worker, |done| {
        bar.inc(1);
        take(done).map(ControlFlow::Continue)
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
