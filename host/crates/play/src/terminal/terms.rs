//! The terms of a game: who plays whom, and under what limits. They are kept in its tags.

use std::hash::{BuildHasher, RandomState};
use std::path;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use search::{Game, Preset};
use shakmaty::{Color, Position};

use crate::games::{Control, parse_seconds};
use crate::player::{LARGEST_SEED, Rating};
use crate::uci::recipe::Recipe;
use plywire_io::formats::pgn;
use plywire_io::formats::text::excerpt;
use plywire_io::machine;

/// The tag that marks a game of `play`, and the format that it holds.
pub const FORMAT: (&str, &str) = ("PlywirePlayFormat", "1");
/// A script of moves needs the same replies every time.
const PIPED_SEED: u32 = 1;

/// The side that a person asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Side {
    #[value(alias = "w")]
    White,
    #[value(alias = "b")]
    Black,
    Random,
}

/// What the flags say. What they leave open is the resumed game's, or else a default.
#[derive(Clone, Debug, Default)]
pub struct Wishes {
    pub machine: Option<String>,
    pub settings: Vec<String>,
    pub side: Option<Side>,
    pub elo: Option<u32>,
    pub control: Control,
    pub seed: Option<u32>,
    pub no_book: bool,
    /// The person's name.
    pub name: Option<String>,
    /// The position to play from, with the moves that led to it.
    pub start: Option<Game>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Terms {
    /// A preset, or the absolute path of a file.
    pub machine: String,
    pub settings: Vec<String>,
    /// The person's.
    pub colour: Color,
    pub rating: Option<Rating>,
    /// The time control is both sides'; the other limits are the machine's.
    pub control: Control,
    pub seed: u32,
    pub uses_book: bool,
}

impl Wishes {
    /// The terms of a new game.
    pub(super) fn settle(&self, is_interactive: bool) -> Terms {
        let drawn = RandomState::new().hash_one(());
        let seed =
            self.seed.unwrap_or(if is_interactive { drawn as u32 % LARGEST_SEED + 1 } else { PIPED_SEED });
        let colour = match self.side {
            Some(Side::Random) => {
                Color::from_white(self.seed.map_or(drawn >> 32, u64::from).is_multiple_of(2))
            }
            _ => self
                .colour()
                .or(self.start.as_ref().map(|game| game.position().turn()))
                .unwrap_or(Color::White),
        };
        Terms {
            machine: anchored(self.machine.as_deref().unwrap_or(machine::DEFAULT)),
            settings: self.settings.clone(),
            colour,
            rating: self.elo.map(Rating),
            control: self.control,
            seed,
            uses_book: !self.no_book,
        }
    }

    /// Resumes on a game's own terms. Only how the machine chooses its moves may change.
    pub(super) fn apply(&self, terms: &mut Terms) -> Result<()> {
        let was = terms.clone();
        // A machine file may have moved.
        terms.machine = self.machine.as_deref().map_or(was.machine.clone(), anchored);
        let time_control = was.control.time_control;
        let clock = time_control.map_or("no clock".into(), |control| format!("--tc {control}"));
        let level = was.rating.map_or("full strength".into(), |Rating(elo)| format!("--elo {elo}"));
        for (agrees, flag, stored) in [
            (terms.title() == was.title(), "--machine", was.title()),
            (self.settings.is_empty() || self.settings == was.settings, "--set", was.title()),
            (self.colour().is_none_or(|colour| colour == was.colour), "--colour", was.colour.to_string()),
            (self.elo.is_none_or(|elo| Some(Rating(elo)) == was.rating), "--elo", level),
            (self.control.time_control.is_none_or(|asked| Some(asked) == time_control), "--tc", clock),
        ] {
            ensure!(agrees, "to resume it leave out {flag}, since it is played with {stored}");
        }
        let limits = Control { time_control: None, ..self.control };
        if limits != Control::default() {
            terms.control = Control { time_control, ..limits };
        }
        terms.seed = self.seed.unwrap_or(was.seed);
        terms.uses_book &= !self.no_book;
        Ok(())
    }

    /// Refuses a start from which the resumed game did not come.
    pub(super) fn check_start(&self, resumed: &Game) -> Result<()> {
        let leads_there =
            |start: &Game| start.start() == resumed.start() && resumed.moves().starts_with(start.moves());
        ensure!(
            self.start.as_ref().is_none_or(leads_there),
            "to resume it give no position, since it began from another"
        );
        Ok(())
    }

    fn colour(&self) -> Option<Color> {
        self.side.filter(|&side| side != Side::Random).map(|side| Color::from_white(side == Side::White))
    }
}

/// A machine's name as it holds in any folder. What is neither preset nor file is left for the loader to refuse.
fn anchored(name: &str) -> String {
    let file =
        || path::absolute(name).ok().filter(|path| path.exists()).map(|path| path.display().to_string());
    Preset::named(name).map(|preset| preset.name.to_owned()).or_else(file).unwrap_or_else(|| name.to_owned())
}

impl Terms {
    /// What the machine is called.
    pub fn title(&self) -> String {
        Recipe::new(&self.machine, &self.settings).title()
    }

    /// Each tag with its value, or with none if the game must not have it.
    pub fn tags(&self) -> [(&'static str, Option<String>); 11] {
        let Control { time_control, move_time, depth, positions } = self.control;
        let settings = shlex::try_join(self.settings.iter().map(String::as_str)).ok();
        [
            (FORMAT.0, Some(FORMAT.1.into())),
            ("PlywireMachine", Some(self.machine.clone())),
            ("PlywireSettings", settings.filter(|settings| !settings.is_empty())),
            ("PlywireColour", Some(self.colour.to_string())),
            ("PlywireElo", self.rating.map(|Rating(elo)| elo.to_string())),
            ("TimeControl", Some(time_control.map_or("-".into(), |control| control.to_string()))),
            ("PlywireSeconds", move_time.map(|time| time.as_secs_f64().to_string())),
            ("PlywireDepth", depth.map(|depth| depth.to_string())),
            ("PlywireNodes", positions.map(|positions| positions.to_string())),
            ("PlywireSeed", Some(self.seed.to_string())),
            ("PlywireBook", Some(self.uses_book.to_string())),
        ]
    }

    pub fn read(game: &pgn::Game) -> Result<Terms> {
        let format = game.tag(FORMAT.0).unwrap_or_default();
        ensure!(format == FORMAT.1, "it has format {}, which this version cannot read", excerpt(format));
        let is_timed = game.tag("TimeControl") != Some("-");
        Ok(Terms {
            machine: required(game, "PlywireMachine")?,
            settings: read_tag(game, "PlywireSettings", shlex::split)?.unwrap_or_default(),
            colour: required(game, "PlywireColour")?,
            rating: optional(game, "PlywireElo")?.map(Rating),
            control: Control {
                time_control: if is_timed { optional(game, "TimeControl")? } else { None },
                move_time: read_tag(game, "PlywireSeconds", |text| parse_seconds(text).ok())?,
                depth: optional(game, "PlywireDepth")?,
                positions: optional(game, "PlywireNodes")?,
            },
            seed: required(game, "PlywireSeed")?,
            uses_book: required(game, "PlywireBook")?,
        })
    }
}

/// What `parse` makes of a tag, if the game has it.
pub fn read_tag<T>(game: &pgn::Game, name: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>> {
    let read = |text| parse(text).with_context(|| format!("its {name} tag cannot be `{}`", excerpt(text)));
    game.tag(name).map(read).transpose()
}

fn optional<T: FromStr>(game: &pgn::Game, name: &str) -> Result<Option<T>> {
    read_tag(game, name, |text| text.parse().ok())
}

fn required<T: FromStr>(game: &pgn::Game, name: &str) -> Result<T> {
    optional(game, name)?.with_context(|| format!("it has no {name} tag"))
}
