//! What the readers make of a file, record by record.
//!
//! Records wait in a temporary file, so memory stays flat and a file that is refused halfway prints nothing.

use std::io::{BufRead, BufReader, BufWriter, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};
use shakmaty::{Chess, Move, Outcome};
use tempfile::SpooledTempFile;

use crate::formats::detect::{self, Kind};
use crate::formats::{Entry, epd, fen, moves, pgn, scored_games, text};
use crate::machine;
use crate::output::{self, FORMAT, Output};

const MEMORY_BYTES: usize = 1 << 20;
const NO_ROOM: &str = "cannot write a temporary file";

/// Prints what the file holds.
pub fn show(path: &Path, output: Output) -> Result<()> {
    let mut lines = text::open(path)?;
    lines.warn_of_all();
    let kind = detect::kind(&mut lines)?;
    let [read, skipped] = match kind {
        Kind::Epd => list(epd::read(lines), output, position_json, position_text)?,
        Kind::Pgn => list(pgn::Reader::new(lines), output, game_json, game_text)?,
        Kind::ScoredGames => {
            let games = scored_games::read(lines)?.map(|entry| Ok(entry?.map(|(game, _)| game)));
            list(games, output, game_json, game_text)?
        }
        Kind::Machine => return show_machine(path, &lines.into_string()?, output),
    };
    let (noun, absent) = if kind == Kind::Epd { ("positions", "games") } else { ("games", "positions") };
    let ends = if output.json {
        let kind = json!(kind);
        output::print(format!(r#"{{"format": {FORMAT}, "kind": {kind}, "{absent}": [], "{noun}": ["#))?;
        [r#"], "skipped": ["#.into(), "]}".into()]
    } else {
        [String::new(), format!("{noun} read: {}, skipped: {}", read.count, skipped.count)]
    };
    for (listing, end) in [read, skipped].into_iter().zip(ends) {
        let mut spool = listing.spool.into_inner().context(NO_ROOM)?;
        spool.rewind()?;
        BufReader::new(spool).lines().chain([Ok(end)]).try_for_each(|line| output::print(line?))?;
    }
    Ok(())
}

fn show_machine(path: &Path, text: &str, output: Output) -> Result<()> {
    let description = machine::Description { machine: machine::from_text(path, text)?, ..Default::default() };
    let machine = machine::to_json(&description.machine);
    let fields =
        json!({"kind": Kind::Machine, "machine": machine, "positions": [], "games": [], "skipped": []});
    output.print(&fields, || machine::to_toml(&description))
}

/// Lines of text, or the items of a JSON array.
struct Listing {
    count: usize,
    spool: BufWriter<SpooledTempFile>,
}

/// The records that are read, and those that are skipped.
fn list<T>(
    entries: impl Iterator<Item = Result<Entry<T>>>,
    output: Output,
    as_json: fn(&T) -> Value,
    as_text: fn(&T) -> String,
) -> Result<[Listing; 2]> {
    let mut listings =
        [0; 2].map(|count| Listing { count, spool: BufWriter::new(SpooledTempFile::new(MEMORY_BYTES)) });
    for entry in entries {
        let entry = entry?;
        let Listing { count, spool } = &mut listings[usize::from(entry.is_err())];
        let written = if output.json {
            let item = entry.map_or_else(|fault| json!(fault), |record| as_json(&record));
            write!(spool, "{}{item}", if *count > 0 { ",\n" } else { "" })
        } else {
            let line = entry.map_or_else(|fault| format!("skipped {fault}"), |record| as_text(&record));
            writeln!(spool, "{}", line.replace(char::is_control, " "))
        };
        written.context(NO_ROOM)?;
        *count += 1;
    }
    Ok(listings)
}

fn in_uci(position: &Chess, list: &[Move]) -> Vec<String> {
    list.iter().map(|&listed| moves::uci(position, listed)).collect()
}

fn position_json(record: &epd::Record) -> Value {
    json!({
        "fen": fen::write(&record.position),
        "id": record.id(),
        "best_moves": in_uci(&record.position, &record.best_moves),
        "avoid_moves": in_uci(&record.position, &record.avoid_moves),
        "mate": record.mate,
        "operations": record.operations,
    })
}

fn position_text(record: &epd::Record) -> String {
    let mut text = format!("line {}: {}", record.line, fen::write(&record.position));
    for operation in &record.operations {
        let operands = match operation.opcode.as_str() {
            "bm" => &in_uci(&record.position, &record.best_moves),
            "am" => &in_uci(&record.position, &record.avoid_moves),
            _ => &operation.operands,
        };
        text += &format!("; {}", format!("{} {}", operation.opcode, operands.join(" ")).trim_end());
    }
    text
}

/// The whole main line, with `0000` for a null move.
fn main_line(game: &pgn::Game) -> Vec<String> {
    let steps = game.moves.iter().copied().map(Some).chain(game.after_null_move.iter().copied());
    steps.map(|step| step.map_or("0000".into(), |step| moves::uci(&game.start, step))).collect()
}

fn game_json(game: &pgn::Game) -> Value {
    json!({
        "tags": game.tags.iter().map(|(name, value)| (name.clone(), json!(value))).collect::<Map<_, _>>(),
        "start_fen": fen::write(&game.start),
        "moves": main_line(game),
        "final_fen": fen::write(&game.end),
        "result": Outcome::from_known(game.outcome).as_str(),
    })
}

fn game_text(game: &pgn::Game) -> String {
    let [white, black] = ["White", "Black"].map(|tag| game.tag(tag).unwrap_or("?"));
    let (result, plies) = (Outcome::from_known(game.outcome), game.moves.len() + game.after_null_move.len());
    let end = fen::write(&game.end);
    format!("line {}: {white} - {black}, {result}, {plies} plies, ending in {end}", game.line)
}
