//! A table of positive values, coloured by their ratio to the lowest.

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::Ruler;
use super::canvas::{Canvas, INK, Width, lettering};
use super::{Plot, figure};

/// A grid of cells.
pub struct HeatMap {
    pub title: String,
    /// The unit of the values.
    pub unit: String,
    pub column_label: String,
    pub columns: Vec<String>,
    pub row_label: String,
    /// Each cell's value, and whether it has a frame.
    pub rows: Vec<(String, Vec<(f64, bool)>)>,
}

impl Plot for HeatMap {
    fn draw(&self, width: Width) -> Result<String> {
        let values = || self.rows.iter().flat_map(|(_, cells)| cells).map(|&(value, _)| value);
        let low = values().fold(f64::INFINITY, f64::min).max(f64::MIN_POSITIVE);
        let high = values().fold(low, f64::max);
        let heat =
            |value: f64| if high > low { (value.max(low) / low).ln() / (high / low).ln() } else { 0.0 };
        let key = [0.0, 0.25, 0.5, 0.75, 1.0].into_iter().take(if high > low { 5 } else { 1 });
        let key =
            key.map(|heat| (format!("{} {}", figure(low * (high / low).powf(heat)), self.unit), shade(heat)));

        let names: Vec<_> = self.rows.iter().map(|(name, _)| name.clone()).collect();
        let y = (&*self.row_label, Ruler::rows(&names, width));
        let room = width.room(&y);
        let figures_fit = values().all(|value| (figure(value).len() + 1) * self.columns.len() <= room);
        let canvas = Canvas {
            width,
            title: &self.title,
            legend: key.collect(),
            x: (&self.column_label, Ruler::named(&self.columns)),
            y,
            height: (self.rows.len() * 36).max(180) as i32,
            grid: (false, false),
        };
        canvas.svg(|chart| {
            let area = chart.plotting_area();
            for (row, (_, values)) in self.rows.iter().enumerate() {
                for (column, &(value, is_framed)) in values.iter().enumerate() {
                    let (x, y) = (column as f64, row as f64);
                    let cell = |half: f64| [(x - half, y - half), (x + half, y + half)];
                    let ink = if heat(value) > 0.6 { WHITE } else { INK };
                    area.draw(&Rectangle::new(cell(0.5), shade(heat(value)).filled()))?;
                    if is_framed {
                        area.draw(&Rectangle::new(cell(0.46), ink.stroke_width(2)))?;
                    }
                    if figures_fit {
                        area.draw(&Text::new(figure(value), (x, y), lettering(&ink, HPos::Center)))?;
                    }
                }
            }
            Ok(())
        })
    }
}

/// From pale to deep blue as `heat` goes from 0 to 1, so that the order survives a grey print.
fn shade(heat: f64) -> RGBColor {
    let mix = |pale: f64, deep: f64| (pale + (deep - pale) * heat) as u8;
    RGBColor(mix(232.0, 8.0), mix(243.0, 62.0), mix(252.0, 128.0))
}
