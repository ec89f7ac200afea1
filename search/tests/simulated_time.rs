//! Simulated time against formulas.

mod common;

use chipsim::Depth;
use common::*;
use search::{Limits, Part, SimTime, Statistics, Track};

fn statistics(settings: &str) -> Statistics {
    search(settings, &game(MIDDLEGAME), 4).statistics
}

fn assert_close(seconds: f64, expected: f64) {
    assert!((seconds / expected - 1.0).abs() < 1e-9, "{seconds} is not {expected}");
}

#[test]
fn each_part_is_its_counts_times_its_costs() {
    for handoff in ["plies", "moves"] {
        let spent = statistics(&format!("search.handoff={handoff} chip.plies=2"));
        let host = 10 * spent.host_positions() + 2 * spent.host_evaluations + 20 * spent.jobs;
        assert_close(spent.host_busy.seconds(), host as f64 * 1e-6);
        assert_close(spent.link_busy.seconds(), spent.frames as f64 * 5e-6 + spent.bytes as f64 / 4e6);
        assert_close(spent.chip_busy.seconds(), spent.chips.ledger.total().0 as f64 / 4e6);
        assert_eq!(spent.elapsed, spent.host_busy + spent.link_busy + spent.chip_busy);
    }
}

#[test]
fn doubling_the_clock_halves_chip_time_and_nothing_else() {
    let (slow, mut fast) = (statistics("chip.plies=2"), statistics("chip.plies=2 chip.clock_mhz=8"));
    assert_eq!(slow.chip_busy, fast.chip_busy * 2);
    fast.elapsed += fast.chip_busy;
    fast.chip_busy = slow.chip_busy;
    assert_eq!(slow, fast);
}

#[test]
fn latency_is_added_once_for_each_frame() {
    for handoff in ["plies", "moves"] {
        let with =
            |latency| statistics(&format!("search.handoff={handoff} chip.plies=2 link.latency_us={latency}"));
        let (near, far) = (with(5), with(1_000_005));
        assert_eq!(far.frames, near.frames);
        assert_eq!(far.elapsed, near.elapsed + SimTime::from_seconds(1.0) * near.frames);
    }
}

#[test]
fn a_host_alone_uses_no_link_and_no_chip() {
    let spent = statistics("search.handoff=none");
    assert_eq!((spent.frames, spent.chips.positions(), spent.elapsed), (0, 0, spent.host_busy));
}

#[test]
fn a_simulated_limit_ends_the_search_at_that_moment() {
    for settings in ["", "chip.count=6", "search.handoff=none", "search.handoff=moves"] {
        let mut limits = Limits::default();
        limits.simulated = Some(SimTime::from_seconds(0.5));
        let elapsed = run(&mut searcher(settings), &game(MIDDLEGAME), &limits).statistics.elapsed.seconds();
        assert!((elapsed - 0.5).abs() < 1e-3, "{settings}: {elapsed}");
    }
}

#[test]
fn one_chip_stops_at_exactly_the_limit_of_positions() {
    let mut limits = Limits::default();
    limits.positions = Some(12_345);
    assert_eq!(run(&mut searcher(""), &game(MIDDLEGAME), &limits).statistics.positions(), 12_345);
}

#[test]
fn the_timeline_agrees_with_the_statistics_and_no_unit_does_two_things_at_once() {
    for settings in
        ["chip.plies=2", "chip.plies=2 chip.count=5 link.count=2 host.processors=2 chip.queue_depth=2"]
    {
        let (outcome, mut trace) =
            searcher(settings).trace(&game(MIDDLEGAME), &Limits::depth(Depth(5)), 1 << 22).unwrap();
        let spent = outcome.statistics;
        trace.spans.sort_by_key(|span| (span.track, span.start, span.end));
        assert!(
            trace.spans.windows(2).all(|pair| pair[0].track != pair[1].track || pair[0].end <= pair[1].start)
        );
        let on_chips = trace.spans.iter().filter(|span| matches!(span.track, Track::Chip(_)));
        assert_eq!(on_chips.fold(SimTime::ZERO, |sum, span| sum + (span.end - span.start)), spent.chip_busy);
        assert_close(spent.chip_busy.seconds(), spent.chips.ledger.total().0 as f64 / 4e6);
        let machine = machine(settings);
        let idle =
            spent.chip_waiting_for_host + spent.chip_waiting_for_link + spent.chip_waiting_for_work(&machine);
        assert_eq!(spent.chip_busy + idle, spent.elapsed * machine.units(Part::Chip));
    }
}

#[test]
fn a_replayed_job_takes_the_cycles_that_it_took() {
    let mut searcher = searcher(&format!("{SELECTIVE} chip.count=4"));
    let (_, trace) = searcher.trace(&game(MIDDLEGAME), &Limits::depth(Depth(7)), 5000).unwrap();
    assert!(trace.is_cut_short);
    for index in (0..trace.jobs.len()).step_by(37) {
        let ledger = trace.replay(index, chipsim::Model::Fast, &mut |_, _| {}).unwrap();
        assert_eq!(ledger.total(), trace.jobs[index].reply.cycles);
    }
}
