//! The films: jobs state by state, as the chip's probe saw them.

use std::collections::HashMap;

use anyhow::Result;
use chipsim::{Board, Cycles, Ledger, LookUp, Reason, Signals, Square, State};
use search::{Trace, chip_board};
use serde_json::{Value, json};

use super::table::Table;
use super::tasks::{Task, move_text};
use super::tree::Tree;
use crate::trace::Request;
use crate::trace::notation::chip_fen;

pub struct Film {
    pub job: usize,
    pub why: &'static str,
    /// The chip's own count for the whole job.
    ledger: Ledger,
    steps: Vec<Step>,
    clocks: u64,
}

/// One visit to a state of the controller.
struct Step {
    signals: Signals,
    board: Board,
    clocks: u64,
}

pub fn film(
    trace: &Trace,
    chosen: &[(&Task, &'static str)],
    tree: &Tree,
    request: &Request,
) -> Result<Vec<Film>> {
    let blank = |&(task, why): &(&Task, _)| Film {
        job: task.number,
        why,
        ledger: Ledger::default(),
        steps: Vec::new(),
        clocks: 0,
    };
    let mut films: Vec<Film> = chosen.iter().map(blank).collect();
    if trace.requests.is_empty() {
        let jobs: Vec<usize> = films.iter().map(|film| film.job).collect();
        let ledgers = trace.replay_many(&jobs, request.model, &mut |film, signals, cycles| {
            films[film].shoot(signals, cycles, request.max_cycles)
        })?;
        films.iter_mut().zip(ledgers).for_each(|(film, ledger)| film.ledger = ledger);
    } else {
        for (film, (task, _)) in films.iter_mut().zip(chosen) {
            let (traced, board) = (&trace.requests[task.number], chip_board(&tree.nodes[task.node].position));
            film.ledger = trace.replay_request(traced, &board, request.model, &mut |signals, cycles| {
                film.shoot(signals, cycles, request.max_cycles)
            })?;
        }
    }
    Ok(films)
}

impl Film {
    fn shoot(&mut self, signals: &Signals, Cycles(cycles): Cycles, max_clocks: u64) {
        // States that cost nothing are bounded too.
        let has_room = self.clocks < max_clocks && (self.steps.len() as u64) < 4 * max_clocks;
        let Some(board) = signals.board.filter(|_| has_room) else { return };
        let clocks = cycles.min(max_clocks - self.clocks);
        self.clocks += clocks;
        self.steps.push(match self.steps.last() {
            // The model runs on a little after a cancel, which the chip does not. Its registers stay as they were.
            Some(last) if signals.state == State::Reply => {
                let Signals { ply, depth, alpha, beta, .. } = last.signals;
                Step { signals: Signals { ply, depth, alpha, beta, ..*signals }, board: last.board, clocks }
            }
            _ => Step { signals: *signals, board, clocks },
        });
    }

    pub fn shows(&self, reason: Reason) -> bool {
        self.steps.iter().any(|step| step.signals.reason == Some(reason))
    }

    pub fn to_json(&self) -> Value {
        // The wires are slow to simulate, and most look-ups recur.
        let mut rays = HashMap::new();
        let mut look = |look_up: LookUp, board: &Board| {
            let rays =
                rays.entry((chip_fen(board), look_up.senders, look_up.as_every_piece)).or_insert_with(|| {
                    letters(look_up.rays(board).into_iter().flat_map(|(from, to)| [from, to]))
                });
            let [senders, answers, masked] = [look_up.senders, look_up.answers, look_up.masked]
                .map(|plane| letters((0..64).filter(|bit| plane >> bit & 1 == 1).map(Square::new)));
            format!("{senders} {rays} {answers} {masked} {}", letters(look_up.choice))
        };
        let steps = Table::of(&self.steps)
            .texts("state", |step| step.signals.state.name())
            .column("clocks", |step| step.clocks)
            .column("ply", |step| step.signals.ply)
            .texts("fen", |step| chip_fen(&step.board))
            .column("depth", |step| step.signals.depth.0)
            .column("alpha", |step| step.signals.alpha.0)
            .column("beta", |step| step.signals.beta.0)
            .column("score", |step| step.signals.score.0)
            .texts("move", |step| move_text(step.signals.subject))
            .names("reason", |step| step.signals.reason)
            .names("consequence", |step| step.signals.consequence)
            .texts("look", |step| step.signals.look_up.map(|it| look(it, &step.board)).unwrap_or_default());
        let ledger: Vec<u64> = State::ALL.iter().map(|&state| self.ledger[state].0).collect();
        let mut film = json!({ "job": self.job, "why": self.why, "ledger": ledger });
        film["steps"] = steps.into();
        film
    }
}

/// A letter for each square, from `?` for a1 to `~` for h8.
fn letters(squares: impl IntoIterator<Item = Square>) -> String {
    squares.into_iter().map(|square| char::from(b'?' + square.index() as u8)).collect()
}
