//! The published figures beside the model's, and the experiments behind them.

pub mod agreement;
mod laboratory;
mod published;
mod rates;
mod report;
pub mod scaling;
mod self_play;
mod sensitivity;

use anyhow::Result;
pub use laboratory::Laboratory;
use published::Experiment;
pub use published::{PUBLISHED, Published};
use report::Role;
pub use report::{Figure, Report};
use search::{Handoff, Machine};

use crate::synthesis::survey;

/// Measures some figures, and shows each to `on_figure` at once. `games` is the length of each match of self-play.
pub fn reproduce(
    laboratory: &Laboratory,
    wanted: &[&'static Published],
    games: u32,
    on_figure: impl Fn(&Figure) -> Result<()>,
) -> Result<Report> {
    let mut report = Report::default();
    for &published in wanted {
        let mut figure = Figure::new(published, role(laboratory, published)?);
        let preset = published.preset;
        let rate = |change: fn(&mut Machine)| rates::bench(laboratory, preset, change);
        figure.model = match published.experiment {
            Experiment::Generator => rates::generator(&laboratory.machine(preset)?),
            Experiment::Transistors => survey::generator_transistors()? as f64,
            Experiment::Rate | Experiment::RateAndSensitivity | Experiment::StandIn => rate(|_| {})?,
            Experiment::Software => rate(|machine| machine.search.handoff = Handoff::None)?,
            Experiment::RateBothWays => {
                figure.without_check_evasion = Some(rate(|machine| machine.chip.check_evasion = false)?);
                rate(|_| {})?
            }
            Experiment::DeepRate => {
                let point = rates::deep_search(laboratory, preset)?;
                figure.useful = Some(point.useful_positions_per_second);
                point.simulated_positions_per_second
            }
            Experiment::Branching => rates::branching(laboratory, preset)?,
            Experiment::SelfPlay => {
                report.self_play = self_play::play(laboratory, preset, games)?;
                let (elo, error) = self_play::mean_elo(&report.self_play);
                figure.model_error = Some(error);
                elo
            }
        };
        on_figure(&figure)?;
        report.figures.push(figure);
    }
    for published in wanted.iter().filter(|published| published.experiment == Experiment::RateAndSensitivity)
    {
        report.sensitivity.extend(sensitivity::measure(laboratory, published.preset)?);
    }
    Ok(report)
}

/// A figure counts as fitted if its preset says so of any key, so the label cannot part from the file.
fn role(laboratory: &Laboratory, published: &Published) -> Result<Role> {
    let names_figure = |remark: &String| {
        let mut words = remark.split([' ', ',', ':', ';', '`', '\'', '(', ')']);
        remark.starts_with("fitted") && words.any(|word| word.trim_end_matches('.') == published.id)
    };
    Ok(match published.experiment {
        Experiment::Generator | Experiment::StandIn => Role::Input,
        Experiment::Transistors => Role::Measured,
        _ if laboratory.describe(published.preset)?.remarks.values().any(names_figure) => Role::Fitted,
        _ => Role::Predicted,
    })
}
