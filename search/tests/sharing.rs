//! `host.shares_jobs`, the host's measured costs, and the corrections that cross the link.

mod common;

use chipsim::{Depth, Model, Simulator};
use common::*;
use search::{Cancel, Handoff, Kept, Limits, Machine, Searcher, Settled, SimTime, Trace, Wait};

const SHARING: &str = "host.shares_jobs=true host.processors=3 chip.count=2 chip.queue_depth=2";

fn traced(settings: &str, limits: &Limits) -> (search::Outcome, Trace) {
    searcher(settings).trace(&game(MIDDLEGAME), limits, 1 << 22).unwrap()
}

#[test]
fn plain_alpha_beta_keeps_its_score_whoever_searches() {
    for seed in 0..4 {
        let score =
            |more: &str| search(&format!("{PLAIN} chip.plies=2 {more}"), &random_game(seed), 4).best().score;
        let shared = [0.1, 0.7, 100.0].map(|mhz| score(&format!("{SHARING} chip.clock_mhz={mhz}")));
        assert_eq!(shared, [score(""); 3]);
    }
}

#[test]
fn neither_threads_nor_a_trace_change_a_shared_search() {
    let timed = Limits { simulated: Some(SimTime::from_seconds(0.05)), ..Limits::default() };
    for limits in [Limits::depth(Depth(6)), timed] {
        let settings = format!("{SELECTIVE} {SHARING} chip.clock_mhz=2 host.split_us=3");
        let (outcome, trace) = traced(&settings, &limits);
        for threads in [0, 1, 2] {
            let mut searcher = searcher_on(&settings, Simulator::new(Model::Fast, threads));
            assert_eq!(run(&mut searcher, &game(MIDDLEGAME), &limits), outcome);
        }
        for kept in [Kept::Shared, Kept::TakenBack] {
            assert!(trace.nodes.iter().any(|node| node.kept == Some(kept)), "{kept:?}");
        }
        assert!(trace.nodes.iter().any(|node| node.settled == Settled::Chip));
    }
}

#[test]
fn a_slow_chip_holds_up_only_a_host_that_does_not_share() {
    let seconds = |more: &str| -> f64 {
        let settings = format!("{PLAIN} chip.plies=2 chip.clock_mhz=0.02 host.processors=2 {more}");
        (0..4).map(|seed| search(&settings, &random_game(seed), 4).statistics.searching().seconds()).sum()
    };
    let alone = seconds("search.handoff=none");
    assert!(seconds("") > 10.0 * alone);
    let shared = seconds("host.shares_jobs=true");
    assert!(shared < 1.15 * alone, "{shared} against {alone}");
}

#[test]
fn each_move_that_goes_to_another_processor_pays_for_the_split() {
    let busy = |processors, split_us| {
        let settings =
            format!("{PLAIN} search.handoff=none host.processors={processors} host.split_us={split_us}");
        search(&settings, &game(MIDDLEGAME), 2).statistics.host_busy
    };
    assert_eq!(busy(1, 1000), busy(1, 0));
    // Only the root is deep enough to split, and all its moves but the first go.
    let siblings = shakmaty::Position::legal_moves(game(MIDDLEGAME).position()).len() - 1;
    let paid = (busy(2, 100_000) - busy(2, 0)).seconds() / 0.1;
    assert_eq!(paid.round(), siblings as f64);
}

#[test]
fn an_evaluation_costs_in_proportion_to_the_networks_width() {
    let seconds = |evaluation_width| {
        let mut machine = Machine::preset("modern").unwrap();
        (machine.search.handoff, machine.host.hash_mb) = (Handoff::None, 1);
        (machine.host.evaluation_us, machine.host.evaluation_width) = (1.0, evaluation_width);
        let network = search::weights::network::built_in("foresight").unwrap();
        let mut searcher = Searcher::new(machine, network, Simulator::default()).unwrap();
        let work = run(&mut searcher, &game(MIDDLEGAME), &Limits::depth(Depth(4))).statistics;
        (work.elapsed, work.host_evaluations)
    };
    let (whole, evaluations) = seconds(128);
    assert_eq!(seconds(0).0, whole);
    assert!(((seconds(64).0 - whole).seconds() * 1e6 - evaluations as f64).abs() < 1e-3);
}

#[test]
fn a_corrected_job_has_its_window_and_its_score_shifted_alike() {
    let shifts = |corrects| -> Vec<i32> {
        let settings = format!(
            "{SELECTIVE} search.learning.pawn_correction=200 search.learning.corrects_jobs={corrects}"
        );
        let (_, trace) = traced(&settings, &Limits::depth(Depth(6)));
        let jobs = trace.jobs.iter().filter(|job| job.reply.score.0.abs() < 5000);
        jobs.map(|job| {
            let node = &trace.nodes[job.node];
            let shift = node.window.alpha.0 - job.job.window.alpha.0;
            assert_eq!(node.score, Some(job.reply.score + shift));
            shift
        })
        .collect()
    };
    assert!(shifts(false).iter().all(|&shift| shift == 0));
    assert!(shifts(true).iter().any(|&shift| shift != 0));
}

#[test]
fn a_traces_idle_stretches_add_up_to_the_statistics() {
    let timed = Limits { simulated: Some(SimTime::from_seconds(0.05)), ..Limits::default() };
    for shape in ["", "search.handoff=moves", "chip.count=5", "chip.count=3 chip.queue_depth=2", SHARING] {
        for limits in [&Limits::depth(Depth(3)), &timed] {
            let settings = format!("chip.plies=1 {shape}");
            let ((outcome, trace), machine) = (traced(&settings, limits), machine(&settings));
            let available = outcome.statistics.searching().seconds() * f64::from(machine.chip.count);
            let causes = [Wait::Work, Wait::Link, Wait::Host];
            for (cause, share) in causes.into_iter().zip(outcome.statistics.chip_waiting(&machine)) {
                let stretches = trace.idle.iter().filter(|idle| idle.cause == cause);
                let seconds: f64 = stretches.map(|idle| (idle.end - idle.start).seconds()).sum();
                assert!((seconds / available - share).abs() < 1e-3, "{shape}: {cause:?}");
            }
        }
    }
}

#[test]
fn a_cancelled_node_names_the_node_above_it_that_called_it_off() {
    let limits = Limits { simulated: Some(SimTime::from_seconds(0.3)), ..Limits::default() };
    let (_, trace) =
        traced(&format!("{SELECTIVE} chip.count=30 host.processors=8 search.parallel=speculative"), &limits);
    let mut seen = [false; 3];
    for (index, node) in trace.nodes.iter().enumerate() {
        let mut above = std::iter::successors(Some(index), |&node| trace.nodes[node].parent);
        match node.settled {
            Settled::Cancelled(Cancel::Cutoff(Some(by))) => {
                assert!(above.any(|node| node == by));
                seen[0] = true;
            }
            Settled::Cancelled(Cancel::SpeculationEnded(Some(by))) => {
                assert!(above.any(|node| node == by) && trace.nodes[by].window.is_open());
                seen[1] = true;
            }
            Settled::Cancelled(Cancel::SearchEnded) => seen[2] = true,
            _ => {}
        }
    }
    assert_eq!(seen, [true; 3]);
}
