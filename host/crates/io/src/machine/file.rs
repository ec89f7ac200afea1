//! The text of a machine file, as a flat list of dotted keys with their values and lines.

use anyhow::{Result, anyhow, bail, ensure};
use toml::de::{DeTable, DeValue};

/// The version of machine files that this program reads and writes.
pub const FORMAT: u32 = 1;

/// One `key = value` of a file.
#[derive(Debug, PartialEq)]
pub struct Entry {
    /// The key with the names of its tables, as in `chip.cycles.make`.
    pub key: String,
    /// The value as `--set` would spell it.
    pub value: String,
    pub line: usize,
    /// The comment that follows the value on its line.
    pub remark: String,
}

/// What one file says, before its base is looked up.
#[derive(Debug, Default)]
pub struct MachineFile {
    pub base: Option<Entry>,
    pub entries: Vec<Entry>,
}

impl MachineFile {
    /// Reads TOML. Errors name `source` and the line.
    pub fn parse(source: &str, text: &str) -> Result<MachineFile> {
        let table = DeTable::parse(text).map_err(|error| syntax_error(source, text, &error))?;
        if let Some(format) = table.get_ref().get("format") {
            let (line, written) = (line_at(text, format.span().start), &text[format.span()]);
            ensure!(
                written == FORMAT.to_string(),
                "{source}, line {line}: this version of Plywire reads machine files of format {FORMAT}, not {written}"
            );
        }
        let mut entries = Vec::new();
        flatten(source, text, "", table.get_ref(), &mut entries)?;
        // A failed export leaves an empty file, which must not pass for the plainest machine.
        ensure!(!entries.is_empty(), "{source} holds no key");
        entries.sort_by_key(|entry| entry.line);
        let mut file = MachineFile::default();
        for entry in entries {
            match entry.key.as_str() {
                "base" => file.base = Some(entry),
                "format" => {}
                key if key.ends_with(".base") => {
                    bail!("{source}, line {}: `base` must stand above the first table", entry.line)
                }
                _ => file.entries.push(entry),
            }
        }
        Ok(file)
    }
}

const SINGLE_QUOTES: &str =
    r"write a path with backslashes in single quotes, as in 'C:\Users\me\weights.toml'";

fn flatten(source: &str, text: &str, prefix: &str, table: &DeTable, entries: &mut Vec<Entry>) -> Result<()> {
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
                bail!("{source}, line {line}: {key} holds a control character; {SINGLE_QUOTES}")
            }
            DeValue::String(string) => string.to_string(),
            DeValue::Integer(integer) => i128::from_str_radix(integer.as_str(), integer.radix())
                .map_or_else(|_| integer.to_string(), |number| number.to_string()),
            DeValue::Float(float) => float.as_str().to_owned(),
            DeValue::Boolean(switch) => switch.to_string(),
            other => {
                bail!("{source}, line {line}: {key} takes a single value, not this {}", other.type_str())
            }
        };
        let rest_of_line = text[spanned.span().end..].lines().next().unwrap_or_default();
        let remark = rest_of_line.trim().strip_prefix('#').unwrap_or_default().trim().to_owned();
        entries.push(Entry { key, value, line, remark });
    }
    Ok(())
}

fn syntax_error(source: &str, text: &str, error: &toml::de::Error) -> anyhow::Error {
    let line = line_at(text, error.span().map_or(0, |span| span.start));
    let has_escapes =
        text.lines().nth(line - 1).is_some_and(|line| line.contains('\\') && line.contains('"'));
    let hint = if has_escapes { format!("; {SINGLE_QUOTES}") } else { String::new() };
    anyhow!("{source}, line {line}: {}{hint}", error.message())
}

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}
