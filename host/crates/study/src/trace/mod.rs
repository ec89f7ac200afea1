//! One search, watched: a timeline of all units, the waveform of one job, and a page that shows it all.

mod notation;
mod page;
mod timeline;
mod waveform;

use std::fmt;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use chipsim::Model;
use page::Page;
use search::{Game, Limits, Searcher, Trace};
use serde::Serialize;
use waveform::Waveform;

use crate::run::Run;
use plywire_io::files::OutputFile;
use plywire_io::output::grouped;

/// The files to write, and the bounds on their size.
pub struct Request {
    pub timeline: Option<OutputFile>,
    pub vcd: Option<OutputFile>,
    pub html: Option<OutputFile>,
    pub job: Option<usize>,
    pub max_spans: usize,
    pub max_cycles: u64,
    pub model: Model,
    /// The machine's name or file, as the user gave it.
    pub machine: String,
    /// The command that makes the same search again, without its outputs.
    pub command: String,
}

/// A run, and what was written of it.
#[derive(Serialize)]
pub struct Traced {
    #[serde(flatten)]
    pub run: Run,
    #[serde(flatten)]
    pub files: Files,
}

#[derive(Serialize)]
pub struct Files {
    timeline: Option<Timeline>,
    waveform: Option<Waveform>,
    #[serde(skip_serializing_if = "Option::is_none")]
    page: Option<Page>,
}

#[derive(Serialize)]
struct Timeline {
    spans: usize,
    cut_short: bool,
}

/// Searches a position and writes the files that were asked for.
pub fn trace(searcher: &mut Searcher, game: &Game, limits: &Limits, request: &Request) -> Result<Traced> {
    let start = Instant::now();
    let (outcome, trace) = searcher.trace(game, limits, request.max_spans)?;
    let mut run = Run::new(searcher.machine().clone());
    run.add(game, &outcome, start.elapsed());

    let (mut files, root) = (Files { timeline: None, waveform: None, page: None }, game.position());
    if let Some(out) = &request.timeline {
        out.write_with(|file| timeline::write(file, &trace, root, &run.machine))?;
        files.timeline = Some(Timeline { spans: trace.spans.len(), cut_short: trace.is_cut_short });
    }
    if let Some(out) = &request.vcd {
        let job = choose_job(&trace, request)?;
        let clock_mhz = run.machine.chip.clock_mhz;
        files.waveform =
            Some(out.write_with(|file| waveform::write(file, &trace, root, job, clock_mhz, request))?);
    }
    if let Some(out) = &request.html {
        let search = page::Search { root, best: outcome.best(), run: &run, trace: &trace };
        files.page = Some(out.write_with(|file| page::write(file, &search, request))?);
    }
    Ok(Traced { run, files })
}

/// The job that the user named, or else the longest that fits in the waveform, or else the shortest.
fn choose_job(trace: &Trace, request: &Request) -> Result<usize> {
    let count = trace.jobs.len();
    let cycles = |job: &usize| trace.jobs[*job].reply.cycles.0;
    let longest_fitting = (0..count).filter(|job| cycles(job) <= request.max_cycles).max_by_key(cycles);
    let advice = advice(trace);
    let fallback = longest_fitting.or_else(|| (0..count).min_by_key(cycles));
    let fallback =
        fallback.with_context(|| format!("the trace holds no job, so there is no waveform{advice}"))?;
    let job = request.job.unwrap_or(fallback);
    ensure!(job < count, no_such_job(job, count, trace));
    Ok(job)
}

fn advice(trace: &Trace) -> &'static str {
    if trace.is_cut_short { "; a higher --max-spans records more" } else { "" }
}

fn no_such_job(job: usize, count: usize, trace: &Trace) -> String {
    let held = count.checked_sub(1).map_or("none".to_owned(), |last| format!("jobs 0 to {last}"));
    format!("there is no job {job}: the trace holds {held}{}", advice(trace))
}

impl fmt::Display for Files {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ending = |is_cut, flag| if is_cut { format!(", cut short by {flag}") } else { String::new() };
        if let Some(Timeline { spans, cut_short }) = self.timeline {
            writeln!(f, "timeline   {} spans{}", grouped(spans as f64), ending(cut_short, "--max-spans"))?;
        }
        if let Some(Waveform { job, chip, clocks, cut_short, .. }) = self.waveform {
            let (clocks, ending) = (grouped(clocks as f64), ending(cut_short, "--max-cycles"));
            writeln!(f, "waveform   job {job} on chip {chip}, {clocks} clocks{ending}")?;
        }
        if let Some(Page { nodes, spans, jobs, cut_short }) = &self.page {
            let [nodes, spans] = [nodes, spans].map(|&count| grouped(count as f64));
            let ending = if *cut_short { "; it says what was left out" } else { "" };
            writeln!(
                f,
                "page       {nodes} nodes, {spans} spans, {} jobs clock by clock{ending}",
                jobs.len()
            )?;
        }
        Ok(())
    }
}
