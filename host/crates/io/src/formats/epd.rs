//! EPD: a position a line, followed by operations such as `bm Qg6; id "WAC.001";`.

use anyhow::{Context, Result, anyhow, bail, ensure};
use shakmaty::{CastlingMode, Chess, Move, Position};

use super::text::{Lines, excerpt};
use super::{Entry, fen, moves};

/// The standard's `ce` for a mate in n plies is this less n, and above `LARGEST_SCORE`.
const MATE_SCORE: u32 = 32_767;
const LARGEST_SCORE: u32 = 32_000;

/// An opcode and its operands, without their quotes.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Operation {
    pub opcode: String,
    pub operands: Vec<String>,
}

/// One line of an EPD file.
#[derive(Clone, Debug)]
pub struct Record {
    pub line: usize,
    pub position: Chess,
    /// `bm`: any of these solves the position.
    pub best_moves: Vec<Move>,
    /// `am`: none of these does.
    pub avoid_moves: Vec<Move>,
    /// `dm N` or `bm #N`: the side to move mates in this many moves.
    pub mate: Option<u32>,
    /// Everything after the position, in order. A label such as `[0.5]` is an opcode without operands.
    pub operations: Vec<Operation>,
    /// What the position lost in being read.
    dropped: Option<&'static str>,
}

impl Record {
    /// The operands of the first operation with this opcode.
    pub fn operands(&self, opcode: &str) -> Option<&[String]> {
        operands(&self.operations, opcode)
    }

    /// The moves to mate in a `ce` of the form `+M3`, or in the standard's `32762`.
    pub fn scored_mate(&self) -> Option<u32> {
        let score = self.operands("ce")?.first()?;
        let moves = match score.trim_start_matches('+').strip_prefix(['M', '#']) {
            Some(moves) => moves.parse().ok()?,
            None => MATE_SCORE
                .checked_sub(score.parse().ok().filter(|&score| score > LARGEST_SCORE)?)?
                .div_ceil(2),
        };
        (moves > 0).then_some(moves)
    }

    /// The position's name, if the line gives one.
    pub fn id(&self) -> Option<String> {
        self.operands("id").map(|words| words.join(" "))
    }
}

/// The records of an EPD file, one at a time. An outer error ends the file; an inner one skips a line.
pub fn read(lines: Lines) -> impl Iterator<Item = Result<Entry<Record>>> {
    read_as(lines, Ok)
}

/// As [`read`], and a record that `convert` refuses is skipped too.
pub fn read_as<T>(
    lines: Lines,
    convert: impl Fn(Record) -> Result<T>,
) -> impl Iterator<Item = Result<Entry<T>>> {
    lines.records(move |line, lines| {
        let record = parse(&line.text, line.number)?;
        record.dropped.inspect(|dropped| lines.warn(line.number, dropped));
        convert(record)
    })
}

/// Whether the line starts with something like a board, right or wrong.
pub fn starts_with_board(text: &str) -> bool {
    let is_board = |word: &str| {
        word.matches('/').count() >= 5 && word.chars().all(|letter| letter == '/' || letter.is_alphanumeric())
    };
    text.split_whitespace().next().is_some_and(is_board)
}

/// Reads one record, which stands at `line` of its file.
fn parse(text: &str, line: usize) -> Result<Record> {
    ensure!(starts_with_board(text), "`{}` is not a position", excerpt(text.trim()));
    let (mut fields, rest) = split_fields(text);
    let columns = rest.strip_prefix('|');
    let operations = if columns.is_some() { Vec::new() } else { read_operations(rest)? };
    let first = |opcode| operands(&operations, opcode).and_then(<[String]>::first).map(String::as_str);
    if fields.len() == 4 {
        fields.extend([first("hmvc").unwrap_or("0"), first("fmvn").unwrap_or("1")]);
    }
    let (position, dropped) = fen::read(&fields.join(" "), CastlingMode::Standard)?;
    let best_moves = read_moves(&position, &operations, "bm")?;
    let avoid_moves = read_moves(&position, &operations, "am")?;
    let mate = read_mate(&operations)?;
    let operations = columns.map_or(Ok(operations), |columns| read_columns(&position, columns))?;
    Ok(Record { line, position, best_moves, avoid_moves, mate, operations, dropped })
}

fn read_mate(operations: &[Operation]) -> Result<Option<u32>> {
    let of = |opcode| operands(operations, opcode).unwrap_or_default().iter();
    let declared = of("dm").next().map(|moves| ("dm", moves.as_str()));
    let stated = declared.or_else(|| of("bm").find_map(|word| Some(("bm", mate_count(word)?))));
    let Some((opcode, moves)) = stated else { return Ok(None) };
    let count = moves.parse().ok().filter(|count| *count > 0);
    count.map(Some).ok_or_else(|| anyhow!("{opcode}: `{}` is not a number of moves", excerpt(moves)))
}

/// The `3` of `#3`.
fn mate_count(word: &str) -> Option<&str> {
    word.strip_prefix('#').filter(|count| count.parse::<i64>().is_ok())
}

/// The trainers' `| score | result` or `| result`, both White's, as the operations that say the same.
fn read_columns(position: &Chess, columns: &str) -> Result<Vec<Operation>> {
    let label = |result: &str| Operation {
        opcode: format!("[{}]", result.trim_matches(['[', ']'])),
        operands: Vec::new(),
    };
    match columns.trim_end().trim_end_matches(['|', ';']).split('|').map(str::trim).collect::<Vec<_>>()[..] {
        [result] => Ok(vec![label(result)]),
        [score, result] => {
            let whites = centipawns(score)?;
            let movers = position.turn().fold_wb(whites, whites.saturating_neg());
            Ok(vec![label(result), Operation { opcode: "ce".into(), operands: vec![movers.to_string()] }])
        }
        _ => bail!("a line with bars is `FEN | score | result` or `FEN | result`"),
    }
}

/// A score as any column or operand gives it.
pub fn centipawns(text: &str) -> Result<i32> {
    text.parse().ok().with_context(|| format!("`{}` is no score in centipawns", excerpt(text)))
}

fn operands<'a>(operations: &'a [Operation], opcode: &str) -> Option<&'a [String]> {
    operations.iter().find(|operation| operation.opcode == opcode).map(|operation| &operation.operands[..])
}

/// Parts the FEN's fields from what follows. A field is taken only if it has the right shape for its place.
fn split_fields(text: &str) -> (Vec<&str>, &str) {
    let mut fields = Vec::new();
    let mut rest = text.trim_start();
    while fields.len() < 6 {
        let end =
            rest.find(|sign: char| sign.is_whitespace() || ";,|[\"".contains(sign)).unwrap_or(rest.len());
        let word = &rest[..end];
        let belongs = fields.len() < 4 || word.bytes().all(|byte| byte.is_ascii_digit());
        if word.is_empty() || !belongs {
            break;
        }
        fields.push(word);
        rest = rest[end..].trim_start();
    }
    (fields, rest)
}

fn read_operations(text: &str) -> Result<Vec<Operation>> {
    let is_gap = |sign: char| sign.is_whitespace() || sign == ',';
    let mut operations = Vec::new();
    let mut words: Vec<String> = Vec::new();
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(is_gap);
        if rest.is_empty() || rest.starts_with(';') {
            let mut words = words.drain(..);
            operations.extend(words.next().map(|opcode| Operation { opcode, operands: words.collect() }));
            match rest.strip_prefix(';') {
                Some(after) => rest = after,
                None => return Ok(operations),
            }
        } else if let Some(quoted) = rest.strip_prefix(['"', '“']) {
            let (string, after) = read_string(quoted).context("a quotation mark is never closed")?;
            words.push(string);
            rest = after;
        } else if words.is_empty() && (rest.starts_with('#') || rest.starts_with("//")) {
            rest = "";
        } else {
            let end = rest.find(|sign| is_gap(sign) || sign == ';').unwrap_or(rest.len());
            words.push(rest[..end].to_owned());
            rest = &rest[end..];
        }
    }
}

/// The string up to its closing quote, and what follows that.
fn read_string(text: &str) -> Option<(String, &str)> {
    let mut string = String::new();
    let mut characters = text.chars();
    loop {
        match characters.next()? {
            '"' | '”' => return Some((string, characters.as_str())),
            '\\' if characters.as_str().starts_with(['"', '\\'])
                && characters.as_str()[1..].contains('"') =>
            {
                string.push(characters.next()?);
            }
            other => string.push(other),
        }
    }
}

fn read_moves(position: &Chess, operations: &[Operation], opcode: &str) -> Result<Vec<Move>> {
    let mut found = Vec::new();
    for operation in operations.iter().filter(|operation| operation.opcode == opcode) {
        let words = operation.operands.iter().flat_map(|operand| operand.split([' ', ',']));
        let words: Vec<_> = words.filter(|word| opcode != "bm" || mate_count(word).is_none()).collect();
        for word in words.iter().filter(|word| **word != opcode && word.contains(char::is_alphanumeric)) {
            let listed = moves::parse(position, word).with_context(|| opcode.to_owned())?;
            if !found.contains(&listed) {
                found.push(listed);
            }
        }
        ensure!(words.is_empty() || !found.is_empty(), "{opcode} names no move");
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOARD: &str = "6k1/5ppp/8/8/8/8/8/RR2K3 w - -";

    fn record(rest: &str) -> Result<Record> {
        parse(&format!("{BOARD}{rest}"), 1)
    }

    #[test]
    fn best_moves_are_read_in_every_spelling() {
        for rest in [
            " bm Ra8# Rb8#;",
            " 0 1 bm Ra1-a8+, Rb1-b8+",
            "; bm a1a8,b1b8; posted by somebody",
            "\tbm bm Ra8 ! Rb8 ; # a remark",
            " c0 \"bm Ke2;\"; bm Ra8; bm Rb8;",
        ] {
            let record = record(rest).unwrap();
            let best: Vec<_> =
                record.best_moves.iter().map(|best| moves::uci(&record.position, *best)).collect();
            assert_eq!(best, ["a1a8", "b1b8"], "{rest}");
        }
    }

    #[test]
    fn counters_come_from_fields_or_opcodes() {
        for rest in [" 3 9", " 3 9;D1 20", " hmvc 3; fmvn 9;", " 3 9 [0.5]"] {
            assert_eq!(fen::write(&record(rest).unwrap().position), format!("{BOARD} 3 9"));
        }
    }

    #[test]
    fn strings_and_mates_are_read() {
        assert_eq!(record(r#" id "two; \"both\" mate";"#).unwrap().id().unwrap(), r#"two; "both" mate"#);
        assert_eq!(record(" dm 2;").unwrap().mate, Some(2));
        assert_eq!(record(" ce +M3;").unwrap().scored_mate(), Some(3));
        assert_eq!(record(" ce -M3;").unwrap().scored_mate(), None);
        assert_eq!([" bm #2;", " bm Ra8 #2"].map(|rest| record(rest).unwrap().mate), [Some(2); 2]);
        assert!(record(" bm #-2;").is_err());
        let scored = |score| record(&format!(" am; ce {score};")).unwrap().scored_mate();
        assert_eq!([32766, 32764, 32767, 32000, -32765].map(scored), [Some(1), Some(2), None, None, None]);
    }

    #[test]
    fn columns_are_whites_and_ce_is_the_movers() {
        let black = BOARD.replace(" w ", " b ");
        for (line, same) in [
            (format!("{BOARD} 0 1 | 25 | 1.0"), format!("{BOARD} [1.0]; ce 25;")),
            (format!("{black}|-25|0-1"), format!("{black} [0-1]; ce 25;")),
            (format!("{black} | [0.5]"), format!("{black} [0.5]")),
        ] {
            assert_eq!(parse(&line, 1).unwrap().operations, parse(&same, 1).unwrap().operations);
        }
        assert!(record(" | 0.25 | 1").is_err() && record(" | e2e4 | 25 | 1").is_err());
    }

    #[test]
    fn a_wrong_line_is_skipped_with_its_number_and_cause() {
        let text = format!("My suite\n# remark\n\n{BOARD} bm Qa8;\n{BOARD} id \"open\n{BOARD} dm x\n{BOARD}");
        let entries: Vec<_> = read(Lines::from_text("suite", &text))
            .map(|entry| {
                entry.unwrap().map_or_else(|skipped| skipped.to_string(), |record| record.line.to_string())
            })
            .collect();
        let expected = [
            "line 1: `My suite` is not a position",
            &format!("line 4: bm: Qa8 is not legal in {BOARD} 0 1"),
            "line 5: a quotation mark is never closed",
            "line 6: dm: `x` is not a number of moves",
            "7",
        ];
        assert_eq!(entries, expected);
    }
}
