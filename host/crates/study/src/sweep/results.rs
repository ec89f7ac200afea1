//! A finished study: its race, its experiment, and each point in a few figures.

use anyhow::{Context, Result};
use search::Part;

use super::Sweep;
use super::causes::Causes;
use super::evidence::{self, Basis, Evidence};
use super::folder::Folder;
use super::host_alone::Gain;
use super::plan::RunId;
use super::point::{Prediction, Summary};
use super::race::{self, Field, Standings};
use super::sample::{Sample, SampleId};
use plywire_io::interval::{Interval, mean};
use plywire_io::output;

/// A study in which every run is finished. Runs stay on disk and are read one at a time.
pub struct Results {
    pub folder: Folder,
    pub points: Vec<Summary>,
    pub evidence: Evidence,
    pub standings: Standings,
    pub gain: Gain,
    /// Absent where this program cannot repeat the study's searches.
    pub causes: Option<Causes>,
}

impl Sweep {
    /// Goes on from the runs in the folder to the answer.
    pub fn conclude(self) -> Result<Results> {
        let everyone: Vec<_> = (0..self.folder.plan.specification.vary.points()).collect();
        let summary =
            |&point| self.folder.with_reference(point).map(|(ours, alone)| Summary::new(&ours, &alone.run));
        let mut points: Vec<_> = everyone.iter().map(summary).collect::<Result<_>>()?;
        let (evidence, standings) = self.race(&points, &everyone, false)?;
        let standings = standings.context("no point fits the device")?;
        self.compare_times(&mut points, &evidence, &standings);
        self.predict(&mut points, &evidence)?;
        let causes = self.experiment(standings.best)?;
        let gain = self.gain(&points, &standings)?;
        if gain.basis == Basis::Time {
            // More positions stand behind this than behind the runs.
            let specification = &self.folder.plan.specification;
            let seconds = points[standings.best].typical_seconds.value * gain.amount.value;
            let host = specification.reference(standings.best);
            for point in everyone.into_iter().filter(|&point| specification.reference(point) == host) {
                points[point].typical_seconds_alone = seconds;
            }
        }
        Ok(Results { folder: self.folder, points, evidence, standings, gain, causes })
    }

    /// Races some of the points. There are no standings if none of them fits.
    pub(super) fn race(
        &self,
        points: &[Summary],
        ours: &[usize],
        has_rivals_elsewhere: bool,
    ) -> Result<(Evidence, Option<Standings>)> {
        let plan = &self.folder.plan;
        let mut batches = vec![0; points.len()];
        let mut extend = |evidence: &mut Evidence, entrants: &[usize], wanted: usize| {
            let ids = |point: usize, had: usize| {
                (had..wanted)
                    .filter_map(move |batch| SampleId::raced(plan.specification.basis(), point, batch))
            };
            self.make_samples(entrants.iter().flat_map(|&point| ids(point, batches[point])))?;
            for &point in entrants {
                let more = self.values(ids(point, batches[point]))?;
                evidence.values_mut(point).into_iter().for_each(|values| values.extend(&more));
                batches[point] = batches[point].max(wanted);
            }
            Ok(())
        };
        let mut evidence = match plan.specification.basis() {
            Basis::Time => Evidence::Times(points.iter().map(|point| point.log_times.clone()).collect()),
            Basis::PredictedElo => Evidence::Losses(vec![Vec::new(); points.len()]),
            Basis::Elo => Evidence::Matches(
                points.iter().map(|point| point.elo.unwrap_or_default().interval()).collect(),
            ),
        };
        extend(&mut evidence, ours, 1)?;
        let entrants: Vec<_> = ours.iter().copied().filter(|&point| points[point].fits()).collect();
        let field = Field { points: points.len(), entrants, has_rivals_elsewhere };
        let standings =
            (!field.entrants.is_empty()).then(|| race::run(&mut evidence, &field, &plan.rules(), extend));
        Ok((evidence, standings.transpose()?))
    }

    /// Points have searched different numbers of positions, so each is measured through its ratio to the best.
    fn compare_times(&self, points: &mut [Summary], evidence: &Evidence, standings: &Standings) {
        let raced = if let Evidence::Times(times) = evidence { Some(times) } else { None };
        let best = raced.map_or(&points[standings.best].log_times, |times| &times[standings.best]).clone();
        let (typical, count) = (mean(&best).exp(), points.len());
        for (number, point) in points.iter_mut().enumerate() {
            let gap = match raced {
                Some(_) => standings.gaps[number],
                None if number == standings.best => Interval::default(),
                None => evidence::paired(&point.log_times, &best, count - 1),
            };
            point.timed_positions = raced.map_or(&point.log_times, |times| &times[number]).len();
            point.time_ratio = gap.map(f64::exp);
            point.typical_seconds = point.time_ratio.map(|ratio| ratio * typical);
            point.typical_seconds_alone =
                typical * evidence::paired(&point.log_times_alone, &best, 1).value.exp();
        }
    }

    /// Sets each point's moves beside the base machine's. Where games rank the points, each gets the whole budget.
    fn predict(&self, points: &mut [Summary], evidence: &Evidence) -> Result<()> {
        let plan = &self.folder.plan;
        if plan.specification.quality.is_none() {
            return Ok(());
        }
        let batches = |point: usize| match evidence {
            Evidence::Losses(losses) => plan.batches_of_moves(losses[point].len()),
            _ => plan.budget_in_batches(),
        };
        let moves = |point, batches| (0..batches).map(move |batch| SampleId::Moves { point, batch });
        let base = moves(None, (0..points.len()).map(batches).max().unwrap_or(1));
        let all = (0..points.len()).flat_map(|point| moves(Some(point), batches(point)));
        self.make_samples(base.clone().chain(all))?;
        let base = self.values(base)?;
        for (number, point) in points.iter_mut().enumerate() {
            let losses = self.values(moves(Some(number), batches(number)))?;
            let (elo, loss) = (evidence::elo_gap(&base, &losses, 1), mean(&losses));
            point.prediction = Some(Prediction { elo, loss, positions: losses.len() });
        }
        Ok(())
    }

    fn experiment(&self, point: usize) -> Result<Option<Causes>> {
        let id = |faster| SampleId::Experiment { point, faster };
        let ids = Part::ALL.map(Some).into_iter().chain([None]).map(id);
        if let Some(obstacle) = &self.obstacle
            && ids.clone().any(|id| self.folder.sample(id).is_err())
        {
            output::note(format_args!("warning: the best point's limit is not measured, since {obstacle}"));
            return Ok(None);
        }
        self.make_samples(ids)?;
        let unchanged = self.values([id(None)])?;
        let gain =
            |part| Ok((part, evidence::paired(&unchanged, &self.values([id(Some(part))])?, 1).map(f64::exp)));
        let gains = Part::ALL.into_iter().map(gain).collect::<Result<_>>()?;
        Causes::new(gains, &self.folder.measured(RunId::Point(point))?.run).map(Some)
    }

    pub(super) fn values(&self, ids: impl IntoIterator<Item = SampleId>) -> Result<Vec<f64>> {
        let samples: Vec<_> = ids.into_iter().map(|id| self.folder.sample(id)).collect::<Result<_>>()?;
        Ok(samples.iter().flat_map(Sample::values).collect())
    }
}
