//! SVG plots that stand alone or sit inside a page.

mod axis;
mod bars;
mod canvas;
mod heat_map;
mod lines;

pub use axis::Axis;
pub use bars::BarPlot;
pub use canvas::Width;
pub use heat_map::HeatMap;
pub use lines::{LinePlot, Mark, Series};

/// Something that can be drawn as SVG.
pub trait Plot {
    fn draw(&self, width: Width) -> anyhow::Result<String>;
}

/// A number to three significant digits, with thousands grouped and no exponent.
pub fn figure(value: f64) -> String {
    if value == 0.0 || !value.is_finite() {
        return value.abs().to_string();
    }
    let rounded: f64 = format!("{:.2e}", value.abs()).parse().unwrap_or_default();
    let text = if rounded < 1000.0 { rounded.to_string() } else { crate::output::grouped(rounded) };
    if value < 0.0 { format!("-{text}") } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_have_three_digits() {
        let cases =
            [(0.0, "0"), (0.012_345, "0.0123"), (-2.5, "-2.5"), (999.7, "1,000"), (1_234_567.0, "1,230,000")];
        for (value, text) in cases {
            assert_eq!(figure(value), text);
        }
    }

    fn plot(name: &str, marks: Vec<Mark>) -> String {
        let (x, y) = (Axis::linear("plies"), Axis::log("seconds"));
        LinePlot::new(name, x, y, vec![Series::new(name, marks)]).svg().unwrap()
    }

    #[test]
    fn names_stay_text() {
        let svg = plot("<script>", vec![Mark::new(1.0, 2.0)]);
        assert!(svg.contains("&lt;script&gt;") && !svg.contains("<script>"));
    }

    #[test]
    fn marks_that_an_axis_cannot_hold_are_left_out() {
        let marks = [0.0, f64::NAN, f64::INFINITY, 3.0].map(|y| Mark::new(1.0, y));
        assert_eq!(plot("a", marks.to_vec()).matches("<circle").count(), 1);
        assert_eq!(plot("a", Vec::new()).matches("<circle").count(), 0);
    }
}
