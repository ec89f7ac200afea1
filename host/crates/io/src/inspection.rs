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
use crate::formats::{Entry, epd, fen, moves, pgn, text};
use crate::machine;
use crate::output::{self, FORMAT, Output};

const MEMORY_BYTES: usize = 1 << 20;
const NO_ROOM: &str = "cannot write a temporary file";

/// Prints what the file holds.
pub fn show(path: &Path, output: Output) -> Result<()> {
    let mut lines = text::open(path)?;
    lines.warn_of_all();
    let kind = detect::kind(&mut lines)?;
    let [mut positions, mut games, mut skipped] = [(); 3].map(|()| Listing::new(output));
    match kind {
        Kind::Epd => positions.fill(epd::Reader::new(lines), &mut skipped, position_json, position_text)?,
        Kind::Pgn => games.fill(pgn::Reader::new(lines), &mut skipped, game_json, game_text)?,
        Kind::Machine => return show_machine(path, &lines.into_string()?, output),
    }
    if output.json {
        output::print(format!("{{\"format\": {FORMAT}, \"kind\": {}, \"positions\": [", json!(kind)))?;
        positions.print("], \"games\": [")?;
        games.print("], \"skipped\": [")?;
        return skipped.print("]}");
    }
    let (read, noun) = if kind == Kind::Epd { (positions, "positions") } else { (games, "games") };
    let summary = format!("{noun} read: {}, skipped: {}", read.count, skipped.count);
    read.print("")?;
    skipped.print(&summary)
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
    output: Output,
    count: usize,
    spool: BufWriter<SpooledTempFile>,
}

impl Listing {
    fn new(output: Output) -> Self {
        Self { output, count: 0, spool: BufWriter::new(SpooledTempFile::new(MEMORY_BYTES)) }
    }

    fn fill<T>(
        &mut self,
        entries: impl Iterator<Item = Result<Entry<T>>>,
        skipped: &mut Listing,
        as_json: fn(&T) -> Value,
        as_text: fn(&T) -> String,
    ) -> Result<()> {
        for entry in entries {
            match entry? {
                Ok(record) => self.add(|| as_json(&record), || as_text(&record))?,
                Err(fault) => skipped.add(|| json!(fault), || format!("skipped {fault}"))?,
            }
        }
        Ok(())
    }

    fn add(&mut self, as_json: impl Fn() -> Value, as_text: impl Fn() -> String) -> Result<()> {
        self.count += 1;
        let written = match (self.output.json, self.count) {
            (true, 1) => write!(self.spool, "{}", as_json()),
            (true, _) => write!(self.spool, ",\n{}", as_json()),
            (false, _) => writeln!(self.spool, "{}", as_text().replace(char::is_control, " ")),
        };
        written.context(NO_ROOM)
    }

    fn print(self, last_line: &str) -> Result<()> {
        let mut spool = self.spool.into_inner().context(NO_ROOM)?;
        spool.rewind()?;
        BufReader::new(spool).lines().try_for_each(|line| output::print(line?))?;
        output::print(last_line)
    }
}

fn in_uci(position: &Chess, list: &[Move]) -> Vec<String> {
    list.iter().map(|&listed| moves::uci(position, listed)).collect()
}

fn position_json(record: &epd::Record) -> Value {
    let operations = record
        .operations
        .iter()
        .map(|operation| json!({"opcode": operation.opcode, "operands": operation.operands}));
    json!({
        "fen": fen::write(&record.position),
        "id": record.id(),
        "best_moves": in_uci(&record.position, &record.best_moves),
        "avoid_moves": in_uci(&record.position, &record.avoid_moves),
        "mate": record.mate,
        "operations": operations.collect::<Vec<_>>(),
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
    format!(
        "line {}: {white} - {black}, {result}, {plies} plies, ending in {}",
        game.line,
        fen::write(&game.end)
    )
}
