//! The wall clock's hold on a search.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

const NEVER: u64 = u64::MAX;

/// Ends a search from outside, now or at a wall-clock deadline. Clones share one state.
#[derive(Clone, Debug)]
pub struct Interrupt {
    origin: Instant,
    /// Nanoseconds after `origin`.
    deadline: Arc<AtomicU64>,
}

impl Default for Interrupt {
    fn default() -> Interrupt {
        Interrupt { origin: Instant::now(), deadline: Arc::new(AtomicU64::new(NEVER)) }
    }
}

impl Interrupt {
    /// Ends the search as soon as possible.
    pub fn stop(&self) {
        self.deadline.store(0, Ordering::Relaxed);
    }

    /// Ends the search at `deadline`, unless it is to end sooner already.
    pub fn stop_at(&self, deadline: Instant) {
        let nanoseconds = deadline.saturating_duration_since(self.origin).as_nanos();
        self.deadline.fetch_min(u64::try_from(nanoseconds).unwrap_or(NEVER), Ordering::Relaxed);
    }

    /// Whether the search must end.
    pub fn is_due(&self) -> bool {
        let deadline = self.deadline.load(Ordering::Relaxed);
        deadline != NEVER && self.origin.elapsed().as_nanos() >= u128::from(deadline)
    }
}
