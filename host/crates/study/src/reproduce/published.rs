//! What was published. Belle's rate is from the Chess Programming Wiki, and all else from Hsu, Anantharaman,
//! Campbell and Nowatzyk, "A Grandmaster Chess Machine", Scientific American, October 1990.

/// How the model's figure is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Experiment {
    Generator,
    /// The transistors of the Verilog generator, from the survey of syntheses.
    Transistors,
    Rate,
    /// The rate of the preset's host alone.
    Software,
    /// The rate with the generator's check evasion, and without.
    RateBothWays,
    /// The rate of a machine that is not modelled, but set to run at the published rate.
    StandIn,
    RateAndSensitivity,
    DeepRate,
    Branching,
    SelfPlay,
}

/// One published figure. A bound that the source leaves open is absent.
#[derive(Debug)]
pub struct Published {
    pub id: &'static str,
    pub(super) low: Option<f64>,
    pub(super) high: Option<f64>,
    pub(super) unit: &'static str,
    pub(super) preset: &'static str,
    pub(super) experiment: Experiment,
}

impl Published {
    /// Whether measuring it takes minutes.
    pub fn is_slow(&self) -> bool {
        matches!(self.experiment, Experiment::DeepRate | Experiment::SelfPlay)
    }
}

type Bounds = (Option<f64>, Option<f64>);

const fn about(figure: f64) -> Bounds {
    (Some(figure), Some(figure))
}

const fn over(figure: f64) -> Bounds {
    (Some(figure), None)
}

const fn figure(
    id: &'static str,
    (low, high): Bounds,
    unit: &'static str,
    preset: &'static str,
    experiment: Experiment,
) -> Published {
    Published { id, low, high, unit, preset, experiment }
}

const fn rate(preset: &'static str, bounds: Bounds, experiment: Experiment) -> Published {
    figure(preset, bounds, "positions/s", preset, experiment)
}

pub const PUBLISHED: &[Published] = &[
    figure("generator", (None, Some(2e6)), "moves/s", "chiptest", Experiment::Generator),
    figure("transistors", about(35_925.0), "transistors", "chiptest", Experiment::Transistors),
    // The chip "speeded" the program "by 500 percent", which may mean to five times its rate or to six.
    figure("software-1986", (Some(8_300.0), Some(10e3)), "positions/s", "tester-1986", Experiment::Software),
    rate("tester-1986", about(50e3), Experiment::Rate),
    rate("chiptest", (Some(400e3), Some(500e3)), Experiment::RateBothWays),
    rate("deep-thought", about(750e3), Experiment::RateAndSensitivity),
    rate("deep-thought-6", over(2e6), Experiment::RateAndSensitivity),
    rate("next-generation", over(1e9), Experiment::DeepRate),
    figure("branching", about(6.0), "times a ply", "chiptest", Experiment::Branching),
    figure("elo-per-ply", about(200.0), "Elo", "belle", Experiment::SelfPlay),
    rate("belle", about(160e3), Experiment::StandIn),
    rate("hitech", about(120e3), Experiment::StandIn),
    rate("cray-blitz", about(100e3), Experiment::StandIn),
];
