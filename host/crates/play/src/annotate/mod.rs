//! Marks the errors in games, and hands on all else that their files hold.

mod analysis;
mod marks;
mod notes;
mod page;
mod summary;
mod tasks;

use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, ensure};
use chipsim::Simulator;
use indicatif::ProgressBar;
use plywire_io::files::OutputFile;
use plywire_io::formats::pgn;
use plywire_io::{VERSION, machine, output, workers};
use search::{Limits, Machine};

use analysis::{Analyst, Verdict};
pub use summary::Summary;
use tasks::{Stretch, Task};

/// The positions of a first look, where no limit is given.
pub const FIRST_LOOK_POSITIONS: u64 = 50_000;
/// The positions for each move of the machine that is compared: about a second of ChipTest's.
pub const COMPARED_POSITIONS: u64 = 500_000;

/// A machine that is asked for its opinion.
pub struct Adviser {
    pub name: String,
    pub machine: Machine,
    pub limits: Limits,
}

pub struct Request {
    pub files: Vec<PathBuf>,
    pub out: OutputFile,
    pub html: Option<OutputFile>,
    /// Scores the positions.
    pub judge: Adviser,
    /// Says what it would have played.
    pub compared: Option<Adviser>,
    pub simulator: Simulator,
    pub concurrency: usize,
}

/// Writes the annotated games. Once `stop` is raised, the outputs end with the games that are done.
pub fn annotate(request: &Request, stop: &AtomicBool) -> Result<Summary> {
    let advisers = [&request.judge].into_iter().chain(&request.compared);
    let bytes = advisers.map(|adviser| machine::footprint(&adviser.machine)).sum();
    workers::check_memory(request.concurrency, bytes)?;
    tasks::check_files(&request.files)?;
    request.out.write_with(|games| match &request.html {
        Some(html) => html.write_with(|file| page::write(file, |page| run(request, stop, games, Some(page)))),
        None => run(request, stop, games, None),
    })
}

fn run<'a>(
    request: &'a Request,
    stop: &AtomicBool,
    games: &'a mut dyn Write,
    page: Option<&'a mut dyn Write>,
) -> Result<Summary> {
    let bar = output::progress(0, "annotating");
    let mut outputs = Outputs { request, games, page, summary: Summary::new()?, verdicts: Vec::new() };
    workers::share(
        (&ProgressBar::hidden(), request.concurrency),
        tasks::read(&request.files).take_while(|_| !stop.load(Ordering::Relaxed)),
        || Analyst::new(&request.judge, request.compared.as_ref(), request.simulator),
        |analyst, task| match task? {
            Task::Judge(stretch) => Ok((analyst.judge(&stretch)?, Task::Judge(stretch))),
            task => Ok((Vec::new(), task)),
        },
        |(verdicts, task)| outputs.take(task, verdicts, &bar),
    )?;
    let interrupted = stop.load(Ordering::Relaxed);
    let replaces = [&request.out].into_iter().chain(&request.html).any(OutputFile::has_contents);
    ensure!(!(interrupted && replaces), "the work was interrupted, so the earlier file stays");
    outputs.summary.interrupted = interrupted;
    Ok(outputs.summary)
}

struct Outputs<'a> {
    request: &'a Request,
    games: &'a mut dyn Write,
    page: Option<&'a mut dyn Write>,
    summary: Summary,
    /// Of the game that is under way.
    verdicts: Vec<Verdict>,
}

impl Outputs<'_> {
    fn take(&mut self, task: Task, verdicts: Vec<Verdict>, bar: &ProgressBar) -> Result<()> {
        match task {
            Task::HandOn { text, warning } => {
                if let Some(warning) = warning {
                    bar.suspend(|| output::note(warning));
                    self.summary.unread += 1;
                }
                write!(self.games, "{text}\n\n")?;
            }
            Task::Judge(Stretch { game, plies }) => {
                self.verdicts.extend(verdicts);
                bar.set_length(game.moves.len() as u64);
                bar.set_position(plies.end as u64);
                bar.set_message(format!("game {}", self.summary.games_so_far() + 1));
                if plies.end == game.moves.len() {
                    self.write_game(&game)?;
                }
            }
        }
        Ok(())
    }

    fn write_game(&mut self, game: &pgn::Game) -> Result<()> {
        let verdicts = std::mem::take(&mut self.verdicts);
        let compared = self.request.compared.as_ref().map_or("", |adviser| &adviser.name);
        let signature = format!("Plywire {VERSION}, {}", self.request.judge.name);
        let annotated = notes::add(game, &verdicts, &signature, compared);
        self.games.write_all(pgn::write_whole(&annotated).as_bytes())?;
        let sides = self.summary.add(game, &verdicts)?;
        self.page.as_mut().map_or(Ok(()), |file| page::add(file, game, &verdicts, &sides, compared))
    }
}
