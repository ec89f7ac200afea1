//! Makes a study's runs and samples.

use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use anyhow::{Error, Result};
use chipsim::{Depth, Simulator};
use search::{Game, Limits, Machine, SimTime};
use serde_json::Value;

use super::causes::hasten;
use super::draw::Draw;
use super::judge::Judge;
use super::plan::{Games, RunId, Specification};
use super::point::Measured;
use super::sample::{Sample, SampleId};
use crate::run::{Run, SearchResult};
use play::games::{self, Control, Match, Side};
use plywire_io::machine;

/// The positions in a batch of times, and in one of moves, most of which lose nothing.
pub const TIMES_BATCH: usize = 16;
pub const MOVES_BATCH: usize = 64;
/// Doubling the part that limits a machine gains far more than the noise in so many positions.
pub const EXPERIMENT_POSITIONS: usize = 32;

pub struct Bench {
    pub specification: Specification,
    pub base: Machine,
    /// Those of each run.
    pub positions: Vec<Game>,
    pub simulator: Simulator,
    draw: Option<Draw>,
    judge: Option<Judge>,
}

impl Bench {
    pub fn new(specification: &Specification, simulator: Simulator) -> Result<Bench> {
        Ok(Bench {
            base: machine::from_json(&specification.machine)?,
            positions: specification
                .positions
                .iter()
                .map(|position| position.game())
                .collect::<Result<_>>()?,
            simulator,
            draw: specification.seed.map(Draw::new).transpose()?,
            judge: specification.quality.map(|quality| Judge::new(quality.judge_positions)).transpose()?,
            specification: specification.clone(),
        })
    }

    pub fn machine(&self, piece: RunId) -> Result<Machine> {
        Ok(self.specification.machine_of(&self.base, piece)?.0)
    }

    pub fn run(&self, piece: RunId) -> Result<Measured> {
        let (machine, cost) = self.specification.machine_of(&self.base, piece)?;
        let run = self.to_depth(&machine, &self.positions)?;
        let sizes = &run.statistics.job_sizes;
        let job_sizes = sizes[..sizes.iter().rposition(|&jobs| jobs > 0).map_or(0, |last| last + 1)].to_vec();
        let games = self.specification.games.as_ref().filter(|_| matches!(piece, RunId::Point(_)));
        let games = games.map(|games| self.play(&machine, &self.base, games)).transpose()?;
        Ok(Measured { run: run.record(), job_sizes, games, cost })
    }

    pub fn sample(&self, id: SampleId) -> Result<Sample> {
        let start = Instant::now();
        let batch_of = |size: usize, batch: usize| self.games(size * batch..size * (batch + 1));
        let sample = match id {
            SampleId::Times { point, batch } => {
                self.times(&self.machine(RunId::Point(point))?, &batch_of(TIMES_BATCH, batch)?)?
            }
            SampleId::Moves { point, batch } => {
                let machine = point.map(|point| self.machine(RunId::Point(point))).transpose()?;
                self.moves(machine.as_ref().unwrap_or(&self.base), &batch_of(MOVES_BATCH, batch)?)?
            }
            SampleId::Experiment { point, faster } => {
                let mut machine = self.machine(RunId::Point(point))?;
                faster.into_iter().for_each(|part| hasten(part, &mut machine));
                let games = self.games(0..EXPERIMENT_POSITIONS)?;
                self.times(&machine, &games[..games.len().min(EXPERIMENT_POSITIONS)])?
            }
            SampleId::Alone { point, evaluation, batch } => {
                let machine = self.machine(RunId::Point(point))?;
                let alone = self.specification.host_alone.of(machine.clone(), evaluation)?;
                match (&self.specification.games, self.specification.quality) {
                    (Some(games), _) => {
                        let elo = serde_json::from_value(self.play(&machine, &alone, games)?)?;
                        Sample { elo: Some(elo), ..Sample::default() }
                    }
                    (None, Some(_)) => self.moves(&alone, &batch_of(MOVES_BATCH, batch)?)?,
                    (None, None) => self.times(&alone, &batch_of(TIMES_BATCH, batch)?)?,
                }
            }
        };
        Ok(Sample { wall_seconds: start.elapsed().as_secs_f64(), ..sample })
    }

    /// The user's own positions are all one batch.
    fn games(&self, places: Range<usize>) -> Result<Vec<Game>> {
        let Some(draw) = &self.draw else { return Ok(self.positions.clone()) };
        Ok(draw.positions(places)?.into_iter().map(|named| named.game).collect())
    }

    fn to_depth(&self, machine: &Machine, games: &[Game]) -> Result<Run> {
        let limits = Limits::depth(Depth(self.specification.depth));
        Run::measure(&mut machine::searcher(machine, self.simulator)?, games, &limits)
    }

    fn times(&self, machine: &Machine, games: &[Game]) -> Result<Sample> {
        let results = self.to_depth(machine, games)?.results;
        let search_seconds = results.iter().filter_map(SearchResult::search_seconds).collect();
        Ok(Sample { search_seconds, ..Sample::default() })
    }

    fn moves(&self, machine: &Machine, games: &[Game]) -> Result<Sample> {
        let mut sample = Sample::default();
        let Some((judge, quality)) = self.judge.as_ref().zip(self.specification.quality) else {
            return Ok(sample);
        };
        let (mut searcher, mut judging) = (machine::searcher(machine, self.simulator)?, judge.searcher()?);
        let limits = Limits { simulated: Some(SimTime::from_seconds(quality.seconds)), ..Limits::default() };
        machine::load_chips(&mut searcher)?;
        for game in games {
            searcher.forget_searches();
            if let Some(played) =
                searcher.search(game, &limits, &mut |_| ControlFlow::Continue(()))?.best_move()
            {
                let start = Instant::now();
                sample.verdicts.push(judge.verdict(&mut judging, game, played)?);
                sample.wall_judge_seconds += start.elapsed().as_secs_f64();
            }
        }
        Ok(sample)
    }

    fn play(&self, machine: &Machine, rival: &Machine, games: &Games) -> Result<Value> {
        let control = match games.move_seconds {
            Some(seconds) => {
                Control { move_time: Some(Duration::from_secs_f64(seconds)), ..Control::default() }
            }
            None => {
                Control { time_control: Some(games.tc.parse().map_err(Error::msg)?), ..Control::default() }
            }
        };
        let side = |name, machine: &Machine| Side::machine(name, machine.clone(), control);
        let quiet = Match::new(side("point", machine), side("base", rival), games.count);
        let start = Instant::now();
        let mut report = serde_json::to_value(games::play(&Match {
            seed: games.seed,
            simulator: self.simulator,
            ..quiet
        })?)?;
        report["wall_seconds"] = start.elapsed().as_secs_f64().into();
        Ok(report)
    }
}
