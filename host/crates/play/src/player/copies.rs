//! Several copies of a machine on one hash table.
//!
//! All search the same position. They soon fall out of step, and each then finds in the table what the
//! others have already searched. The first copy keeps the time and reports; the rest run until it ends.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use anyhow::{Context, Result, anyhow};
use chipsim::Interrupt;
use search::{Game, Limits, Outcome, STACK_BYTES, Searcher};

/// Searches with `first` on this thread and each twin on one of its own.
///
/// With each outcome goes the count of positions that all the copies have searched.
pub fn search(
    first: &mut Searcher,
    twins: &mut [Searcher],
    game: &Game,
    limits: &Limits,
    on_iteration: &mut dyn FnMut(&Outcome, u64) -> ControlFlow<()>,
) -> Result<(Outcome, u64)> {
    let mut limits = limits.clone();
    limits.positions = limits.positions.map(|all| all.div_ceil(twins.len() as u64 + 1));
    let mut twin_limits = limits.clone();
    twin_limits.interrupt = Interrupt::default();
    let twin_positions = AtomicU64::new(0);
    let with_twins =
        |outcome: &Outcome| outcome.statistics.positions() + twin_positions.load(Ordering::Relaxed);

    thread::scope(|scope| {
        let stopper = StopOnDrop(&twin_limits.interrupt);
        let mut threads = Vec::new();
        for twin in twins {
            let work = || search_twin(twin, game, &twin_limits, &twin_positions);
            let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
            threads.push(thread.context("cannot start a search thread")?);
        }
        let mut outcome =
            first.search(game, &limits, &mut |outcome| on_iteration(outcome, with_twins(outcome)))?;
        drop(stopper);
        for thread in threads {
            let twin = thread.join().map_err(|_| anyhow!("a search thread died"))??;
            let (theirs, ours) = (twin.best(), outcome.best());
            // Only the first copy solves endings, and no deeper search overrules a known result.
            if !outcome.lines.iter().any(|line| line.score.is_decisive())
                && twin.lines.len() == outcome.lines.len()
                && theirs.depth > ours.depth
                && theirs.score >= ours.score
            {
                outcome.lines = twin.lines;
            }
        }
        let positions = with_twins(&outcome);
        Ok((outcome, positions))
    })
}

fn search_twin(twin: &mut Searcher, game: &Game, limits: &Limits, positions: &AtomicU64) -> Result<Outcome> {
    let mut counted = 0;
    let mut count = |outcome: &Outcome| {
        let so_far = outcome.statistics.positions().max(counted);
        positions.fetch_add(so_far - counted, Ordering::Relaxed);
        counted = so_far;
    };
    let outcome = twin.search(game, limits, &mut |outcome| {
        count(outcome);
        ControlFlow::Continue(())
    })?;
    count(&outcome);
    Ok(outcome)
}

/// Ends the twins' searches however the first copy's ends.
struct StopOnDrop<'a>(&'a Interrupt);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.stop();
    }
}
