//! One search, watched: a timeline of all units, and the waveform of one job.

mod timeline;
mod waveform;

use std::fmt;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use chipsim::Model;
use search::{Game, Limits, Searcher, Trace};
use serde::Serialize;
use waveform::Waveform;

use crate::files::OutputFile;
use crate::output::grouped;
use crate::run::Run;

/// The files to write, and the bounds on their size.
pub struct Request {
    pub timeline: Option<OutputFile>,
    pub vcd: Option<OutputFile>,
    pub job: Option<usize>,
    pub max_spans: usize,
    pub max_cycles: u64,
    pub model: Model,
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

    let mut files = Files { timeline: None, waveform: None };
    if let Some(out) = &request.timeline {
        out.write_with(|file| timeline::write(file, &trace, &run.machine))?;
        files.timeline = Some(Timeline { spans: trace.spans.len(), cut_short: trace.is_cut_short });
    }
    if let Some(out) = &request.vcd {
        let job = choose_job(&trace, request)?;
        let clock_mhz = run.machine.chip.clock_mhz;
        files.waveform = Some(out.write_with(|file| waveform::write(file, &trace, job, clock_mhz, request))?);
    }
    Ok(Traced { run, files })
}

/// The job that the user named, or else the longest that fits in the waveform, or else the shortest.
fn choose_job(trace: &Trace, request: &Request) -> Result<usize> {
    let count = trace.jobs.len();
    let cycles = |job: &usize| trace.jobs[*job].reply.cycles.0;
    let longest_fitting = (0..count).filter(|job| cycles(job) <= request.max_cycles).max_by_key(cycles);
    let advice = if trace.is_cut_short { "; a higher --max-spans records more" } else { "" };
    let fallback = longest_fitting.or_else(|| (0..count).min_by_key(cycles));
    let fallback =
        fallback.with_context(|| format!("the trace holds no job, so there is no waveform{advice}"))?;
    let job = request.job.unwrap_or(fallback);
    ensure!(job < count, "there is no job {job}: the trace holds jobs 0 to {}{advice}", count - 1);
    Ok(job)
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
        Ok(())
    }
}
