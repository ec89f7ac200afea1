//! One `go`: the search, its `info` lines and its `bestmove`.

use std::time::Instant;

use anyhow::Result;
use search::Line;
use shakmaty::{CastlingMode, Move, Position};

use super::console::Console;
use super::engine::Engine;
use super::go::Go;
use super::input::{Input, Work};
use crate::formats::text::excerpt;
use crate::output;
use crate::player::{Decision, Request, SearchReport, Signals};

/// Searches, and sends exactly one `bestmove` whatever goes wrong. The clock has run since `asked`.
pub fn answer(engine: &mut Engine, input: &mut Input, go: &Go, asked: Instant) {
    let reply = search(engine, input, go, asked).unwrap_or_else(|error| {
        engine.console.tell(error);
        Vec::new()
    });
    engine.tell_notices();
    match &reply[..] {
        [] => engine.console.say("bestmove 0000"),
        [best] => engine.console.say(format_args!("bestmove {best}")),
        [best, expected, ..] => engine.console.say(format_args!("bestmove {best} ponder {expected}")),
    }
}

/// The best line's moves, as the GUI writes them.
fn search(engine: &mut Engine, input: &mut Input, go: &Go, asked: Instant) -> Result<Vec<String>> {
    let game = engine.game()?.clone();
    let notation = engine.notation(game.position());
    let (request, illegal) = go.request(game.position());
    for word in illegal {
        engine
            .console
            .tell(format_args!("searchmoves: `{}` is no legal move, and is ignored", excerpt(word)));
    }
    if engine.uses_book && engine.book_file.is_none() {
        engine.console.tell("OwnBook is on, but no Book File is set");
    }
    let request = Request { lines: engine.lines, ..request };
    let work = if request.has_limit() { Work::Limited } else { Work::Endless };
    let signals = Signals::new(go.release, asked);
    let mut reporter = Reporter { console: &engine.console, notation, last: None };
    let player = &mut engine.player;
    let decision = input.attend(work, &signals, || {
        player.think(&game, &request, &signals, &mut |thought| {
            reporter.report(thought);
            if reporter.console.is_closed() {
                signals.stop();
            }
        })
    });
    let moves = match decision.flatten() {
        Ok(Decision::Book(found)) => {
            engine.console.tell("book move");
            vec![found]
        }
        Ok(Decision::Search(thought)) => {
            reporter.report(&thought);
            let found = thought.outcome.best().mate_in().and_then(|moves| u32::try_from(moves).ok());
            if let Some(asked) =
                request.mate.filter(|&asked| !found.is_some_and(|moves| (1..=asked).contains(&moves)))
            {
                engine.console.tell(format_args!("no mate in {asked} was found"));
            }
            engine.console.tell(simulated_summary(engine.recipe.name(), &thought));
            thought.outcome.best().moves.clone()
        }
        Err(error) => {
            engine.console.tell(error.context("the search failed"));
            let any_move =
                || request.root_moves.iter().copied().chain(game.position().legal_moves()).take(1).collect();
            reporter.last.map_or_else(any_move, |thought| thought.outcome.best().moves.clone())
        }
    };
    Ok(written(&moves, notation))
}

/// Sends a search's lines, unless they have just been sent.
struct Reporter<'a> {
    console: &'a Console,
    notation: CastlingMode,
    last: Option<SearchReport>,
}

impl Reporter<'_> {
    fn report(&mut self, thought: &SearchReport) {
        let lines = &thought.outcome.lines;
        if self
            .last
            .as_ref()
            .is_some_and(|last| last.positions == thought.positions && last.outcome.lines == *lines)
        {
            return;
        }
        let infos: Vec<String> =
            (1..).zip(lines).map(|(rank, line)| self.info(thought, rank, line)).collect();
        self.console.say(infos.join("\n"));
        self.last = Some(thought.clone());
    }

    /// `time` and `nps` are wall figures.
    fn info(&self, thought: &SearchReport, rank: usize, line: &Line) -> String {
        let score =
            line.mate_in().map_or_else(|| format!("cp {}", line.score.0), |moves| format!("mate {moves}"));
        if line.moves.is_empty() {
            return format!("info depth 0 score {score}");
        }
        let statistics = &thought.outcome.statistics;
        format!(
            "info depth {} seldepth {} multipv {rank} score {score} nodes {} nps {:.0} hashfull {} tbhits {} time {} pv {}",
            line.depth.0,
            statistics.by_ply().len().saturating_sub(1),
            thought.positions,
            output::ratio(thought.positions as f64, thought.wall_time.as_secs_f64()),
            thought.hash_permille,
            statistics.tablebase_hits,
            thought.wall_time.as_millis(),
            written(&line.moves, self.notation).join(" "),
        )
    }
}

fn simulated_summary(machine: &str, thought: &SearchReport) -> String {
    let statistics = &thought.outcome.statistics;
    let (seconds, rate) = (statistics.elapsed.seconds(), statistics.positions_per_second());
    format!("simulated {seconds:.6} s at {rate:.0} positions/s on {machine}")
}

fn written(moves: &[Move], notation: CastlingMode) -> Vec<String> {
    moves.iter().map(|played| played.to_uci(notation).to_string()).collect()
}
