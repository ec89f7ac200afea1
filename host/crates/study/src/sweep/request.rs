//! What the user asks of a sweep, and the checks that it passes before any work starts.

use std::path::Path;

use anyhow::{Context, Result, bail};
use chipsim::Depth;
use search::Trial;

use super::bench::TIMES_BATCH;
use super::draw::Draw;
use super::folder::RESULTS_JSON;
use super::plan::{self, Specification, StudyPosition};
use super::{Games, Grid, HostAlone, Plan, Quality, RunId, Silicon, Stopping};
use plywire_io::formats::positions::Named;
use plywire_io::machine::{self, Description};
use plywire_io::{VERSION, output};

pub struct Request {
    pub name: String,
    pub command: String,
    pub base: Description,
    pub grid: Grid,
    pub depth: Depth,
    /// The user's own, in place of those that the seed draws.
    pub positions: Option<Vec<Named>>,
    pub seed: u64,
    pub games: Option<Games>,
    pub quality: Option<Quality>,
    pub silicon: Option<Silicon>,
    pub host_alone: HostAlone,
    pub stopping: Stopping,
}

impl Request {
    /// Refuses a key that can act at no point of the grid, and warns of such a key in the base machine.
    pub fn check_keys(&self, folder: Option<&Path>) -> Result<()> {
        let machine_at = |point| {
            let mut machine = self.base.machine.clone();
            machine::apply(&mut machine, &self.grid.settings(point)).ok().map(|_| machine)
        };
        // A bad value is for `plan` to refuse.
        let machines = || (0..self.grid.points()).filter_map(machine_at);
        let has_time_control = self.games.as_ref().is_some_and(|games| games.move_seconds.is_none());
        let trial = Trial { has_time_control, leaves_choices: false, ..Trial::ANY };
        self.base.warn(Trial::ANY, machines());
        let keys = self.grid.keys();
        let checked = match keys.iter().find_map(|varied| varied.removal()) {
            Some(removed) => Err(removed.into()),
            None => machine::refuse_idle(keys.iter().map(|varied| varied.key.as_str()), machines(), trial),
        };
        match checked {
            // A finished study is still shown.
            Err(fault) if folder.is_some_and(|folder| folder.join(RESULTS_JSON).exists()) => {
                output::note(format_args!("warning: {fault}"));
                Ok(())
            }
            checked => checked,
        }
    }

    /// Refuses a grid that has a bad key or value, or nothing that fits the device.
    pub fn plan(self) -> Result<Plan> {
        let Request { name, command, base, grid, positions, seed, host_alone, stopping, .. } = self;
        let drawn_by = positions.is_none().then_some(seed);
        let positions = positions.map_or_else(|| Draw::new(seed)?.positions(0..TIMES_BATCH), Ok)?;
        let specification = Specification {
            version: VERSION.to_owned(),
            machine: machine::to_json(&base.machine),
            weights: plan::check(&base.machine, &grid, &host_alone)?,
            vary: grid,
            depth: self.depth.0,
            positions: positions.into_iter().map(|named| StudyPosition::new(named.id, &named.game)).collect(),
            games: self.games,
            seed: drawn_by,
            quality: self.quality,
            silicon: self.silicon,
            host_alone,
        };
        check_silicon(&specification, &base)?;
        Ok(Plan { name, command, machine_file: machine::to_toml(&base), stopping, specification })
    }
}

fn check_silicon(specification: &Specification, base: &Description) -> Result<()> {
    let Some(Silicon { device, .. }) = &specification.silicon else { return Ok(()) };
    let mut smallest = f64::INFINITY;
    for point in 0..specification.vary.points() {
        let at = || format!("--device, at {}", specification.vary.settings(point).join(" "));
        let (_, cost) = specification.machine_of(&base.machine, RunId::Point(point)).with_context(at)?;
        smallest = smallest.min(cost.map_or(0.0, |cost| cost.share_of(device)));
    }
    if smallest > 1.0 {
        bail!(
            "no point fits {}: the smallest needs {smallest:.2} times its room; `synth --estimate` shows for what",
            device.name
        );
    }
    Ok(())
}
