//! An idea whose worth is measured: in each pair one side, chosen at random, plays without it.

use anyhow::Result;
use search::Machine;

use play::games::{Elo, Pentanomial};
use plywire_io::machine;

pub struct Idea {
    /// What takes the idea away.
    settings: Vec<String>,
    pub keys: Vec<String>,
}

impl Idea {
    /// Reads `KEY=VALUE,KEY=VALUE`.
    pub fn new(text: &str, machine: &Machine) -> Result<Idea> {
        let settings: Vec<_> = text.split(',').map(|setting| setting.trim().to_owned()).collect();
        let keys = machine::apply(&mut machine.clone(), &settings)?.into_iter().map(str::to_owned).collect();
        Ok(Idea { settings, keys })
    }

    pub fn name(&self) -> String {
        self.settings.join(",")
    }

    pub fn take_from(&self, machine: &mut Machine) -> Result<()> {
        machine::apply(machine, &self.settings).map(drop)
    }
}

/// What some pairs say of an idea, counted for the side that had it.
pub fn worth(pairs: Pentanomial) -> Elo {
    let half_points: u64 = (0..).zip(pairs.0).map(|(halves, count)| halves * u64::from(count)).sum();
    Elo::of(half_points as f64 / 2.0, 2 * pairs.0.iter().sum::<u32>(), pairs)
}
