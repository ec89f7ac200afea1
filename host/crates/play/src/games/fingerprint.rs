//! What tells the games of one match from those of any other.

use anyhow::{Result, ensure};

use super::openings::Openings;
use super::plan::{Match, Mover};
use super::referee::Adjudication;
use plywire_io::files::Fingerprint;
use plywire_io::formats::{digest, fen};
use plywire_io::{machine, weights};

impl Match {
    /// A digest of all that decides the games. Their number is no part of it, which lets a match be extended.
    pub(super) fn fingerprint(&self) -> Result<String> {
        let mut fingerprint = Fingerprint::default()
            .with("clock", self.clock.name())
            .with("seed", self.seed)
            .with_each("win_cp", self.adjudication.map(|rules| rules.win_centipawns))
            .with_each("draw_cp", self.adjudication.map(|rules| rules.draw_centipawns))
            .with("time_margin_ns", self.time_margin.as_nanos())
            .with_each("openings", self.is_unbalanced().then_some("unbalanced"))
            .with_each("opening", self.listed_openings());
        for side in &self.sides {
            fingerprint = fingerprint.with("limits", side.control);
            fingerprint = match &side.mover {
                Mover::Machine(keys) => {
                    fingerprint.with("machine", machine::fingerprint(keys, &weights::load(&keys.evaluation)?))
                }
                Mover::Engine { command, options } => fingerprint
                    .with("engine", command)
                    .with_each("option", options.iter().map(|(name, value)| format!("{name}={value}"))),
            };
        }
        Ok(fingerprint.to_string())
    }

    /// The digest that version 0.1.0 gave this match.
    pub(super) fn fingerprint_0_1(&self) -> Result<String> {
        ensure!(!self.is_unbalanced(), "version 0.1.0 made no unbalanced openings");
        let adjudication = match self.adjudication {
            Some(Adjudication { win_centipawns: win, draw_centipawns: draw }) => {
                format!("Some(Adjudication {{ win_centipawns: {win}, draw_centipawns: {draw} }})")
            }
            None => "None".to_owned(),
        };
        let openings = self.listed_openings().fold(0, |sum, fen| digest(format!("{sum}{fen}").bytes()));
        let (clock, seed, margin) = (self.clock.name(), self.seed, self.time_margin);
        let mut text = format!("{clock} {seed} {adjudication} {margin:?} {openings}");
        for side in &self.sides {
            let mover = match &side.mover {
                Mover::Machine(keys) => {
                    let (choices, checksum) = machine::identity_0_1(keys, &weights::load(&keys.evaluation)?);
                    format!("{choices} {checksum}")
                }
                Mover::Engine { command, options } => format!("{command:?} {options:?}"),
            };
            text += &format!(" {} {mover}", side.control);
        }
        Ok(format!("{:016x}", digest(text.bytes())))
    }

    /// This match as version 0.1.0 understood the same command.
    pub(super) fn as_in_0_1(&self) -> Match {
        let mut earlier = self.clone();
        for side in &mut earlier.sides {
            if let Mover::Machine(keys) = &mut side.mover {
                **keys = machine::as_in_0_1(keys);
            }
        }
        earlier
    }

    fn is_unbalanced(&self) -> bool {
        matches!(self.openings, Openings::Unbalanced)
    }

    fn listed_openings(&self) -> impl Iterator<Item = String> {
        let games = if let Openings::Listed(games) = &self.openings { &games[..] } else { &[] };
        games.iter().map(|game| fen::write(game.position()))
    }
}
