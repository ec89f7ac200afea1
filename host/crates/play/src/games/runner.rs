//! Runs a match: resumes it, deals its games to the threads, and keeps each as it comes in.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use serde::Serialize;

use super::game_runner::GameRunner;
use super::journal;
use super::openings::Openings;
use super::plan::{Match, Mover};
use super::record::{Played, Record, VERSION_TAG};
use super::report::{MatchHeading, Report};
use super::shards::ShardGames;
use plywire_io::files::Journal;
use plywire_io::files::resume::{self, Stored};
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
    let journal = plan.pgn.as_deref().map(Journal::claim).transpose()?;
    let mut scorer = Scorer::new(plan)?;
    journal.map(|journal| scorer.resume(plan, journal)).transpose()?;
    let (all, left) = (plan.rounds().count(), scorer.left(plan));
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
        scorer.keep(&played)?;
        bar.set_message(scorer.report.standing());
        bar.inc(1);
        Ok(if scorer.report.is_decided() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;

    let Scorer { heading, report, shard_games, .. } = scorer;
    let interrupted = (report.games as usize) < all && !report.is_decided();
    let part = plan.shard.zip(shard_games).map(|(shard, pgn)| ShardGames { shard, heading, pgn });
    Ok(Finished { report, part, interrupted })
}

fn warn_of_repeats(plan: &Match) {
    if let Openings::Listed(games) = &plan.openings
        && games.len() < plan.games.div_ceil(2) as usize
    {
        output::note(format!(
            "warning: {} openings are too few for {} games; where games repeat, the error bar is too small",
            games.len(),
            plan.games
        ));
    }
}

/// Counts and stores the games.
struct Scorer {
    heading: MatchHeading,
    report: Report,
    file: Option<Journal>,
    shard_games: Option<Vec<String>>,
}

impl Scorer {
    fn new(plan: &Match) -> Result<Scorer> {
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
        Ok(Scorer { heading, report, file: None, shard_games: plan.shard.map(|_| Vec::new()) })
    }

    /// Counts the games that a file holds, and keeps the next ones there.
    fn resume(&mut self, plan: &Match, mut file: Journal) -> Result<()> {
        let path = file.path().to_owned();
        let stored = resume::take_up(&path, "games", VERSION, || {
            let (fingerprints, mut rounds) = ([self.heading.fingerprint.as_str()], plan.rounds());
            file.skip_torn(|end| journal::torn(end, &fingerprints))?;
            let version = journal::replay(file.lines()?, &fingerprints, |record: Record| {
                let expected = rounds.next();
                ensure!(expected.is_some(), "there are more games than --games asks for");
                ensure!(expected == Some(record.round), "game {} is out of its order", record.round);
                self.report.add(&record);
                Ok(())
            })?;
            ensure!(version.is_some() || self.report.games == 0, "no game has a {VERSION_TAG} tag");
            Ok(Stored { version, done: self.report.games as usize, left: self.left(plan) })
        })?;
        if let Some(version) = stored.version {
            self.report.version.clone_from(&version);
            self.heading.version = version;
        }
        if let Some(games) = &mut self.shard_games {
            *games = journal::texts(file.lines()?)?;
        }
        self.file = Some(file);
        Ok(())
    }

    /// The games that are still to be played.
    fn left(&self, plan: &Match) -> usize {
        if self.report.is_decided() { 0 } else { plan.rounds().count() - self.report.games as usize }
    }

    fn keep(&mut self, played: &Played) -> Result<()> {
        if self.file.is_some() || self.shard_games.is_some() {
            let text = played.to_pgn(&self.heading);
            self.file.as_mut().map(|file| file.append(&text)).transpose()?;
            if let Some(games) = &mut self.shard_games {
                games.push(text);
            }
        }
        self.report.add(&played.record);
        Ok(())
    }
}
