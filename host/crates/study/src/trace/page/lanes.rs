//! The timeline's lanes, one for each host processor, link and chip.

use std::collections::BTreeMap;

use search::{Handoff, Part, SimTime, Track, Wait};
use serde::Serialize;
use serde_json::Value;

use super::Search;
use super::table::Table;
use super::tasks::Task;
use crate::trace::notation::{nanoseconds, tracks};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Lane {
    name: String,
    part: &'static str,
    /// Whether a search can put the unit to work.
    is_usable: bool,
    spans: Value,
    /// Of a chip, the stretches between its spans, each with what it waited for.
    waits: Value,
}

/// Some time on one lane, in nanoseconds, and what filled it.
struct Stretch<What> {
    start: u64,
    end: u64,
    what: What,
}

/// A span's activity, and its place among the page's jobs.
type Work = (&'static str, Option<usize>);

/// A lane's spans and its waits.
type Contents = (Vec<Stretch<Work>>, Vec<Stretch<Wait>>);

/// The lanes with the first `count` spans, and with the waits until those end.
pub fn lanes(&Search { run, trace, .. }: &Search, count: usize, tasks: &[Task]) -> Vec<Lane> {
    let mut stretches: BTreeMap<Track, Contents> = BTreeMap::new();
    for (index, span) in trace.spans[..count].iter().enumerate() {
        let job = tasks.binary_search_by_key(&index, |task| task.span).ok();
        add(&mut stretches.entry(span.track).or_default().0, span.start, span.end, (span.activity, job));
    }
    let last = trace.spans[..count].iter().map(|span| span.end).max().unwrap_or_default();
    let end = if count < trace.spans.len() { last } else { run.statistics.elapsed };
    for idle in trace.idle.iter().filter(|idle| idle.start < end) {
        let (_, waits) = stretches.entry(Track::Chip(idle.chip)).or_default();
        add(waits, idle.start, idle.end.min(end), idle.cause);
    }

    let parts = if run.machine.search.handoff == Handoff::None { &[Part::Host][..] } else { &Part::ALL };
    let units = parts.iter().flat_map(|&part| tracks(&run.machine, part).map(move |unit| (part, unit)));
    let lane = |(part, (track, name)): (Part, (Track, String))| {
        let (spans, waits) = stretches.remove(&track).unwrap_or_default();
        Lane {
            name,
            part: part.name(),
            is_usable: !matches!(track, Track::Chip(chip) if chip as u64 >= part.usable_units(&run.machine)),
            spans: times(&spans)
                .texts("activity", |span| span.what.0)
                .column("job", |span| span.what.1)
                .into(),
            waits: times(&waits).names("cause", |wait| Some(wait.what)).into(),
        }
    };
    units.map(lane).collect()
}

fn add<What>(lane: &mut Vec<Stretch<What>>, start: SimTime, end: SimTime, what: What) {
    let earliest = lane.last().map_or(0, |last| last.end);
    let [start, end] = [start, end].map(|time| nanoseconds(time).max(earliest));
    lane.push(Stretch { start, end, what });
}

/// Each start is given as the pause since the last end, which takes fewer digits.
fn times<What>(lane: &[Stretch<What>]) -> Table<'_, Stretch<What>> {
    let mut end = 0;
    Table::of(lane)
        .column("pause", |stretch| stretch.start - std::mem::replace(&mut end, stretch.end))
        .column("duration", |stretch| stretch.end - stretch.start)
}
