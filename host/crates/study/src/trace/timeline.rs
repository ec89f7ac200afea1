//! A timeline in simulated time, in the Trace Event format that Perfetto opens.

use std::io::Write;

use anyhow::Result;
use search::{Machine, Part, Span, Trace, Track};
use serde_json::{Value, json};
use shakmaty::Chess;

use super::notation::{locate, nanoseconds, tracks};
use plywire_io::formats::fen;
use plywire_io::output::FORMAT;

/// Each part is shown as a process, and each of its units as a thread.
const PARTS: [(Part, Track); 3] =
    [(Part::Host, Track::Host(0)), (Part::Link, Track::Link(0)), (Part::Chip, Track::Chip(0))];

pub fn write(file: &mut dyn Write, trace: &Trace, root: &Chess, machine: &Machine) -> Result<()> {
    let about = json!({ "format": FORMAT, "time": "simulated", "cut_short": trace.is_cut_short });
    write!(file, "{{\"displayTimeUnit\":\"ns\",\"otherData\":{about},\"traceEvents\":[")?;
    let end = trace.spans.iter().map(|span| span.end).max().unwrap_or_default();
    let notice = json!({ "ph": "i", "s": "g", "name": "cut short by --max-spans", "ts": nanoseconds(end) as f64 / 1e3 });
    let spans = trace.spans.iter().map(|span| slice(trace, root, span));
    for (index, event) in names(machine).chain(spans).chain(trace.is_cut_short.then_some(notice)).enumerate()
    {
        write!(file, "{}\n{event}", if index == 0 { "" } else { "," })?;
    }
    Ok(writeln!(file, "\n]}}")?)
}

/// Process and thread numbers. Viewers take a thread's number to be unique in the whole trace.
fn numbers(track: Track) -> (usize, usize) {
    let (process, unit) = match track {
        Track::Host(unit) => (1, unit),
        Track::Link(unit) => (2, unit),
        Track::Chip(unit) => (3, unit),
    };
    (process, process * 10_000 + unit)
}

fn names(machine: &Machine) -> impl Iterator<Item = Value> {
    let name = |kind, track, name: String| {
        let (pid, tid) = numbers(track);
        json!({ "ph": "M", "name": kind, "pid": pid, "tid": tid, "args": { "name": name } })
    };
    PARTS.into_iter().flat_map(move |(part, first)| {
        let threads = tracks(machine, part).map(move |(track, label)| name("thread_name", track, label));
        [name("process_name", first, part.name().to_owned())].into_iter().chain(threads)
    })
}

fn slice(trace: &Trace, root: &Chess, span: &Span) -> Value {
    let (pid, tid) = numbers(span.track);
    let (start, end) = (nanoseconds(span.start) as f64, nanoseconds(span.end) as f64);
    let mut event = json!({
        "ph": "X", "name": span.activity, "pid": pid, "tid": tid, "ts": start / 1e3, "dur": (end - start) / 1e3,
    });
    if let Some(index) = span.job {
        let (job, reply) = (&trace.jobs[index].job, &trace.jobs[index].reply);
        event["args"] =
            json!({ "job": index, "ply": job.ply, "depth": job.depth.0, "cycles": reply.cycles.0 });
        let (position, line) = locate(trace, root, trace.jobs[index].node);
        (event["args"]["fen"], event["args"]["line"]) = (json!(fen::write(&position)), json!(line));
        if reply.ending == chipsim::Ending::Searched {
            event["args"]["positions"] = json!(reply.positions);
            event["args"]["score"] = json!(reply.score.0);
        }
    }
    event
}
