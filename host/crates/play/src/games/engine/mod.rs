//! Any UCI engine as a side of a match.

mod complaints;
mod handshake;
mod info;
mod options;
mod process;

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use search::Game;
use shakmaty::{Chess, Position};

use super::claims::SideCounts;
use super::contestant::{Clocks, Contestant, Reply};
use super::control::Control;
use super::plan::Match;
use super::referee::{Cause, Forfeit};
use handshake::ReadyEngine;
pub use handshake::start;
use info::Info;
use plywire_io::formats::text::excerpt;
use plywire_io::formats::{fen, moves};

/// An engine that is this far past its time has not merely lost on time: it hangs.
const HANG_AFTER: Duration = Duration::from_secs(1);

pub struct Engine<'a> {
    command: &'a str,
    options: &'a [(String, String)],
    control: Control,
    plan: &'a Match,
    /// Absent before the first game and after a forfeit, so that the next game gets a fresh process.
    running: Option<ReadyEngine>,
}

impl<'a> Engine<'a> {
    pub fn new(command: &'a str, options: &'a [(String, String)], control: Control, plan: &'a Match) -> Self {
        Self { command, options, control, plan, running: None }
    }

    /// The `go` command, and how long its answer may take.
    fn go(&self, game: &Game, clocks: Clocks) -> (String, Duration) {
        let mut go = String::from("go");
        let own = clocks[game.position().turn()];
        if let Some(own) = own {
            // An opponent without a clock is shown with this side's.
            let [white, black] = [clocks.white, clocks.black].map(|clock| clock.unwrap_or(own));
            // Some engines take a time of zero for no limit.
            let [wtime, btime] = [white, black].map(|clock| clock.remaining.as_millis().max(1));
            let [winc, binc] = [white, black].map(|clock| clock.increment.as_millis());
            go += &format!(" wtime {wtime} btime {btime} winc {winc} binc {binc}");
            go.extend(own.moves_to_go.map(|moves| format!(" movestogo {moves}")));
        }
        go.extend(self.control.move_time.map(|time| format!(" movetime {}", time.as_millis().max(1))));
        go.extend(self.control.depth.map(|depth| format!(" depth {depth}")));
        go.extend(self.control.positions.map(|nodes| format!(" nodes {nodes}")));
        let allowed = own.map(|clock| clock.remaining).or(self.control.move_time);
        (go, allowed.map_or(self.plan.timeout, |time| time + self.plan.time_margin + HANG_AFTER))
    }
}

impl Contestant for Engine<'_> {
    fn new_game(&mut self, opening: &Game) -> Result<()> {
        let answers_options = self.running.is_none() && !self.options.is_empty();
        let mut engine = match self.running.take() {
            Some(engine) => engine,
            None => handshake::start(self.command, self.options, self.plan.timeout)
                .with_context(|| format!("uci:{}", self.command))?,
        };
        let is_chess960 = opening.start().castles().mode().is_chess960();
        ensure!(engine.plays_chess960 || !is_chess960, "uci:{} does not play Chess960", self.command);
        if engine.plays_chess960 {
            engine.process.send(&format!("setoption name UCI_Chess960 value {is_chess960}"));
        }
        engine.process.send("ucinewgame");
        let show = if answers_options { complaints::show } else { complaints::show_if_alarming };
        engine.process.ask("isready", "readyok", self.plan.timeout, |line| show(self.command, line))?;
        self.running = Some(engine);
        Ok(())
    }

    fn think(&mut self, game: &Game, clocks: Clocks, conduct: &mut SideCounts) -> Result<Reply> {
        let mut engine = self.running.take().context("the engine is not running")?;
        conduct.engine = Some(engine.name.clone());
        let root = game.position();
        let (go, patience) = self.go(game, clocks);
        let (mut score, mut depth, mut nodes) = (None, 0, 0);
        let hear = |line: &str| {
            complaints::show_if_alarming(self.command, line);
            let Some(rest) = line.strip_prefix("info") else { return };
            let info = Info::parse(rest.split_whitespace());
            nodes = info.nodes.unwrap_or(nodes);
            let announced = info.score.filter(|_| !info.is_bound);
            if announced.is_some() || !info.line.is_empty() {
                conduct.check(root, announced, &info.line);
            }
            if announced.is_some() && !info.is_alternative {
                (score, depth) = (announced, info.depth.unwrap_or(depth));
            }
        };
        engine.process.send(&position_command(game));
        let (answer, spent) = engine.process.ask(&go, "bestmove", patience, hear)?;
        conduct.positions = conduct.positions.saturating_add(nodes);
        let word = answer.split_whitespace().nth(1).unwrap_or_default();
        let played = moves::parse_uci(root, word).ok_or_else(|| Forfeit {
            cause: Cause::IllegalMove,
            reason: format!("played `{}` in {}", excerpt(word), fen::write(root)),
        })?;
        self.running = Some(engine);
        Ok(Reply { played, score, depth, spent })
    }
}

fn position_command(game: &Game) -> String {
    let is_chess960 = game.start().castles().mode().is_chess960();
    let start = if is_chess960 { fen::write_shredder(game.start()) } else { fen::write(game.start()) };
    let is_usual = start == fen::write(&Chess::new());
    let mut command = if is_usual { "position startpos".into() } else { format!("position fen {start}") };
    for (ply, &played) in game.moves().iter().enumerate() {
        command.extend([if ply == 0 { " moves " } else { " " }, &moves::uci(game.start(), played)]);
    }
    command
}
