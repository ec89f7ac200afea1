//! `plywire trace`.

use std::path::PathBuf;

use anyhow::Result;

use crate::commands::options::{LimitOptions, MachineOptions, PositionOptions};
use plywire_io::files::OutputFile;
use plywire_io::output::Output;
use study::trace::{Request, trace};

/// Watch one search: a page for a browser, a timeline for Perfetto, and one job's waveform for GTKWave
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plywire trace --machine deep-thought --depth 6 --html search.html",
    group = clap::ArgGroup::new("clocks").args(["html", "vcd"]).multiple(true)
)]
pub struct Args {
    #[command(flatten)]
    position: PositionOptions,
    #[command(flatten)]
    limit: LimitOptions,
    /// Write a page that steps from the search tree down to a single clock
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write what each host, link and chip does, in simulated time
    #[arg(long, value_name = "FILE")]
    timeline: Option<PathBuf>,
    /// Write one job clock by clock
    #[arg(long, value_name = "FILE")]
    vcd: Option<PathBuf>,
    /// The job for the waveform and the page, by its number in the timeline [default: the longest that fits]
    #[arg(long, value_name = "N", requires = "clocks")]
    job: Option<usize>,
    /// Record no more spans than this
    #[arg(long, value_name = "N", default_value_t = 200_000, value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    max_spans: u32,
    /// Write no more clocks of a job than this
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    max_cycles: u64,
    #[command(flatten)]
    machine: MachineOptions,
}

/// The flags with a value that only say what to write, or how to simulate.
const INCIDENTAL_FLAGS: [&str; 7] =
    ["--html", "--timeline", "--vcd", "--job", "--model", "--link", "--threads"];

/// The command line without its incidental flags, quoted for a shell.
fn same_search() -> Result<String> {
    let mut typed = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let mut words = vec!["plywire".to_owned()];
    while let Some(word) = typed.next() {
        let flag = word.split_once('=').map_or(&*word, |(flag, _)| flag);
        if INCIDENTAL_FLAGS.contains(&&*word) {
            typed.next();
        } else if !INCIDENTAL_FLAGS.contains(&flag) && word != "--json" {
            words.push(word);
        }
    }
    Ok(shlex::try_join(words.iter().map(String::as_str))?)
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let Args { html, timeline, vcd, job, max_spans, max_cycles, machine, .. } = args;
    let claim = |path: Option<PathBuf>| path.as_deref().map(OutputFile::claim).transpose();
    let (html, timeline, vcd) = (claim(html)?, claim(timeline)?, claim(vcd)?);
    let model = machine.simulator()?.backend.model().unwrap_or_default();
    let request = Request {
        timeline,
        vcd,
        html,
        job,
        max_spans: max_spans as usize,
        max_cycles,
        model,
        machine: machine.machine.clone(),
        command: same_search()?,
    };
    let traced = trace(&mut machine.searcher()?, &args.position.game()?, &args.limit.limits(), &request)?;
    output.print(&traced, || format!("{}\n{}", traced.run.results[0], traced.files))
}
