//! What tells the games of one match from those of any other.

use anyhow::Result;

use super::openings::Openings;
use super::plan::{Match, Mover};
use plywire_io::files::Fingerprint;
use plywire_io::formats::fen;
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

    fn is_unbalanced(&self) -> bool {
        matches!(self.openings, Openings::Unbalanced)
    }

    fn listed_openings(&self) -> impl Iterator<Item = String> {
        let games = if let Openings::Listed(games) = &self.openings { &games[..] } else { &[] };
        games.iter().map(|game| fen::write(game.position()))
    }
}
