//! A machine with every key resolved, as JSON and as a machine file.

use search::{Machine, MachineFile, Value};
use serde_json::json;

use super::Description;

/// Every key, nested as in a file.
pub fn to_json(machine: &Machine) -> serde_json::Value {
    let mut root = json!({});
    for key in Machine::keys() {
        *key.name.split('.').fold(&mut root, |table, name| &mut table[name]) = match key.get(machine) {
            Value::Bool(switch) => json!(switch),
            Value::Integer(number) => json!(number),
            Value::Float(number) => json!(number),
            Value::Text(text) => json!(text),
        };
    }
    root
}

/// A file that gives the same machine without a base, and keeps the remarks.
pub fn to_toml(description: &Description) -> String {
    let mut lines = vec![format!("format = {}", MachineFile::FORMAT)];
    let mut open_table = "";
    for key in Machine::keys() {
        let (table, name) = key.name.rsplit_once('.').unwrap_or(("", &key.name));
        if table != open_table {
            lines.push(format!("\n[{table}]"));
            open_table = table;
        }
        let assignment = match key.get(&description.machine) {
            Value::Text(text) => format!("{name} = {}", toml::Value::String(text)),
            other => format!("{name} = {other}"),
        };
        lines.push(match description.remarks.get(&key.name) {
            Some(remark) => format!("{assignment:30} # {remark}"),
            None => assignment,
        });
    }
    lines.join("\n")
}
