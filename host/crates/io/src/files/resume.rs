//! The one rule by which a match, self-play, a sweep, a training or a tuning goes on from what it has stored.
//!
//! Work is added only to what the same version began with the same settings, since another version may search
//! differently. That version's work is reported as it stands.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::output;

/// What work is known by.
#[derive(Clone, Debug, PartialEq)]
pub struct Stamp {
    /// Of the program that did it.
    pub version: String,
    /// All that decides its results, in parts. Each has the words for a difference in it.
    pub settings: Vec<(&'static str, String)>,
    /// What the user asked for, as far as it is stored. Presets and defaults change, so only this can be compared
    /// between versions.
    pub request: String,
}

impl Stamp {
    /// For work whose settings are stored as one fingerprint.
    pub fn new(version: &str, fingerprint: &str, request: &str) -> Stamp {
        let settings = vec![("other settings", fingerprint.to_owned())];
        Stamp { version: version.to_owned(), settings, request: request.to_owned() }
    }

    /// What keeps two pieces of work from standing in one result, if anything does.
    pub fn difference(&self, other: &Stamp) -> Option<&'static str> {
        if self.version != other.version {
            return Some("another version of Plywire");
        }
        let mut parts = self.settings.iter().zip(&other.settings);
        parts.find(|(ours, theirs)| ours != theirs).map(|(&(words, _), _)| words)
    }
}

/// How far stored work has come.
pub struct Stored {
    pub stamp: Stamp,
    pub done: usize,
    pub left: usize,
}

/// The work that a command asks for.
pub struct Work {
    /// Such as "match", which is counted in "games".
    pub noun: &'static str,
    pub units: &'static str,
    pub stamp: Stamp,
}

impl Work {
    /// Takes the work up at `place`, and gives what is stored there. `recall` reads that, and changes nothing.
    ///
    /// # Errors
    /// If it is other work, or another version's with anything left to do.
    pub fn resume(
        &self,
        place: &Path,
        recall: impl FnOnce() -> Result<Option<Stored>>,
    ) -> Result<Option<Stored>> {
        let (shown, units, version) = (place.display(), self.units, &self.stamp.version);
        let found = recall().and_then(|found| {
            found.iter().try_for_each(|stored| self.recognise(&stored.stamp))?;
            Ok(found)
        });
        let found = found
            .with_context(|| format!("cannot resume from {shown} (another output would start afresh)"))?;
        let Some(Stored { stamp, done, left }) = &found else { return Ok(None) };
        let maker = &stamp.version;
        if maker != version {
            ensure!(
                *left == 0,
                "Plywire {maker} began {shown}, and {version} may search differently, so it adds no {units} to the \
                 {done} there, which stay as they are; finish the {} with {maker}, or choose another output",
                self.noun
            );
            let doubt = if stamp.settings == self.stamp.settings {
                ""
            } else {
                "; their machines and other settings may differ from those that this command gives today"
            };
            output::note(format_args!("reporting the {done} {units} of Plywire {maker} in {shown}{doubt}"));
        } else if *done > 0 {
            output::note(format_args!("resuming after the {done} {units} in {shown}"));
        }
        Ok(found)
    }

    /// Refuses the stamp of other work.
    pub(super) fn recognise(&self, stored: &Stamp) -> Result<()> {
        let (noun, Stamp { version, settings, request }) = (self.noun, stored);
        if *version == self.stamp.version {
            if let Some(difference) = self.stamp.difference(stored) {
                bail!("it holds a different {noun}, with {difference}");
            }
        } else if *settings != self.stamp.settings && *request != self.stamp.request {
            bail!(
                "it holds a different {noun}, by Plywire {version}: {}",
                request.replace(char::is_control, " ")
            );
        }
        Ok(())
    }
}
