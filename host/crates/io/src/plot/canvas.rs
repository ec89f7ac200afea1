//! What all plots share: size, colours, title, legend and frame.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::Ruler;

pub const WIDTH: i32 = 760;
/// A generous width for one letter of a label: the viewer's font is unknown.
pub const LETTER: i32 = 8;
pub const INK: RGBColor = RGBColor(34, 34, 34);
const GRID: RGBColor = RGBColor(228, 228, 228);
const MARGIN: i32 = 14;
const LEGEND_ROW: i32 = 20;

pub type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<Ruler, Ruler>>;

/// Okabe and Ito's colours, which colour-blind readers can tell apart, with a grey for their yellow.
pub fn colour(series: usize) -> RGBColor {
    const COLOURS: [(u8, u8, u8); 8] = [
        (0, 114, 178),
        (230, 159, 0),
        (0, 158, 115),
        (213, 94, 0),
        (204, 121, 167),
        (86, 180, 233),
        (0, 0, 0),
        (140, 140, 140),
    ];
    let (red, green, blue) = COLOURS[series % COLOURS.len()];
    RGBColor(red, green, blue)
}

pub fn lettering(colour: &RGBColor, anchor: HPos) -> TextStyle<'_> {
    ("sans-serif", 16).into_font().color(colour).pos(Pos::new(anchor, VPos::Center))
}

/// At most so many letters of a text, on one line. The end of a long name says more than its middle.
pub fn shorten(text: &str, letters: usize) -> String {
    let all: Vec<char> = text.chars().map(|letter| if letter.is_control() { ' ' } else { letter }).collect();
    if all.len() <= letters {
        return all.into_iter().collect();
    }
    let head = letters / 2;
    all[..head].iter().chain(&['…']).chain(&all[all.len() - (letters - head - 1)..]).collect()
}

/// Everything around the data.
pub struct Canvas<'a> {
    pub title: &'a str,
    pub legend: Vec<(String, RGBColor)>,
    pub x: (&'a str, Ruler),
    pub y: (&'a str, Ruler),
    /// The height of the part that holds the data.
    pub height: i32,
    /// Whether ticks run across the data as lines: upright and level.
    pub grid: (bool, bool),
}

impl Canvas<'_> {
    /// Draws the surroundings, lets `paint` draw the data, and returns the SVG.
    pub fn svg(self, paint: impl FnOnce(&mut Chart) -> Result<()>) -> Result<String> {
        let legend = self.place_legend();
        let top = legend.last().map_or(42, |((_, y), ..)| y + LEGEND_ROW);
        let mut svg = String::new();
        {
            let size = (WIDTH as u32, (top + self.height + 56) as u32);
            let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
            area.fill(&WHITE)?;
            let bold = ("sans-serif", 19, FontStyle::Bold).into_font().color(&INK);
            area.draw_text(&shorten(self.title, 84), &bold, (MARGIN, 12))?;
            for ((x, y), name, colour) in legend {
                area.draw(&Rectangle::new([(x, y - 6), (x + 12, y + 6)], colour.filled()))?;
                area.draw_text(&name, &lettering(&INK, HPos::Left), (x + 18, y))?;
            }
            paint(&mut self.frame(&area, top)?)?;
            area.present()?;
        }
        Ok(svg)
    }

    /// The legend runs in rows above the data, so it never hides any.
    fn place_legend(&self) -> Vec<((i32, i32), String, RGBColor)> {
        let (mut x, mut y) = (MARGIN, 46);
        let entries = self.legend.iter().map(|(name, colour)| {
            let name = shorten(name, 60);
            let width = 28 + LETTER * name.chars().count() as i32;
            if x + width > WIDTH {
                (x, y) = (MARGIN, y + LEGEND_ROW);
            }
            x += width;
            ((x - width, y), name, *colour)
        });
        entries.collect()
    }

    fn frame<'a, 'b>(self, area: &'a DrawingArea<SVGBackend<'b>, Shift>, top: i32) -> Result<Chart<'a, 'b>> {
        let ((x_label, x), (y_label, y)) = (self.x, self.y);
        let y_room = 16 + LETTER * y.widest_label() as i32 + if y_label.is_empty() { 0 } else { 24 };
        let mut chart = ChartBuilder::on(area)
            .margin_top(top)
            .margin_left(MARGIN)
            .margin_right(MARGIN.max(LETTER * x.widest_label() as i32 / 2) + 6)
            .margin_bottom(8)
            .x_label_area_size(48)
            .y_label_area_size(y_room)
            .build_cartesian_2d(x, y)?;
        let mut mesh = chart.configure_mesh();
        if !self.grid.0 {
            mesh.disable_x_mesh();
        }
        if !self.grid.1 {
            mesh.disable_y_mesh();
        }
        let font = ("sans-serif", 16).into_font().color(&INK);
        mesh.bold_line_style(GRID).axis_style(INK).label_style(font.clone()).axis_desc_style(font);
        mesh.x_desc(shorten(x_label, 80)).y_desc(shorten(y_label, (self.height / 7) as usize)).draw()?;
        Ok(chart)
    }
}
