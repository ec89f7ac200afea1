//! Whether the best point is worth building: its comparison with its host alone.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use search::{Handoff, Key, Machine, Trial};
use serde::{Deserialize, Serialize};

use super::evidence::{self, Basis};
use super::plan::RunId;
use super::point::Summary;
use super::race::Standings;
use super::sample::SampleId;
use super::{Grid, Sweep};
use plywire_io::interval::Interval;
use plywire_io::machine::{self, Description};
use plywire_io::weights;

const EVALUATION: &str = "evaluation.";
/// Fewer batches might tell who wins, but hardly by how much.
const FEWEST_BATCHES: usize = 4;

/// How the host alone may differ from a point, beside having no chip.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct HostAlone {
    /// The user's, which hold in every comparison.
    pub settings: Vec<String>,
    /// The other evaluations that it may use where strength is compared, each as settings.
    pub evaluations: Vec<Vec<String>>,
}

/// The best point against its host alone.
#[derive(Debug)]
pub struct Gain {
    pub basis: Basis,
    /// How many times as fast it is, or by how many Elo stronger.
    pub amount: Interval,
    /// The positions or games behind that.
    pub trials: usize,
    /// What sets this host apart from the point's.
    pub settings: Vec<String>,
    pub has_chip: bool,
    /// Whether the host has other evaluations, which times cannot weigh.
    pub has_untried_evaluations: bool,
}

impl HostAlone {
    /// Unless the user chooses its evaluation, it has that of the machine as it was `named`, all weights of the grid,
    /// and the default machine's network if its costs say what a network takes.
    pub fn new(settings: Vec<String>, named: &Machine, base: &Machine, grid: &Grid) -> Result<HostAlone> {
        let mut host =
            Description { name: "--host-set".into(), machine: base.clone(), ..Description::default() };
        host.machine.search.handoff = Handoff::None;
        host.change(&settings).context("--host-set")?;
        ensure!(host.machine.search.handoff == Handoff::None, "--host-set: the host alone has no chip");
        host.warn(Trial::ANY, [host.machine.clone()]);
        let mut evaluations = Vec::new();
        if host.changed_keys.iter().any(|key| key.starts_with(EVALUATION)) {
            weights::load(&host.machine.evaluation).context("--host-set")?;
            return Ok(HostAlone { settings, evaluations });
        }
        if named.evaluation == base.evaluation || weights::load(&named.evaluation).is_ok() {
            evaluations.push(evaluation_keys().map(|key| setting(key, named)).collect());
        }
        for varied in grid.keys().iter().filter(|varied| varied.key == "evaluation.weights") {
            evaluations.extend((0..varied.values.len()).map(|value| vec![varied.setting(value)]));
        }
        if host.machine.host.evaluation_width > 0 {
            let network = machine::describe(machine::DEFAULT, &[])?.machine.evaluation.weights;
            evaluations.push(vec![format!("evaluation.weights={network}")]);
        }
        Ok(HostAlone { settings, evaluations })
    }

    /// The point's own evaluation, and then the others.
    pub(super) fn choices(&self) -> impl Iterator<Item = Option<usize>> {
        [None].into_iter().chain((0..self.evaluations.len()).map(Some))
    }

    /// A machine's host alone, with one of the choices.
    pub(super) fn of(&self, mut machine: Machine, choice: Option<usize>) -> Result<Machine> {
        let evaluation = choice.and_then(|choice| self.evaluations.get(choice));
        machine::apply(&mut machine, evaluation.map_or(&[], Vec::as_slice))?;
        machine::apply(&mut machine, &self.settings)?;
        machine.search.handoff = Handoff::None;
        Ok(machine)
    }
}

fn evaluation_keys() -> impl Iterator<Item = &'static Key> {
    Machine::keys().iter().filter(|key| key.name.starts_with(EVALUATION))
}

fn setting(key: &Key, machine: &Machine) -> String {
    format!("{}={}", key.name, key.get(machine))
}

/// The host alone with one of its evaluations.
struct Rival {
    choice: Option<usize>,
    settings: Vec<String>,
}

impl Sweep {
    /// Compares by the study's own measure, in the race's rounds, until the winner is known or the precision is met.
    /// Where no search can be added, the times of the two runs stand in.
    pub(super) fn gain(&self, points: &[Summary], standings: &Standings) -> Result<Gain> {
        let (plan, point) = (&self.folder.plan, standings.best);
        let (basis, rules, best) = (plan.specification.basis(), plan.rules(), &points[point]);
        let machine = machine::from_json(&self.folder.measured(RunId::Point(point))?.run.machine)?;
        let (has_chip, rivals) = (machine.search.handoff != Handoff::None, self.rivals(&machine)?);
        let gain = |basis, (gap, trials): (Interval, usize), rival: &Rival| Gain {
            basis,
            amount: if basis == Basis::Time { gap.map(f64::exp) } else { gap },
            trials,
            settings: rival.settings.clone(),
            has_chip,
            has_untried_evaluations: basis == Basis::Time && rivals.len() > 1,
        };
        let tried = if basis == Basis::Time { &rivals[..1] } else { &rivals };
        let last = rules.rounds[rules.rounds.len() - 1];
        let rounds: Vec<_> =
            rules.rounds.iter().filter(|&&batches| batches >= FEWEST_BATCHES.min(last)).collect();
        // Any of the tied points might have come out as the best on these same positions. A match is a new trial.
        let candidates = if basis == Basis::Elo { 1 } else { standings.tied.len() };
        let by_runs = evidence::time_gap(&best.log_times_alone, &best.log_times, standings.tied.len());
        let mut found = gain(Basis::Time, (by_runs, best.log_times.len()), &rivals[0]);
        for &&batches in rounds.iter().filter(|_| has_chip) {
            let theirs = tried.iter().flat_map(|rival| alone_samples(basis, point, rival, batches));
            let ids = own_samples(basis, point, batches).chain(theirs);
            if self.obstacle.is_some() && ids.clone().any(|id| self.folder.sample(id).is_err()) {
                break;
            }
            self.make_samples(ids)?;
            let comparisons = candidates * tried.len() * rounds.len();
            let leads =
                tried.iter().map(|rival| Ok((self.lead((point, best), rival, batches, comparisons)?, rival)));
            let leads = leads.collect::<Result<Vec<_>>>()?.into_iter();
            let least = leads.min_by(|((a, _), _), ((b, _), _)| a.value.total_cmp(&b.value));
            let (lead @ (gap, _), rival) = least.expect("the point's own evaluation is tried");
            found = gain(basis, lead, rival);
            if gap.low > 0.0 || gap.high < 0.0 || gap.half_width() <= rules.precision {
                break;
            }
        }
        Ok(found)
    }

    /// How far a point is ahead, in the unit of the race, and the positions or games that show it.
    fn lead(
        &self,
        (point, summary): (usize, &Summary),
        rival: &Rival,
        batches: usize,
        comparisons: usize,
    ) -> Result<(Interval, usize)> {
        let specification = &self.folder.plan.specification;
        let basis = specification.basis();
        if let Some(games) = &specification.games {
            let played = self.folder.sample(SampleId::Alone { point, evaluation: rival.choice, batch: 0 })?;
            let elo = played.elo.context("the match against the host alone has no result")?;
            return Ok((elo.interval().widened(comparisons), games.count as usize));
        }
        let ours = self.values(own_samples(basis, point, batches))?;
        let theirs = self.values(alone_samples(basis, point, rival, batches))?;
        if basis == Basis::PredictedElo {
            return Ok((evidence::elo_gap(&theirs, &ours, comparisons), ours.len()));
        }
        let (ours, theirs) =
            ([&summary.log_times[..], &ours].concat(), [&summary.log_times_alone[..], &theirs].concat());
        Ok((evidence::time_gap(&theirs, &ours, comparisons), ours.len()))
    }

    /// The host with the machine's own evaluation, and with each other one once.
    fn rivals(&self, machine: &Machine) -> Result<Vec<Rival>> {
        let (host, mut rivals, mut known) =
            (&self.folder.plan.specification.host_alone, Vec::new(), Vec::new());
        for choice in host.choices() {
            let alone = host.of(machine.clone(), choice)?;
            if !known.contains(&alone.evaluation) {
                let changed =
                    evaluation_keys().filter(|key| choice.is_some() && key.get(&alone) != key.get(machine));
                let settings = changed.map(|key| setting(key, &alone)).chain(host.settings.clone()).collect();
                rivals.push(Rival { choice, settings });
                known.push(alone.evaluation);
            }
        }
        Ok(rivals)
    }
}

/// A run is the first batch of times.
fn beyond_runs(basis: Basis, batches: usize) -> Range<usize> {
    usize::from(basis == Basis::Time)..batches
}

fn own_samples(basis: Basis, point: usize, batches: usize) -> impl Iterator<Item = SampleId> + Clone {
    beyond_runs(basis, batches).filter_map(move |batch| SampleId::raced(basis, point, batch))
}

fn alone_samples(
    basis: Basis,
    point: usize,
    rival: &Rival,
    batches: usize,
) -> impl Iterator<Item = SampleId> + Clone {
    beyond_runs(basis, batches).map(move |batch| SampleId::Alone { point, evaluation: rival.choice, batch })
}
