//! Axes: what they span, and where their ticks fall.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use super::canvas::shorten;
use super::figure;

/// A labelled axis. It takes its range from the data.
#[derive(Clone, Debug)]
pub struct Axis {
    pub(super) label: String,
    scale: Scale,
}

#[derive(Clone, Debug)]
enum Scale {
    Linear,
    Log,
    Named(Vec<String>),
}

impl Axis {
    /// An evenly divided axis. The label should name the unit.
    pub fn linear(label: impl Into<String>) -> Axis {
        Axis { label: label.into(), scale: Scale::Linear }
    }

    /// An axis of equal ratios, which holds positive values only.
    pub fn log(label: impl Into<String>) -> Axis {
        Axis { label: label.into(), scale: Scale::Log }
    }

    /// An axis on which 0, 1, 2, ... stand for the names.
    pub fn named(label: impl Into<String>, names: Vec<String>) -> Axis {
        Axis { label: label.into(), scale: Scale::Named(names) }
    }

    pub(super) fn holds(&self, value: f64) -> bool {
        value.is_finite() && (value > 0.0 || !matches!(self.scale, Scale::Log))
    }

    /// The axis stretched over some values, with a little room at both ends.
    pub(super) fn fit(&self, values: impl Iterator<Item = f64>) -> Ruler {
        let held = values.filter(|&value| self.holds(value));
        let ends = held.fold(None, |ends, value| match ends {
            Some((low, high)) => Some((value.min(low), value.max(high))),
            None => Some((value, value)),
        });
        let (low, high) = ends.unwrap_or((1.0, 1.0));
        match &self.scale {
            Scale::Linear => {
                let room = if high > low { (high - low) * 0.04 } else { low.abs().max(1.0) * 0.5 };
                Ruler::linear(low - room..high + room)
            }
            Scale::Log => {
                let room = (high / low).powf(0.05).max(1.15);
                Ruler::log(low / room..high * room)
            }
            Scale::Named(names) => Ruler::named(names, 84),
        }
    }
}

/// An axis with its range and ticks settled.
#[derive(Clone)]
pub(super) struct Ruler {
    range: Range<f64>,
    log: bool,
    ticks: Vec<(f64, String)>,
}

impl Ruler {
    pub fn linear(range: Range<f64>) -> Ruler {
        let ticks = even_ticks(&range);
        Ruler { range, log: false, ticks }
    }

    fn log(range: Range<f64>) -> Ruler {
        let decades = (range.end / range.start).log10();
        let multiples: &[f64] = if decades > 3.0 { &[1.0] } else { &[1.0, 2.0, 5.0] };
        let powers = range.start.log10().floor() as i32..=range.end.log10().ceil() as i32;
        let mut ticks: Vec<_> = powers
            .step_by((decades / 8.0) as usize + 1)
            .flat_map(|power| multiples.iter().map(move |multiple| multiple * 10f64.powi(power)))
            .filter(|tick| range.contains(tick))
            .map(|tick| (tick, figure(tick)))
            .collect();
        if ticks.len() < 3 {
            ticks = even_ticks(&range);
        }
        Ruler { range, log: true, ticks }
    }

    /// One slot for each name, along a side with `room` for so many letters. Crowded names are thinned.
    pub fn named(names: &[String], room: usize) -> Ruler {
        let widest = names.iter().map(|name| name.chars().count().min(16)).max().unwrap_or(0);
        let stride = (names.len() * (widest + 2)).div_ceil(room).max(1);
        Ruler::slots(names.iter().map(|name| shorten(name, 16)).collect(), stride)
    }

    /// One slot for each name, with the first on top.
    pub fn rows(names: &[String]) -> Ruler {
        let mut ruler = Ruler::slots(names.iter().map(|name| shorten(name, 26)).collect(), 1);
        ruler.range = ruler.range.end..ruler.range.start;
        ruler
    }

    fn slots(names: Vec<String>, stride: usize) -> Ruler {
        let range = -0.5..names.len().max(1) as f64 - 0.5;
        let ticks = names.into_iter().enumerate().step_by(stride).map(|(slot, name)| (slot as f64, name));
        Ruler { range, log: false, ticks: ticks.collect() }
    }

    /// The letters in the longest tick label.
    pub fn widest_label(&self) -> usize {
        self.ticks.iter().map(|(_, label)| label.chars().count()).max().unwrap_or(0)
    }
}

fn even_ticks(range: &Range<f64>) -> Vec<(f64, String)> {
    let least = (range.end - range.start) / 7.0;
    let power = least.log10().floor();
    let steps = [1.0, 2.0, 5.0, 10.0].map(|multiple| multiple * 10f64.powf(power));
    let step = steps.into_iter().find(|&step| step >= least).unwrap_or(least);
    let decimals = (-step.log10().floor()).max(0.0) as usize;
    let close = range.start.abs().max(range.end.abs()) >= step * 100.0;
    ((range.start / step).ceil() as i64..=(range.end / step).floor() as i64)
        .map(|index| index as f64 * step)
        .map(|tick| (tick, if close || decimals > 0 { format!("{tick:.decimals$}") } else { figure(tick) }))
        .collect()
}

impl Ranged for Ruler {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let place = |value: f64| if self.log { value.ln() } else { value };
        let (start, end) = (place(self.range.start), place(self.range.end));
        from + (f64::from(to - from) * (place(*value) - start) / (end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let wanted = !hint.weight().allow_light_points();
        self.ticks.iter().filter(|_| wanted).map(|&(tick, _)| tick).collect()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Ruler {
    fn format_ext(&self, value: &f64) -> String {
        let tick = self.ticks.iter().find(|(tick, _)| tick == value);
        tick.map(|(_, label)| label.clone()).unwrap_or_default()
    }
}
