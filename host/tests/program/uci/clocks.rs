//! Time control. Budgets are checked on the simulated clock, where they do not depend on the computer.

use super::gui::Gui;
use crate::common::MIDDLEGAME;

/// A machine so slow that any computer outruns it, and no wall deadline comes near.
fn slow_machine() -> Gui {
    let mut gui = Gui::with(&["--machine", "chiptest", "--set", "chip.clock_mhz=0.001"]);
    gui.setup(MIDDLEGAME, "");
    gui
}

#[test]
fn odd_clocks_are_limits_and_get_a_scored_move() {
    let mut gui = Gui::new();
    gui.opening("b2b3");
    for limits in [
        "wtime -9000 btime 300 winc 5 binc 5",
        "wtime 300 btime -1",
        "wtime 0 btime 0",
        "wtime 0 btime 0 winc 600000 binc 600000",
        "wtime 2 btime 2 movestogo 0",
        "btime 80",
        "wtime 80",
        "movetime 0",
        "movetime never",
        "wtime 1e30 btime 99999999999999999999999 binc 1e30 depth 2",
    ] {
        assert!(gui.go(limits).last("cp").is_some(), "{limits}");
    }
}

#[test]
fn movetime_is_simulated_time_on_a_historic_machine() {
    let answer = slow_machine().go("movetime 600000");
    assert!((599.0..=600.1).contains(&answer.simulated_seconds()), "{answer:#?}");
    assert!(!answer.messages().contains("too slow"));
}

#[test]
fn the_last_move_before_a_control_uses_much_of_the_clock_but_not_all() {
    let spent = slow_machine().go("wtime 1000000 btime 1000000 movestogo 1").simulated_seconds();
    assert!((200.0..=801.0).contains(&spent), "{spent}");
}

#[test]
fn move_overhead_comes_off_the_clock() {
    let spent = |overhead| {
        slow_machine()
            .set("move overhead", overhead)
            .setup("4k3/4p3/8/8/8/8/4P3/4K3 w - - 0 1", "")
            .go("wtime 10000 btime 10000 movestogo 1")
            .simulated_seconds()
    };
    // Loading the tables and the first iteration are never cut short.
    let (without, with) = (spent("0"), spent("10000"));
    assert!(with < 2.0 && without > 4.0, "{with} {without}");
}

#[test]
fn a_historic_machine_does_not_spend_the_same_time_twice() {
    let mut gui = slow_machine();
    let mut spent = 0.0;
    // The GUI's clock hardly moves, since the simulation is so much faster than the machine.
    for (number, moves_to_go) in (10..16).zip((1..=6).rev()) {
        gui.send("setoption name Clear Hash").setup(&MIDDLEGAME.replace(" 10", &format!(" {number}")), "");
        spent += gui.go(&format!("wtime 1000000 btime 1000000 movestogo {moves_to_go}")).simulated_seconds();
    }
    assert!((600.0..1000.0).contains(&spent), "{spent}");
}

#[test]
fn a_machine_with_no_time_of_its_own_still_looks_at_every_move() {
    let answer = slow_machine().set("Machine Settings", "chip.clock_mhz=0.000001").go("movetime 60000");
    assert_eq!(answer.last("depth"), Some(1));
}

#[test]
fn a_computer_too_slow_for_the_machine_says_so_and_still_moves() {
    let fast = "chip.clock_mhz=100000 host.position_us=0.0001 host.job_us=0 host.evaluation_us=0 \
                host.generation_us=0 link.latency_us=0 link.megabytes_per_second=100000";
    let answer = Gui::with(&["--machine", "chiptest"]).set("Machine Settings", fast).go("movetime 200");
    assert!(answer.messages().contains("too slow") && answer.simulated_seconds() < 0.2, "{answer:#?}");
}

#[test]
fn the_clock_option_overrides_the_machine() {
    let mut gui = slow_machine();
    assert_eq!(gui.go("movetime 200").last("depth"), Some(1));
    assert!(gui.set("Clock", "wall").go("movetime 200").last("depth") > Some(1));
}

#[test]
fn a_forced_move_or_a_mate_is_not_brooded_over() {
    let mut gui = Gui::new();
    for (fen, best) in
        [("7k/6Q1/8/8/8/8/1r6/7K b - - 0 1", "h8g7"), ("7k/8/5K2/8/8/8/8/6Q1 w - - 0 1", "g1g7")]
    {
        let answer = gui.setup(fen, "").go("wtime 36000000 btime 36000000");
        assert_eq!(answer.best, best);
        assert!(answer.last("depth") < Some(10));
    }
}
