//! Area and clock rate without the tools: sums over a chip's traits, fitted to the survey.

use std::sync::OnceLock;

use anyhow::Result;
use search::{Handoff, Machine};

use super::cost::Source;
use super::survey::{self, Role, Row};
use super::{Cost, Device, traits};

const ROUNDS: usize = 2000;
const RIDGE: f64 = 0.1;
/// Assumed: one for each bit of a score. The survey may lack a switch, or lose it in the noise of the mapping.
const LEAST_LUTS_A_SWITCH: f64 = 16.0;

/// What each trait adds to each resource, and to the clock's period in microseconds.
struct Fit {
    area: [Vec<f64>; 4],
    period: Vec<f64>,
}

/// The cost of one of the machine's chips.
pub fn estimate(machine: &Machine, device: &Device) -> Result<Cost> {
    static FIT: OnceLock<Fit> = OnceLock::new();
    let fit = match FIT.get() {
        Some(fit) => fit,
        None => Fit::new(&survey::rows()?).map(|fit| FIT.get_or_init(|| fit))?,
    };
    let traits = traits::of(machine)?;
    let area = fit.area.each_ref().map(|shares| dot(shares, &traits).round() as u64);
    let mhz = device.speed / dot(&fit.period, &traits);
    Ok(Cost::new(area, (mhz * 100.0).round() / 100.0, Source::Estimated, device))
}

/// The cost of all the chips that the machine uses.
pub fn estimate_all(machine: &Machine, device: &Device) -> Result<Cost> {
    match machine.search.handoff {
        Handoff::None => Ok(Cost::new([0; 4], 0.0, Source::Estimated, device)),
        Handoff::Moves => estimate(machine, device),
        _ => Ok(estimate(machine, device)?.times(machine.chip.count, device)),
    }
}

impl Fit {
    fn new(rows: &[Row]) -> Result<Fit> {
        let fitted =
            rows.iter().filter(|row| matches!(row.role, Role::Fitted | Role::Unrouted | Role::Placed));
        let samples: Vec<_> =
            fitted.map(|row| Ok((row, traits::of(&row.machine()?)?))).collect::<Result<_>>()?;
        let mut area: [Vec<f64>; 4] = std::array::from_fn(|resource| {
            let figure = |row: &Row| [row.luts, row.flip_flops, row.brams, row.dsps][resource] as f64;
            least_squares(&samples.iter().map(|(row, traits)| (&traits[..], figure(row))).collect::<Vec<_>>())
        });
        let [luts, ..] = &mut area;
        luts[traits::places_of_switches()].iter_mut().for_each(|luts| *luts = luts.max(LEAST_LUTS_A_SWITCH));
        let timed = samples.iter().filter_map(|(row, traits)| Some((&traits[..], row.mhz?.recip())));
        Ok(Fit { area, period: ridge(&timed.collect::<Vec<_>>()) })
    }
}

/// Few designs have a clock rate. Traits that they do not tell apart share their delay evenly, since each but the
/// first is drawn weakly towards nothing.
fn ridge(samples: &[(&[f64], f64)]) -> Vec<f64> {
    let count = samples.first().map_or(0, |(traits, _)| traits.len());
    let pull = |place: usize| {
        let mut alone = vec![0.0; count];
        alone[place] = RIDGE * samples.iter().map(|(traits, _)| traits[place]).fold(0.0, f64::max);
        alone
    };
    let pulls: Vec<_> = (1..count).map(pull).collect();
    least_squares(
        &samples.iter().copied().chain(pulls.iter().map(|pull| (&pull[..], 0.0))).collect::<Vec<_>>(),
    )
}

/// By coordinate descent, with no share below zero: logic never makes a chip smaller or faster, though the
/// tools' noise can.
fn least_squares(samples: &[(&[f64], f64)]) -> Vec<f64> {
    let mut shares = vec![0.0; samples.first().map_or(0, |(traits, _)| traits.len())];
    let mut misses: Vec<f64> = samples.iter().map(|&(_, figure)| figure).collect();
    let columns: Vec<Vec<f64>> =
        (0..shares.len()).map(|place| samples.iter().map(|(traits, _)| traits[place]).collect()).collect();
    for _ in 0..ROUNDS {
        for (share, column) in shares.iter_mut().zip(&columns) {
            let step = (dot(column, &misses) / dot(column, column).max(f64::MIN_POSITIVE)).max(-*share);
            *share += step;
            misses.iter_mut().zip(column).for_each(|(miss, amount)| *miss -= step * amount);
        }
    }
    shares
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fit_finds_each_share_and_none_below_zero() {
        let shares =
            least_squares(&[(&[1.0, 0.0, 0.0], 10.0), (&[1.0, 2.0, 0.0], 16.0), (&[1.0, 0.0, 1.0], 8.0)]);
        assert!(
            shares.iter().zip([9.0, 3.5, 0.0]).all(|(share, right)| (share - right).abs() < 1e-9),
            "{shares:?}"
        );
    }

    #[test]
    fn traits_that_always_come_together_share_their_delay() {
        let shares = ridge(&[(&[1.0, 0.0, 0.0], 30.0), (&[1.0, 1.0, 4.0], 38.0)]);
        assert!(
            shares.iter().zip([30.0, 4.0, 1.0]).all(|(share, right)| (share - right).abs() < 0.1),
            "{shares:?}"
        );
    }
}
