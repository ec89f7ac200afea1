//! Axes: what they span, and where their ticks fall.

use std::convert::identity;
use std::ops::Range;

use plotters::coord::ranged1d::{BoldPoints, KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;

use super::canvas::{Width, shorten};
use super::figure;

const TICKS: usize = 8;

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
        let ends = values.filter(|&value| self.holds(value)).map(|value| (value, value));
        let (low, high) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((1.0, 1.0));
        match &self.scale {
            Scale::Linear => {
                let room = if high > low { (high - low) * 0.04 } else { low.abs().max(1.0) * 0.5 };
                Ruler::linear(low - room..high + room)
            }
            Scale::Log => {
                let room = (high / low).powf(0.05).max(1.15);
                Ruler::log(low / room..high * room)
            }
            Scale::Named(names) => Ruler::named(names),
        }
    }
}

/// An axis as the plot library takes it. Its own axes differ in type, and this lets one chart hold any.
#[derive(Clone)]
pub(super) struct Ruler {
    range: Range<f64>,
    /// What is spread evenly along it.
    scale: fn(f64) -> f64,
    ticks: Vec<(f64, String)>,
}

impl Ruler {
    pub fn linear(range: Range<f64>) -> Ruler {
        let ticks = labelled(RangedCoordf64::from(range.clone()).key_points(BoldPoints(TICKS)));
        Ruler { range, scale: identity, ticks }
    }

    fn log(range: Range<f64>) -> Ruler {
        // The library's own ticks begin at the first power of ten, which can leave half of an axis bare.
        let firsts: &[f64] = if range.end > 1000.0 * range.start { &[1.0] } else { &[1.0, 2.0, 5.0] };
        let decades = range.start.log10().floor() as i32..=range.end.log10().floor() as i32;
        let round = decades.flat_map(|decade| firsts.iter().map(move |first| first * 10f64.powi(decade)));
        let ticks = labelled(round.filter(|tick| range.contains(tick)).collect());
        let ticks = if ticks.len() < 3 { Ruler::linear(range.clone()).ticks } else { ticks };
        Ruler { range, scale: f64::ln, ticks }
    }

    /// One slot for each name.
    pub fn named(names: &[String]) -> Ruler {
        Ruler::slots(names, 16)
    }

    /// One slot for each name, with the first on top.
    pub fn rows(names: &[String], width: Width) -> Ruler {
        let slots = Ruler::slots(names, if width == Width::Narrow { 16 } else { 26 });
        Ruler { range: slots.range.end..slots.range.start, ..slots }
    }

    fn slots(names: &[String], letters: usize) -> Ruler {
        let ticks = (0..).zip(names).map(|(slot, name)| (slot.into(), shorten(name, letters)));
        Ruler { range: -0.5..names.len().max(1) as f64 - 0.5, scale: identity, ticks: ticks.collect() }
    }

    /// Without the ticks whose labels would touch the one before, along a side with `room` for so many letters.
    pub fn thinned(mut self, room: usize) -> Ruler {
        let (scale, pitch) = (self.scale, (self.widest_label() + 1) as f64 / room.max(1) as f64);
        let least = pitch * (scale(self.range.end) - scale(self.range.start));
        self.ticks.dedup_by(|(tick, _), (before, _)| scale(*tick) - scale(*before) < least);
        self
    }

    /// The letters in the longest tick label.
    pub fn widest_label(&self) -> usize {
        self.ticks.iter().map(|(_, label)| label.chars().count()).max().unwrap_or(0)
    }
}

/// Ticks that three digits cannot tell apart get more.
fn labelled(ticks: Vec<f64>) -> Vec<(f64, String)> {
    let are_close = ticks.windows(2).any(|pair| figure(pair[0]) == figure(pair[1]));
    ticks
        .into_iter()
        .map(|tick| (tick, if are_close { (tick as f32).to_string() } else { figure(tick) }))
        .collect()
}

impl Ranged for Ruler {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, pixels: (i32, i32)) -> i32 {
        let [start, end, value] = [self.range.start, self.range.end, *value].map(self.scale);
        RangedCoordf64::from(start..end).map(&value, pixels)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_logarithmic_axis_has_each_round_number_once() {
        let labels: Vec<_> = Ruler::log(0.016..1.2).ticks.into_iter().map(|(_, label)| label).collect();
        assert_eq!(labels, ["0.02", "0.05", "0.1", "0.2", "0.5", "1"]);
    }

    #[test]
    fn crowded_labels_are_thinned() {
        let names = ["100", "200", "300", "400", "500"].map(str::to_owned);
        let labels = |room| Ruler::named(&names).thinned(room).ticks.into_iter().map(|(_, label)| label);
        assert!(labels(21).eq(names.clone()));
        assert!(labels(12).eq(["100", "300", "500"]));
    }
}
