//! Deep Thought's fast tuner: least squares on the masters' choices against their alternatives.
//!
//! Every move of a position is searched shallowly and stands for the terms of its best leaf. The master's move
//! is aimed up by a push, and each of the n rivals that it does not clearly beat down by an nth of it. Since
//! new weights choose new leaves, this is repeated.

use anyhow::Result;
use chipsim::evaluation::Units;
use chipsim::{Score, Window};
use shakmaty::Position;

use super::data::Split;
use super::data::choices::Choice;
use super::fit::{Freedom, Normal, Row, Vector};
use super::probe::Probe;
use super::report::{Measure, Report};
use super::{Destination, Setup};
use plywire_io::{output, workers};
use search::weights::{Weights, features};

/// Half a pawn. A wider gap between two moves is tactics, which say nothing about the weights.
const MARGIN: i32 = 50;
/// An alternative is a rival until the master's move leads it by this much.
const CLEAR_LEAD: i32 = 20;
/// Holds back weights that few positions speak for, as this many rows that ask for no change would.
const DAMPING: f64 = 30.0;

/// How the fit is made.
pub struct Method {
    /// The plies searched after each move, before the captures.
    pub depth: i32,
    /// How far a master's move is aimed up in one round, in centipawns.
    pub push: f64,
    /// Features and phases that stay as they are.
    pub kept: Vec<(usize, usize)>,
}

/// The master's move beside its alternatives.
#[derive(Default)]
struct Comparison {
    /// 1 if the master's move scores best, shared equally with any that tie.
    agreement: f64,
    /// The master's terms less those of each rival.
    rivals: Vec<Row>,
    /// The same for the other alternatives within the margin.
    beaten: Vec<Row>,
}

pub fn tune(
    setup: &Setup,
    method: &Method,
    data: &Split<Choice>,
    destination: Destination,
) -> Result<Report> {
    let mut report = Report::new("masters", Measure::Agreement, data.counts, destination);
    let freedom = Freedom::named(setup.units(), &method.kept, DAMPING);
    let mut weights = setup.start.clone();
    for round in 0..=setup.rounds {
        let mut normal = Normal::new();
        let training = survey(setup, method, &weights, &data.training, Some(&mut normal))?;
        report.record(&weights, training, survey(setup, method, &weights, &data.held_out, None)?)?;
        if round < setup.rounds {
            let solved = normal.solve(&freedom, &weights, &weights)?;
            weights = keep_spread(&normal, &freedom, &weights, solved).rounded();
        }
    }
    report.finish(&weights)
}

/// The agreement on some choices. Their equations go to `normal`.
fn survey(
    setup: &Setup,
    method: &Method,
    weights: &Weights,
    choices: &[Choice],
    mut normal: Option<&mut Normal>,
) -> Result<f64> {
    let (units, tables, mut agreement) = (setup.units(), weights.tables(), 0.0);
    workers::share(
        (&output::progress(choices.len() as u64, "comparing moves"), setup.concurrency),
        choices,
        || Ok(Probe::new(units, &tables)),
        |probe, choice| Ok(compare(probe, choice, method.depth, units)),
        |comparison| {
            agreement += comparison.agreement;
            if let Some(normal) = &mut normal {
                // Each position weighs the same, however many moves it has.
                let (rivals, beaten) = (comparison.rivals.len() as f64, comparison.beaten.len() as f64);
                let widening = method.push + method.push / rivals;
                comparison.rivals.iter().for_each(|row| normal.add(row, widening, 1.0 / rivals));
                comparison.beaten.iter().for_each(|row| normal.add(row, 0.0, 1.0 / beaten));
            }
            Ok(())
        },
    )?;
    Ok(agreement / choices.len() as f64)
}

fn compare(probe: &mut Probe, choice: &Choice, depth: i32, units: Units) -> Comparison {
    let Choice { position, played } = choice;
    let master = probe.after(position, *played, depth, Window::FULL);
    let master_terms = master.leaf.map(|leaf| Vector::of(&leaf, position.turn(), units));
    let window = Window { alpha: master.score - (MARGIN + 1), beta: master.score + (MARGIN + 1) };
    let (mut comparison, mut best, mut ties) = (Comparison::default(), -Score::INFINITE, 0);
    for alternative in position.legal_moves().into_iter().filter(|other| other != played) {
        let found = probe.after(position, alternative, depth, window);
        best = best.max(found.score);
        ties += i32::from(found.score == master.score);
        let lead = master.score.0 - found.score.0;
        if let (Some(terms), Some(leaf), true) = (&master_terms, found.leaf, lead.abs() <= MARGIN) {
            let rows = if lead < CLEAR_LEAD { &mut comparison.rivals } else { &mut comparison.beaten };
            rows.push(terms.minus(&Vector::of(&leaf, position.turn(), units)));
        }
    }
    comparison.agreement = if best > master.score { 0.0 } else { 1.0 / f64::from(1 + ties) };
    comparison
}

/// The easiest way to narrow the gaps to better-scoring rivals is to shrink every weight. So the positional
/// weights are scaled back up until they spread the moves as widely as they did before.
fn keep_spread(normal: &Normal, freedom: &Freedom, before: &Weights, solved: Weights) -> Weights {
    let scaled = |weights: &Weights, factor| freedom.scaled(weights, features::MATERIAL, factor);
    let spread = |weights: &Weights| {
        let positional = weights.combined(&scaled(weights, 0.0), |all, rest| all - rest);
        normal.spread(&positional.expanded())
    };
    let (old, new) = (spread(before), spread(&solved));
    if new > 0.0 && new < old { scaled(&solved, old / new) } else { solved }
}
