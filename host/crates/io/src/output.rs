//! What a command prints: its result on standard output, as JSON or as text, and the rest on standard error.
//!
//! Nothing here panics when a pipe is closed or a disk is full, as `println!` does.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow};
use comfy_table::{CellAlignment, Row, Table, presets};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

/// The version of the JSON that commands print. It changes only when a field changes its meaning.
pub const FORMAT: u32 = 1;

/// Standard output was closed, as by `| head`. That ends the program, and is no failure.
#[derive(Debug, thiserror::Error)]
#[error("standard output was closed")]
pub struct ReaderGone;

/// What has standard output to itself.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Json,
    /// An output named `-`. The command's text then goes to standard error.
    File,
}

static STDOUT_OWNER: OnceLock<Owner> = OnceLock::new();

/// Refuses a second owner of standard output.
pub fn reserve_stdout(owner: Owner) -> Result<()> {
    STDOUT_OWNER.set(owner).map_err(|_| anyhow!("standard output has room for one thing: --json, or one `-`"))
}

/// The form in which the user asked for a command's result.
#[derive(Clone, Copy, Debug)]
pub struct Output {
    /// One JSON object in place of text.
    pub json: bool,
}

/// An object's own fields, after `format`.
#[derive(Serialize)]
struct Versioned<'a, T> {
    format: u32,
    #[serde(flatten)]
    fields: &'a T,
}

impl Output {
    /// Prints a command's result: `fields` beside `format` as one JSON object, or else the text.
    pub fn print<T: Display>(self, fields: &impl Serialize, text: impl FnOnce() -> T) -> Result<()> {
        if self.json {
            return deliver(|stdout| Ok(write_json(stdout, fields)?));
        }
        if STDOUT_OWNER.get() == Some(&Owner::File) {
            note(text().to_string().trim_end_matches('\n'));
            return Ok(());
        }
        print(text())
    }
}

/// Writes `fields` beside `format` as one JSON object. It streams, since a sweep's runs are too many to hold.
pub fn write_json(to: &mut dyn Write, fields: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *to, &Versioned { format: FORMAT, fields })?;
    writeln!(to)
}

/// Writes to standard output, and ends with exactly one newline.
pub fn print(text: impl Display) -> Result<()> {
    deliver(|stdout| Ok(writeln!(stdout, "{}", text.to_string().trim_end_matches('\n'))?))
}

/// Lets `write` write to standard output.
pub fn deliver<T>(write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut stdout = BufWriter::new(Stdout { is_closed: false });
    match write(&mut stdout).and_then(|value| Ok(stdout.flush().map(|()| value)?)) {
        Err(_) if stdout.get_ref().is_closed => Err(ReaderGone.into()),
        written => written.context("cannot write to standard output"),
    }
}

/// Notes a closed pipe, which the writers of some formats report as an error of their own.
struct Stdout {
    is_closed: bool,
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut stdout = io::stdout().lock();
        let written = stdout.write_all(bytes).and_then(|()| stdout.flush());
        self.is_closed |= written.as_ref().is_err_and(|error| error.kind() == ErrorKind::BrokenPipe);
        written.map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes a line to standard error.
pub fn note(text: impl Display) {
    // A remark that cannot be delivered is no reason to stop the work.
    let _ = writeln!(io::stderr(), "{text}");
}

/// A progress bar on standard error. It shows only on a terminal, and vanishes when dropped.
pub fn progress(steps: u64, what: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {bar:30} {pos}/{len} {elapsed} {msg}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(steps)
        .with_style(style)
        .with_prefix(what.to_owned())
        .with_finish(ProgressFinish::AndClear)
}

/// A table without rules. The first `text_columns` are aligned left, and the rest, figures, right.
pub fn table(
    header: impl Into<Row>,
    rows: impl IntoIterator<Item = impl Into<Row>>,
    text_columns: usize,
) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if index >= text_columns {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

/// A figure rounded to a whole number, with commas between its thousands.
pub fn grouped(figure: f64) -> String {
    indicatif::HumanCount(figure.round() as u64).to_string()
}

/// A share of one, in percent.
pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// A quotient, or zero where there is nothing to divide by: JSON has no NaN.
pub fn ratio(amount: f64, per: f64) -> f64 {
    if per > 0.0 { amount / per } else { 0.0 }
}
