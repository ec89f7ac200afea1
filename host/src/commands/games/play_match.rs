//! `plywire match`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use chipsim::Depth;

use super::contest::{self, MoveLimits};
use crate::commands::options::{SimulatorOptions, depth};
use play::games::{
    self, Adjudication, Clock, Control, EloModel, Match, Mover, Openings, Side, Sprt, TimeControl,
    parse_seconds,
};
use plywire_io::machine;
use plywire_io::output::Output;
use plywire_io::shard::Shard;

/// The limit of a side that is given none.
const DEFAULT_TIME_CONTROL: &str = "10+0.1";
const EXAMPLES: &str = "Example:
  plywire match --first deep-thought --second chiptest --games 20 --tc 1+0.01 --clock simulated
  plywire match --first modern --second 'uci:gnuchess --uci' --games 100 --tc 2+0.02 --pgn games.pgn";

/// Play a match between machines or UCI engines, and measure the difference in Elo
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A preset, a machine file or uci:COMMAND; results are from this side's view
    #[arg(long, value_name = "SIDE", default_value = machine::DEFAULT)]
    first: String,
    /// Its opponent
    #[arg(long, value_name = "SIDE", default_value = machine::DEFAULT)]
    second: String,
    /// How many games; each opening is played with both colours
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..=games::MAX_GAMES.into()))]
    games: u32,
    /// The time control, `[MOVES/][MINUTES:]SECONDS[+INCREMENT]` [default: 10+0.1, if there is no other limit]
    #[arg(long)]
    tc: Option<TimeControl>,
    #[command(flatten)]
    limits: MoveLimits,
    /// The clock that measures time
    #[arg(long, value_enum, default_value = "wall")]
    clock: Clock,
    /// Change a key of every side that is a machine; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// An EPD or PGN file, or - for standard input [default: level openings made from the seed]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Make openings from the seed in which one side leads by about a pawn
    #[arg(long, conflicts_with = "openings")]
    unbalanced: bool,
    /// Use only this many plies of each opening in a PGN file
    #[arg(long, value_name = "N", requires = "openings")]
    opening_plies: Option<usize>,
    /// Chooses the openings
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Keep the games here; the same command resumes from this file
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Stop once a sequential test decides between two Elo differences
    #[arg(long, value_name = "ELO0,ELO1[,ALPHA,BETA]", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// The kind of Elo in --sprt
    #[arg(long, value_enum, value_name = "MODEL", default_value = "logistic", requires = "sprt")]
    sprt_model: EloModel,
    /// Games played at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = contest::concurrency())]
    concurrency: usize,
    /// Play only this part of the match, for `plywire merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    simulation: SimulatorOptions,
    #[command(flatten)]
    one_side: OneSide,
    #[command(flatten)]
    rules: Rules,
}

#[derive(clap::Args)]
#[command(next_help_heading = "One side")]
struct OneSide {
    /// Change a key of the first machine, or a UCI option of the first engine; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    first_set: Vec<String>,
    /// The same for the second side
    #[arg(long, value_name = "KEY=VALUE")]
    second_set: Vec<String>,
    /// --tc for the first side
    #[arg(long, value_name = "TC")]
    first_tc: Option<TimeControl>,
    /// --tc for the second side
    #[arg(long, value_name = "TC")]
    second_tc: Option<TimeControl>,
    /// --depth for the first side
    #[arg(long, value_name = "N", value_parser = depth())]
    first_depth: Option<Depth>,
    /// --depth for the second side
    #[arg(long, value_name = "N", value_parser = depth())]
    second_depth: Option<Depth>,
    /// --nodes for the first side
    #[arg(long, value_name = "N", value_parser = contest::nodes())]
    first_nodes: Option<u64>,
    /// --nodes for the second side
    #[arg(long, value_name = "N", value_parser = contest::nodes())]
    second_nodes: Option<u64>,
    /// --seconds for the first side
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    first_seconds: Option<Duration>,
    /// --seconds for the second side
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    second_seconds: Option<Duration>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
struct Rules {
    /// Play every game to its end
    #[arg(long, conflicts_with_all = ["win_cp", "draw_cp"])]
    no_adjudication: bool,
    /// A game is won when both sides score it this high for four moves
    #[arg(long, value_name = "N", default_value_t = Adjudication::default().win_centipawns, value_parser = clap::value_parser!(i32).range(1..))]
    win_cp: i32,
    /// From move 40, a game is drawn when both sides score it within this for eight moves
    #[arg(long, value_name = "N", default_value_t = Adjudication::default().draw_centipawns, value_parser = clap::value_parser!(i32).range(0..))]
    draw_cp: i32,
    /// Seconds by which a side may overstep its wall time [default: none]
    #[arg(long, value_name = "S", value_parser = games::parse_seconds_or_zero)]
    time_margin: Option<Duration>,
    /// Seconds that a UCI engine may take over an answer that no clock limits [default: 60]
    #[arg(long, value_name = "S", value_parser = parse_seconds)]
    timeout: Option<Duration>,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let plan = args.plan()?;
    let finished = games::play_until(&plan, contest::stop_flag()?)?;
    output.print(&finished, || &finished.report)?;
    let advice =
        if plan.pgn.is_some() { "the same command resumes it" } else { "with --pgn it could resume" };
    ensure!(!finished.interrupted, "the match was interrupted; {advice}");
    Ok(())
}

impl Args {
    fn plan(&self) -> Result<Match> {
        let (own, rules) = (&self.one_side, &self.rules);
        let control = |time_control, depth, nodes, seconds| Control {
            time_control,
            ..MoveLimits { depth, nodes, seconds }.control()
        };
        let first = control(own.first_tc, own.first_depth, own.first_nodes, own.first_seconds);
        let second = control(own.second_tc, own.second_depth, own.second_nodes, own.second_seconds);
        let first = self.side(&self.first, &own.first_set, first).context("the first side")?;
        let second = self.side(&self.second, &own.second_set, second).context("the second side")?;
        let has_machine = [&first, &second].iter().any(|side| matches!(side.mover, Mover::Machine(_)));
        ensure!(
            has_machine || self.set.is_empty(),
            "--set changes machines; engines take --first-set and --second-set"
        );
        let openings = match &self.openings {
            Some(path) => Openings::read(path, self.opening_plies, self.seed)?,
            None if self.unbalanced => Openings::Unbalanced,
            None => Openings::Generated,
        };
        let adjudication = Adjudication { win_centipawns: rules.win_cp, draw_centipawns: rules.draw_cp };
        let usual = Match::new(first, second, self.games);
        Ok(Match {
            clock: self.clock,
            openings,
            seed: self.seed,
            adjudication: (!rules.no_adjudication).then_some(adjudication),
            sprt: self.sprt.map(|test| test.in_model(self.sprt_model)).transpose()?,
            time_margin: rules.time_margin.unwrap_or(usual.time_margin),
            timeout: rules.timeout.unwrap_or(usual.timeout),
            shard: self.shard,
            pgn: self.pgn.clone(),
            concurrency: self.concurrency,
            simulator: self.simulation.simulator()?,
            show_progress: true,
            ..usual
        })
    }

    fn side(&self, name: &str, settings: &[String], own: Control) -> Result<Side> {
        let mut control = own.or(Control { time_control: self.tc, ..self.limits.control() });
        if control == Control::default() {
            control.time_control = DEFAULT_TIME_CONTROL.parse().ok();
        }
        let mover = match name.strip_prefix("uci:") {
            Some(command) => Mover::engine(command, settings)?,
            None => Mover::Machine(Box::new(machine::load(name, &[&self.set, settings].concat())?)),
        };
        Ok(Side { name: [&[name.to_owned()], settings].concat().join(" "), mover, control })
    }
}
