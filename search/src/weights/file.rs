//! The weights file: TOML with a section for each unit, and optional corrections to whole tables.

use std::collections::BTreeMap;

use chipsim::evaluation::{Table, Units};
use serde::Deserialize;
use toml::Spanned;

use super::{BUILT_IN, LIMIT, PHASES, Pair, Weights, features, find};
use crate::load_error::{LoadError, line_at, refuse};

const FORMAT: u32 = 1;
const VALUES_PER_LINE: usize = 8;

/// Read by itself first, so that a later format is refused for its number and not for its new keys.
#[derive(Deserialize)]
struct Header {
    format: Option<u32>,
}

type Section<T> = BTreeMap<Spanned<String>, ByPhase<T>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: u32,
    base: Option<String>,
    placement: Section<f64>,
    pawn_structure: Section<f64>,
    passed_pawns: Section<f64>,
    files: Section<f64>,
    mobility: Section<f64>,
    tables: Section<Vec<f64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "{ middlegame = ..., endgame = ... }")]
struct ByPhase<T> {
    middlegame: Option<T>,
    endgame: Option<T>,
}

impl<T> ByPhase<T> {
    fn given(self) -> impl Iterator<Item = (usize, T)> {
        [self.middlegame, self.endgame]
            .into_iter()
            .enumerate()
            .filter_map(|(phase, value)| Some((phase, value?)))
    }
}

pub fn parse(text: &str) -> Result<Weights, LoadError> {
    match toml::from_str::<Header>(text).map_err(LoadError::new)?.format {
        Some(FORMAT) => {}
        Some(other) => refuse!("the file has format {other}, and this version reads format {FORMAT}"),
        None => refuse!("a weights file starts with `format = {FORMAT}`"),
    }
    let file: File = toml::from_str(text).map_err(LoadError::new)?;
    let mut weights = match &file.base {
        Some(base) => Weights::built_in(base).filter(|_| !base.is_empty()).ok_or_else(|| {
            let names = BUILT_IN.map(|(name, _)| name).join(", ");
            LoadError::new(format_args!("the base `{base}` is not built in ({names})"))
        })?,
        None => Weights::zero(),
    };
    let at_line_of = |key: &Spanned<String>, error| {
        LoadError::new(format_args!("line {}: {error}", line_at(text, key.span().start)))
    };
    let sections = [file.placement, file.pawn_structure, file.passed_pawns, file.files, file.mobility];
    for (unit, section) in sections.into_iter().enumerate() {
        for (name, values) in section {
            set_named(&mut weights, unit, name.get_ref(), values)
                .map_err(|error| at_line_of(&name, error))?;
        }
    }
    for (name, values) in file.tables {
        set_table(&mut weights, name.get_ref(), values).map_err(|error| at_line_of(&name, error))?;
    }
    Ok(weights)
}

fn set_named(weights: &mut Weights, unit: usize, name: &str, values: ByPhase<f64>) -> Result<(), LoadError> {
    let features: Vec<_> = features::all().collect();
    let index = find(name, "weight", features.iter().map(|feature| feature.name))?;
    if features[index].unit != unit {
        refuse!("`{name}` belongs under [{}]", Units::NAMES[features[index].unit]);
    }
    for (phase, value) in values.given() {
        weights.named[index][phase] = in_range(name, value)?;
    }
    Ok(())
}

fn set_table(weights: &mut Weights, name: &str, values: ByPhase<Vec<f64>>) -> Result<(), LoadError> {
    let table = Table::ALL[find(name, "table", Table::ALL.iter().map(|table| table.name))?];
    for (phase, values) in values.given() {
        let (needed, given) = (table.len, values.len());
        if given != needed {
            refuse!("`{name}.{}` needs {needed} values and has {given}", PHASES[phase]);
        }
        for (pair, value) in weights.corrections[table.first..].iter_mut().zip(values) {
            pair[phase] = in_range(name, value)?;
        }
    }
    Ok(())
}

fn in_range(name: &str, value: f64) -> Result<f64, LoadError> {
    if !(-LIMIT..=LIMIT).contains(&value) {
        refuse!("`{name}` is {value}, but must lie between -{LIMIT} and {LIMIT}");
    }
    Ok(value)
}

pub fn write(weights: &Weights, remark: &str) -> String {
    let comment = |line: &str| format!("# {}", line.replace(char::is_control, " "));
    let mut lines: Vec<String> = remark.lines().map(comment).collect();
    lines.push(format!("format = {FORMAT}"));
    for (unit, unit_name) in Units::NAMES.iter().enumerate() {
        let named: Vec<_> =
            features::all().zip(&weights.named).filter(|(feature, _)| feature.unit == unit).collect();
        if named.iter().any(|&(_, pair)| *pair != [0.0; 2]) {
            lines.push(format!("\n[{unit_name}]"));
            lines.extend(named.iter().map(|(feature, [middlegame, endgame])| {
                format!("{} = {{ middlegame = {middlegame}, endgame = {endgame} }}", feature.name)
            }));
        }
    }
    for table in Table::ALL {
        let pairs = &weights.corrections[table.first..][..table.len];
        if pairs.iter().any(|pair| *pair != [0.0; 2]) {
            lines.push(format!("\n[tables.{}]", table.name));
            lines.extend((0..2).map(|phase| format!("{} = {}", PHASES[phase], array(pairs, phase))));
        }
    }
    lines.join("\n") + "\n"
}

/// Long tables are laid out eight to a line, which makes a board of each role's squares.
fn array(pairs: &[Pair], phase: usize) -> String {
    let join = |pairs: &[Pair], width: usize| {
        pairs.iter().map(|pair| format!("{:width$}", pair[phase])).collect::<Vec<_>>().join(", ")
    };
    if pairs.len() <= 2 * VALUES_PER_LINE {
        return format!("[{}]", join(pairs, 0));
    }
    let board = |board: &[Pair]| -> String {
        board.chunks(VALUES_PER_LINE).map(|row| format!("  {},\n", join(row, 3))).collect()
    };
    format!("[\n{}]", pairs.chunks(64).map(board).collect::<Vec<_>>().join("\n"))
}

#[cfg(test)]
mod tests {
    use chipsim::evaluation::Tables;

    use super::*;
    use crate::weights::select;

    #[test]
    fn every_built_in_file_survives_writing_and_reading() {
        for (name, _) in BUILT_IN {
            let weights = Weights::built_in(name).unwrap();
            assert_eq!(parse(&weights.to_toml("two\nlines\r\0")).unwrap(), weights, "{name}");
        }
    }

    #[test]
    fn material_weights_expand_to_the_chips_material_tables() {
        assert_eq!(Weights::built_in("material").unwrap().tables(), Tables::material());
    }

    #[test]
    fn a_file_changes_only_what_it_names_in_its_base() {
        let text =
            "format = 1\nbase = 'starting'\nfiles.rook_open.endgame = 7.5\ntables.tempo.middlegame = [3]";
        let mut expected = Weights::built_in("starting").unwrap();
        let (feature, phase) = select("rook_open.endgame").unwrap()[0];
        expected.named[feature][phase] = 7.5;
        expected.corrections[Table::TEMPO.first][0] = 3.0;
        assert_eq!(parse(text).unwrap(), expected);
    }

    #[test]
    fn faults_are_named() {
        for (text, message) in [
            ("", "starts with `format = 1`"),
            ("format = 2\nnew = 1", "has format 2"),
            ("format = 1\nbase = 'best'", "`best` is not built in"),
            (
                "format = 1\n[files]\nrok_open.endgame = 1",
                "line 3: unknown weight `rok_open`; did you mean `rook_open`",
            ),
            ("format = 1\nfiles.pawn.endgame = 1", "belongs under [placement]"),
            ("format = 1\nplacement.pawn = 100", "middlegame = ..."),
            ("format = 1\nplacement.pawn.endgame = nan", "`pawn` is NaN"),
            ("format = 1\nplacement.pawn.endgame = 40000", "must lie between"),
            ("format = 1\ntables.passed.endgame = [1]", "needs 8 values and has 1"),
        ] {
            let error = parse(text).unwrap_err().to_string();
            assert!(error.contains(message), "{text}: {error}");
        }
    }
}
