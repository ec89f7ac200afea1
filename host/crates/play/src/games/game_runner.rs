//! One thread's board, at which the two sides play game after game.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;
use search::Game;
use shakmaty::{ByColor, Color, Move, Position};

use super::claims::{ReportedScore, SideCounts};
use super::contestant::{Contestant, Forfeit, Reply};
use super::engine::Engine;
use super::game_loop::{forfeited, play_out};
use super::openings::OpeningSource;
use super::plan::{Clock, Match, Mover, Side, pair_of, side_of};
use super::record::{Played, Record};
use super::referee::{Cause, Ending};
use super::simulated::Simulated;
use crate::player::GameClock;

/// UCI's `movetime` is a time to use in full, so even a punctual engine answers a little after it.
const MOVE_TIME_GRACE: Duration = Duration::from_millis(100);

pub struct GameRunner<'a> {
    plan: &'a Match,
    stop: &'a AtomicBool,
    dealer: OpeningSource<'a>,
    /// The first side and the second, once the first game has seated them.
    seats: Vec<Box<dyn Contestant + 'a>>,
}

/// The clocks and the notes of a game under way.
struct Progress {
    round: u32,
    clocks: ByColor<Option<GameClock>>,
    conduct: ByColor<SideCounts>,
    comments: Vec<String>,
}

impl<'a> GameRunner<'a> {
    pub fn new(plan: &'a Match, stop: &'a AtomicBool) -> Self {
        Self { plan, stop, dealer: OpeningSource::new(&plan.openings, plan.seed), seats: Vec::new() }
    }

    /// Plays a game, or gives it up if the match is stopped.
    pub fn play(&mut self, round: u32) -> Result<Option<Played>> {
        for side in &self.plan.sides[self.seats.len()..] {
            self.seats.push(seat(side, self.plan)?);
        }
        let mut game = self.dealer.deal(pair_of(round))?;
        let control = |color| self.plan.sides[side_of(round, color)].control.time_control;
        let mut progress = Progress {
            round,
            clocks: ByColor::new_with(|color| control(color).map(|control| control.start())),
            conduct: ByColor::default(),
            comments: vec![String::new(); game.moves().len()],
        };
        let ending = match self.begin(round, &game)? {
            Some(forfeit) => Some(forfeit),
            None => play_out(&mut game, self.plan.adjudication, |game| self.choose(game, &mut progress))?,
        };
        // Ctrl-C reaches the engines too, and that is no crash of theirs.
        let Some(ending) = ending.filter(|_| !self.stop.load(Ordering::Relaxed)) else { return Ok(None) };
        let record = Record { round, ending, conduct: progress.conduct };
        Ok(Some(Played { record, game, comments: progress.comments }))
    }

    fn begin(&mut self, round: u32, opening: &Game) -> Result<Option<Ending>> {
        for color in Color::ALL {
            if let Err(error) = self.seats[side_of(round, color)].new_game(opening) {
                return Ok(Some(forfeited(color, error.downcast()?)));
            }
        }
        Ok(None)
    }

    fn choose(
        &mut self,
        game: &Game,
        progress: &mut Progress,
    ) -> Result<Option<(Move, Option<ReportedScore>)>> {
        if self.stop.load(Ordering::Relaxed) {
            return Ok(None);
        }
        let mover = game.position().turn();
        let reply = self.timed_reply(game, progress, mover)?;
        progress.conduct[mover].moves += 1;
        progress.conduct[mover].depths += u64::from(reply.depth);
        let is_timed = self.plan.sides[side_of(progress.round, mover)].control.is_timed();
        progress.comments.push(comment(&reply, is_timed));
        Ok(Some((reply.played, reply.score)))
    }

    /// The mover's reply, charged to its clock.
    fn timed_reply(&mut self, game: &Game, progress: &mut Progress, mover: Color) -> Result<Reply> {
        let side = side_of(progress.round, mover);
        let reply = self.seats[side].think(game, progress.clocks, &mut progress.conduct[mover])?;
        let (control, is_wall) = (self.plan.sides[side].control, self.plan.clock == Clock::Wall);
        let margin = if is_wall { self.plan.time_margin } else { Duration::ZERO };
        let late = |allowance: String| {
            let reason = format!("took {:.4} s {allowance}", reply.spent.as_secs_f64());
            Err(Forfeit { cause: Cause::Time, reason }.into())
        };
        if let (Some(control), Some(clock)) = (control.time_control, &mut progress.clocks[mover]) {
            if reply.spent > clock.remaining + margin {
                return late(format!("with {:.4} s left", clock.remaining.as_secs_f64()));
            }
            *clock = control.after_move(*clock, reply.spent);
        }
        // The simulated clock itself cuts a search off, so only the wall clock can be overrun.
        if let Some(time) =
            control.move_time.filter(|&time| is_wall && reply.spent > time + MOVE_TIME_GRACE + margin)
        {
            return late(format!("for a move of {} s", time.as_secs_f64()));
        }
        Ok(reply)
    }
}

fn seat<'a>(side: &'a Side, plan: &'a Match) -> Result<Box<dyn Contestant + 'a>> {
    Ok(match &side.mover {
        Mover::Machine(machine) => Box::new(Simulated::new(machine, side.control, plan)?),
        Mover::Engine { command, options } => Box::new(Engine::new(command, options, side.control, plan)),
    })
}

/// `score/depth time`, as other match runners write it. An untimed move has no time, so its game repeats.
fn comment(reply: &Reply, is_timed: bool) -> String {
    let score = reply.score.map(|score| format!("{}/{}", score.comment(), reply.depth));
    let time = is_timed.then(|| format!("{:.3}s", reply.spent.as_secs_f64()));
    score.into_iter().chain(time).collect::<Vec<_>>().join(" ")
}
