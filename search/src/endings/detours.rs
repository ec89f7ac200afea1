//! The distances of an ending, once the game's history has barred some positions.
//!
//! The shortest way to a win visits no position twice, so only those that have already stood twice can draw. The
//! winner must go round them. Its best moves and all the loser's are followed, the nearest first, and distances grow
//! until they agree again. A way that is already shorter than that of every barred position can meet none.

use std::collections::HashMap;

use shakmaty::{ByColor, Chess, Color, Move, Position};

use super::after;
use crate::rules::FIFTY_MOVES;
use crate::rules::hash_key;
use crate::{Distance, Game, Verdict};

/// The plies of a win that the history has spoilt.
pub(super) const NEVER: u32 = u16::MAX as u32;
/// The moves of so many positions are followed. Beyond them the tables are believed.
const MOST_OPENED: usize = 2000;

/// What some tables say of a position, if they know it.
pub type Probe<'a> = &'a dyn Fn(&Chess) -> Option<Distance>;

struct Node {
    position: Chess,
    distance: Distance,
    /// Once it is opened, the nodes that its moves lead to. The winner's are only those that win.
    children: Vec<usize>,
}

pub(super) struct Detours<'a> {
    probe: Probe<'a>,
    nodes: Vec<Node>,
    by_key: HashMap<u64, usize>,
    /// By winner, the least distance of a barred position.
    nearest: ByColor<u32>,
}

impl Node {
    fn winner(&self) -> Option<Color> {
        let Node { position, distance: Distance { verdict, .. }, .. } = self;
        (*verdict != Verdict::Draw).then(|| position.turn() ^ (*verdict == Verdict::Loss))
    }
}

impl<'a> Detours<'a> {
    /// Works out the distances after some moves. Of those that win, only the best `count` are made sure of.
    pub fn new(game: &Game, moves: &[Move], count: usize, probe: Probe<'a>) -> Option<Detours<'a>> {
        let nearest = ByColor::new_with(|_| NEVER);
        let mut detours = Detours { probe, nodes: Vec::new(), by_key: HashMap::new(), nearest };
        for position in game.repeated_positions().into_iter().filter(|position| !position.castles().any()) {
            let barred = detours.enter(position)?;
            let node = &mut detours.nodes[barred];
            if let Some(winner) = node.winner() {
                detours.nearest[winner] = detours.nearest[winner].min(node.distance.plies);
                node.distance.plies = NEVER;
            }
        }
        let starts: Vec<usize> =
            moves.iter().map(|&m| detours.enter(after(game.position(), m))).collect::<Option<_>>()?;
        let mut opened = Vec::new();
        loop {
            let mut next = detours.frontier(detours.best_starts(&starts, count));
            next.truncate(MOST_OPENED - opened.len());
            if next.is_empty() {
                return Some(detours);
            }
            next.iter().try_for_each(|&node| detours.open(node))?;
            opened.extend(next);
            while opened.iter().rev().filter(|&&node| detours.revise(node)).count() > 0 {}
        }
    }

    pub fn distance(&self, position: &Chess) -> Option<Distance> {
        self.by_key
            .get(&hash_key(position))
            .map(|&node| self.nodes[node].distance)
            .or_else(|| (self.probe)(position))
    }

    fn enter(&mut self, position: Chess) -> Option<usize> {
        let key = hash_key(&position);
        if !self.by_key.contains_key(&key) {
            self.nodes.push(Node { distance: (self.probe)(&position)?, position, children: Vec::new() });
            self.by_key.insert(key, self.nodes.len() - 1);
        }
        Some(self.by_key[&key])
    }

    fn open(&mut self, node: usize) -> Option<()> {
        let (position, verdict) = (self.nodes[node].position.clone(), self.nodes[node].distance.verdict);
        for m in position.legal_moves() {
            let child = self.enter(after(&position, m))?;
            if self.nodes[child].distance.verdict == -verdict {
                self.nodes[node].children.push(child);
            }
        }
        (!self.nodes[node].children.is_empty()).then_some(())
    }

    /// The child that the mover would choose.
    fn choice(&self, node: usize) -> usize {
        let Node { distance, children, .. } = &self.nodes[node];
        let sign = if distance.verdict == Verdict::Win { 1 } else { -1 };
        let best = children.iter().min_by_key(|&&child| sign * self.nodes[child].distance.plies as i32);
        *best.expect("an opened node has children")
    }

    /// Brings a node's distance up to that of its choice, and says whether it has grown.
    fn revise(&mut self, node: usize) -> bool {
        let plies = self.nodes[self.choice(node)].distance.plies + 1;
        let old = &mut self.nodes[node].distance.plies;
        let plies = if plies > FIFTY_MOVES { NEVER } else { plies.max(*old) };
        std::mem::replace(old, plies) < plies
    }

    fn best_starts(&self, starts: &[usize], count: usize) -> Vec<usize> {
        let win = |&start: &usize| {
            let Distance { verdict, plies } = self.nodes[start].distance;
            (verdict == Verdict::Loss).then_some(plies)
        };
        let mut wins: Vec<u32> = starts.iter().filter_map(win).collect();
        wins.sort_unstable();
        let longest = wins.into_iter().take(count).next_back();
        starts.iter().copied().filter(|start| win(start) <= longest).collect()
    }

    /// The nearest nodes on the winner's way that are not yet opened, and may lead to a barred position.
    fn frontier(&self, mut layer: Vec<usize>) -> Vec<usize> {
        let mut is_seen = vec![false; self.nodes.len()];
        loop {
            layer.retain(|&index| {
                let node = &self.nodes[index];
                let is_at_risk =
                    |winner| (self.nearest[winner].max(1)..=FIFTY_MOVES).contains(&node.distance.plies);
                !std::mem::replace(&mut is_seen[index], true)
                    && node.position.halfmoves() > 0
                    && node.winner().is_some_and(is_at_risk)
            });
            let closed: Vec<usize> =
                layer.iter().copied().filter(|&node| self.nodes[node].children.is_empty()).collect();
            if layer.is_empty() || !closed.is_empty() {
                return closed;
            }
            let followed = |&node: &usize| match self.nodes[node].distance.verdict {
                Verdict::Win => vec![self.choice(node)],
                _ => self.nodes[node].children.clone(),
            };
            layer = layer.iter().flat_map(followed).collect();
        }
    }
}
