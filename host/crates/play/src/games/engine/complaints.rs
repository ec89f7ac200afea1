//! Passes on what an engine says outside the protocol, since it may be playing otherwise than it was told to.

use std::collections::{BTreeMap, BTreeSet};

use parking_lot::Mutex;

use plywire_io::output;

const MOST_LINES: usize = 10;
const MOST_CHARACTERS: usize = 300;
const ALARMS: [&str; 8] = ["error", "warning", "illegal", "invalid", "unknown", "cannot", "fail", "no such"];

/// By command, so that all the processes of one engine say a thing once.
static SHOWN: Mutex<BTreeMap<String, BTreeSet<String>>> = Mutex::new(BTreeMap::new());

/// Shows a line, unless it has been shown or the engine has had its share.
pub fn show(command: &str, line: &str) {
    let words = line.trim().trim_start_matches("info string").trim();
    let words: String = words.replace(char::is_control, " ").chars().take(MOST_CHARACTERS).collect();
    let mut all = SHOWN.lock();
    let shown = all.entry(command.to_owned()).or_default();
    if !words.is_empty() && shown.len() < MOST_LINES && shown.insert(words.clone()) {
        let rest = if shown.len() == MOST_LINES { " (no more of its remarks are shown)" } else { "" };
        output::note(format_args!("uci:{command} says: {words}{rest}"));
    }
}

/// As [`show`], for a line among an engine's usual chatter: only if it sounds like trouble.
pub fn show_if_alarming(command: &str, line: &str) {
    let is_free_text = !line.starts_with("info") || line.contains(" string ");
    if is_free_text && ALARMS.iter().any(|alarm| line.to_lowercase().contains(alarm)) {
        show(command, line);
    }
}
