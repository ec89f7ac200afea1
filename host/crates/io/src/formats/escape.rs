//! Keeps a user's text as text inside other formats.

use std::borrow::Cow;

/// A CSV cell that no spreadsheet runs as a formula. Quoting is left to the CSV writer.
pub fn csv(text: &str) -> Cow<'_, str> {
    let is_formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
    if is_formula && !is_number { format!("'{text}").into() } else { text.into() }
}

/// The value of a PGN tag, without its quotes.
pub fn pgn_tag(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ")
}

/// A PGN comment, without its braces. PGN has no escape for a brace.
pub fn pgn_comment(text: &str) -> String {
    text.replace('{', "(").replace('}', ")").replace(char::is_control, " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_stay_text() {
        let cells = ["=1+1", " @SUM(A1)", "-1+2", "-1.5", "modern"].map(csv);
        assert_eq!(cells, ["'=1+1", "' @SUM(A1)", "'-1+2", "-1.5", "modern"]);
    }
}
