//! The text of a machine file, as a flat list of dotted keys with their values and lines.

use toml::de::{DeTable, DeValue};

use crate::load_error::{LoadError, line_at, refuse};

/// One `key = value` of a file.
#[derive(Debug, PartialEq)]
pub struct Entry {
    /// The key with the names of its tables, as in `chip.cycles.make`.
    pub key: String,
    /// The value as `--set` would spell it.
    pub value: String,
    /// From 1.
    pub line: usize,
    /// The comment that follows the value on its line.
    pub remark: String,
}

/// What one machine file says, before its base is looked up.
///
/// ```
/// use search::MachineFile;
///
/// let file = MachineFile::parse("mine.toml", "base = 'chiptest'\n[chip]\ncount = 4  # assumed")?;
/// assert_eq!(file.base.expect("it has one").value, "chiptest");
/// let entry = &file.entries[0];
/// assert_eq!((&*entry.key, &*entry.value, &*entry.remark), ("chip.count", "4", "assumed"));
/// # Ok::<(), search::LoadError>(())
/// ```
#[derive(Debug, Default)]
pub struct MachineFile {
    /// The preset or file that it changes.
    pub base: Option<Entry>,
    /// Its keys, in the order of their lines.
    pub entries: Vec<Entry>,
}

impl MachineFile {
    /// The version of machine files that this crate reads.
    pub const FORMAT: u32 = 1;

    /// Reads TOML.
    ///
    /// # Errors
    /// If it is no TOML, has another format or holds no key. The error names `source` and the line.
    pub fn parse(source: &str, text: &str) -> Result<MachineFile, LoadError> {
        let table = DeTable::parse(text).map_err(|error| syntax_error(source, text, &error))?;
        if let Some(format) = table.get_ref().get("format") {
            let (line, written) = (line_at(text, format.span().start), &text[format.span()]);
            let known = MachineFile::FORMAT;
            if written != known.to_string() {
                refuse!(
                    "{source}, line {line}: this version of Plywire reads machine files of format {known}, not {written}"
                );
            }
        }
        let mut entries = Vec::new();
        flatten(source, text, "", table.get_ref(), &mut entries)?;
        // A failed export leaves an empty file, which must not pass for the plainest machine.
        if entries.is_empty() {
            refuse!("{source} holds no key");
        }
        entries.sort_by_key(|entry| entry.line);
        let mut file = MachineFile::default();
        for entry in entries {
            match entry.key.as_str() {
                "base" => file.base = Some(entry),
                "format" => {}
                key if key.ends_with(".base") => {
                    refuse!("{source}, line {}: `base` must stand above the first table", entry.line)
                }
                _ => file.entries.push(entry),
            }
        }
        Ok(file)
    }
}

const SINGLE_QUOTES: &str =
    r"write a path with backslashes in single quotes, as in 'C:\Users\me\weights.toml'";

fn flatten(
    source: &str,
    text: &str,
    prefix: &str,
    table: &DeTable,
    entries: &mut Vec<Entry>,
) -> Result<(), LoadError> {
    for (name, spanned) in table {
        let key = format!("{prefix}{}", name.get_ref());
        let line = line_at(text, name.span().start);
        let value = match spanned.get_ref() {
            DeValue::Table(inner) => {
                flatten(source, text, &format!("{key}."), inner, entries)?;
                continue;
            }
            // "C:\new\table.toml" is good TOML, for a name with a line feed and a tab in it.
            DeValue::String(string) if string.contains(char::is_control) => {
                refuse!("{source}, line {line}: {key} holds a control character; {SINGLE_QUOTES}")
            }
            DeValue::String(string) => string.to_string(),
            DeValue::Integer(integer) => i128::from_str_radix(integer.as_str(), integer.radix())
                .map_or_else(|_| integer.to_string(), |number| number.to_string()),
            DeValue::Float(float) => float.as_str().to_owned(),
            DeValue::Boolean(switch) => switch.to_string(),
            other => {
                refuse!("{source}, line {line}: {key} takes a single value, not this {}", other.type_str())
            }
        };
        let rest_of_line = text[spanned.span().end..].lines().next().unwrap_or_default();
        let remark = rest_of_line.trim().strip_prefix('#').unwrap_or_default().trim().to_owned();
        entries.push(Entry { key, value, line, remark });
    }
    Ok(())
}

fn syntax_error(source: &str, text: &str, error: &toml::de::Error) -> LoadError {
    let line = line_at(text, error.span().map_or(0, |span| span.start));
    let has_escapes =
        text.lines().nth(line - 1).is_some_and(|line| line.contains('\\') && line.contains('"'));
    let hint = if has_escapes { format!("; {SINGLE_QUOTES}") } else { String::new() };
    LoadError::new(format_args!("{source}, line {line}: {}{hint}", error.message()))
}
