//! The variant of Deep Thought's fit whose targets are the values of deep searches.
//!
//! The machine searches each position once with its own weights. The weights being tuned are then fitted so
//! that a capture search alone gives those values.

use anyhow::{Result, ensure};
use chipsim::Depth;
use shakmaty::{Chess, Position};

use super::data::Split;
use super::data::choices::Choice;
use super::fit::{Freedom, Normal, Vector};
use super::probe::Probe;
use super::report::{Measure, Report};
use super::{Destination, Setup};
use plywire_io::weights;
use search::weights::Weights;

/// A greater distance from the target is mostly tactics, so it pulls no harder than this one.
const LARGEST_PULL: f64 = 50.0;
/// Keeps weights that no position speaks for where they started.
const RIDGE: f64 = 0.5;

/// A position, with the value that a deep search gave it.
type Target = (Chess, f64);

/// `kept` lists the features and phases that stay as they are.
pub fn tune(
    setup: &Setup,
    depth: Depth,
    kept: &[(usize, usize)],
    data: &Split<Choice>,
    destination: Destination,
) -> Result<Report> {
    let (training, held_out) =
        (targets(setup, depth, &data.training)?, targets(setup, depth, &data.held_out)?);
    fit(setup, kept, &training, &held_out, Report::new("masters", Measure::ErrorCp, data.counts, destination))
}

pub(super) fn fit(
    setup: &Setup,
    kept: &[(usize, usize)],
    training: &[Target],
    held_out: &[Target],
    mut report: Report,
) -> Result<Report> {
    let freedom = Freedom::named(setup.units(), kept, RIDGE);
    let mut weights = setup.start.clone();
    for round in 0..=setup.rounds {
        let (training, held_out) = (misses(setup, &weights, training)?, misses(setup, &weights, held_out)?);
        report.record(&weights, root_mean_square(&training), root_mean_square(&held_out))?;
        if round < setup.rounds {
            let mut normal = Normal::new();
            for (vector, miss) in &training {
                normal.add(&vector.row(), *miss, LARGEST_PULL / miss.abs().max(LARGEST_PULL));
            }
            weights = normal.solve(&freedom, &weights, &setup.start)?.rounded();
        }
    }
    report.finish(&weights)
}

fn targets(setup: &Setup, depth: Depth, choices: &[Choice]) -> Result<Vec<Target>> {
    let positions = choices.iter().map(|choice| &choice.position);
    let lines = setup.best_lines(&weights::load(&setup.machine.evaluation)?, positions.clone(), depth)?;
    let undecided = positions.zip(lines).filter(|(_, line)| !line.score.is_decisive());
    Ok(undecided.map(|(position, line)| (position.clone(), line.score.0.into())).collect())
}

/// The terms of each position's quiet leaf, and how far their score falls short of the target.
fn misses(setup: &Setup, weights: &Weights, targets: &[Target]) -> Result<Vec<(Vector, f64)>> {
    let (units, entries) = (setup.units(), weights.expanded());
    let mut probe = Probe::new(units, &weights.tables());
    let miss = |(position, value): &Target| {
        let vector = Vector::of(&probe.quiet_leaf(position)?, position.turn(), units);
        let miss = value - vector.score(&entries);
        Some((vector, miss))
    };
    let misses: Vec<_> = targets.iter().filter_map(miss).collect();
    ensure!(!misses.is_empty(), "the data set is empty once the positions with forced mates are left out");
    Ok(misses)
}

fn root_mean_square(misses: &[(Vector, f64)]) -> f64 {
    (misses.iter().map(|(_, miss)| miss * miss).sum::<f64>() / misses.len() as f64).sqrt()
}
