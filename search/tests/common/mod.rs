//! Machines and positions for the tests.
#![allow(dead_code)]

use std::ops::ControlFlow;

use chipsim::evaluation::Tables;
use chipsim::{Depth, Model, Simulator};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use search::{Game, Limits, Machine, Outcome, Searcher, Value};
use shakmaty::fen::Fen;
use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Position};

pub const MIDDLEGAME: &str = "r1bq1rk1/pp2bppp/2n1pn2/2pp4/3P1B2/2P1PN2/PP1NBPPP/R2Q1RK1 w - - 0 9";

/// No extension, reduction, pruning or table cutoff: plain alpha-beta.
pub const PLAIN: &str = "search.check_extension=false search.table_cutoffs=false";

/// Every technique, on both sides of the link.
pub const SELECTIVE: &str = "chip.plies=2 chip.null_window_only=true chip.hint=true chip.killers=true \
    chip.history=true chip.check_extension=true chip.null_move=true chip.futility=true chip.reductions=true \
    chip.late_move_pruning=true chip.exchange_pruning=true chip.recapture=true search.recapture=same-square \
    search.singular=hash-move search.lmr=true search.aspiration=true search.null_move=true search.futility=true \
    search.late_move_pruning=true search.killers=true search.history=true search.exchange_ordering=true \
    search.exchange_pruning=true search.internal_reduction=true \
    chip.quiet_checks=true search.quiet_checks=true evaluation.taper=true";

/// What goes on top of [`SELECTIVE`] in the strongest machines.
pub const GRADED: &str = "chip.skip_bounds=true search.skip_bounds=true search.lmr_graded=true \
    search.prune_before_job=true search.prune_by_reduced_depth=true search.history_pruning=20 \
    search.singular_double_margin=20 search.singular_reduction=1 \
    search.margins.lead_kept=8 search.margins.null_move_divisor=3 search.learning.threats=true \
    search.learning.captures=true search.learning.other_cutoffs=50 search.learning.fail_lows=30 \
    search.learning.evaluation_gain=8 search.learning.pawn_correction=60 search.learning.piece_correction=50 \
    search.learning.move_correction=50";

/// The default machine with some `key=value` words.
pub fn machine(settings: &str) -> Machine {
    let mut machine = Machine::default();
    machine.host.hash_mb = 1;
    for (key, value) in settings.split_whitespace().map(|word| word.split_once('=').unwrap()) {
        machine.set(key, &Value::Text(value.into())).unwrap();
    }
    machine
}

/// Material with a little noise, so that few positions tie.
pub fn tables() -> Tables {
    let (mut tables, mut random) = (Tables::material(), ChaCha8Rng::seed_from_u64(1));
    tables
        .entries_mut()
        .as_flattened_mut()
        .iter_mut()
        .for_each(|value| *value += random.random_range(-4..=4));
    tables
}

pub fn searcher_on(settings: &str, simulator: Simulator) -> Searcher {
    Searcher::new(machine(settings), tables(), simulator).unwrap()
}

pub fn searcher(settings: &str) -> Searcher {
    searcher_on(settings, Simulator::new(Model::Fast, 0))
}

pub fn run(searcher: &mut Searcher, game: &Game, limits: &Limits) -> Outcome {
    searcher.search(game, limits, &mut |_| ControlFlow::Continue(())).unwrap()
}

pub fn search(settings: &str, game: &Game, depth: i32) -> Outcome {
    run(&mut searcher(settings), game, &Limits::depth(Depth(depth)))
}

pub fn game(fen: &str) -> Game {
    Game::new(fen.parse::<Fen>().unwrap().into_position(CastlingMode::Standard).unwrap())
}

pub fn game_after(fen: &str, moves: &str) -> Game {
    let mut game = game(fen);
    for text in moves.split_whitespace() {
        game.play(text.parse::<UciMove>().unwrap().to_move(game.position()).unwrap());
    }
    game
}

/// A game of random moves that has not ended.
pub fn random_game(seed: u64) -> Game {
    let (mut game, mut random) = (Game::default(), ChaCha8Rng::seed_from_u64(seed));
    for _ in 0..random.random_range(4..24) {
        let moves = game.position().legal_moves();
        let m = moves[random.random_range(0..moves.len())];
        if !game.position().clone().play(m).unwrap().is_game_over() {
            game.play(m);
        }
    }
    game
}

pub fn best(outcome: &Outcome) -> String {
    outcome.best_move().unwrap().to_uci(CastlingMode::Standard).to_string()
}
