//! The words that are no moves.

use strsim::damerau_levenshtein;

pub const HELP: &str = "\
Type a move in any notation: e4, Nf3, nf3, g1f3, Ng1-f3, exd5, O-O, 0-0-0, e8=Q.
  undo    take back your last move and the reply
  hint    ask what the machine would play in your place
  draw    offer a draw
  resign  give up the game
  moves   list the legal moves
  board   show the board again; `flip` turns it round
  pgn     show the game so far; `fen` shows the position
  quit    leave the game, to resume it later; so do Ctrl-C and Ctrl-D";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Undo,
    Hint,
    Draw,
    Resign,
    Moves,
    Board,
    Flip,
    Pgn,
    Fen,
    Help,
    Quit,
}

/// The first word is the command's name.
const WORDS: [(Command, &[&str]); 11] = [
    (Command::Undo, &["undo", "u", "back", "takeback", "take back"]),
    (Command::Hint, &["hint"]),
    (Command::Draw, &["draw", "offer draw"]),
    (Command::Resign, &["resign"]),
    (Command::Moves, &["moves", "legal"]),
    (Command::Board, &["board", "show"]),
    (Command::Flip, &["flip"]),
    (Command::Pgn, &["pgn", "history"]),
    (Command::Fen, &["fen"]),
    (Command::Help, &["help", "h", "?"]),
    (Command::Quit, &["quit", "q", "exit", "save"]),
];

impl Command {
    pub fn parse(text: &str) -> Option<Command> {
        let text = text.to_lowercase();
        WORDS.iter().find(|(_, words)| words.contains(&text.as_str())).map(|&(command, _)| command)
    }

    /// The name that a slip of the fingers would have turned into `text`.
    pub fn nearest(text: &str) -> Option<&'static str> {
        let text = text.to_lowercase();
        WORDS.iter().map(|(_, words)| words[0]).find(|name| damerau_levenshtein(name, &text) == 1)
    }
}
