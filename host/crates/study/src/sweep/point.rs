//! What a sweep learns of one point.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::sample::log_time;
use super::{evidence, judge};
use crate::run::{RunRecord, SearchResult, Utilisation, Waiting};
use crate::synthesis::Cost;
use plywire_io::formats::digest;
use plywire_io::interval::{Elo, Interval};
use plywire_io::output::ratio;

/// A run as a study stores it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Measured {
    #[serde(flatten)]
    pub run: RunRecord,
    /// Entry 0 counts jobs of no positions, and entry n those of 2^(n-1) up to 2^n - 1.
    pub job_sizes: Vec<u64>,
    /// The report of the point's match.
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    pub games: Option<Value>,
    /// Of all its chips, on the study's device.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<Cost>,
}

/// What a point's moves say of its strength.
#[derive(Clone, Copy, Debug)]
pub struct Prediction {
    /// Against the base machine.
    pub elo: Interval,
    /// The mean share of a point that a move gives away.
    pub loss: f64,
    pub positions: usize,
}

impl Prediction {
    pub fn outgrows_judge(self) -> bool {
        judge::is_outgrown(self.loss)
    }
}

/// A point in a few figures, small enough to hold for every point of a grid.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// The mean simulated time to depth.
    pub seconds: f64,
    pub positions_per_second: f64,
    /// Positions beyond those of the host alone, as a share of those.
    pub extra_positions: f64,
    /// The share of the positions in which the host alone finds the same move.
    pub move_agreement: f64,
    pub positions_per_job: f64,
    pub utilisation: Utilisation,
    pub chip_waiting: Waiting,
    /// The result of its match against the base machine.
    pub elo: Option<Elo>,
    pub cost: Option<Cost>,
    pub clock_mhz: f64,
    /// The mean part of `seconds` that loads the chips' tables.
    pub loading_seconds: f64,
    /// Equal for two points whose searches were the same.
    pub digest: u64,
    /// The logarithms of the run's search times, and of the host's alone.
    pub log_times: Vec<f64>,
    pub log_times_alone: Vec<f64>,

    /// The positions behind the next three figures, which come from the race.
    pub timed_positions: usize,
    /// Its search time over the best point's.
    pub time_ratio: Interval,
    /// That ratio times the geometric mean of the best point's search times.
    pub typical_seconds: Interval,
    pub typical_seconds_alone: f64,
    pub prediction: Option<Prediction>,
}

impl Summary {
    pub fn new(measured: &Measured, reference: &RunRecord) -> Summary {
        let point = &measured.run;
        let count = point.results.len() as f64;
        let pairs = point.results.iter().zip(&reference.results);
        let agreeing = pairs.filter(|(ours, theirs)| ours.best_move == theirs.best_move).count();
        let (total, alone) = (point.positions.total as f64, reference.positions.total as f64);
        let log_times = |run: &RunRecord| {
            run.results.iter().filter_map(SearchResult::search_seconds).map(log_time).collect()
        };
        let marks =
            point.results.iter().flat_map(|found| [found.simulated_seconds.to_bits(), found.positions]);
        Summary {
            seconds: ratio(point.simulated_seconds, count),
            positions_per_second: ratio(total, point.search_seconds()),
            extra_positions: ratio(total - alone, alone),
            move_agreement: ratio(agreeing as f64, count),
            positions_per_job: ratio(point.positions.chip as f64, point.jobs as f64),
            utilisation: point.utilisation,
            chip_waiting: point.chip_waiting,
            elo: measured.games.as_ref().and_then(|report| Elo::deserialize(report).ok()),
            cost: measured.cost,
            clock_mhz: point.machine["chip"]["clock_mhz"].as_f64().unwrap_or_default(),
            loading_seconds: ratio(point.loading_seconds.unwrap_or(0.0), count),
            digest: digest(marks.flat_map(u64::to_le_bytes)),
            log_times: log_times(point),
            log_times_alone: log_times(reference),
            ..Summary::default()
        }
    }

    /// How many times as fast as its host alone it is, over the run's positions.
    pub fn speed_up(&self) -> Interval {
        evidence::time_gap(&self.log_times_alone, &self.log_times, 1).map(f64::exp)
    }

    pub fn fits(&self) -> bool {
        self.cost.is_none_or(|cost| cost.fits)
    }

    pub fn loading_share(&self) -> f64 {
        ratio(self.loading_seconds, self.seconds)
    }
}
