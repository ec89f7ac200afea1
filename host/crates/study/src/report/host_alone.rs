//! The report's first question: whether the best point beats its host alone, and where a chip starts to pay.

use anyhow::Result;
use serde_json::{Value, json};

use super::figures::Figure;
use super::findings::{Findings, thin};
use super::json::with_ends;
use crate::sweep::{Basis, Gain};
use plywire_io::output::grouped;
use plywire_io::plot::{Axis, LinePlot, Mark, Series, figure};

const CLOCK: &str = "chip.clock_mhz";
const LATENCY: &str = "link.latency_us";
const MOST_PANELS: usize = 6;
const MOST_LINES: usize = 7;

impl Gain {
    /// Whether the point is the better one, unless that is within the noise.
    fn beats_host(&self) -> Option<bool> {
        let even = if self.basis == Basis::Time { 1.0 } else { 0.0 };
        let [low, high] = self.amount.ends().filter(|_| self.has_chip)?;
        (low > even || high < even).then_some(low > even)
    }
}

impl Findings<'_> {
    /// Whether the best point beats its host alone, by how much, and what that host was.
    pub fn host_verdict(&self) -> String {
        let gain = &self.results.gain;
        let (amount, trials) = (gain.amount, grouped(gain.trials as f64));
        let finding = match gain.beats_host() {
            _ if !gain.has_chip => return "The best point uses no chip: it is a host alone.".to_owned(),
            Some(true) => "beats its host alone",
            Some(false) => "loses to its host alone",
            None => "cannot be told from its host alone",
        };
        let measure = match gain.basis {
            Basis::Time => format!(
                "it reaches depth {} at {} times the speed{}, over {trials} position{}",
                self.specification.depth,
                figure(amount.value),
                amount.ends().map_or(String::new(), |[low, high]| format!(
                    " ({} to {})",
                    figure(low),
                    figure(high)
                )),
                if gain.trials == 1 { "" } else { "s" },
            ),
            Basis::PredictedElo => format!("its moves in {trials} positions predict {amount} Elo against it"),
            Basis::Elo => format!("it scored {amount} Elo against it, in {trials} games"),
        };
        let host = match &gain.settings[..] {
            [] => String::new(),
            settings => format!(" The host alone has {}.", list(settings)),
        };
        format!("The best point {finding}: {measure}.{host}")
    }

    /// The keys in which every point differs from the machine that the study is named after.
    pub fn overrides(&self) -> Option<String> {
        let plan = &self.results.folder.plan;
        let mut parts = Vec::new();
        parts.extend(Some(list(&plan.settings())).filter(|list| !list.is_empty()));
        parts.extend(
            self.clock_device().map(|device| format!("{CLOCK} by each point's estimate for {device}")),
        );
        (!parts.is_empty())
            .then(|| format!("These keys of {} were overridden: {}.", plan.name, parts.join(", and ")))
    }

    fn clock_device(&self) -> Option<&str> {
        let silicon = self.specification.silicon.as_ref().filter(|silicon| !silicon.keeps_clock)?;
        Some(&silicon.device.name)
    }

    pub(super) fn overridden_keys(&self) -> Vec<String> {
        let settings = self.results.folder.plan.settings();
        let keys = settings.iter().filter_map(|setting| Some(setting.split_once('=')?.0.trim()));
        keys.chain(self.clock_device().map(|_| CLOCK)).map(str::to_owned).collect()
    }

    pub(super) fn host_fields(&self) -> Value {
        let gain = &self.results.gain;
        let mut fields = json!({
            "answer": self.host_verdict(),
            "is_beaten": gain.beats_host(),
            "compared_by": gain.basis,
            "trials": gain.trials,
            "settings": gain.settings,
        });
        with_ends("gain", gain.amount).into_iter().for_each(|(name, value)| fields[name] = value);
        fields
    }

    pub(super) fn evaluation_warning(&self) -> Option<String> {
        let gain = &self.results.gain;
        (gain.has_chip && gain.has_untried_evaluations).then(|| {
            "The host alone was timed with the best point's evaluation, and has others that may be stronger. \
             --seconds or --games compares the point with the best of them."
                .to_owned()
        })
    }

    /// The gain against the chips' clock, with a line for each latency, and a panel for each value of a third key.
    pub(super) fn gain_figures(&self) -> Result<Vec<Figure>> {
        let varies = |&key: &usize| self.grid.keys()[key].values.len() > 1;
        let keys = || (0..self.grid.keys().len()).filter(varies);
        let [Some(clock), Some(latency)] =
            [CLOCK, LATENCY].map(|name| keys().find(|&key| self.key(key) == name))
        else {
            return Ok(Vec::new());
        };
        let others: Vec<_> = keys().filter(|key| ![clock, latency].contains(key)).collect();
        let starts = others.first().map_or(vec![self.best], |&key| {
            thin(self.grid.line(self.best, key).collect(), MOST_PANELS, self.best)
        });
        let panel = |(place, &start): (usize, &usize)| {
            let settings: Vec<_> = others.iter().map(|&key| self.setting(start, key)).collect();
            let name = &self.results.folder.plan.name;
            let held =
                if settings.is_empty() { String::new() } else { format!(" (at {})", settings.join(", ")) };
            let caption = format!(
                "The host alone's time to depth {} over each point's, for {name}{held}. Above the dashed line the \
                 chips pay. Bars are 95% intervals, over the {} positions that every point searched.",
                self.specification.depth,
                grouped(self.specification.positions.len() as f64),
            );
            let title = format!("Where a chip starts to pay: {}", settings.first().unwrap_or(name));
            let file = if others.is_empty() { "gain".to_owned() } else { format!("gain-{}", place + 1) };
            Figure::new(file, &self.gain_plot(title, start, [clock, latency]), caption)
        };
        starts.iter().enumerate().map(panel).collect()
    }

    fn gain_plot(&self, title: String, start: usize, [clock, latency]: [usize; 2]) -> LinePlot {
        let marks = |start: usize| {
            let points = self.grid.line(start, clock).map(|point| &self.points[point]);
            let mut marks: Vec<_> =
                points.map(|point| Mark { x: point.clock_mhz, y: point.speed_up() }).collect();
            marks.sort_by(|a, b| a.x.total_cmp(&b.x));
            marks
        };
        let line = |start| Series::new(format!("latency {} µs", self.value(start, latency)), marks(start));
        let mut series: Vec<_> =
            thin(self.grid.line(start, latency).collect(), MOST_LINES, start).into_iter().map(line).collect();
        series
            .push(Series::new("host alone", marks(start).iter().map(|mark| Mark::new(mark.x, 1.0))).dashed());
        LinePlot::new(
            title,
            Axis::log(format!("{CLOCK} (MHz)")),
            Axis::log("speed over the host alone's"),
            series,
        )
    }
}

fn list(settings: &[String]) -> String {
    settings.iter().map(|setting| setting.replacen('=', " = ", 1)).collect::<Vec<_>>().join(", ")
}
