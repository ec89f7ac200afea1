//! Runs a match: resumes it, deals its games to the threads, and keeps each as it comes in.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;
use serde::Serialize;

use super::engine;
use super::game_runner::GameRunner;
use super::openings::Openings;
use super::plan::{Match, Mover};
use super::record::{self, EVENT, Record};
use super::report::{MatchHeading, Report};
use super::shards::ShardGames;
use plywire_io::files::journal::{Records, begins_game};
use plywire_io::files::{Journal, Stamp, Work};
use plywire_io::{VERSION, output, workers};

/// A match that has ended or been stopped.
#[derive(Serialize)]
pub struct Finished {
    #[serde(flatten)]
    pub report: Report,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub interrupted: bool,
    /// For a shard, what `merge` needs.
    #[serde(flatten)]
    part: Option<ShardGames>,
}

/// Plays a match to its end.
pub fn play(plan: &Match) -> Result<Report> {
    Ok(play_until(plan, &AtomicBool::new(false))?.report)
}

/// Plays a match until its end, or until `stop` is raised.
pub fn play_until(plan: &Match, stop: &AtomicBool) -> Result<Finished> {
    plan.check()?;
    warn_of_repeats(plan);
    let mut scorer = Scorer::new(plan)?;
    let mut journal = plan.pgn.as_deref().map(|path| scorer.resume(path)).transpose()?;
    let (all, left) = (plan.rounds().count(), scorer.left());
    let bar = if plan.show_progress { output::progress(all as u64, "games") } else { ProgressBar::hidden() };
    bar.set_position(scorer.report.games.into());

    let (rounds, boards) = (plan.rounds().skip(all - left), plan.concurrency.max(1).min(left));
    workers::check_memory(boards, plan.footprint())?;
    let new_worker = || {
        let mut runner = GameRunner::new(plan, stop);
        move |round| runner.play(round)
    };
    workers::in_order(rounds, boards, stop, new_worker, |played| {
        let Some(played) = played else { return Ok(ControlFlow::Break(())) };
        let text = played.to_pgn(&scorer.heading);
        scorer.add(&played.record, &text)?;
        journal.iter_mut().try_for_each(|journal| journal.append(&text))?;
        bar.set_message(scorer.report.standing());
        bar.inc(1);
        Ok(if scorer.report.is_decided() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;

    let Scorer { heading, report, shard_games, .. } = scorer;
    let interrupted = (report.games as usize) < all && !report.is_decided();
    let part = plan.shard.map(|shard| ShardGames { shard, heading, pgn: shard_games });
    Ok(Finished { report, part, interrupted })
}

fn warn_of_repeats(plan: &Match) {
    if let Openings::Listed(games) = &plan.openings
        && games.len() < plan.games.div_ceil(2) as usize
    {
        let shortage = format!("{} openings are too few for {} games", games.len(), plan.games);
        output::note(format!("warning: {shortage}; where games repeat, the error bar is too small"));
    }
}

/// Counts the games, be they stored or new.
struct Scorer<'a> {
    plan: &'a Match,
    heading: MatchHeading,
    report: Report,
    /// Those that are still to come.
    rounds: Box<dyn Iterator<Item = u32>>,
    shard_games: Vec<String>,
}

impl Scorer<'_> {
    fn new(plan: &Match) -> Result<Scorer<'_>> {
        let heading = MatchHeading {
            fingerprint: plan.fingerprint()?,
            version: VERSION.into(),
            clock: plan.clock,
            seed: plan.seed,
            names: plan.names(),
            limits: plan.sides.each_ref().map(|side| side.control.to_string()),
            machines: plan.sides.each_ref().map(|side| matches!(side.mover, Mover::Machine(_))),
            games: plan.games,
        };
        let report = Report::new(&heading, plan.sprt);
        Ok(Scorer { plan, heading, report, rounds: Box::new(plan.rounds()), shard_games: Vec::new() })
    }

    fn resume(&mut self, path: &Path) -> Result<Journal> {
        let MatchHeading { fingerprint, clock, names, limits, .. } = &self.heading;
        let sides = [0, 1].map(|side| [names[side].as_str(), &limits[side]]);
        let stamp = record::stamp(VERSION, fingerprint, clock.name(), sides);
        let journal = Journal::resume(path, &Work { noun: "match", units: "games", stamp }, self)?;
        // A finished match is reported without its engines, but not in the name of their successors.
        for (side, counted) in self.plan.sides.iter().zip([&self.report.first, &self.report.second]) {
            if let Mover::Engine { command, options } = &side.mover
                && counted.conduct.engine.is_some()
                && let Ok(engine) = engine::start(command, options, self.plan.timeout)
            {
                let refusal = || format!("cannot resume from {}", path.display());
                counted.conduct.check_engine(&engine.name).with_context(refusal)?;
            }
        }
        Ok(journal)
    }

    fn add(&mut self, record: &Record, text: &str) -> Result<()> {
        let expected = self.rounds.next().context("there are more games than --games asks for")?;
        ensure!(expected == record.round, "game {} is out of its order", record.round);
        self.shard_games.extend(self.plan.shard.map(|_| format!("{}{}", text.trim_end(), Self::GAP)));
        self.report.add(record)
    }
}

impl Records for Scorer<'_> {
    const GAP: &'static str = "\n\n";

    fn is_last(&self, line: &str) -> bool {
        ["1-0", "0-1", "1/2-1/2"].iter().any(|result| line.ends_with(result)) && !line.starts_with('[')
    }

    fn count(&mut self, text: &str) -> Result<Stamp> {
        let (record, stamp) = Record::from_pgn(text)?;
        if self.report.games == 0 {
            self.report.version.clone_from(&stamp.version);
            self.heading.version.clone_from(&stamp.version);
            self.heading.fingerprint.clone_from(&stamp.settings[0].1);
        }
        self.add(&record, text).map(|()| stamp)
    }

    fn is_torn(&self, end: &str) -> bool {
        let is_own = self.heading.version == VERSION;
        begins_game(end, &format!("{EVENT}{}", if is_own { &self.heading.fingerprint } else { "" }))
    }

    fn left(&self) -> usize {
        if self.report.is_decided() { 0 } else { self.plan.rounds().count() - self.report.games as usize }
    }
}
