//! The moves in a game's variations, which are checked only when they are wanted.

use anyhow::{Context, Result};
use shakmaty::{Chess, Move, Position};

use super::tokens::{NULL_MOVES, is_sign, read_result};
use super::{Game, Token};
use crate::formats::moves;

/// A variation as far as it has been read.
struct Branch {
    plies: usize,
    /// The position before the last move, from which a nested variation starts.
    before: Option<Chess>,
    /// None once the variation cannot be followed.
    after: Option<Chess>,
}

impl Game {
    /// Each move of a variation with the plies and the position before it, or why the rest of a variation cannot
    /// be read. A variation ends at a null move, and a move that is marked as a mistake is left out.
    pub fn variations(&self) -> Vec<Result<(usize, Chess, Move)>> {
        if !self.notes.iter().any(|(_, token)| *token == Token::OpenVariation) {
            return Vec::new();
        }
        let main_line: Vec<Chess> = self.plies().map(|(position, _)| position).collect();
        let (mut found, mut branches) = (Vec::new(), Vec::<Branch>::new());
        let mut has_just_moved = false;
        for (plies, token) in &self.notes {
            match (token, branches.last_mut()) {
                (Token::OpenVariation, parent) => {
                    let plies = parent.as_ref().map_or(*plies, |parent| parent.plies).saturating_sub(1);
                    let start = parent.map_or(main_line.get(plies), |parent| parent.before.as_ref()).cloned();
                    branches.push(Branch { plies, before: None, after: start });
                    has_just_moved = false;
                }
                (Token::CloseVariation, _) => {
                    branches.pop();
                    has_just_moved = false;
                }
                (Token::Word(word), Some(Branch { plies, before, after })) => {
                    if !is_sign(word) && read_result(word).is_none() {
                        *plies += 1;
                        *before = after.take();
                        let position = before.clone().filter(|_| !NULL_MOVES.contains(&word.as_str()));
                        let step = position.map(|position| {
                            let played =
                                moves::parse(&position, word).context("a variation was cut short")?;
                            after.insert(position.clone()).play_unchecked(played);
                            Ok((*plies - 1, position, played))
                        });
                        has_just_moved = matches!(step, Some(Ok(_)));
                        found.extend(step);
                    }
                    let is_mistake =
                        ["$2", "$4"].contains(&word.as_str()) || word.ends_with('?') && !word.ends_with("!?");
                    if is_mistake && std::mem::take(&mut has_just_moved) {
                        found.pop();
                    }
                }
                _ => {}
            }
        }
        found
    }
}
