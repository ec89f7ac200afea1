//! The customary commands for people at a terminal: `d`, `eval`, `bench` and `go perft`.

use anyhow::{Result, ensure};
use shakmaty::{Chess, File, Move, Position, Rank, Square};

use super::Bench;
use super::engine::Engine;
use super::input::{Input, Work};
use crate::player::{Signals, book};
use plywire_io::formats::fen;
use plywire_io::weights;

const DEEPEST_PERFT: u32 = 20;
/// A count of this many plies is quick enough to run without looking for `stop`.
const UNBROKEN_PLIES: u32 = 4;

/// Shows the board, its FEN, its Polyglot key and the pieces that give check.
pub fn display(engine: &Engine) -> Result<()> {
    let position = engine.game()?.position();
    for rank in Rank::ALL.into_iter().rev() {
        let piece = |file| position.board().piece_at(Square::from_coords(file, rank));
        let row = File::ALL.map(|file| piece(file).map_or('.', |piece| piece.char()).to_string());
        engine.console.say(format_args!("{rank}  {}", row.join(" ")));
    }
    let key = book::key(position);
    let checkers: String = position.checkers().into_iter().map(|square| format!(" {square}")).collect();
    let fen = fen::write(position);
    engine.console.say(format_args!("   a b c d e f g h\nFen: {fen}\nKey: {key:016X}\nCheckers:{checkers}"));
    Ok(())
}

/// Shows the machine's evaluation of the position, unit by unit.
pub fn evaluate(engine: &Engine) -> Result<()> {
    let (position, searcher) = (engine.game()?.position(), engine.player.searcher());
    let evaluation = searcher.evaluation_for(position);
    let (table, total) = weights::explain(position, searcher.machine().chip_settings().units, &evaluation);
    engine.console.say(table);
    if let Some(score) = searcher.judge_ending(position, total) {
        engine.console.say(format_args!("the host scores this ending {}", score.0));
    }
    Ok(())
}

/// Runs the benchmark on a new copy of the machine, so that the player keeps what it has learnt.
pub fn bench(engine: &Engine, input: &mut Input, bench: Bench) -> Result<()> {
    let (machine, simulator) = (engine.player.searcher().machine(), engine.simulator);
    let signals = Signals::default();
    let report =
        input.attend(Work::Count, &signals, || (), || bench(machine, simulator, signals.interrupt()))??;
    ensure!(!signals.is_stopped(), "bench was stopped before its end");
    engine.console.say(report);
    Ok(())
}

/// Counts the legal lines of `depth` plies after each move.
pub fn perft(engine: &Engine, input: &mut Input, depth: u32) -> Result<()> {
    ensure!((1..=DEEPEST_PERFT).contains(&depth), "go perft takes a depth from 1 to {DEEPEST_PERFT}");
    let (position, console) = (engine.game()?.position(), &engine.console);
    let notation = engine.notation(position);
    let signals = Signals::default();
    let divide = |first: Move| {
        let lines = count_after(position, first, depth - 1, &signals)?;
        console.say(format_args!("{}: {lines}", first.to_uci(notation)));
        (!console.is_closed()).then_some(lines)
    };
    let count = || position.legal_moves().into_iter().map(divide).sum::<Option<u64>>();
    match input.attend(Work::Count, &signals, || (), count)? {
        Some(total) => console.say(format_args!("\nNodes searched: {total}")),
        None => console.tell("perft was stopped before its end"),
    }
    Ok(())
}

/// The lines of `depth` further plies after a move, unless the count is stopped.
fn count_after(position: &Chess, played: Move, depth: u32, signals: &Signals) -> Option<u64> {
    let mut after = position.clone();
    after.play_unchecked(played);
    match depth {
        _ if signals.is_stopped() => None,
        ..=UNBROKEN_PLIES => Some(shakmaty::perft(&after, depth)),
        _ => after.legal_moves().into_iter().map(|next| count_after(&after, next, depth - 1, signals)).sum(),
    }
}
