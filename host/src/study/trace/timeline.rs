//! A timeline in simulated time, in the Trace Event format that Perfetto opens.

use std::io::Write;

use anyhow::Result;
use search::{Machine, Part, SimTime, Span, Trace, Track};
use serde_json::{Value, json};

use crate::output::FORMAT;

/// Each part is shown as a process, and each of its units as a thread.
const PARTS: [Part; 3] = [Part::Host, Part::Link, Part::Chip];

pub fn write(file: &mut dyn Write, trace: &Trace, machine: &Machine) -> Result<()> {
    let about = json!({ "format": FORMAT, "time": "simulated", "cut_short": trace.is_cut_short });
    write!(file, "{{\"displayTimeUnit\":\"ns\",\"otherData\":{about},\"traceEvents\":[")?;
    let end = trace.spans.iter().map(|span| span.end).max().unwrap_or_default();
    let notice =
        json!({ "ph": "i", "s": "g", "name": "cut short by --max-spans", "ts": nanoseconds(end) / 1e3 });
    let spans = trace.spans.iter().map(|span| slice(trace, span));
    for (index, event) in names(machine).chain(spans).chain(trace.is_cut_short.then_some(notice)).enumerate()
    {
        write!(file, "{}\n{event}", if index == 0 { "" } else { "," })?;
    }
    Ok(writeln!(file, "\n]}}")?)
}

/// Process and thread numbers. Viewers take a thread's number to be unique in the whole trace.
fn numbers(part: usize, unit: usize) -> (usize, usize) {
    (part + 1, (part + 1) * 10_000 + unit)
}

fn names(machine: &Machine) -> impl Iterator<Item = Value> {
    PARTS.into_iter().enumerate().flat_map(|(place, part)| {
        let name = move |kind, unit, name: String| {
            let (pid, tid) = numbers(place, unit);
            json!({ "ph": "M", "name": kind, "pid": pid, "tid": tid, "args": { "name": name } })
        };
        let count = machine.units(part) as usize;
        let return_lanes = if part == Part::Link && machine.link.duplex { count } else { 0 };
        let units = (0..count).map(move |unit| (unit, format!("{} {unit}", part.name())));
        let units =
            units.chain((0..return_lanes).map(move |link| (count + link, format!("link {link}, return"))));
        let threads = units.map(move |(unit, label)| name("thread_name", unit, label));
        [name("process_name", 0, part.name().to_owned())].into_iter().chain(threads)
    })
}

/// Viewers count whole nanoseconds. Rounding both ends of a span, not its length, keeps neighbours apart.
fn nanoseconds(time: SimTime) -> f64 {
    (time.seconds() * 1e9).round()
}

fn slice(trace: &Trace, span: &Span) -> Value {
    let (pid, tid) = match span.track {
        Track::Host(unit) => numbers(0, unit),
        Track::Link(unit) => numbers(1, unit),
        Track::Chip(unit) => numbers(2, unit),
    };
    let (start, end) = (nanoseconds(span.start), nanoseconds(span.end));
    let mut event = json!({
        "ph": "X", "name": span.activity, "pid": pid, "tid": tid, "ts": start / 1e3, "dur": (end - start) / 1e3,
    });
    if let Some(index) = span.job {
        let (job, reply) = (&trace.jobs[index].job, &trace.jobs[index].reply);
        event["args"] =
            json!({ "job": index, "ply": job.ply, "depth": job.depth.0, "cycles": reply.cycles.0 });
        if reply.ending == chipsim::Ending::Searched {
            event["args"]["positions"] = json!(reply.positions);
            event["args"]["score"] = json!(reply.score.0);
        }
    }
    event
}
