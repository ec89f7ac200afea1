//! Runs a match: resumes it, deals its games to the tables, and keeps each as it comes in.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use serde::Serialize;

use super::journal;
use super::openings::Openings;
use super::plan::{Match, Mover};
use super::record::{Played, Record};
use super::report::{Heading, Report};
use super::shards::Part;
use super::table::Table;
use crate::formats::atomic::Appender;
use crate::{VERSION, output, workers};

/// A match that has ended or been stopped.
#[derive(Serialize)]
pub struct Finished {
    #[serde(flatten)]
    pub report: Report,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub interrupted: bool,
    /// For a shard, what `merge` needs.
    #[serde(flatten)]
    part: Option<Part>,
}

/// Plays a match to its end.
pub fn play(plan: &Match) -> Result<Report> {
    Ok(play_until(plan, &AtomicBool::new(false))?.report)
}

/// Plays a match until its end, or until `stop` is raised.
pub fn play_until(plan: &Match, stop: &AtomicBool) -> Result<Finished> {
    plan.check()?;
    warn_of_repeats(plan);
    let mut scorer = Scorer::resume(plan)?;
    let all = plan.rounds().count();
    let left = if scorer.report.is_decided() { 0 } else { all - scorer.report.games as usize };
    let version = &scorer.heading.version;
    ensure!(
        left == 0 || version == VERSION,
        "Plywire {version} began this match, so {VERSION} adds no games; `--games {}` reports on those played",
        scorer.report.games
    );
    let bar = if plan.show_progress { output::progress(all as u64, "games") } else { ProgressBar::hidden() };
    bar.set_position(scorer.report.games.into());

    let rounds = plan.rounds().skip(all - left);
    let hire = || {
        let mut table = Table::new(plan, stop);
        move |round| table.play(round)
    };
    workers::in_order(rounds, plan.concurrency.max(1).min(left), stop, hire, |played| {
        let Some(played) = played else { return Ok(ControlFlow::Break(())) };
        scorer.keep(&played)?;
        bar.set_message(scorer.report.standing());
        bar.inc(1);
        Ok(if scorer.report.is_decided() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;

    let Scorer { heading, report, shard_games, .. } = scorer;
    let interrupted = (report.games as usize) < all && !report.is_decided();
    let part = plan.shard.zip(shard_games).map(|(shard, pgn)| Part { shard, heading, pgn });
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
    heading: Heading,
    report: Report,
    file: Option<Appender>,
    shard_games: Option<Vec<String>>,
}

impl Scorer {
    fn resume(plan: &Match) -> Result<Scorer> {
        let mut heading = Heading {
            fingerprint: plan.fingerprint()?,
            version: VERSION.into(),
            clock: plan.clock,
            seed: plan.seed,
            names: plan.names(),
            limits: plan.sides.each_ref().map(|side| side.control.to_string()),
            machines: plan.sides.each_ref().map(|side| matches!(side.mover, Mover::Machine(_))),
            games: plan.games,
        };
        let mut report = Report::new(&heading, plan.sprt);
        let mut rounds = plan.rounds();
        let recount = |record: Record| {
            let expected = rounds.next();
            ensure!(expected.is_some(), "there are more games than --games asks for");
            ensure!(expected == Some(record.round), "game {} is out of its order", record.round);
            report.add(&record);
            Ok(())
        };
        let file =
            plan.pgn.as_ref().map(|path| journal::resume(path, &heading.fingerprint, recount)).transpose()?;
        let mut shard_games = plan.shard.map(|_| Vec::new());
        if let Some(path) = plan.pgn.as_ref().filter(|_| report.games > 0) {
            heading.version = journal::version(path)?;
            report.version.clone_from(&heading.version);
            output::note(format!("resuming after the {} games in {}", report.games, path.display()));
            if let Some(games) = &mut shard_games {
                *games = journal::texts(path)?;
            }
        }
        Ok(Scorer { heading, report, file, shard_games })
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
