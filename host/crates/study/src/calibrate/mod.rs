//! Measures this computer as a machine's host: times its searches, and fits the `[host]` costs to them.

mod computer;
mod fit;
mod searches;
mod tape;

use std::fmt;
use std::time::{Duration, Instant};

use anyhow::Result;
use fit::{Costs, Timing};
use search::{Machine, Value};
use searches::{Stopwatch, Timings};
use serde::Serialize;

use crate::sweep::Draw;
use plywire_io::interval::mean;
use plywire_io::machine::{self, Description};
use plywire_io::output::{self, percent};
use plywire_io::{VERSION, in_use};

/// The size of a search, for each second that the whole may take. It leaves time for some tens of them.
const POSITIONS_A_SECOND: f64 = 5_000.0;
const FEWEST_ROOTS: usize = 6;
/// One root in so many is left out of the fit.
const HOLD_OUT: usize = 3;
const SEED: u64 = 1;
/// A quiet computer stays well within these two.
const LEAST_PROCESSOR_SHARE: f64 = 0.9;
const MOST_SCATTER: f64 = 0.1;

/// A machine with this computer's costs, and how far they can be trusted.
#[derive(Serialize)]
pub struct Calibration {
    #[serde(skip)]
    description: Description,
    host: serde_json::Value,
    processor: String,
    /// The mean miss of the host alone's time, as a share of it, on the roots that the fit has not seen.
    error: f64,
    worst_error: f64,
    /// The same for the host's own time when a chip searches the later plies.
    error_with_chips: f64,
    fitted_positions: usize,
    held_out_positions: usize,
    #[serde(flatten)]
    disturbance: Disturbance,
    warnings: Vec<String>,
}

/// The signs that other programs ran meanwhile.
#[derive(Serialize)]
struct Disturbance {
    /// The share of the wall time in which this program had a processor, where the system tells.
    processor_share: Option<f64>,
    /// How much longer a search's slowest repeat took than its fastest, in the mean.
    scatter: f64,
}

impl Calibration {
    /// Takes about `duration`.
    pub fn measure(mut description: Description, duration: Duration) -> Result<Calibration> {
        let mut stopwatch =
            Stopwatch::new(&description.machine, (POSITIONS_A_SECOND * duration.as_secs_f64()) as u64)?;
        let (roots, processor_share) = computer::with_share(|| time_roots(&mut stopwatch, duration));
        let roots = roots?;
        let scatters: Vec<_> = roots.iter().map(|root| root.alone.scatter).collect();
        let disturbance = Disturbance { processor_share, scatter: mean(&scatters) };

        let (held_out, fitted): (Vec<_>, Vec<_>) =
            roots.iter().enumerate().partition(|(place, _)| place % HOLD_OUT == HOLD_OUT - 1);
        let timings = fitted.iter().flat_map(|(_, root)| [root.alone, root.evaluating, root.with_chip]);
        let costs = Costs::fit(&timings.collect::<Vec<_>>());
        let errors = |of: fn(&Timings) -> Timing| -> Vec<f64> {
            held_out.iter().map(|(_, root)| costs.error(of(root))).collect()
        };
        let alone = errors(|root| root.alone);

        let processor = computer::processor();
        let keys = [
            ("host.position_us", costs.position, "generation included"),
            ("host.generation_us", 0.0, "part of position_us"),
            ("host.evaluation_us", costs.evaluation, "in searches"),
            (
                "host.evaluation_width",
                stopwatch.width() as f64,
                "the network that was timed, or 0 for tables",
            ),
            ("host.job_us", costs.job, "beside a chip that takes no time"),
            ("host.split_us", computer::hand_over_us(duration / 30)?, "to another thread and back"),
        ];
        for (key, value, how) in keys {
            description.machine.set(key, &Value::Text(rounded(key, value)))?;
            description
                .remarks
                .insert(key.to_owned(), format!("{}: on {processor}; {how}", machine::MEASURED));
        }
        // The file may lie in another folder than the one that the weights were named from.
        let weights = &mut description.machine.evaluation.weights;
        *weights = in_use::anchored(weights);
        let warnings = [disturbance.warning(), cores_warning(&description.machine)];
        Ok(Calibration {
            host: machine::to_json(&description.machine)["host"].take(),
            description,
            processor,
            error: mean(&alone),
            worst_error: alone.into_iter().fold(0.0, f64::max),
            error_with_chips: mean(&errors(|root| root.with_chip)),
            fitted_positions: fitted.len(),
            held_out_positions: held_out.len(),
            disturbance,
            warnings: warnings.into_iter().flatten().collect(),
        })
    }

    /// The machine file, with every key resolved.
    pub fn file(&self) -> String {
        let warnings: String =
            self.warnings.iter().map(|warning| format!("# Warning: {warning}\n")).collect();
        let (miss, keys) = (percent(self.error), machine::to_toml(&self.description));
        format!(
            "# Plywire {VERSION} measured this host. Its costs miss other positions by {miss}.\n{warnings}{keys}\n"
        )
    }

    /// Where the figures could mislead.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl fmt::Display for Calibration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let keys = self.host.as_object().into_iter().flatten();
        let rows = keys.map(|(key, value)| [format!("host.{key}"), value.to_string()]);
        write!(
            f,
            "{}\n\nThe costs were fitted to searches of {} positions on {}.\nOn {} others they miss the wall time of \
             the host alone by {} in the mean and {} at worst, and its time beside a chip by {}.",
            output::table(["key", "value"], rows, 1),
            self.fitted_positions,
            self.processor,
            self.held_out_positions,
            percent(self.error),
            percent(self.worst_error),
            percent(self.error_with_chips),
        )
    }
}

fn time_roots(stopwatch: &mut Stopwatch, duration: Duration) -> Result<Vec<Timings>> {
    let (draw, start, mut roots) = (Draw::new(SEED)?, Instant::now(), Vec::new());
    let bar = output::progress(duration.as_secs(), "seconds");
    for place in 0.. {
        if roots.len() >= FEWEST_ROOTS && start.elapsed() >= duration {
            break;
        }
        roots.extend(stopwatch.time(&draw.positions(place..place + 1)?[0].game)?);
        bar.set_position(start.elapsed().as_secs());
    }
    Ok(roots)
}

/// A time gets three digits, which is more than a repeat agrees to.
fn rounded(key: &str, value: f64) -> String {
    if key.ends_with("_us") { format!("{value:.2e}") } else { value.to_string() }
}

impl Disturbance {
    fn warning(&self) -> Option<String> {
        let sign = match self.processor_share.filter(|&share| share < LEAST_PROCESSOR_SHARE) {
            Some(share) => format!("the searches had a processor for only {} of the time", percent(share)),
            None if self.scatter > MOST_SCATTER => {
                format!("repeats of a search differed by {}", percent(self.scatter))
            }
            None => return None,
        };
        Some(format!(
            "the computer was busy: {sign}; the costs may be too high, so measure again when it is quiet"
        ))
    }
}

fn cores_warning(machine: &Machine) -> Option<String> {
    let (processors, cores) = (machine.host.processors, std::thread::available_parallelism().ok()?);
    (processors as usize > cores.get())
        .then(|| format!("`host.processors` stays {processors}, though this computer has {cores}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn either_sign_of_a_busy_computer_gets_a_warning() {
        let warning = |processor_share, scatter| Disturbance { processor_share, scatter }.warning();
        assert_eq!((warning(Some(0.99), 0.02), warning(None, 0.02)), (None, None));
        assert!(warning(Some(0.5), 0.02).unwrap().contains("only 50"));
        assert!(warning(Some(0.99), 0.3).unwrap().contains("differed by 30"));
    }
}
