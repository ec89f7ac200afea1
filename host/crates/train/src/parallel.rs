//! Numbered tasks shared among threads, behind a progress bar.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::AtomicBool;

use anyhow::Result;

use plywire_io::output;
use plywire_io::workers;

/// Runs `work` for each index, on threads that each have a state of their own, and gives the results to
/// `consume` in the order of the indices, so that nothing depends on the number of threads.
pub fn in_order<State, T: Send>(
    (what, threads): (&str, usize),
    indices: Range<usize>,
    new_state: impl Fn() -> Result<State> + Sync,
    work: impl Fn(&mut State, usize) -> Result<T> + Sync,
    mut consume: impl FnMut(usize, T) -> Result<()>,
) -> Result<()> {
    let progress = output::progress(indices.len() as u64, what);
    let (new_state, work, threads) = (&new_state, &work, threads.min(indices.len()));
    let new_worker = || {
        let mut kept = None;
        move |index| {
            let state = match &mut kept {
                Some(state) => state,
                none => none.insert(new_state()?),
            };
            Ok((index, work(state, index)?))
        }
    };
    workers::in_order(indices, threads, &AtomicBool::new(false), new_worker, |(index, done)| {
        progress.inc(1);
        consume(index, done).map(ControlFlow::Continue)
    })
}

/// As [`in_order`], for work that needs no state and is part of a larger progress bar.
pub fn in_order_quietly<T: Send>(
    threads: usize,
    indices: Range<usize>,
    work: impl Fn(usize) -> Result<T> + Sync,
    mut consume: impl FnMut(T),
) -> Result<()> {
    let threads = threads.min(indices.len());
    workers::in_order(
        indices,
        threads,
        &AtomicBool::new(false),
        || &work,
        |done| {
            consume(done);
            Ok(ControlFlow::Continue(()))
        },
    )
}
