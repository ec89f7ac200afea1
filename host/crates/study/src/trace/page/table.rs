//! The record's tables. They are written by columns, and a column of texts holds each text once.

use std::collections::HashMap;
use std::fmt::Debug;

use serde_json::{Map, Value, json};

/// Some rows, and the columns that have been drawn from them. The page makes an object of each row.
pub struct Table<'a, Row> {
    rows: &'a [Row],
    columns: Map<String, Value>,
}

impl<'a, Row> Table<'a, Row> {
    pub fn of(rows: &'a [Row]) -> Table<'a, Row> {
        Table { rows, columns: Map::new() }
    }

    pub fn column<Cell: Into<Value>>(mut self, name: &str, cell: impl FnMut(&'a Row) -> Cell) -> Self {
        let cells = Map::from_iter([("cells".to_owned(), self.rows.iter().map(cell).collect())]);
        self.columns.insert(name.to_owned(), cells.into());
        self
    }

    /// A column whose cells are places in its own list of texts.
    pub fn texts<Text: Into<String>>(self, name: &str, mut text: impl FnMut(&'a Row) -> Text) -> Self {
        let (mut places, mut texts) = (HashMap::new(), Vec::new());
        let mut table = self.column(name, |row| {
            *places.entry(text(row).into()).or_insert_with_key(|text: &String| {
                texts.push(text.clone());
                texts.len() - 1
            })
        });
        table.columns[name]["texts"] = json!(texts);
        table
    }

    /// A column of the simulator's own names for the variants of a type. `None` has an empty name.
    pub fn names<Variant: Debug>(self, name: &str, variant: impl Fn(&'a Row) -> Option<Variant>) -> Self {
        self.texts(name, |row| {
            let whole = variant(row).map(|variant| format!("{variant:?}")).unwrap_or_default();
            whole.chars().take_while(char::is_ascii_alphabetic).collect::<String>()
        })
    }
}

impl<Row> From<Table<'_, Row>> for Value {
    fn from(table: Table<Row>) -> Value {
        table.columns.into()
    }
}
