//! One `go`: the search, its `info` lines and its `bestmove`.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use shakmaty::Position;

use super::commentary::Commentary;
use super::engine::Engine;
use super::go::Go;
use super::input::{Input, Work};
use crate::player::{Decision, Request, SearchReport, Signals};
use plywire_io::formats::text::excerpt;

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
    let (request, illegal) = go.request(game.position());
    for word in illegal.into_iter().map(excerpt) {
        engine.console.tell(format_args!("searchmoves: `{word}` is no legal move, and is ignored"));
    }
    let request = Request { lines: engine.lines, ..request };
    let work = if request.has_limit() { Work::Limited } else { Work::Endless };
    let signals = Signals::new(go.release, asked);
    let commentary = Arc::new(Commentary::new(engine, &game, asked));
    let (player, console) = (&mut engine.player, &engine.console);
    player.set_watcher(commentary.clone());
    let mut on_iteration = |thought: &SearchReport| {
        commentary.report(thought);
        if console.is_closed() {
            signals.stop();
        }
    };
    let think = || player.think(&game, &request, &signals, &mut on_iteration);
    let decision = input.attend(work, &signals, || commentary.show_progress(), think);
    let moves = match decision.flatten() {
        Ok(Decision::Book(found)) => {
            engine.console.tell("book move");
            vec![found]
        }
        Ok(Decision::Search(thought)) => {
            commentary.report(&thought);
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
            commentary.best_line().unwrap_or_else(any_move)
        }
    };
    Ok(commentary.written(&moves))
}

fn simulated_summary(machine: &str, thought: &SearchReport) -> String {
    let statistics = &thought.outcome.statistics;
    let (seconds, rate) = (statistics.elapsed.seconds(), statistics.positions_per_second());
    format!("simulated {seconds:.6} s at {rate:.0} positions/s on {machine}")
}
