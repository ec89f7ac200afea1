//! A job allocates nothing, from the host's frame to the chip's reply.

mod common;

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use chipsim::{Model, Rack, Reply, Request, Simulator};
use common::noisy_tables;
use common::strategies::{cases, job, settings};
use proptest::prelude::*;

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the contract, which is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the pointer came from `System.alloc`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

proptest! {
    #![proptest_config(cases(50))]

    #[test]
    fn an_inline_job_allocates_nothing(settings in settings(), job in job(20_000)) {
        let at_start = ALLOCATIONS.get();
        let mut rack = Rack::new(1, &settings, Simulator::new(Model::Fast, 0)).unwrap();
        rack.broadcast(Request::load_tables(&noisy_tables()).map(|request| request.encode())).unwrap();
        // The first job of a process may build look-up tables.
        rack.ask(Request::Job(job).encode()).unwrap();
        let when_ready = ALLOCATIONS.get();
        prop_assert!(when_ready > at_start, "the allocator does not count");

        Reply::decode(&rack.ask(Request::Job(job).encode()).unwrap().0.unwrap()).unwrap();
        prop_assert_eq!(ALLOCATIONS.get(), when_ready);
    }
}
