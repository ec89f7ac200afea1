//! The part of the host's tree that fits on the page.

use chipsim::{Depth, MAX_PLY};
use search::{Branch, Trace, TracedNode};
use shakmaty::san::SanPlus;
use shakmaty::{Chess, Move, Position};

use super::Search;
use super::tasks::{Task, keep_line};
use super::texts::Texts;
use crate::trace::notation::{after, nanoseconds};
use plywire_io::formats::{fen, moves};

const MOST_NODES: usize = 60_000;

/// Parent plus one, branch, name, move, FEN, marks, ending; depth, alpha, beta, score, reduction; start,
/// duration; children left out.
pub type Row =
    (usize, usize, usize, usize, usize, usize, usize, i32, i32, i32, Option<i32>, i32, u64, u64, usize);

pub struct Kept<'a> {
    pub traced: &'a TracedNode,
    pub position: Chess,
    pub is_on_best_line: bool,
    parent: Option<usize>,
    left_out: usize,
}

pub struct Tree<'a> {
    pub nodes: Vec<Kept<'a>>,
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
                let is_on_best_line = best_line.contains(&index);
                tree.nodes.push(Kept {
                    traced,
                    position,
                    is_on_best_line,
                    parent,
                    left_out: traced.left_out,
                });
            } else if let Some(parent) = parent {
                tree.nodes[parent].left_out += 1;
            }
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

    pub fn rows(&self, tasks: &[Task], texts: &mut Texts) -> Vec<Row> {
        let mut is_handed_over = vec![false; self.nodes.len()];
        tasks.iter().for_each(|task| is_handed_over[task.node] = task.depth > Depth::ZERO);
        self.nodes.iter().zip(is_handed_over).map(|(node, is_job)| self.row(node, is_job, texts)).collect()
    }

    fn row(&self, node: &Kept, is_job: bool, texts: &mut Texts) -> Row {
        let (traced, before) =
            (node.traced, &node.parent.map_or(node, |parent| &self.nodes[parent]).position);
        let coded = |code| before.legal_moves().into_iter().find(|&m| is_coded(m, code));
        let (branch, played) = match traced.branch {
            Branch::Move(m) => ("move", Some(m)),
            Branch::Without(code) => ("without", coded(code)),
            Branch::Speculative(code) => ("speculative", coded(code)),
            Branch::NullMove => ("null move", None),
            _ => ("root", None),
        };
        let start = nanoseconds(traced.start);
        (
            node.parent.map_or(0, |parent| parent + 1),
            texts.number(branch),
            texts.number(
                played.map_or_else(String::new, |m| SanPlus::from_move(before.clone(), m).to_string()),
            ),
            texts.number(played.map_or_else(String::new, |m| moves::uci(before, m))),
            texts.number(fen::write(&node.position)),
            texts.number(marks(node, is_job)),
            texts.number(format!("{:?}", traced.settled)),
            traced.depth.0,
            traced.window.alpha.0,
            traced.window.beta.0,
            traced.score.map(|score| score.0),
            traced.reduction,
            start,
            nanoseconds(traced.end) - start,
            node.left_out,
        )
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

fn marks(node: &Kept, is_job: bool) -> String {
    let marks = [
        ("Best", node.is_on_best_line),
        ("Castles", matches!(node.traced.branch, Branch::Move(m) if m.is_castle())),
        ("CannotCastle", is_job && may_castle(&node.position)),
        ("Mate", node.position.is_checkmate()),
        ("Stalemate", node.position.is_stalemate()),
    ];
    let marks = marks.into_iter().filter(|&(_, applies)| applies).map(|(mark, _)| mark.to_owned());
    marks.chain(node.traced.extension.map(|extension| format!("{extension:?}"))).collect::<Vec<_>>().join(" ")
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
