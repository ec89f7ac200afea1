//! Fast games of a machine against itself. Game n depends only on the settings and n.

use std::fmt;
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Context, Result, bail};
use chipsim::Simulator;
use chipsim::evaluation::Tables;
use rand::Rng;
use rand::seq::IndexedRandom;
use search::{Game, Limits, Line, Machine, Searcher};
use serde::Serialize;
use shakmaty::Position;

pub use super::journal::Contents;
use super::journal::Journal;
use super::selection::{Selection, Selector};
use super::{random_stream, stable_hash};
use crate::formats::{fen, pgn};
use crate::games::claims::Assessment;
use crate::games::referee::{Adjudication, Ending, by_the_rules};
use crate::tuning::parallel;

/// An opening is drawn again if the first search finds one side further ahead than this.
const LOPSIDED: i32 = 200;
const OPENING_TRIES: usize = 100;

/// Everything that decides what the games are.
#[derive(Debug)]
pub struct Plan {
    pub machine: Machine,
    pub tables: Tables,
    /// The positions searched for each move.
    pub positions: u64,
    /// Each game starts from one at random, or from the first position of chess if there is none.
    pub openings: Vec<Game>,
    /// Random moves played after the opening.
    pub random_plies: usize,
    pub seed: u64,
    pub contents: Contents,
    pub selection: Selection,
}

/// What the file holds at the end.
#[derive(Debug, Serialize)]
pub struct Tally {
    games: usize,
    /// The games that it held at the start.
    resumed_games: usize,
    /// The labelled positions, if that is what it holds.
    positions: Option<usize>,
}

/// Plays until `out` holds `games` games.
pub fn play(
    plan: &Plan,
    games: usize,
    out: &Path,
    simulator: Simulator,
    concurrency: usize,
) -> Result<Tally> {
    let mut journal = Journal::open(out, plan.contents, plan.fingerprint())?;
    let resumed_games = journal.games;
    parallel::in_order(
        ("playing", concurrency),
        resumed_games..games,
        || {
            let searcher = Searcher::new(plan.machine.clone(), plan.tables.clone(), simulator)?;
            Ok((searcher, Selector::new(plan.selection, plan.seed)))
        },
        |(searcher, selector), number| {
            let game = plan.play_game(searcher, number)?;
            Ok(match plan.contents {
                Contents::Pgn => vec![pgn::write(&game, &[])],
                Contents::Positions => selector.lines(&game).unwrap_or_default(),
            })
        },
        |_, parts| journal.add(parts),
    )?;
    let positions = (plan.contents == Contents::Positions).then(|| journal.positions());
    Ok(Tally { games: journal.games, resumed_games, positions })
}

impl Plan {
    fn fingerprint(&self) -> u64 {
        let Plan { machine, tables, positions, openings, random_plies, seed, contents, selection } = self;
        let openings: Vec<_> = openings.iter().map(|opening| fen::write(opening.position())).collect();
        let settings = (machine, tables, positions, openings, random_plies, seed, contents, selection);
        stable_hash(format!("{settings:?}").bytes())
    }

    fn play_game(&self, searcher: &mut Searcher, number: usize) -> Result<pgn::Game> {
        searcher.clear();
        let mut game = self.open(searcher, &mut random_stream(self.seed, number as u64))?;
        let mut scores = Vec::new();
        let Ending { outcome, cause, .. } = loop {
            let adjudicated = || Adjudication::default().judge(&scores, !game.position().turn());
            if let Some(ending) = by_the_rules(&game).or_else(adjudicated) {
                break ending;
            }
            let line = self.think(searcher, &game)?;
            scores.push(Some(Assessment::Centipawns(line.score.0)));
            game.play(*line.moves.first().context("the search gave no move in a game that is not over")?);
        };
        let (round, result) = ((number + 1).to_string(), outcome.to_string());
        let tags = [
            ("Event", "Plywire self-play"),
            ("Site", "?"),
            ("Date", "????.??.??"),
            ("Round", &round),
            ("White", "Plywire"),
            ("Black", "Plywire"),
            ("Result", &result),
            ("Termination", cause.termination()),
        ];
        Ok(pgn::Game {
            tags: tags.map(|(name, value)| (name.to_owned(), value.to_owned())).into(),
            start: game.start().clone(),
            moves: game.moves().to_vec(),
            end: game.position().clone(),
            outcome: Some(outcome),
            ..pgn::Game::default()
        })
    }

    fn open(&self, searcher: &mut Searcher, random: &mut impl Rng) -> Result<Game> {
        for _ in 0..OPENING_TRIES {
            let mut game = self.openings.choose(random).cloned().unwrap_or_default();
            for _ in 0..self.random_plies {
                let Some(&played) = game.position().legal_moves().choose(random) else { break };
                game.play(played);
            }
            if by_the_rules(&game).is_none() && self.think(searcher, &game)?.score.0.abs() <= LOPSIDED {
                return Ok(game);
            }
        }
        bail!(
            "{OPENING_TRIES} openings in a row were finished or more than {LOPSIDED} centipawns out of balance"
        )
    }

    fn think(&self, searcher: &mut Searcher, game: &Game) -> Result<Line> {
        let mut limits = Limits::default();
        limits.positions = Some(self.positions);
        Ok(searcher.search(game, &limits, &mut |_| ControlFlow::Continue(()))?.best().clone())
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} games, {} of them played before", self.games, self.resumed_games)?;
        self.positions.map_or(Ok(()), |positions| write!(f, "; {positions} labelled positions"))
    }
}
