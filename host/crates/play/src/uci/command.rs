//! The lines that a GUI sends.

use super::go::Go;

/// One line from the GUI.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Uci,
    IsReady,
    SetOption {
        name: String,
        value: String,
    },
    NewGame,
    /// `start` holds the words before `moves`.
    Position {
        start: Vec<String>,
        moves: Vec<String>,
    },
    Go(Box<Go>),
    Stop,
    PonderHit,
    Quit,
    Display,
    Evaluate,
    /// Whether any words followed it.
    Bench(bool),
    Help,
    /// A line with no command in it.
    Unknown(String),
    /// The GUI has closed the engine's input.
    EndOfInput,
}

impl Command {
    /// Reads a line, unless it asks for nothing. As the protocol says, words before the command are skipped.
    pub fn parse(line: &str) -> Option<Command> {
        let line = line.trim_start_matches('\u{feff}').trim();
        let mut rest = line;
        while let Some((word, after)) = first_word(rest) {
            rest = after;
            return Some(match word.to_ascii_lowercase().as_str() {
                "uci" => Command::Uci,
                "isready" => Command::IsReady,
                "setoption" => set_option(rest),
                "ucinewgame" => Command::NewGame,
                "position" => position(rest),
                "go" => Command::Go(Box::new(Go::parse(rest))),
                "stop" => Command::Stop,
                "ponderhit" => Command::PonderHit,
                "quit" => Command::Quit,
                "d" => Command::Display,
                "eval" => Command::Evaluate,
                "bench" => Command::Bench(first_word(rest).is_some()),
                "help" => Command::Help,
                "debug" | "register" => return None,
                comment if comment.starts_with('#') => return None,
                _ => continue,
            });
        }
        (!line.is_empty()).then(|| Command::Unknown(line.to_owned()))
    }
}

/// The first word of `text`, and all that follows it.
fn first_word(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    let end = text.find(char::is_whitespace).unwrap_or(text.len());
    (end > 0).then(|| text.split_at(end))
}

/// The words before the first `keyword`, and the text after it, with its inner spacing kept.
fn split_at_word<'a>(mut text: &'a str, keyword: &str) -> (Vec<&'a str>, &'a str) {
    let mut before = Vec::new();
    while let Some((word, rest)) = first_word(text) {
        text = rest;
        if word.eq_ignore_ascii_case(keyword) {
            break;
        }
        before.push(word);
    }
    (before, text.trim())
}

fn set_option(text: &str) -> Command {
    let (words, value) = split_at_word(text, "value");
    let has_keyword = words.first().is_some_and(|word| word.eq_ignore_ascii_case("name"));
    Command::SetOption { name: words[usize::from(has_keyword)..].join(" "), value: value.to_owned() }
}

fn position(text: &str) -> Command {
    let (start, moves) = split_at_word(text, "moves");
    let start = start.into_iter().map(str::to_owned).collect();
    Command::Position { start, moves: moves.split_whitespace().map(str::to_owned).collect() }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const LINES: [&str; 5] = [
        "position fen 8/8/8/8/8/2k5/8/K6R w - - moves h1h3 c3c2",
        "go ponder wtime 300 btime -2 winc 5 movestogo 3 searchmoves a2a3 b2b3",
        "setoption name Move Overhead value 40",
        "go perft 3",
        "ponderhit",
    ];

    #[test]
    fn blank_lines_and_comments_ask_for_nothing() {
        for line in ["", " \t\r", "\u{feff}", "debug on", "register name Ann go code 1", "# now go on"] {
            assert_eq!(Command::parse(line), None, "{line:?}");
        }
    }

    #[test]
    fn a_line_without_a_command_is_unknown() {
        assert_eq!(Command::parse(" xboard 2\r"), Some(Command::Unknown("xboard 2".to_owned())));
    }

    #[test]
    fn a_button_has_no_value() {
        let expected = Command::SetOption { name: "Clear Hash".to_owned(), value: String::new() };
        assert_eq!(Command::parse("\u{feff}setoption name Clear   Hash"), Some(expected));
    }

    proptest! {
        #[test]
        fn spacing_and_leading_noise_change_nothing(
            line in proptest::sample::select(&LINES[..]),
            gap in "[ \t]{1,3}",
            noise in "([x-z]{1,5} ){0,3}",
            ending in "[ \r\n]{0,3}",
        ) {
            let untidy = format!("{gap}{noise}{}{ending}", line.replace(' ', &gap));
            prop_assert_eq!(Command::parse(&untidy), Command::parse(line));
        }

        #[test]
        fn an_option_value_arrives_untouched(value in "(\\PC|value| name |  |quit)*") {
            let expected = Command::SetOption { name: "Book File".to_owned(), value: value.trim().to_owned() };
            prop_assert_eq!(Command::parse(&format!("setoption name Book File value {value}")), Some(expected));
        }

        #[test]
        fn whatever_follows_go_it_is_still_a_go(
            rest in "(.| |depth |wtime |nodes |perft |searchmoves |-|1e999|nan|[0-9]{1,30})*",
        ) {
            let is_go = matches!(Command::parse(&format!("go {rest}")), Some(Command::Go(_)));
            prop_assert!(is_go);
        }
    }
}
