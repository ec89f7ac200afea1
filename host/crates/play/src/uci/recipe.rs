//! The machine that the command line and the options describe together.

use std::path::Path;

use anyhow::Result;
use search::{PRESETS, Preset, ThinkingClock};

use crate::player::Rating;
use plywire_io::machine::{self, Description};

/// The choices that make up a machine. Each field overrides those above it.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    pub preset: String,
    pub file: Option<String>,
    pub settings: Vec<String>,
    pub chip_plies: Option<u32>,
    pub hash_mb: Option<u32>,
    pub clock: Option<ThinkingClock>,
    pub limits_strength: bool,
    /// Counts only while the strength is limited.
    pub rating: Rating,
}

impl Recipe {
    /// What `--machine` and `--set` ask for.
    pub fn new(name_or_file: &str, settings: &[String]) -> Recipe {
        let file = (!presets().contains(&name_or_file)).then(|| name_or_file.to_owned());
        let preset = if file.is_some() { machine::DEFAULT } else { name_or_file }.to_owned();
        Recipe { preset, file, settings: settings.to_vec(), ..Recipe::default() }
    }

    /// The machine's file or preset.
    pub fn name(&self) -> &str {
        self.file.as_deref().unwrap_or(&self.preset)
    }

    /// What tells the machine from others: its preset or its file's stem, and what is changed in it.
    pub fn title(&self) -> String {
        let stem = Path::new(self.name()).file_stem().unwrap_or_default().to_string_lossy();
        let name = Preset::named(self.name()).map_or(&*stem, |preset| preset.name).to_owned();
        let plies = self.chip_plies.map(|plies| format!("chip.plies={plies}"));
        let words: Vec<_> = [name].into_iter().chain(self.settings.iter().cloned()).chain(plies).collect();
        words.join(" ").replace(char::is_control, " ")
    }

    pub fn describe(&self) -> Result<Description> {
        let mut description = machine::describe(self.name(), &self.settings)?;
        description.changed_keys.extend(self.chip_plies.map(|_| "chip.plies".to_owned()));
        let machine = &mut description.machine;
        machine.chip.plies = self.chip_plies.unwrap_or(machine.chip.plies);
        machine.host.hash_mb = self.hash_mb.unwrap_or(machine.host.hash_mb);
        machine.search.clock = self.clock.unwrap_or(machine.search.clock);
        Ok(description)
    }

    /// The rating to play at, if the strength is limited.
    pub fn strength(&self) -> Option<Rating> {
        self.limits_strength.then_some(self.rating)
    }
}

/// The names of the presets.
pub fn presets() -> Vec<&'static str> {
    PRESETS.iter().map(|preset| preset.name).collect()
}

/// Splits one line into settings. They are parted by semicolons, commas or spaces, yet a value may hold spaces.
pub fn split_settings(text: &str) -> Vec<String> {
    let mut settings: Vec<String> = Vec::new();
    for part in text.split([';', ',']) {
        let mut words = part.split_whitespace().filter(|&word| word != "--set").peekable();
        let first = settings.len();
        while let Some(word) = words.next() {
            let is_key = word.find('=').is_some_and(|sign| sign > 0)
                || words.peek().is_some_and(|next| next.starts_with('='));
            match settings[first..].last_mut() {
                Some(setting) if !is_key => *setting = format!("{setting} {word}"),
                _ => settings.push(word.to_owned()),
            }
        }
    }
    settings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_are_split_however_they_are_parted() {
        for text in ["a.b=1 c=2", "a.b=1;c=2;", " a.b=1 , c=2", "--set a.b=1 --set c=2"] {
            assert_eq!(split_settings(text), ["a.b=1", "c=2"], "{text}");
        }
        assert_eq!(split_settings("a = 1 b=my own.toml c =3; d"), ["a = 1", "b=my own.toml", "c =3", "d"]);
    }
}
