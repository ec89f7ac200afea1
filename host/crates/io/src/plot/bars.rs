//! Level bars in labelled rows.

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::Ruler;
use super::canvas::{Canvas, INK, Width, colour, lettering};
use super::{Plot, figure};

/// Rows of bars, each with its value beside it.
pub struct BarPlot {
    pub title: String,
    /// What the bars' length measures, with its unit.
    pub measure: String,
    /// What the rows are.
    pub row_label: String,
    /// The names of the bars in each row. Empty where a row has one bar.
    pub parts: Vec<String>,
    pub rows: Vec<(String, Vec<f64>)>,
}

impl Plot for BarPlot {
    fn draw(&self, width: Width) -> Result<String> {
        let names: Vec<String> = self.rows.iter().map(|(name, _)| name.clone()).collect();
        let longest = self.rows.iter().flat_map(|(_, values)| values).copied().fold(0.0, f64::max);
        let parts = self.parts.len().max(1);
        let y = (&*self.row_label, Ruler::rows(&names, width));
        // The longest bar leaves room for its value.
        let room = width.room(&y) as f64;
        let end = longest * room / (room - 5.0).max(1.0);
        let canvas = Canvas {
            width,
            title: &self.title,
            legend: self.parts.iter().enumerate().map(|(part, name)| (name.clone(), colour(part))).collect(),
            x: (&self.measure, Ruler::linear(0.0..if longest > 0.0 { end } else { 1.0 })),
            y,
            height: (self.rows.len() * (parts * 20 + 4)).max(160) as i32,
            grid: (false, false),
        };
        let thickness = 0.86 / parts as f64;
        canvas.svg(|chart| {
            let area = chart.plotting_area();
            for (row, (_, values)) in self.rows.iter().enumerate() {
                for (part, &value) in values.iter().enumerate() {
                    let top = row as f64 - 0.43 + thickness * part as f64;
                    area.draw(&Rectangle::new(
                        [(0.0, top), (value, top + thickness)],
                        colour(part).filled(),
                    ))?;
                    let label = Text::new(figure(value), (5, 0), lettering(&INK, HPos::Left));
                    area.draw(&(EmptyElement::at((value, top + thickness / 2.0)) + label))?;
                }
            }
            Ok(())
        })
    }
}
