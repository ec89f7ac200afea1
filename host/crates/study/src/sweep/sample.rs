//! The searches of a study beyond each point's run. Only the little that is compared is kept of them.

use search::Part;
use serde::{Deserialize, Serialize};

use super::evidence::Basis;
use super::judge::{self, Verdict};
use plywire_io::interval::Elo;

/// Batches of positions are numbered from 0.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SampleId {
    /// A point's times to depth. Its run is batch 0.
    Times { point: usize, batch: usize },
    /// The moves of a point, or of the base machine, in equal time.
    Moves { point: Option<usize>, batch: usize },
    /// A point's times to depth with one part twice as fast, or none. No shard holds one.
    #[serde(skip)]
    Experiment { point: usize, faster: Option<Part> },
    /// The times or moves of a point's host alone, or its match with the point. No shard holds one.
    #[serde(skip)]
    Alone { point: usize, evaluation: Option<usize>, batch: usize },
}

impl SampleId {
    /// What a point needs for a batch of the race, beyond its run.
    pub fn raced(basis: Basis, point: usize, batch: usize) -> Option<SampleId> {
        match basis {
            Basis::Time => (batch > 0).then_some(SampleId::Times { point, batch }),
            Basis::PredictedElo => Some(SampleId::Moves { point: Some(point), batch }),
            Basis::Elo => None,
        }
    }

    pub fn file_stem(self) -> String {
        match self {
            SampleId::Times { point, batch } => format!("times-{point}-{batch}"),
            SampleId::Moves { point: Some(point), batch } => format!("moves-{point}-{batch}"),
            SampleId::Moves { point: None, batch } => format!("moves-base-{batch}"),
            SampleId::Experiment { point, faster } => {
                format!("experiment-{point}-{}", faster.map_or("unchanged", Part::name))
            }
            SampleId::Alone { point, evaluation, batch } => {
                format!("alone-{point}-{}-{batch}", evaluation.map_or(0, |other| other + 1))
            }
        }
    }
}

/// One of its lists has an entry for each position that has a move.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Sample {
    /// Simulated, and without the loading of tables.
    pub search_seconds: Vec<f64>,
    pub verdicts: Vec<Verdict>,
    /// The result of a match, which leaves both lists empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elo: Option<Elo>,
    pub wall_seconds: f64,
    /// The part of that which the judge took.
    pub wall_judge_seconds: f64,
}

impl Sample {
    /// The logarithms of its times, or the losses of its moves.
    pub fn values(&self) -> Vec<f64> {
        let losses = self.verdicts.iter().copied().map(judge::loss);
        self.search_seconds.iter().copied().map(log_time).chain(losses).collect()
    }
}

/// A search can take no time, on a machine whose costs are zero.
pub fn log_time(seconds: f64) -> f64 {
    seconds.max(1e-15).ln()
}
