//! What the chips were asked: jobs, or on the tester requests for a move. The page calls both jobs.

use anyhow::{Result, bail};
use chipsim::{Bound, Cycles, Depth, Ending, MoveCode, Reply};
use search::{Span, Trace, Track};
use serde_json::Value;

use super::table::Table;
use crate::trace::{no_such_job, notation::nanoseconds};

const MOST_SPANS: usize = 150_000;
/// The timeline ends where its jobs would need more nodes than this.
const MOST_NODES_OF_JOBS: usize = 50_000;

#[derive(Clone, Copy)]
pub struct Task {
    /// Its index among the trace's jobs or requests.
    pub number: usize,
    pub node: usize,
    pub span: usize,
    pub cycles: Cycles,
    pub depth: Depth,
    /// The best move, or the next.
    pub answer: MoveCode,
    /// A job's reply.
    pub reply: Option<Reply>,
}

fn all(trace: &Trace) -> Vec<Task> {
    let jobs = trace.spans.iter().enumerate().filter_map(|(span, traced)| Some((span, traced.job?)));
    let jobs = jobs.map(|(span, number)| {
        let traced = &trace.jobs[number];
        let (node, depth, reply) = (traced.node, traced.job.depth, traced.reply);
        Task { number, node, span, cycles: reply.cycles, depth, answer: reply.best, reply: Some(reply) }
    });
    let requests = trace.requests.iter().enumerate().map(|(number, request)| {
        let (node, span, cycles, answer) = (request.node, request.span, request.cycles, request.answer);
        Task { number, node, span, cycles, depth: Depth::ZERO, answer, reply: None }
    });
    jobs.chain(requests).collect()
}

/// The tasks that fit on the page, with the one that the user named, and the number of spans that fit.
pub fn within_bounds(trace: &Trace, named: Option<usize>) -> Result<(Vec<Task>, usize)> {
    let mut tasks = all(trace);
    let named = match named {
        Some(number) if number >= tasks.len() => bail!(no_such_job(number, tasks.len(), trace)),
        named => named.map(|number| tasks[number]),
    };
    let (mut is_needed, mut needed) = (vec![false; trace.nodes.len()], 0);
    let first_too_many = tasks.iter().find(|task| {
        needed += keep_line(trace, task.node, &mut is_needed);
        needed > MOST_NODES_OF_JOBS
    });
    let spans = first_too_many.map_or(trace.spans.len(), |task| task.span).min(MOST_SPANS);
    tasks.retain(|task| task.span < spans);
    tasks.extend(named.filter(|task| task.span >= spans));
    Ok((tasks, spans))
}

impl Task {
    /// The reply, if the job was searched to the end.
    pub fn result(&self) -> Option<Reply> {
        self.reply.filter(|reply| reply.ending == Ending::Searched)
    }

    pub fn ended(&self, ending: Ending) -> bool {
        self.reply.is_some_and(|reply| reply.ending == ending)
    }

    pub fn gave(&self, bound: Bound) -> bool {
        self.result().is_some_and(|reply| reply.bound == bound)
    }
}

pub fn table(tasks: &[Task], trace: &Trace) -> Value {
    let span = |task: &Task| &trace.spans[task.span];
    let unit = |&Span { track: Track::Host(unit) | Track::Link(unit) | Track::Chip(unit), .. }: &Span| unit;
    Table::of(tasks)
        .column("number", |task| task.number)
        .column("node", |task| task.node)
        .column("chip", |task| unit(span(task)))
        .column("start", |task| nanoseconds(span(task).start))
        .column("duration", |task| nanoseconds(span(task).end) - nanoseconds(span(task).start))
        .column("clocks", |task| task.cycles.0)
        .column("depth", |task| task.depth.0)
        .column("capturesOnly", |task| task.reply.is_none() && trace.requests[task.number].captures_only)
        .names("ending", |task| task.reply.map(|reply| reply.ending))
        .column("score", |task| task.result().map(|reply| reply.score.0))
        .names("bound", |task| task.result().map(|reply| reply.bound))
        .texts("answer", |task| move_text(task.answer))
        .column("positions", |task| task.reply.map_or(0, |reply| reply.positions))
        .into()
}

pub fn move_text(code: MoveCode) -> String {
    if code == MoveCode::NONE { String::new() } else { code.to_string() }
}

/// Marks a node and those above it, and returns how many were not marked before.
pub fn keep_line(trace: &Trace, node: usize, is_kept: &mut [bool]) -> usize {
    let upwards = std::iter::successors(Some(node), |&node| trace.nodes[node].parent);
    upwards.take_while(|&node| !std::mem::replace(&mut is_kept[node], true)).count()
}
