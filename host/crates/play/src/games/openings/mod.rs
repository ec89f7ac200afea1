//! The opening of each pair of games. It depends only on the seed and the pair's number, in every version.

use std::ops::{ControlFlow, RangeInclusive};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use chipsim::{Depth, Simulator};
use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use search::{Game, Limits, Searcher};
use shakmaty::{Position, Role};

use super::referee;
use plywire_io::formats::moves;
use plywire_io::formats::positions::{self, Plies};
use plywire_io::{machine, output};
use search::weights::Weights;

/// The first moves of common openings.
const STEMS: [&str; 24] = [
    "e4 e5 Nf3 Nc6 Bb5 a6",
    "e4 e5 Nf3 Nc6 Bc4 Bc5",
    "e4 e5 Nf3 Nc6 d4 exd4 Nxd4 Nf6",
    "e4 e5 Nc3 Nf6",
    "e4 c5 Nf3 d6 d4 cxd4 Nxd4 Nf6 Nc3 a6",
    "e4 c5 Nf3 e6",
    "e4 c5 Nc3 Nc6 g3 g6",
    "e4 e6 d4 d5 e5 c5",
    "e4 e6 d4 d5 Nc3 Bb4",
    "e4 c6 d4 d5 e5 Bf5",
    "e4 d6 d4 Nf6 Nc3 g6",
    "e4 d5 exd5 Qxd5 Nc3 Qa5",
    "d4 d5 c4 e6 Nc3 Nf6",
    "d4 d5 c4 c6 Nf3 Nf6",
    "d4 d5 c4 dxc4 Nf3 Nf6",
    "d4 d5 Bf4 Nf6 e3 c5",
    "d4 Nf6 c4 e6 Nc3 Bb4",
    "d4 Nf6 c4 e6 Nf3 b6",
    "d4 Nf6 c4 g6 Nc3 Bg7 e4 d6",
    "d4 Nf6 c4 c5 d5 e6",
    "d4 f5 g3 Nf6 Bg2 e6",
    "c4 e5 Nc3 Nf6",
    "c4 c5 Nf3 Nf6",
    "Nf3 d5 g3 Nf6 Bg2 c6",
];
/// Random plies after a stem give each some hundred thousand openings.
const RANDOM_PLIES: usize = 4;
/// An opening is kept if searches of these depths all find the lead that is wanted. The shallow one rejects most, cheaply.
const JUDGE_DEPTHS: [Depth; 2] = [Depth(1), Depth(4)];
/// Either side's lead, in centipawns.
const LEVEL: RangeInclusive<i32> = 0..=60;
const UNBALANCED: RangeInclusive<i32> = 70..=160;
const MOST_TRIES: usize = 1_000;

/// Where openings come from.
#[derive(Clone, Debug)]
pub enum Openings {
    /// Common openings, continued at random and kept if level.
    Generated,
    /// The same, kept if one side leads by about a pawn. Fewer of their games are drawn.
    Unbalanced,
    /// These, in order, and again from the start when they run out.
    Listed(Vec<Game>),
}

impl Openings {
    /// The openings of an EPD or PGN file, shuffled by `seed`. Games are cut after `plies`, if given.
    pub fn read(path: &Path, plies: Option<usize>, seed: u64) -> Result<Openings> {
        let named = positions::open(path, plies.map_or(Plies::Last, Plies::After))?;
        let mut games = named.map(|named| Ok(named?.game)).collect::<Result<Vec<_>>>()?;
        let all = games.len();
        games.retain(|game| referee::by_the_rules(game).is_none());
        let over = all - games.len();
        ensure!(over < all, "every game in {} is over already; --opening-plies cuts them", path.display());
        if over > 0 {
            output::note(format!("warning: left out {over} openings whose game is over already"));
        }
        games.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        Ok(Openings::Listed(games))
    }
}

/// One thread's supply of openings.
pub struct OpeningSource<'a> {
    openings: &'a Openings,
    seed: u64,
    judge: Option<Searcher>,
}

impl<'a> OpeningSource<'a> {
    pub fn new(openings: &'a Openings, seed: u64) -> Self {
        Self { openings, seed, judge: None }
    }

    /// The opening of a pair, numbered from 0.
    pub fn deal(&mut self, pair: usize) -> Result<Game> {
        if let Openings::Listed(games) = self.openings {
            return Ok(games[pair % games.len()].clone());
        }
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(pair as u64);
        let lead = if matches!(self.openings, Openings::Unbalanced) { UNBALANCED } else { LEVEL };
        for _ in 0..MOST_TRIES {
            let game = propose(&mut random)?;
            if self.has_lead(&game, &lead)? {
                return Ok(game);
            }
        }
        bail!("no fit opening was found; give some with --openings")
    }

    fn has_lead(&mut self, game: &Game, lead: &RangeInclusive<i32>) -> Result<bool> {
        let judge = match &mut self.judge {
            Some(judge) => judge,
            absent => absent.insert(judge()?),
        };
        judge.clear();
        for depth in JUDGE_DEPTHS {
            let outcome = judge.search(game, &Limits::depth(depth), &mut |_| ControlFlow::Continue(()))?;
            if outcome.best_move().is_none() || !lead.contains(&outcome.best().score.0.abs()) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// No preset and no built-in weights, since those change from version to version.
fn judge() -> Result<Searcher> {
    let machine = machine::from_text(Path::new("the judge of openings"), include_str!("judge.toml"))?;
    let tables = Weights::parse(include_str!("judge-weights.toml"))?.tables();
    Ok(Searcher::new(machine, tables, Simulator::default())?)
}

fn propose(random: &mut ChaCha8Rng) -> Result<Game> {
    let mut game = Game::default();
    for word in STEMS.choose(random).into_iter().flat_map(|stem| stem.split(' ')) {
        game.play(moves::parse(game.position(), word)?);
    }
    for _ in 0..RANDOM_PLIES {
        let mut choices = game.position().legal_moves();
        // Giving up castling costs more than a shallow search sees.
        choices.retain(|choice| choice.is_castle() || !matches!(choice.role(), Role::King | Role::Rook));
        if let Some(&chosen) = choices.choose(random) {
            game.play(chosen);
        }
    }
    Ok(game)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use plywire_io::formats::fen;

    /// A change to the search that fails here needs a key whose default keeps the search as it was.
    #[test]
    fn a_seed_gives_the_openings_that_it_gave_in_the_first_release() {
        for line in include_str!("../../../../../tests/fixtures/0.1.0/openings.txt").lines() {
            let words: Vec<_> = line.split(' ').collect();
            let [seed, pair] = [words[0], words[1]].map(|number| number.parse().unwrap());
            let mut expected = Game::default();
            words[2..]
                .iter()
                .for_each(|word| expected.play(moves::parse(expected.position(), word).unwrap()));
            let dealt = OpeningSource::new(&Openings::Generated, seed).deal(pair as usize).unwrap();
            assert_eq!(dealt.moves(), expected.moves(), "{line}");
        }
    }

    #[test]
    fn an_unbalanced_opening_gives_one_side_about_a_pawn() {
        let mut dealer = OpeningSource::new(&Openings::Unbalanced, 1);
        for game in (0..10).map(|pair| dealer.deal(pair).unwrap()) {
            let outcome =
                judge().unwrap().search(&game, &Limits::depth(Depth(4)), &mut |_| ControlFlow::Continue(()));
            assert!((60..=180).contains(&outcome.unwrap().best().score.0.abs()));
        }
    }

    #[test]
    fn openings_differ_and_do_not_depend_on_those_dealt_before() {
        let deal = |dealer: &mut OpeningSource, pair| fen::write(dealer.deal(pair).unwrap().position());
        let mut dealer = OpeningSource::new(&Openings::Generated, 1);
        let dealt: Vec<_> = (0..100).map(|pair| deal(&mut dealer, pair)).collect();
        assert_eq!(dealt.iter().collect::<HashSet<_>>().len(), 100);
        assert_eq!(deal(&mut OpeningSource::new(&Openings::Generated, 1), 57), dealt[57]);
        assert_ne!(deal(&mut OpeningSource::new(&Openings::Generated, 2), 57), dealt[57]);
    }
}
