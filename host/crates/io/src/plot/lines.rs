//! Line plots, with error bars.

use anyhow::Result;
use plotters::element::DashedPathElement;
use plotters::prelude::*;

use super::canvas::{Canvas, Chart, Width, colour};
use super::{Axis, Plot};
use crate::interval::Interval;

/// One measurement, with a bar for its interval.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub x: f64,
    pub y: Interval,
}

impl Mark {
    /// A mark without a bar.
    pub fn new(x: f64, y: f64) -> Mark {
        Mark { x, y: Interval::around(y, f64::INFINITY) }
    }
}

/// A named line through some marks.
#[derive(Clone, Debug)]
pub struct Series {
    name: String,
    marks: Vec<Mark>,
    stroke: Stroke,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Stroke {
    Solid,
    Dashed,
    Dots,
}

impl Series {
    /// A series with an empty name stays out of the legend.
    pub fn new(name: impl Into<String>, marks: impl IntoIterator<Item = Mark>) -> Series {
        Series { name: name.into(), marks: marks.into_iter().collect(), stroke: Stroke::Solid }
    }

    /// The series as a dashed line without dots: a yardstick, not a measurement.
    pub fn dashed(self) -> Series {
        Series { stroke: Stroke::Dashed, ..self }
    }

    /// The marks alone, with no line between them.
    pub fn dots(self) -> Series {
        Series { stroke: Stroke::Dots, ..self }
    }
}

/// Lines over two axes.
pub struct LinePlot {
    title: String,
    x: Axis,
    y: Axis,
    series: Vec<Series>,
}

impl LinePlot {
    pub fn new(title: impl Into<String>, x: Axis, y: Axis, mut series: Vec<Series>) -> LinePlot {
        for line in &mut series {
            line.marks.retain(|mark| x.holds(mark.x) && y.holds(mark.y.value));
        }
        LinePlot { title: title.into(), x, y, series }
    }

    /// The plot as a file of its own.
    pub fn svg(&self) -> Result<String> {
        self.draw(Width::Wide)
    }

    fn colour(&self, index: usize) -> RGBColor {
        if self.series[index].stroke == Stroke::Dashed { RGBColor(120, 120, 120) } else { colour(index) }
    }

    fn draw_series(&self, chart: &mut Chart, index: usize) -> Result<()> {
        let (series, colour) = (&self.series[index], self.colour(index));
        let area = chart.plotting_area().strip_coord_spec();
        let (left, top) = area.get_base_pixel();
        // Lines with bars stand a little apart, or one bar would hide the others.
        let has_bars = series.marks.iter().any(|mark| mark.y.ends().is_some());
        let solid = self.series.iter().filter(|series| series.stroke == Stroke::Solid).count() as i32;
        let shift =
            if has_bars && series.stroke == Stroke::Solid { 4 * index as i32 - 2 * (solid - 1) } else { 0 };
        let pixel = |x: f64, y: f64| {
            let (x, y) = chart.backend_coord(&(x, y));
            (x - left + shift, y - top)
        };
        let path: Vec<_> = series.marks.iter().map(|mark| pixel(mark.x, mark.y.value)).collect();
        if series.stroke == Stroke::Dashed {
            return Ok(area.draw(&DashedPathElement::new(path, 6, 5, colour.stroke_width(2)))?);
        }
        for &Mark { x, y } in
            series.marks.iter().filter(|mark| self.y.holds(mark.y.low) && self.y.holds(mark.y.high))
        {
            area.draw(&PathElement::new([pixel(x, y.low), pixel(x, y.high)], colour.mix(0.55)))?;
        }
        if series.stroke == Stroke::Solid {
            area.draw(&PathElement::new(path.clone(), colour.stroke_width(2)))?;
        }
        if path.len() <= 60 || series.stroke == Stroke::Dots {
            path.iter().try_for_each(|&centre| area.draw(&Circle::new(centre, 3, colour.filled())))?;
        }
        Ok(())
    }
}

impl Plot for LinePlot {
    fn draw(&self, width: Width) -> Result<String> {
        let marks = || self.series.iter().flat_map(|series| &series.marks);
        let heights = marks().flat_map(|Mark { y, .. }| [y.low, y.value, y.high]);
        let named = self.series.iter().enumerate().filter(|(_, series)| !series.name.is_empty());
        let canvas = Canvas {
            width,
            title: &self.title,
            legend: named.map(|(index, series)| (series.name.clone(), self.colour(index))).collect(),
            x: (&self.x.label, self.x.fit(marks().map(|mark| mark.x))),
            y: (&self.y.label, self.y.fit(heights)),
            height: 320,
            grid: (false, true),
        };
        canvas.svg(|chart| (0..self.series.len()).try_for_each(|index| self.draw_series(chart, index)))
    }
}
