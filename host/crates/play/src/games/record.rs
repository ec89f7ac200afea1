//! A finished game, and its stored form: PGN whose tags hold all that the report needs.

use anyhow::{Context, Result, ensure};
use search::Game;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use shakmaty::{ByColor, Color, Position};

use super::claims::SideCounts;
use super::plan::{MAX_GAMES, side_of};
use super::referee::{Cause, Ending};
use super::report::MatchHeading;
use plywire_io::formats::pgn;

/// The version of the tags.
const FORMAT: &str = "1";
/// The version of the program that played the game.
pub const VERSION_TAG: &str = "PlywireVersion";
const CONDUCT_TAGS: ByColor<[&str; 2]> =
    ByColor { white: ["WhiteCounts", "WhiteFault"], black: ["BlackCounts", "BlackFault"] };

/// What a game adds to the report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub round: u32,
    pub ending: Ending,
    pub conduct: ByColor<SideCounts>,
}

/// A game with its moves.
pub struct Played {
    pub record: Record,
    pub game: Game,
    pub comments: Vec<String>,
}

/// The `Event` of every game of a match.
pub fn event(fingerprint: &str) -> String {
    format!("Plywire match {fingerprint}")
}

impl Played {
    pub fn to_pgn(&self, heading: &MatchHeading) -> String {
        let Record { round, ending, conduct } = &self.record;
        let sides = ByColor::new_with(|color| side_of(*round, color));
        let mut tags = vec![
            ("Event", event(&heading.fingerprint)),
            ("Site", "?".into()),
            // Without a date, a match that repeats gives the same file.
            ("Date", "????.??.??".into()),
            ("Round", round.to_string()),
            ("White", heading.names[sides.white].clone()),
            ("Black", heading.names[sides.black].clone()),
            ("Result", ending.outcome.to_string()),
            ("Termination", ending.cause.termination().into()),
            ("PlywireFormat", FORMAT.into()),
            (VERSION_TAG, plywire_io::VERSION.into()),
            ("Clock", heading.clock.name().into()),
            ("WhiteLimits", heading.limits[sides.white].clone()),
            ("BlackLimits", heading.limits[sides.black].clone()),
            ("Ending", json!(ending.cause).as_str().unwrap_or_default().into()),
        ];
        tags.extend(ending.reason.clone().map(|reason| ("Forfeit", reason)));
        for color in [Color::White, Color::Black] {
            let [counts_tag, fault_tag] = CONDUCT_TAGS[color];
            tags.push((counts_tag, write_counts(&conduct[color])));
            tags.extend(conduct[color].first_fault.clone().map(|fault| (fault_tag, fault)));
        }
        let game = pgn::Game {
            tags: tags.into_iter().map(|(name, value)| (name.to_owned(), value)).collect(),
            start: self.game.start().clone(),
            moves: self.game.moves().to_vec(),
            outcome: Some(ending.outcome),
            ..pgn::Game::default()
        };
        pgn::write(&game, &self.comments)
    }
}

impl Record {
    /// Reads a stored game of the match that has one of these fingerprints.
    pub fn from_pgn(game: &pgn::Game, fingerprints: &[&str]) -> Result<Record> {
        let tag = |name| game.tag(name).with_context(|| format!("the game has no {name} tag"));
        let is_ours = fingerprints.iter().any(|fingerprint| game.tag("Event") == Some(&event(fingerprint)));
        ensure!(is_ours, "the game is not of this match");
        ensure!(
            tag("PlywireFormat")? == FORMAT,
            "this version of Plywire reads games of format {FORMAT} only"
        );
        let round = tag("Round")?.parse().ok().filter(|round| (1..=MAX_GAMES).contains(round));
        let outcome = game.outcome.context("the game has no result")?;
        let cause = from_value(json!(tag("Ending")?))?;
        // A forfeit that is a draw is that of the side whose move it was.
        let at_fault = outcome.winner().map_or(game.end.turn(), |winner| !winner);
        let forfeiter = Cause::FORFEITS.contains(&cause).then_some(at_fault);
        let ending = Ending { outcome, cause, forfeiter, reason: game.tag("Forfeit").map(String::from) };
        let conduct = |color: Color| -> Result<SideCounts> {
            let [counts_tag, fault_tag] = CONDUCT_TAGS[color];
            Ok(SideCounts {
                first_fault: game.tag(fault_tag).map(String::from),
                ..read_counts(tag(counts_tag)?)?
            })
        };
        let conduct = ByColor { white: conduct(Color::White)?, black: conduct(Color::Black)? };
        Ok(Record { round: round.context("the game's round is not a number")?, ending, conduct })
    }
}

fn from_value<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_json::from_value(value).context("a tag has been changed")
}

/// `name=count` for each count that is not zero.
fn write_counts(conduct: &SideCounts) -> String {
    let fields = json!(conduct);
    let counts = fields.as_object().into_iter().flatten().filter(|(_, count)| count.as_u64() > Some(0));
    counts.map(|(name, count)| format!("{name}={count}")).collect::<Vec<_>>().join(" ")
}

fn read_counts(text: &str) -> Result<SideCounts> {
    let counts = text.split_whitespace().map(|pair| {
        let (name, count) = pair.split_once('=').unwrap_or((pair, ""));
        (name, count.parse::<u64>().ok())
    });
    from_value(counts.collect())
}
