//! Which jobs the page carries clock by clock: one of each kind worth seeing, and more as room allows.

use chipsim::{Bound, Depth, Ending, Reason, Reply};
use search::Kept;
use shakmaty::{Move, Position};

use super::clocks::Film;
use super::tasks::Task;
use super::tree::{Shown, Tree, is_coded, may_castle};
use crate::trace::Request;

/// The clocks of all jobs together, but for the one that the user named.
const MOST_CLOCKS: u64 = 30_000;
const LONGEST_JOB: u64 = 12_000;
/// A job of about this length shows something, and can be stepped through to its end.
const SHORT_JOB: u64 = 300;
const FURTHER_JOBS: usize = 16;
/// Only its clocks tell whether a job is worth watching, so the page's first is chosen among so many films.
const AUDITIONS: usize = 32;
const OPENER: &str = "a short one to start with";
/// What the first job should show, with the rarest first.
const SIGHTS: [Reason; 4] = [Reason::Illegal, Reason::CutsOff, Reason::SeeksCaptures, Reason::NoBetter];

/// Why a job is carried, the length in clocks that suits it, and which jobs qualify.
type Kind = (&'static str, u64, fn(&Task, &Shown) -> bool);

const KINDS: [Kind; 14] = [
    ("claims a mate that the host refutes", SHORT_JOB, is_refuted),
    ("finds a mate", SHORT_JOB, |task, node| {
        task.result().map_or(task.reply.is_none() && node.position.is_checkmate(), |reply| {
            reply.score.mate_ply().is_some()
        })
    }),
    ("begins in check", SHORT_JOB, |_, node| node.position.is_check()),
    ("can promote", SHORT_JOB, |task, node| tries(task, node, Move::is_promotion)),
    ("can capture en passant", SHORT_JOB, |task, node| {
        node.position.maybe_ep_square().is_some() && tries(task, node, Move::is_en_passant)
    }),
    ("cannot see that it may castle", SHORT_JOB, |task, node| tries_all(task) && may_castle(&node.position)),
    ("is cancelled", SHORT_JOB, |task, _| task.ended(Ending::Cancelled)),
    ("spends its budget", SHORT_JOB, |task, _| task.ended(Ending::OverBudget)),
    ("only searches captures", SHORT_JOB, |task, _| task.result().is_some() && task.depth == Depth::ZERO),
    ("cuts off", SHORT_JOB, |task, _| task.depth > Depth::ZERO && task.gave(Bound::Lower)),
    ("finds no move good enough", SHORT_JOB, |task, _| task.depth > Depth::ZERO && task.gave(Bound::Upper)),
    ("finds an exact score", SHORT_JOB, |task, _| task.depth > Depth::ZERO && task.gave(Bound::Exact)),
    ("lies on the best line", SHORT_JOB, |_, node| node.is_on_best_line),
    ("a long one", LONGEST_JOB, |task, _| task.result().is_some()),
];

/// A job that tries a capture and is not in check shows victim and aggressor in their plainest form.
fn may_open(task: &Task, node: &Shown) -> bool {
    let is_whole = task.reply.is_none() || task.result().is_some() && task.depth > Depth::ZERO;
    is_whole
        && task.cycles.0 <= 4 * SHORT_JOB
        && !node.position.is_check()
        && tries(task, node, Move::is_capture)
}

fn is_refuted(task: &Task, node: &Shown) -> bool {
    let is_claim =
        |reply: Reply| reply.bound != if reply.score.is_win() { Bound::Upper } else { Bound::Lower };
    node.traced.kept == Some(Kept::MateClaim)
        && task.result().is_some_and(is_claim)
        && node.traced.score.is_some_and(|score| !score.is_decisive())
}

fn tries_all(task: &Task) -> bool {
    task.depth > Depth::ZERO && (task.gave(Bound::Upper) || task.gave(Bound::Exact))
}

/// Whether the chip comes to such a move in the job's own position.
fn tries(task: &Task, node: &Shown, is_such: fn(Move) -> bool) -> bool {
    node.position
        .legal_moves()
        .into_iter()
        .any(|m| is_such(m) && (tries_all(task) || is_coded(m, task.answer)))
}

struct Choice<'a> {
    chosen: Vec<(&'a Task, &'static str)>,
    room: u64,
    longest: u64,
}

impl<'a> Choice<'a> {
    /// Takes the first of some tasks that fits and has not been taken.
    fn take(
        &mut self,
        why: &'static str,
        tasks: impl IntoIterator<Item = &'a Task>,
        suits: impl Fn(&Task) -> bool,
    ) {
        let is_new = |task: &Task| self.chosen.iter().all(|(other, _)| other.number != task.number);
        let fits = |task: &Task| task.cycles.0 <= self.room.min(self.longest);
        if let Some(task) = tasks.into_iter().find(|task| fits(task) && is_new(task) && suits(task)) {
            self.room -= task.cycles.0;
            self.chosen.push((task, why));
        }
    }
}

/// The jobs to film, each with the reason for carrying it.
pub fn choose<'a>(tasks: &'a [Task], tree: &Tree, request: &Request) -> Vec<(&'a Task, &'static str)> {
    let named = tasks.iter().filter(|task| Some(task.number) == request.job);
    let chosen = named.map(|task| (task, "the one that was asked for")).collect();
    let mut choice = Choice { chosen, room: MOST_CLOCKS, longest: LONGEST_JOB.min(request.max_cycles) };
    let nearest = |clocks: u64| {
        let mut sorted: Vec<&Task> = tasks.iter().collect();
        sorted.sort_by_cached_key(|task| task.cycles.0.abs_diff(clocks));
        sorted
    };
    let (short, long) = (nearest(SHORT_JOB), nearest(LONGEST_JOB));
    for (why, clocks, suits) in KINDS {
        let sorted = if clocks == SHORT_JOB { &short } else { &long };
        choice.take(why, sorted.iter().copied(), |task| suits(task, &tree.nodes[task.node]));
    }
    // The films that lose the audition are dropped, so they take no room.
    let room = choice.room;
    for _ in 0..AUDITIONS {
        choice.take(OPENER, short.iter().copied(), |task| may_open(task, &tree.nodes[task.node]));
    }
    choice.room = room;
    choice.take("the first of the search", tasks.first(), |_| true);
    for stretch in tasks.chunks(tasks.len().div_ceil(FURTHER_JOBS).max(1)) {
        choice.take("a sample", stretch, |task| task.cycles.0 <= MOST_CLOCKS / FURTHER_JOBS as u64);
    }
    if choice.chosen.is_empty() {
        choice.chosen.extend(tasks.iter().min_by_key(|task| task.cycles).map(|task| (task, "the shortest")));
    }
    choice.chosen
}

/// Keeps the opener that shows the most, and puts it first, or after the job that the user named.
pub fn audition(films: Vec<Film>, request: &Request) -> Vec<Film> {
    let (openers, mut films): (Vec<_>, Vec<_>) = films.into_iter().partition(|film| film.why == OPENER);
    if let Some(opener) = openers.into_iter().rev().max_by_key(|film| SIGHTS.map(|sight| film.shows(sight))) {
        films.insert(usize::from(request.job.is_some()), opener);
    }
    films
}
