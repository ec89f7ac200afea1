//! Deep Thought's slow tuner: hill climbing on a few weights, by the moves that a real search matches.

use anyhow::{Result, ensure};
use chipsim::Depth;
use chipsim::evaluation::Units;

use super::data::Split;
use super::data::choices::Choice;
use super::report::{Measure, Report};
use super::{Destination, Setup};
use search::weights::{LIMIT, Weights, features};

/// How the hill is climbed.
pub struct Method {
    /// What is moved, one after the other. The features and phases of one group move together.
    pub groups: Vec<Vec<(usize, usize)>>,
    /// The first step, in centipawns. It is halved after a round that finds nothing better.
    pub step: f64,
    pub depth: Depth,
}

pub fn tune(
    setup: &Setup,
    method: &Method,
    data: &Split<Choice>,
    destination: Destination,
) -> Result<Report> {
    for (index, feature) in features::all().enumerate() {
        let is_chosen = method.groups.iter().flatten().any(|&(chosen, _)| chosen == index);
        let (name, unit) = (feature.name, Units::NAMES[feature.unit]);
        let is_on = setup.units().switches()[feature.unit];
        ensure!(is_on || !is_chosen, "`{name}` has no effect, since the machine has evaluation.{unit} off");
    }
    let mut report = Report::new("climb", Measure::Agreement, data.counts, destination);
    let measure = |weights: &Weights, choices: &[Choice]| agreement(setup, method.depth, weights, choices);
    let mut summit = (setup.start.clone(), measure(&setup.start, &data.training)?);
    let (mut step, mut held_out) = (method.step, measure(&setup.start, &data.held_out)?);
    report.record(&summit.0, summit.1, held_out)?;
    for _ in 0..setup.rounds {
        let before = summit.1;
        for group in &method.groups {
            climb(&mut summit, group, step, |weights| measure(weights, &data.training))?;
        }
        if summit.1 > before {
            held_out = measure(&summit.0, &data.held_out)?;
        } else {
            step /= 2.0;
        }
        report.record(&summit.0, summit.1, held_out)?;
    }
    report.finish(&summit.0)
}

/// Steps up for as long as that helps, or else down.
fn climb(
    summit: &mut (Weights, f64),
    group: &[(usize, usize)],
    step: f64,
    measure: impl Fn(&Weights) -> Result<f64>,
) -> Result<()> {
    let before = summit.1;
    for step in [step, -step] {
        loop {
            let mut trial = summit.0.clone();
            for &(feature, phase) in group {
                trial.named[feature][phase] = (trial.named[feature][phase] + step).clamp(-LIMIT, LIMIT);
            }
            let height = measure(&trial)?;
            if height <= summit.1 {
                break;
            }
            *summit = (trial, height);
        }
        if summit.1 > before {
            break;
        }
    }
    Ok(())
}

fn agreement(setup: &Setup, depth: Depth, weights: &Weights, choices: &[Choice]) -> Result<f64> {
    let positions = choices.iter().map(|choice| &choice.position);
    let lines = setup.best_lines(&weights.rounded().tables().into(), positions, depth)?;
    let matches =
        lines.iter().zip(choices).filter(|(line, choice)| line.moves.first() == Some(&choice.played));
    Ok(matches.count() as f64 / choices.len() as f64)
}
