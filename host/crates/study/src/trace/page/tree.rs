//! The part of the host's tree that fits on the page.

use chipsim::{Depth, MAX_PLY};
use search::{Branch, Cancel, Settled, Trace, TracedNode};
use serde_json::Value;
use shakmaty::san::SanPlus;
use shakmaty::{Chess, Move, Position};

use super::Search;
use super::table::Table;
use super::tasks::{Task, keep_line};
use crate::trace::notation::{after, nanoseconds};
use plywire_io::formats::{fen, moves};

const MOST_NODES: usize = 60_000;

/// A node that is on the page.
pub struct Shown<'a> {
    pub traced: &'a TracedNode,
    pub position: Chess,
    pub is_on_best_line: bool,
    /// The move that leads here, or the one that a search of the same position leaves out.
    subject: Option<Move>,
    /// Whether a chip was asked to try its quiet moves.
    is_handed_over: bool,
    parent: Option<usize>,
    left_out: usize,
}

pub struct Tree<'a> {
    pub nodes: Vec<Shown<'a>>,
    /// For each of the trace's nodes, its place here.
    places: Vec<Option<usize>>,
}

impl<'a> Tree<'a> {
    pub fn new(search: &Search<'a>, tasks: &[Task]) -> Tree<'a> {
        let (trace, best_line) = (search.trace, best_line(search));
        let is_kept = choose(trace, tasks.iter().map(|task| task.node).chain(best_line.last().copied()));
        let mut tree = Tree { nodes: Vec::new(), places: Vec::new() };
        for (index, traced) in trace.nodes.iter().enumerate() {
            let parent = traced.parent.and_then(|parent| tree.places[parent]);
            tree.places.push(is_kept[index].then_some(tree.nodes.len()));
            if is_kept[index] {
                let before = parent.map_or(search.root, |parent| &tree.nodes[parent].position);
                let position = match traced.branch {
                    Branch::Move(m) => after(before, Some(m)),
                    Branch::NullMove => after(before, None),
                    _ => before.clone(),
                };
                tree.nodes.push(Shown {
                    traced,
                    position,
                    is_on_best_line: best_line.contains(&index),
                    subject: subject(traced.branch, before),
                    is_handed_over: false,
                    parent,
                    left_out: traced.left_out,
                });
            } else if let Some(parent) = parent {
                tree.nodes[parent].left_out += 1;
            }
        }
        for task in tasks {
            let place = tree.place(task.node);
            tree.nodes[place].is_handed_over = task.depth > Depth::ZERO;
        }
        tree
    }

    /// The place of a task's node.
    pub fn place(&self, node: usize) -> usize {
        self.places[node].expect("each task's node is kept")
    }

    pub fn is_whole(&self) -> bool {
        self.nodes.iter().all(|node| node.left_out == 0)
    }

    pub fn table(&self) -> Value {
        let before = |node: &Shown| &self.nodes[node.parent.unwrap_or(0)].position;
        let san =
            |node: &Shown| node.subject.map(|m| SanPlus::from_move(before(node).clone(), m).to_string());
        let cancel = |node: &Shown| match node.traced.settled {
            Settled::Cancelled(cancel) => Some(cancel),
            _ => None,
        };
        Table::of(&self.nodes)
            .column("parent", |node| node.parent)
            .names("branch", |node| Some(node.traced.branch))
            .texts("san", |node| san(node).unwrap_or_default())
            .texts("uci", |node| node.subject.map(|m| moves::uci(before(node), m)).unwrap_or_default())
            .texts("fen", |node| fen::write(&node.position))
            .texts("marks", marks)
            .names("extension", |node| node.traced.extension)
            .column("reduction", |node| node.traced.reduction)
            .names("kept", |node| node.traced.kept)
            .names("settled", |node| Some(node.traced.settled))
            .names("cancel", cancel)
            .column("canceller", |node| match cancel(node)? {
                Cancel::Cutoff(other) | Cancel::SpeculationEnded(other) => self.places[other?],
                Cancel::SearchEnded => None,
            })
            .column("ply", |node| node.traced.ply)
            .column("depth", |node| node.traced.depth.0)
            .column("alpha", |node| node.traced.window.alpha.0)
            .column("beta", |node| node.traced.window.beta.0)
            .column("score", |node| match node.traced.branch {
                Branch::Speculative(_) => None,
                _ => node.traced.score.map(|score| score.0),
            })
            .column("start", |node| nanoseconds(node.traced.start))
            .column("duration", |node| nanoseconds(node.traced.end) - nanoseconds(node.traced.start))
            .column("leftOut", |node| node.left_out)
            .into()
    }
}

fn subject(branch: Branch, before: &Chess) -> Option<Move> {
    match branch {
        Branch::Move(m) => Some(m),
        Branch::Without(code) | Branch::Speculative(code) => {
            before.legal_moves().into_iter().find(|&m| is_coded(m, code))
        }
        Branch::Root | Branch::NullMove => None,
    }
}

pub fn is_coded(m: Move, code: chipsim::MoveCode) -> bool {
    m.from().map(usize::from) == Some(code.from().index())
        && usize::from(m.to()) == code.to().index()
        && m.promotion().map(|role| role as usize - 1) == code.promotion().map(|role| role as usize)
}

pub fn may_castle(position: &Chess) -> bool {
    position.castles().has_color(position.turn()) && position.legal_moves().iter().any(|m| m.is_castle())
}

fn marks(node: &Shown) -> String {
    let marks = [
        ("Best", node.is_on_best_line),
        ("Castles", matches!(node.traced.branch, Branch::Move(m) if m.is_castle())),
        ("CannotCastle", node.is_handed_over && may_castle(&node.position)),
        ("Mate", node.position.is_checkmate()),
        ("Stalemate", node.position.is_stalemate()),
    ];
    marks.into_iter().filter_map(|(mark, applies)| applies.then_some(mark)).collect::<Vec<_>>().join(" ")
}

/// The nodes of the best line, as they were last searched in the iteration that found it.
fn best_line(&Search { trace, best, .. }: &Search) -> Vec<usize> {
    let root = trace.nodes.iter().rposition(|node| node.parent.is_none() && node.depth == best.depth);
    let mut moves = best.moves.iter();
    let child = |&parent: &usize| {
        let branch = Branch::Move(*moves.next()?);
        trace.nodes.iter().rposition(|node| node.parent == Some(parent) && node.branch == branch)
    };
    std::iter::successors(root, child).collect()
}

/// Keeps the lines to the needed nodes, and then the nodes that came first at their ply of their iteration.
/// So the early plies are whole in every iteration, and the first lines go all the way down.
fn choose(trace: &Trace, needed: impl Iterator<Item = usize>) -> Vec<bool> {
    let mut is_kept = vec![false; trace.nodes.len()];
    let kept: usize = needed.map(|node| keep_line(trace, node, &mut is_kept)).sum();
    let (mut ranks, mut counts) = (Vec::<usize>::new(), [0; MAX_PLY]);
    for node in &trace.nodes {
        if node.parent.is_none() {
            counts.fill(0);
        }
        counts[node.ply] += 1;
        let own = if node.window.is_open() && node.depth > Depth::ZERO { 0 } else { counts[node.ply] };
        ranks.push(node.parent.map_or(0, |parent| own.max(ranks[parent])));
    }
    let mut others: Vec<usize> = (0..trace.nodes.len()).filter(|&node| !is_kept[node]).collect();
    // The sort is stable, so a node comes after its parent.
    others.sort_by_key(|&node| ranks[node]);
    others.into_iter().take(MOST_NODES.saturating_sub(kept)).for_each(|node| is_kept[node] = true);
    is_kept
}
