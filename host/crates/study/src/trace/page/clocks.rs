//! The films: jobs state by state, as the chip's probe saw them.

use std::collections::HashMap;

use anyhow::Result;
use chipsim::{Board, Cycles, Ledger, LookUp, Reason, Signals, Square, State};
use search::{Trace, chip_board};
use serde::Serialize;

use super::tasks::{Task, move_text};
use super::texts::Texts;
use super::tree::Tree;
use crate::trace::Request;
use crate::trace::notation::chip_fen;

/// State, clocks, ply, board; depth, alpha, beta, score; move, reason, consequence; look-up plus one.
type Step = (u8, u64, usize, usize, i32, i32, i32, i32, usize, usize, usize, usize);
/// Senders, rays, answers, masked squares and choice, each a text with a letter for each square.
pub type Look = [usize; 5];

#[derive(Serialize)]
pub struct Film {
    job: usize,
    why: &'static str,
    /// The chip's own count for the whole job, by state.
    ledger: Vec<u64>,
    steps: Vec<Step>,
    #[serde(skip)]
    clocks: u64,
}

struct Camera<'a> {
    films: Vec<Film>,
    looks: HashMap<Look, usize>,
    /// The rays by board and senders. The wires are slow to simulate, and most look-ups recur.
    rays: HashMap<(usize, u64, bool), usize>,
    texts: &'a mut Texts,
    max_clocks: u64,
}

pub fn film(
    trace: &Trace,
    chosen: &[(&Task, &'static str)],
    tree: &Tree,
    request: &Request,
    texts: &mut Texts,
) -> Result<(Vec<Film>, Vec<Look>)> {
    let empty = |&(task, why): &(&Task, _)| Film {
        job: task.number,
        why,
        ledger: Vec::new(),
        steps: Vec::new(),
        clocks: 0,
    };
    let films = chosen.iter().map(empty).collect();
    let mut camera =
        Camera { films, looks: HashMap::new(), rays: HashMap::new(), texts, max_clocks: request.max_cycles };
    let ledgers: Vec<Ledger> = if trace.requests.is_empty() {
        let jobs: Vec<usize> = chosen.iter().map(|(task, _)| task.number).collect();
        trace.replay_many(&jobs, request.model, &mut |film, signals, cycles| {
            camera.shoot(film, signals, cycles)
        })?
    } else {
        let replay = |(film, (task, _)): (usize, &(&Task, _))| {
            let (traced, board) = (&trace.requests[task.number], chip_board(&tree.nodes[task.node].position));
            trace.replay_request(traced, &board, request.model, &mut |signals, cycles| {
                camera.shoot(film, signals, cycles)
            })
        };
        chosen.iter().enumerate().map(replay).collect::<Result<_, _>>()?
    };
    for (film, ledger) in camera.films.iter_mut().zip(ledgers) {
        film.ledger = State::ALL.iter().map(|&state| ledger[state].0).collect();
    }
    let mut looks = vec![Look::default(); camera.looks.len()];
    camera.looks.into_iter().for_each(|(look, number)| looks[number] = look);
    Ok((camera.films, looks))
}

impl Camera<'_> {
    fn shoot(&mut self, film: usize, signals: &Signals, Cycles(cycles): Cycles) {
        let Film { clocks, steps, .. } = &self.films[film];
        // States that cost nothing are bounded too.
        let has_room = *clocks < self.max_clocks && (steps.len() as u64) < 4 * self.max_clocks;
        let Some(board) = signals.board.filter(|_| has_room) else { return };
        let (cycles, last) = (cycles.min(self.max_clocks - clocks), steps.last().copied());
        let fen = self.texts.number(chip_fen(&board));
        let look = signals.look_up.map_or(0, |look_up| self.look(&look_up, &board, fen) + 1);
        let mut name = |reason: Option<Reason>| {
            self.texts.number(reason.map_or_else(String::new, |reason| format!("{reason:?}")))
        };
        let (reason, consequence) = (name(signals.reason), name(signals.consequence));
        let (ply, fen, depth, alpha, beta) = match last {
            // The model runs on a little after a cancel, which the chip does not. Its registers stay as they were.
            Some((_, _, ply, fen, depth, alpha, beta, ..)) if signals.state == State::Reply => {
                (ply, fen, depth, alpha, beta)
            }
            _ => (signals.ply, fen, signals.depth.0, signals.alpha.0, signals.beta.0),
        };
        let (state, score, subject) =
            (signals.state as u8, signals.score.0, self.texts.number(move_text(signals.subject)));
        self.films[film].clocks += cycles;
        self.films[film].steps.push((
            state,
            cycles,
            ply,
            fen,
            depth,
            alpha,
            beta,
            score,
            subject,
            reason,
            consequence,
            look,
        ));
    }

    fn look(&mut self, look_up: &LookUp, board: &Board, fen: usize) -> usize {
        let rays = *self.rays.entry((fen, look_up.senders, look_up.as_every_piece)).or_insert_with(|| {
            self.texts.number(letters(look_up.rays(board).into_iter().flat_map(|(from, to)| [from, to])))
        });
        let [senders, answers, masked] = [look_up.senders, look_up.answers, look_up.masked].map(|plane| {
            self.texts.number(letters((0..64).filter(|bit| plane >> bit & 1 == 1).map(Square::new)))
        });
        let (look, next) =
            ([senders, rays, answers, masked, self.texts.number(letters(look_up.choice))], self.looks.len());
        *self.looks.entry(look).or_insert(next)
    }
}

/// A letter for each square, from `?` for a1 to `~` for h8.
fn letters(squares: impl IntoIterator<Item = Square>) -> String {
    squares.into_iter().map(|square| char::from(b'?' + square.index() as u8)).collect()
}
