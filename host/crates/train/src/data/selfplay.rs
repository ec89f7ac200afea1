//! Fast games of a machine against itself. Game n depends only on the settings and n, and no two start alike.

use std::collections::HashSet;
use std::fmt;
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use chipsim::evaluation::Evaluation;
use chipsim::{Score, Simulator};
use clap::ValueEnum;
use rand::Rng;
use rand::seq::IndexedRandom;
use search::{Game, Limits, Line, Machine, Searcher};
use serde::Serialize;
use shakmaty::Position;

pub use super::journal::Contents;
use super::journal::{Account, EVENT, Played};
use super::selection::{Selection, Selector};
use super::{labelled, random_stream, scores};
use play::games::claims::ReportedScore;
use play::games::play_out;
use play::games::referee::{Adjudication, Ending, by_the_rules};
use plywire_io::files::{Fingerprint, Journal};
use plywire_io::formats::{fen, pgn, scored_games};
use plywire_io::{machine, output, workers};

/// An opening is drawn again if the first search finds one side further ahead than this.
const LOPSIDED: i32 = 200;
const OPENING_TRIES: usize = 100;
/// A new opening must turn up in so many draws, and in enough more to meet each that is given.
const DRAWS: usize = 10_000;
const MORE_OPENINGS: &str = "give more --random-plies or --openings";
/// For scores, one game in this many is not adjudicated as won, so that a network learns how games are won.
const PLAYED_OUT: usize = 4;
/// For scores, a search ends with the iteration that passes the first share of its positions, or at the second.
const SEARCH_SHARES: (f64, f64) = (0.7, 4.0);

/// Everything that decides what the games are.
#[derive(Clone)]
pub struct Plan {
    pub machine: Machine,
    pub evaluation: Evaluation,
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
    let starts = plan.openings.len().max(1);
    ensure!(
        plan.random_plies > 0 || games <= starts,
        "without random moves only {starts} of the {games} games would differ; {MORE_OPENINGS}"
    );
    let mut account = Account::new(plan.contents, plan.fingerprint(), games);
    let mut journal = Journal::resume(out, &account.work(), &mut account)?;
    let (resumed_games, player) = (account.games, plan.player());
    let left = games.saturating_sub(resumed_games);
    workers::check_memory(concurrency.min(left), machine::footprint(&plan.machine))?;
    let new_seat = || {
        let searcher = Searcher::new(plan.machine.clone(), plan.evaluation.clone(), simulator)?;
        Ok((searcher, Selector::new(plan.selection, plan.seed)))
    };
    let mut spare_seat = None;
    workers::share(
        (&output::progress(left as u64, "playing"), concurrency),
        resumed_games..games,
        new_seat,
        |seat, number| Ok((number, plan.play(seat, number, &HashSet::new())?)),
        |(number, mut played)| {
            // Only here are all the earlier games known, whatever the threads.
            if account.openings.contains(&played.opening) {
                let seat = spare_seat.take().map_or_else(new_seat, Ok)?;
                played = plan.play(spare_seat.insert(seat), number, &account.openings)?;
            }
            journal.append(&account.record(played, &player)?)
        },
    )?;
    let positions = (plan.contents != Contents::Pgn).then_some(account.positions);
    Ok(Tally { games: account.games, resumed_games, positions })
}

/// Tells openings apart.
fn key(opening: &Game) -> u32 {
    labelled::key(&fen::write(opening.position())) as u32
}

impl Plan {
    fn player(&self) -> String {
        let machine = machine::fingerprint(&self.machine, &self.evaluation);
        format!("as the machine {machine} at {} positions a move", self.positions)
    }

    fn fingerprint(&self) -> String {
        let fingerprint = Fingerprint::default()
            .with("machine", machine::fingerprint(&self.machine, &self.evaluation))
            .with("move_positions", self.positions)
            .with_each("opening", self.openings.iter().map(|opening| fen::write(opening.position())))
            .with("random_plies", self.random_plies)
            .with("seed", self.seed)
            .with_each("write", self.contents.to_possible_value().iter().map(|value| value.get_name()));
        self.selection.add_to(fingerprint).to_string()
    }

    /// Plays a game from an opening that is not `taken`.
    fn play(&self, seat: &mut (Searcher, Selector), number: usize, taken: &HashSet<u32>) -> Result<Played> {
        let (searcher, selector) = seat;
        searcher.clear();
        let start = self.open(searcher, &mut random_stream(self.seed, number as u64), taken)?;
        let opening = key(&start);
        let (game, scores) = self.play_out(searcher, number, start)?;
        let parts = match self.contents {
            Contents::Pgn => vec![pgn::write(&game, &[])],
            Contents::Positions => selector.lines(&game).unwrap_or_default(),
            Contents::Scores => {
                scores::quiet_positions(&game, &scores).map(|position| position.line()).collect()
            }
            Contents::Moves => scored_games::line(&game, &scores).into_iter().collect(),
        };
        Ok(Played { opening, parts })
    }

    /// A game, and the scores of the moves after its opening.
    fn play_out(
        &self,
        searcher: &mut Searcher,
        number: usize,
        mut game: Game,
    ) -> Result<(pgn::Game, Vec<Score>)> {
        let (mut scores, mut adjudication) = (Vec::new(), Adjudication::default());
        if self.contents.has_scores() && number.is_multiple_of(PLAYED_OUT) {
            adjudication.win_centipawns = i32::MAX;
        }
        let ending = play_out(&mut game, Some(adjudication), |game| {
            let line = self.think(searcher, game)?;
            scores.push(line.score);
            let played = *line.moves.first().context("the search gave no move in a game that is not over")?;
            Ok(Some((played, Some(ReportedScore::Centipawns(line.score.0)))))
        })?;
        let Ending { outcome, cause, .. } = ending.context("a game was abandoned")?;
        let (round, result) = ((number + 1).to_string(), outcome.to_string());
        let tags = [
            ("Event", EVENT),
            ("Site", "?"),
            ("Date", "????.??.??"),
            ("Round", &round),
            ("White", "Plywire"),
            ("Black", "Plywire"),
            ("Result", &result),
            ("Termination", cause.termination()),
        ];
        let game = pgn::Game {
            tags: tags.map(|(name, value)| (name.to_owned(), value.to_owned())).into(),
            start: game.start().clone(),
            moves: game.moves().to_vec(),
            end: game.position().clone(),
            outcome: Some(outcome),
            ..pgn::Game::default()
        };
        Ok((game, scores))
    }

    fn open(&self, searcher: &mut Searcher, random: &mut impl Rng, taken: &HashSet<u32>) -> Result<Game> {
        let draw = |_| {
            let mut game = self.openings.choose(random).cloned().unwrap_or_default();
            for _ in 0..self.random_plies {
                let Some(&played) = game.position().legal_moves().choose(random) else { break };
                game.play(played);
            }
            game
        };
        let draws = (0..DRAWS + 20 * self.openings.len()).map(draw);
        for game in draws.filter(|game| !taken.contains(&key(game))).take(OPENING_TRIES) {
            if by_the_rules(&game).is_none() && self.think(searcher, &game)?.score.0.abs() <= LOPSIDED {
                return Ok(game);
            }
        }
        bail!(
            "every opening that was drawn had been played, was finished, or was more than {LOPSIDED} centipawns \
             out of balance; {MORE_OPENINGS}"
        )
    }

    fn think(&self, searcher: &mut Searcher, game: &Game) -> Result<Line> {
        // An iteration that is cut off seldom gives a score, so its positions would be wasted.
        let (enough, most) = if self.contents.has_scores() { SEARCH_SHARES } else { (1.0, 1.0) };
        let [enough, most] = [enough, most].map(|share| (share * self.positions as f64) as u64);
        let limits = Limits { positions: Some(most), ..Limits::default() };
        let mut pace = |outcome: &search::Outcome| match outcome.statistics.positions() < enough {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        };
        Ok(searcher.search(game, &limits, &mut pace)?.best().clone())
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} games, {} of them played before", self.games, self.resumed_games)?;
        self.positions.map_or(Ok(()), |positions| write!(f, "; {positions} labelled positions"))
    }
}
