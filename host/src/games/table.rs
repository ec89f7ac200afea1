//! One thread's board, at which the two sides play game after game.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use search::Game;
use shakmaty::{ByColor, Color, KnownOutcome, Position};

use super::claims::{Assessment, Conduct};
use super::contestant::{Contestant, Forfeit, Reply};
use super::engine::Engine;
use super::openings::Dealer;
use super::plan::{Clock, Match, Mover, Side, pair_of, side_of};
use super::record::{Played, Record};
use super::referee::{self, Cause, Ending};
use super::simulated::Simulated;
use crate::player::GameClock;

pub struct Table<'a> {
    plan: &'a Match,
    stop: &'a AtomicBool,
    dealer: Dealer<'a>,
    /// The first side and the second, once the first game has seated them.
    seats: Vec<Box<dyn Contestant + 'a>>,
}

/// A game under way.
struct Progress {
    round: u32,
    game: Game,
    clocks: ByColor<Option<GameClock>>,
    conduct: ByColor<Conduct>,
    scores: Vec<Option<Assessment>>,
    comments: Vec<String>,
}

impl<'a> Table<'a> {
    pub fn new(plan: &'a Match, stop: &'a AtomicBool) -> Self {
        Self { plan, stop, dealer: Dealer::new(&plan.openings, plan.seed), seats: Vec::new() }
    }

    /// Plays a game, or gives it up if the match is stopped.
    pub fn play(&mut self, round: u32) -> Result<Option<Played>> {
        for side in &self.plan.sides[self.seats.len()..] {
            self.seats.push(seat(side, self.plan)?);
        }
        let game = self.dealer.deal(pair_of(round))?;
        let control = |color| self.plan.sides[side_of(round, color)].control.time_control;
        let mut progress = Progress {
            round,
            clocks: ByColor::new_with(|color| control(color).map(|control| control.start())),
            conduct: ByColor::default(),
            scores: Vec::new(),
            comments: vec![String::new(); game.moves().len()],
            game,
        };
        let mut ending = self.begin(&progress)?;
        while ending.is_none() && !self.stop.load(Ordering::Relaxed) {
            ending = self.play_move(&mut progress)?;
        }
        // Ctrl-C reaches the engines too, and that is no crash of theirs.
        let Some(ending) = ending.filter(|_| !self.stop.load(Ordering::Relaxed)) else { return Ok(None) };
        let record = Record { round, ending, conduct: progress.conduct };
        Ok(Some(Played { record, game: progress.game, comments: progress.comments }))
    }

    fn begin(&mut self, progress: &Progress) -> Result<Option<Ending>> {
        for color in Color::ALL {
            if let Err(error) = self.seats[side_of(progress.round, color)].new_game(&progress.game) {
                return Ok(Some(forfeited(color, error.downcast()?)));
            }
        }
        Ok(None)
    }

    fn play_move(&mut self, progress: &mut Progress) -> Result<Option<Ending>> {
        let mover = progress.game.position().turn();
        let reply = match self.timed_reply(progress, mover) {
            Ok(reply) => reply,
            Err(error) => return Ok(Some(forfeited(mover, error.downcast()?))),
        };
        progress.conduct[mover].moves += 1;
        progress.conduct[mover].depths += u64::from(reply.depth);
        progress.game.play(reply.played);
        progress.scores.push(reply.score);
        let is_timed = self.plan.sides[side_of(progress.round, mover)].control.is_timed();
        progress.comments.push(comment(&reply, is_timed));
        let adjudicated = || self.plan.adjudication?.judge(&progress.scores, mover);
        Ok(referee::by_the_rules(&progress.game).or_else(adjudicated))
    }

    /// The mover's reply, charged to its clock.
    fn timed_reply(&mut self, progress: &mut Progress, mover: Color) -> Result<Reply> {
        let side = side_of(progress.round, mover);
        let reply = self.seats[side].think(&progress.game, progress.clocks, &mut progress.conduct[mover])?;
        if let (Some(control), Some(clock)) =
            (self.plan.sides[side].control.time_control, &mut progress.clocks[mover])
        {
            let margin =
                if self.plan.clock == Clock::Wall { self.plan.time_margin } else { Default::default() };
            if reply.spent > clock.remaining + margin {
                let [spent, left] = [reply.spent, clock.remaining].map(|time| time.as_secs_f64());
                let reason = format!("took {spent:.4} s with {left:.4} s left");
                return Err(Forfeit { cause: Cause::Time, reason }.into());
            }
            *clock = control.after_move(*clock, reply.spent);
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

fn forfeited(loser: Color, forfeit: Forfeit) -> Ending {
    Ending {
        outcome: KnownOutcome::Decisive { winner: !loser },
        cause: forfeit.cause,
        reason: Some(forfeit.reason),
    }
}

/// `score/depth time`, as other match runners write it. An untimed move has no time, so its game repeats.
fn comment(reply: &Reply, is_timed: bool) -> String {
    let score = reply.score.map(|score| format!("{score}/{}", reply.depth));
    let time = is_timed.then(|| format!("{:.3}s", reply.spent.as_secs_f64()));
    score.into_iter().chain(time).collect::<Vec<_>>().join(" ")
}
