//! An idea whose worth is measured: in each pair one side, chosen at random, plays without it.

use anyhow::Result;
use search::Machine;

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
