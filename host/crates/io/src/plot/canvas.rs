//! What all plots share: size, colours, title, legend and frame.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::Ruler;

/// A generous width for one letter of a label: the viewer's font is unknown.
pub const LETTER: i32 = 8;
pub const INK: RGBColor = RGBColor(34, 34, 34);
const GRID: RGBColor = RGBColor(228, 228, 228);
const MARGIN: i32 = 14;
const ROW: i32 = 20;
/// The most rows of a title or of an axis's label.
const MOST_ROWS: usize = 3;

/// A plot's width in pixels. It is laid out anew for a telephone, since shrinking it would shrink its letters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Width {
    Wide = 760,
    Narrow = 320,
}

impl Width {
    /// The letters that fit across the plot.
    fn letters(self) -> usize {
        ((self as i32 - 2 * MARGIN) / LETTER) as usize
    }

    /// The letters that fit across the data, beside an upright axis.
    pub(super) fn room(self, y: &(&str, Ruler)) -> usize {
        self.letters().saturating_sub((axis_width(y) / LETTER) as usize + 1)
    }
}

fn axis_width((label, ruler): &(&str, Ruler)) -> i32 {
    12 + LETTER * ruler.widest_label() as i32 + if label.is_empty() { 0 } else { 20 }
}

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

/// A text in rows of at most so many letters.
fn wrap(text: &str, letters: usize) -> Vec<String> {
    let mut rows: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        let is_full = rows.len() == MOST_ROWS;
        match rows.last_mut() {
            Some(row) if is_full || row.chars().count() + word.chars().count() < letters => {
                *row += &format!(" {word}");
            }
            _ => rows.push(word.to_owned()),
        }
    }
    rows.iter().map(|row| shorten(row, letters)).collect()
}

/// Everything around the data.
pub struct Canvas<'a> {
    pub width: Width,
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
        let (width, letters) = (self.width as i32, self.width.letters());
        let (title, x_label) = (wrap(self.title, letters * 5 / 6), wrap(self.x.0, letters));
        let below_title = 22 + ROW * title.len() as i32;
        let legend = self.place_legend(below_title + 4);
        let top = legend.last().map_or(below_title, |((_, y), ..)| y + ROW);
        let below_axis = top + self.height + 28;
        let mut svg = String::new();
        {
            let size = (width as u32, (below_axis + ROW * x_label.len() as i32 + 8) as u32);
            let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
            area.fill(&WHITE)?;
            let bold = ("sans-serif", 19, FontStyle::Bold).into_font().color(&INK);
            for (row, text) in (0..).zip(title) {
                area.draw_text(&text, &bold, (MARGIN, 12 + ROW * row))?;
            }
            for (row, text) in (0..).zip(x_label) {
                area.draw_text(
                    &text,
                    &lettering(&INK, HPos::Center),
                    (width / 2, below_axis + 10 + ROW * row),
                )?;
            }
            for ((x, y), name, colour) in legend {
                area.draw(&Rectangle::new([(x, y - 6), (x + 12, y + 6)], colour.filled()))?;
                area.draw_text(&name, &lettering(&INK, HPos::Left), (x + 18, y))?;
            }
            paint(&mut self.frame(&area.split_vertically(below_axis).0, top)?)?;
            area.present()?;
        }
        Ok(svg)
    }

    /// The legend runs in rows above the data, so it never hides any.
    fn place_legend(&self, top: i32) -> Vec<((i32, i32), String, RGBColor)> {
        let (mut x, mut y) = (MARGIN, top);
        let entries = self.legend.iter().map(|(name, colour)| {
            let name = shorten(name, self.width.letters().min(63) - 3);
            let width = 28 + LETTER * name.chars().count() as i32;
            if x + width > self.width as i32 {
                (x, y) = (MARGIN, y + ROW);
            }
            x += width;
            ((x - width, y), name, *colour)
        });
        entries.collect()
    }

    fn frame<'a, 'b>(self, area: &'a DrawingArea<SVGBackend<'b>, Shift>, top: i32) -> Result<Chart<'a, 'b>> {
        let (x, y_room) = (self.x.1.thinned(self.width.room(&self.y)), axis_width(&self.y));
        let (y_label, y) = self.y;
        let mut chart = ChartBuilder::on(area)
            .margin_top(top)
            .margin_left(MARGIN)
            .margin_right(MARGIN.max(LETTER * x.widest_label() as i32 / 2) + 6)
            .x_label_area_size(28)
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
        mesh.y_desc(shorten(y_label, (self.height / 7) as usize)).draw()?;
        Ok(chart)
    }
}
