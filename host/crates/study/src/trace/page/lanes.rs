//! The timeline's lanes, one for each host processor, link and chip.

use std::collections::BTreeMap;

use search::{Handoff, Part, Track};
use serde::Serialize;

use super::Search;
use super::tasks::Task;
use super::texts::Texts;
use crate::trace::notation::{nanoseconds, tracks};

#[derive(Serialize)]
pub struct Lane {
    name: String,
    part: &'static str,
    /// For each span the gap before it, its duration, its activity, and its place among the jobs plus one.
    spans: Vec<u64>,
    #[serde(skip)]
    end: u64,
}

/// The lanes with the first `count` spans.
pub fn lanes(search: &Search, count: usize, tasks: &[Task], texts: &mut Texts) -> Vec<Lane> {
    let machine = &search.run.machine;
    let parts: &[Part] = match machine.search.handoff {
        Handoff::None => &[Part::Host],
        _ => &[Part::Host, Part::Link, Part::Chip],
    };
    let of_part = |&part: &Part| {
        tracks(machine, part)
            .map(move |(track, name)| (track, Lane { name, part: part.name(), spans: Vec::new(), end: 0 }))
    };
    let mut lanes: BTreeMap<Track, Lane> = parts.iter().flat_map(of_part).collect();
    for (index, span) in search.trace.spans[..count].iter().enumerate() {
        let Some(lane) = lanes.get_mut(&span.track) else { continue };
        let (start, end) = (nanoseconds(span.start).max(lane.end), nanoseconds(span.end).max(lane.end));
        let job = tasks.binary_search_by_key(&index, |task| task.span).map_or(0, |place| place + 1);
        lane.spans.extend([start - lane.end, end - start, texts.number(span.activity) as u64, job as u64]);
        lane.end = end;
    }
    lanes.into_values().collect()
}
