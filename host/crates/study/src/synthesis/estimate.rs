//! Area and clock rate without the tools: sums over a chip's traits, fitted to the survey.

use std::sync::OnceLock;

use anyhow::Result;
use search::{Handoff, Machine};

use super::cost::Source;
use super::survey::{self, Role, Row};
use super::traits::{self, Traits};
use super::{Cost, Device};

const ROUNDS: usize = 2000;
const RIDGE: f64 = 0.1;
/// Assumed: one for each bit of a score. The survey may lack a switch, or lose it in the noise of the mapping.
const LEAST_LUTS_A_SWITCH: f64 = 16.0;

/// What each trait adds to each resource, and to the clock's period in microseconds.
struct Fit {
    area: [Vec<f64>; 4],
    period: Vec<f64>,
}

/// The cost of so many of the machine's chips, of which each two share their network's weights.
pub fn estimate(machine: &Machine, chips: u32, device: &Device) -> Result<Cost> {
    static FIT: OnceLock<Fit> = OnceLock::new();
    let fit = match FIT.get() {
        Some(fit) => fit,
        None => Fit::new(&survey::rows()?).map(|fit| FIT.get_or_init(|| fit))?,
    };
    let Traits { amounts, counted, shared_blocks, .. } = traits::of(machine)?;
    let (lut_ratio, speed) = device.part().map_or((1.0, 1.0), |part| (part.lut_ratio(), part.speed()));
    let [luts, flip_flops, brams, dsps] =
        std::array::from_fn(|resource| dot(&fit.area[resource], &amounts) + counted[resource] as f64);
    let [luts, flip_flops, brams, dsps] =
        [luts * lut_ratio, flip_flops, brams, dsps].map(|amount| amount.round() as u64 * u64::from(chips));
    let area = [luts, flip_flops, brams - u64::from(chips / 2) * shared_blocks as u64, dsps];
    let mhz = device.speed * speed / dot(&fit.period, &amounts);
    Ok(Cost::new(area, (mhz * 100.0).round() / 100.0, Source::Estimated, device))
}

/// The cost of all the chips that the machine uses.
pub fn estimate_all(machine: &Machine, device: &Device) -> Result<Cost> {
    match chips_used(machine) {
        0 => Ok(Cost::new([0; 4], 0.0, Source::Estimated, device)),
        chips => estimate(machine, chips, device),
    }
}

pub fn chips_used(machine: &Machine) -> u32 {
    match machine.search.handoff {
        Handoff::None => 0,
        Handoff::Moves => 1,
        _ => machine.chip.count,
    }
}

impl Fit {
    fn new(rows: &[Row]) -> Result<Fit> {
        let fitted = rows.iter().filter(|row| matches!(row.role, Role::Fitted | Role::Unrouted));
        let samples: Vec<_> =
            fitted.map(|row| Ok((row, traits::of(&row.machine()?)?))).collect::<Result<_>>()?;
        let mut area: [Vec<f64>; 4] = std::array::from_fn(|resource| {
            // Where a network's share is counted, the survey's networks have nothing to add.
            let telling =
                samples.iter().filter(|(_, traits)| !traits.has_network || traits.counted[resource] == 0);
            let rest = |row: &Row, traits: &Traits| {
                [row.luts, row.flip_flops, row.brams, row.dsps][resource] as f64
                    - traits.counted[resource] as f64
            };
            least_squares(
                &telling.map(|(row, traits)| (&traits.amounts[..], rest(row, traits))).collect::<Vec<_>>(),
            )
        });
        let [luts, ..] = &mut area;
        luts[traits::places_of_switches()].iter_mut().for_each(|luts| *luts = luts.max(LEAST_LUTS_A_SWITCH));
        let timed = samples.iter().filter_map(|(row, traits)| Some((&traits.amounts[..], row.mhz?.recip())));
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
