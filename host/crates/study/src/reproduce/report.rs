//! The result of `reproduce`, as JSON and as text.

use std::fmt;

use serde::Serialize;

use super::Published;
use super::self_play::Rung;
use super::sensitivity::Sensitivity;
use plywire_io::output::{self, grouped, percent, ratio};

/// What a figure of the model owes to the published one.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// It was put in.
    Input,
    /// A cost or a part of the design was chosen to meet it.
    Fitted,
    /// Nothing.
    #[default]
    Predicted,
    /// Nothing: it is a figure of the Verilog chip.
    Measured,
}

#[derive(Default, Serialize)]
pub struct Figure {
    id: &'static str,
    unit: &'static str,
    published_low: Option<f64>,
    published_high: Option<f64>,
    pub model: f64,
    /// Half the width of the 95% interval, for a figure from games.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model_error: Option<f64>,
    /// For a parallel search, the rate that counts only the positions that one chip needs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub useful: Option<f64>,
    /// The rate with `chip.check_evasion = false`, for the figure that the key was fitted to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub without_check_evasion: Option<f64>,
    role: Role,
}

#[derive(Default, Serialize)]
pub struct Report {
    pub(super) figures: Vec<Figure>,
    pub(super) sensitivity: Vec<Sensitivity>,
    pub(super) self_play: Vec<Rung>,
}

impl Figure {
    pub fn new(published: &Published, role: Role) -> Figure {
        let &Published { id, unit, low, high, .. } = published;
        Figure { id, unit, published_low: low, published_high: high, role, ..Figure::default() }
    }

    /// The line above the figures.
    pub fn header() -> String {
        line(["figure", "unit", "role", "published", "model", "miss"])
    }

    fn row(&self) -> String {
        let published = match (self.published_low, self.published_high) {
            (Some(low), Some(high)) if low < high => format!("{} to {}", grouped(low), grouped(high)),
            (Some(low), None) => format!("over {}", grouped(low)),
            (None, high) => format!("up to {}", grouped(high.unwrap_or(f64::MAX))),
            (Some(figure), Some(_)) => grouped(figure),
        };
        let model = match self.model_error {
            Some(error) => format!("{:.0} +/- {error:.0}", self.model),
            _ if self.model < 100.0 => format!("{:.1}", self.model),
            _ => grouped(self.model),
        };
        let nearest =
            self.model.clamp(self.published_low.unwrap_or(f64::MIN), self.published_high.unwrap_or(f64::MAX));
        let role = format!("{:?}", self.role).to_lowercase();
        line([self.id, self.unit, &role, &published, &model, &change(self.model, nearest)])
    }
}

fn change(figure: f64, from: f64) -> String {
    let share = ratio(figure, from) - 1.0;
    if share.abs() < 0.0005 { "0.0%".to_owned() } else { format!("{:+.1}%", 100.0 * share) }
}

/// The columns are fixed, since each line is shown before the next is known.
fn line([id, unit, role, published, model, miss]: [&str; 6]) -> String {
    format!("{id:23}  {unit:12}  {role:9}  {published:>18}  {model:>13}  {miss:>7}")
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.row())?;
        if let Some(model) = self.without_check_evasion {
            let without = Figure { id: "  without check evasion", model, role: Role::Predicted, ..*self };
            writeln!(f, "{}", without.row())?;
        }
        if let Some(useful) = self.useful {
            let row = line(["  of which useful", self.unit, "", "", &grouped(useful), ""]);
            writeln!(f, "{}", row.trim_end())?;
        }
        Ok(())
    }
}

/// The tables that follow the figures.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.sensitivity.is_empty() {
            let rows = self.sensitivity.iter().map(|row| {
                let halved = if row.can_halve { change(row.halved, row.unchanged) } else { "-".into() };
                [row.id.into(), row.cost.into(), halved, change(row.doubled, row.unchanged)]
            });
            let header = ["rate of", "with this assumption", "halved", "doubled"];
            writeln!(f, "\n{}", output::table(header, rows, 2))?;
        }
        if !self.self_play.is_empty() {
            let rows = self.self_play.iter().map(|rung| {
                [
                    format!("{} against {}", rung.depth, rung.depth - 1),
                    percent(rung.published_score),
                    percent(rung.score),
                    format!("+{} ={} -{}", rung.wins, rung.draws, rung.losses),
                    format!("{:.0} +/- {:.0}", rung.elo.value, rung.elo.error),
                ]
            });
            writeln!(f, "\n{}", output::table(["plies", "Thompson", "model", "games", "Elo"], rows, 1))?;
        }
        Ok(())
    }
}
