//! On tiny positions, the ledger holds the states that one counts by hand.
//!
//! Every job is loaded, enters its root with a find-victim and a check test, and replies. A move that is
//! searched costs a find-aggressor, make, find-victim (the king flag), check test, unmake and decide. A victim
//! that is used up costs one more find-aggressor, which finds none, and the find-victim for the next.
//! In check the first victim is found twice, since the mask of evasions comes from the check test.

use crate::common::{MODELS, board, chip, position, run};
use chipsim::State::{CheckTest, Decide, Evaluate, FindAggressor, FindVictim, Load, Make, Reply, Unmake};
use chipsim::evaluation::Tables;
use chipsim::{ChipModel, Cycles, Depth, Job, Ledger, Score, Settings, State, Window};

pub const KINGS_IN_CORNERS: &str = "7k/8/8/8/8/8/8/K7 w - - 0 1";

/// Each state has a cost of its own, so that one charged for another shows.
pub fn unlike_costs() -> Settings {
    let mut settings = Settings::default();
    State::ALL.iter().zip(2..).for_each(|(&state, cost)| settings.cycles[state] = Cycles(cost));
    settings
}

/// A state that is listed twice counts twice.
#[track_caller]
pub fn assert_visits(ledger: &Ledger, visits: &[(State, u64)]) {
    for &state in State::ALL {
        let expected: u64 = visits.iter().filter(|visit| visit.0 == state).map(|visit| visit.1).sum();
        assert_eq!(ledger[state].0, expected * unlike_costs().cycles[state].0, "{state:?}");
    }
}

pub fn job(fen: &str, depth: i32, window: Window) -> Job {
    Job::new(board(&position(fen)), Depth(depth), window)
}

/// Runs the jobs on one chip. `visits` are the last job's, and leave out its load and its reply.
#[track_caller]
pub fn assert_last_job(settings: Settings, jobs: &[Job], positions: u64, visits: &[(State, u64)]) {
    for model in MODELS {
        let mut chip = chip(settings, model, &Tables::material());
        let (reply, counters) =
            jobs.iter().map(|&job| (run(&mut chip, job), chip.take_counters())).last().unwrap();
        assert_visits(&counters.ledger, &[visits, &[(Load, 1), (Reply, 1)]].concat());
        assert_eq!(reply.cycles, counters.ledger.total());
        assert_eq!((reply.positions, counters.positions()), (positions, positions));
    }
}

#[track_caller]
fn assert_counted(fen: &str, depth: i32, window: Window, positions: u64, visits: &[(State, u64)]) {
    assert_last_job(unlike_costs(), &[job(fen, depth, window)], positions, visits);
}

#[test]
fn a_quiet_leaf() {
    assert_counted(KINGS_IN_CORNERS, 0, Window::FULL, 0, &[(FindVictim, 1), (CheckTest, 1), (Evaluate, 1)]);
}

#[test]
fn three_king_moves() {
    let look_ups = [(FindVictim, 1 + 3 + 3), (FindAggressor, 3 + 3), (CheckTest, 1 + 3)];
    let moves = [(Make, 3), (Evaluate, 3), (Unmake, 3), (Decide, 3)];
    assert_counted(KINGS_IN_CORNERS, 1, Window::FULL, 3, &[&look_ups[..], &moves].concat());
}

#[test]
fn a_cutoff_ends_the_look_ups() {
    let look_ups = [(FindVictim, 1 + 1), (FindAggressor, 1), (CheckTest, 1 + 1)];
    let moves = [(Make, 1), (Evaluate, 1), (Unmake, 1), (Decide, 1)];
    assert_counted(KINGS_IN_CORNERS, 1, Window::above(Score(-50)), 1, &[&look_ups[..], &moves].concat());
}

#[test]
fn one_capture_after_standing_pat() {
    let look_ups = [(FindVictim, 1 + 1 + 1), (FindAggressor, 1 + 1), (CheckTest, 1 + 1)];
    let moves = [(Make, 1), (Evaluate, 1 + 1), (Unmake, 1), (Decide, 1)];
    assert_counted("7k/8/8/3p4/4P3/8/8/K7 w - - 0 1", 0, Window::FULL, 1, &[&look_ups[..], &moves].concat());
}

#[test]
fn four_promotions_share_a_victim() {
    // Seven moves to four squares.
    let look_ups = [(FindVictim, 1 + 7 + 4), (FindAggressor, 7 + 4), (CheckTest, 1 + 7)];
    let moves = [(Make, 7), (Evaluate, 7), (Unmake, 7), (Decide, 7)];
    assert_counted("8/P7/8/7k/8/8/8/K7 w - - 0 1", 1, Window::FULL, 7, &[&look_ups[..], &moves].concat());
}

#[test]
fn illegal_moves_cost_cycles_and_are_no_positions() {
    // The mated king tries three squares, and the king flag sends each move back.
    let visits = [(FindVictim, 2 + 3 + 3), (FindAggressor, 3 + 3), (CheckTest, 1), (Make, 3), (Unmake, 3)];
    assert_counted("7k/6Q1/5K2/8/8/8/8/8 b - - 0 1", 0, Window::FULL, 0, &visits);
}

#[test]
fn in_check_only_the_king_leaves_the_line_of_the_check() {
    // The king tries b1, and the knight blocks there. Neither its other moves nor the pawns' are looked at.
    let look_ups = [(FindVictim, 2 + 2 + 1), (FindAggressor, 2 + 1), (CheckTest, 1 + 1)];
    let moves = [(Make, 2), (Evaluate, 1), (Unmake, 2), (Decide, 1)];
    // The window lets Black stand pat, where a full one would have the rook take the knight.
    let window = Window::above(Score(100));
    assert_counted("7k/8/8/8/8/N7/PP6/K6r w - - 0 1", 0, window, 1, &[&look_ups[..], &moves].concat());
}

#[test]
fn without_check_evasion_every_move_is_tried() {
    // The king tries three squares and the pawn two, and the flag sends all five back.
    let mated = job("7k/p5Q1/5K2/8/8/8/8/8 b - - 0 1", 0, Window::FULL);
    let mut settings = unlike_costs();
    settings.check_evasion = false;
    let visits = [(FindVictim, 1 + 5 + 5), (FindAggressor, 5 + 5), (CheckTest, 1), (Make, 5), (Unmake, 5)];
    assert_last_job(settings, &[mated], 0, &visits);
}
