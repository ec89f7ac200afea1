//! The report's plots of strength, and of what silicon buys.

use anyhow::Result;

use super::figures::{Figure, by_time};
use super::findings::Findings;
use crate::sweep::{Basis, Summary};
use plywire_io::plot::{Axis, LinePlot, Mark, Series};

/// The most points beside the front that its plot shows.
const MOST_DOTS: usize = 500;

impl Findings<'_> {
    pub(super) fn strength_figures(&self) -> Result<Vec<Figure>> {
        let (key, best) = (self.other_keys().next(), &self.points[self.best]);
        let plot = |name, title, about: &str, mark| {
            let y = Axis::linear("Elo against the base machine");
            let plot = LinePlot::new(title, self.split_axis(), y, self.series(key, mark));
            Figure::new(name, &plot, format!("{about}, with 95% intervals{}.", self.held(self.best, key)))
        };
        let games =
            best.elo.map(|_| plot("elo", "Strength in games", "Games on the simulated clock", by_games));
        let about = "Predicted from moves in equal simulated time";
        let moves = best.prediction.map(|_| plot("predicted-elo", "Predicted strength", about, by_moves));
        games.into_iter().chain(moves).collect()
    }

    /// The measure of the ranking against area.
    pub(super) fn front_figures(&self) -> Result<Vec<Figure>> {
        let Some(silicon) = &self.specification.silicon else { return Ok(Vec::new()) };
        let (title, y, mark): (_, _, fn(f64, &Summary) -> Mark) = match self.basis() {
            Basis::Time => ("Time against area", Axis::log("typical simulated seconds"), by_time),
            Basis::PredictedElo => ("Predicted strength against area", Axis::linear("Elo"), by_moves),
            Basis::Elo => ("Strength against area", Axis::linear("Elo"), by_games),
        };
        let marks = |points: &[usize]| -> Vec<Mark> {
            let areas = points.iter().filter_map(|&point| Some((self.area(point)?, &self.points[point])));
            areas.map(|(area, point)| mark(100.0 * area, point)).collect()
        };
        let front = self.front();
        let others = self.order().into_iter().filter(|point| !front.contains(point)).take(MOST_DOTS);
        let (fitting, too_large): (Vec<_>, Vec<_>) = others.partition(|&point| self.points[point].fits());
        let mut series = vec![Series::new("the front", marks(&front))];
        for (name, points) in [("other points", fitting), ("too large", too_large)] {
            series.extend((!points.is_empty()).then(|| Series::new(name, marks(&points)).dots()));
        }
        let x = Axis::linear(format!("% of the fullest resource of {}", silicon.device.name));
        let caption = "Each point of the front measured better than every smaller one. The table lists them.";
        Ok(vec![Figure::new("front", &LinePlot::new(title, x, y, series), caption)?])
    }
}

fn by_moves(x: f64, point: &Summary) -> Mark {
    point.prediction.map_or(Mark::new(x, f64::NAN), |found| Mark { x, y: found.elo })
}

fn by_games(x: f64, point: &Summary) -> Mark {
    point.elo.map_or(Mark::new(x, f64::NAN), |elo| Mark { x, y: elo.interval() })
}
