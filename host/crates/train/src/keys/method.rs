//! What is varied, and the pairs of games that try it.

use anyhow::{Result, ensure};
use chipsim::Simulator;
use rand::RngExt;
use search::{Machine, Trial};

use super::idea::Idea;
use super::knob::Knob;
use crate::data::random_stream;
use play::games::{self, Control, Match, Openings, Side};
use plywire_io::files::Fingerprint;
use plywire_io::machine::{self, Description};
use plywire_io::weights;

/// All that decides the tuned machine, beside the number of games.
pub struct Method {
    pub start: Description,
    pub knobs: Vec<Knob>,
    pub ideas: Vec<Idea>,
    /// On the simulated clock.
    pub control: Control,
    /// The share of its step by which a key moves after a pair that one side has won twice.
    pub rate: f64,
    pub seed: u64,
}

/// How a pair of games went.
pub(super) struct Pair {
    /// The first side's, from 0 to 4.
    pub half_points: usize,
    /// For each knob whether the first side had it higher, and then for each idea whether that side had it.
    pub first_had: Vec<bool>,
}

impl Method {
    pub(super) fn varied_keys(&self) -> impl Iterator<Item = &str> {
        let compared = self.ideas.iter().flat_map(|idea| &idea.keys);
        self.knobs.iter().map(|knob| &knob.key).chain(compared).map(String::as_str)
    }

    /// Refuses to vary what cannot change the games. A key may act only where an idea is taken away, or a knob turned up.
    pub(super) fn check_keys(&self) -> Result<()> {
        let start = &self.start.machine;
        let mut changed = self.machine_at(self.knobs.iter().map(|knob| knob.start as f64 + knob.step))?;
        let mut variants = vec![start.clone(), changed.clone()];
        for idea in &self.ideas {
            let mut without = start.clone();
            idea.take_from(&mut without)?;
            ensure!(
                without != *start,
                "`{}` is the machine's own setting, so both sides would be the same",
                idea.name()
            );
            idea.take_from(&mut changed)?;
            variants.extend([without, changed.clone()]);
        }
        let has_time_control = self.control.time_control.is_some();
        let sees_time = has_time_control || self.control.move_time.is_some();
        let trial = Trial { sees_time, has_time_control, sees_area: false, leaves_choices: false };
        self.start.warn(Trial::SEARCH, variants.clone());
        machine::refuse_idle(self.varied_keys(), variants, trial)
    }

    pub(super) fn fingerprint(&self) -> Result<Fingerprint> {
        let start = &self.start.machine;
        Ok(Fingerprint::default()
            .with("machine", machine::fingerprint(start, &weights::load(&start.evaluation)?))
            .with_each("vary", self.knobs.iter().map(|knob| format!("{}={}", knob.key, knob.step)))
            .with_each("compare", self.ideas.iter().map(Idea::name))
            .with("limits", self.control)
            .with("rate", self.rate)
            .with("seed", self.seed))
    }

    pub(super) fn machine_at(&self, values: impl IntoIterator<Item = f64>) -> Result<Machine> {
        let mut machine = self.start.machine.clone();
        self.knobs.iter().zip(values).try_for_each(|(knob, value)| knob.turn(&mut machine, value))?;
        Ok(machine)
    }

    pub(super) fn play_pair(&self, pair: usize, centre: &[f64], simulator: Simulator) -> Result<Pair> {
        let mut random = random_stream(self.seed, pair as u64);
        let first_had: Vec<bool> = (0..centre.len() + self.ideas.len()).map(|_| random.random()).collect();
        let side = |is_first: bool| {
            let mut has = first_had.iter().map(|&first_had| first_had == is_first);
            let steps =
                self.knobs.iter().zip(&mut has).map(|(knob, up)| if up { knob.step } else { -knob.step });
            let mut machine = self.machine_at(steps.zip(centre).map(|(step, value)| value + step))?;
            for (idea, _) in self.ideas.iter().zip(has).filter(|(_, has)| !has) {
                idea.take_from(&mut machine)?;
            }
            anyhow::Ok(Side::machine("a variant", machine, self.control))
        };
        let usual = Match::new(side(true)?, side(false)?, 2);
        let plan = Match { openings: Openings::Unbalanced, seed: random.random(), simulator, ..usual };
        Ok(Pair { half_points: (4.0 * games::play(&plan)?.score).round() as usize, first_had })
    }
}
