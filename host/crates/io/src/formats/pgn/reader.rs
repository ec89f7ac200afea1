//! Builds games from tokens. A game with any fault in its main line is skipped whole.

use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use shakmaty::{CastlingMode, KnownOutcome, Outcome, Position};

use super::Game;
use super::tokens::{Token, Tokens};
use crate::formats::text::{self, Lines, excerpt};
use crate::formats::{Entry, Skipped, Skipping, fen, moves};

/// The longest game, in plies; the seventy-five-move rule allows none longer.
pub const MAX_PLIES: usize = 20_000;
/// The deepest nesting of variations.
pub const MAX_NESTING: usize = 1_000;
/// The most tags in one game.
pub const MAX_TAGS: usize = 256;

const NULL_MOVES: [&str; 4] = ["--", "Z0", "0000", "@@@@"];
const STANDARD_VARIANTS: [&str; 7] = ["", "standard", "chess", "normal", "classical", "fromposition", "odds"];
const CHESS960_VARIANTS: [&str; 5] = ["chess960", "960", "fischerandom", "fischerrandom", "frc"];

/// The games of a PGN file, one at a time. An outer error ends the file; an inner one skips a game.
pub struct Reader {
    tokens: Tokens,
    /// The token that showed the last game to be over.
    held: Option<(usize, Token)>,
}

/// The readable records of a file, or of standard input for `-`. The others get a warning.
pub fn open(path: &Path) -> Result<Skipping<Reader>> {
    let lines = text::open(path)?;
    Ok(Skipping::new(lines.name().to_owned(), Reader::new(lines)))
}

impl Reader {
    pub fn new(lines: Lines) -> Self {
        Self { tokens: Tokens::new(lines), held: None }
    }

    fn read_game(&mut self) -> Result<Option<Entry<Game>>> {
        let mut draft = Draft::default();
        while let Some((line, token)) = self.next_token()? {
            if draft.is_ended_by(line, &token) {
                self.held = Some((line, token));
                break;
            }
            draft.take(line, token);
            if draft.has_result {
                break;
            }
        }
        let (entry, dropped) = draft.finish().unzip();
        for (line, what) in dropped.into_iter().flatten() {
            self.tokens.warn(line, what);
        }
        Ok(entry)
    }

    fn next_token(&mut self) -> Result<Option<(usize, Token)>> {
        match self.held.take() {
            None => self.tokens.next(),
            held => Ok(held),
        }
    }
}

impl Iterator for Reader {
    type Item = Result<Entry<Game>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_game().transpose()
    }
}

/// A line, and what of it the game goes without.
type Dropped = (usize, &'static str);

/// A game as far as it has been read. After a fault it only looks for the game's end.
#[derive(Default)]
struct Draft {
    game: Game,
    last_line: usize,
    in_movetext: bool,
    nesting: usize,
    has_result: bool,
    /// A word such as `0-0` that repeats the `Result` tag, with its line. It is a move only if another word follows.
    odd_result: Option<(usize, String)>,
    fault: Option<Skipped>,
    dropped: Vec<Dropped>,
}

impl Draft {
    /// Whether `token` belongs to the next game, although this one has shown no result.
    fn is_ended_by(&self, line: usize, token: &Token) -> bool {
        match token {
            Token::Tag { name, .. } => self.in_movetext || name == "Event" && self.game.tag(name).is_some(),
            Token::Word(word) => {
                word == "1." && line > self.last_line && self.nesting == 0 && self.is_past_move_one()
            }
            _ => false,
        }
    }

    /// Whether a `1.` can only start another game, as below a title or in a list of openings.
    fn is_past_move_one(&self) -> bool {
        let is_prose = self.fault.is_some() && self.game.tags.is_empty();
        is_prose || !self.game.moves.is_empty() && self.game.end.fullmoves().get() > 1
    }

    fn take(&mut self, line: usize, token: Token) {
        let is_stray_sign = matches!(&token, Token::Word(word) if self.game.line == 0 && is_sign(word));
        if is_stray_sign {
            return;
        }
        if self.game.line == 0 {
            self.game.line = line;
        }
        self.last_line = line;
        if !matches!(token, Token::Tag { .. } | Token::StrayBrace | Token::Fault(_)) {
            self.begin_movetext();
        }
        let taken = self.apply(line, token);
        self.note(line, taken);
    }

    fn note(&mut self, line: usize, step: Result<()>) {
        if let Err(error) = step {
            self.fault.get_or_insert(Skipped { line, reason: format!("{error:#}") });
        }
    }

    fn begin_movetext(&mut self) {
        if !std::mem::replace(&mut self.in_movetext, true) {
            let line = self.game.line;
            let ready =
                set_up(&mut self.game).map(|dropped| self.dropped.extend(dropped.map(|what| (line, what))));
            self.note(line, ready);
        }
    }

    /// Notes each kind of loss once for a game.
    fn drop_part(&mut self, line: usize, what: &'static str) {
        if self.dropped.iter().all(|&(_, earlier)| earlier != what) {
            self.dropped.push((line, what));
        }
    }

    fn apply(&mut self, line: usize, token: Token) -> Result<()> {
        match token {
            Token::Fault(cause) => bail!(cause),
            Token::StrayBrace => {
                // In the main line, the words before it may be the rest of a comment and yet look like moves.
                ensure!(self.nesting > 0, "`}}` closes no comment");
                self.drop_part(line, "a `}` that closes no comment was passed over");
            }
            Token::Tag { name, value } => {
                ensure!(
                    self.game.tags.len() < MAX_TAGS,
                    "the game has more than the limit of {MAX_TAGS} tags"
                );
                self.game.tags.push((name, value));
            }
            Token::OpenVariation => {
                self.nesting += 1;
                ensure!(
                    self.nesting <= MAX_NESTING,
                    "variations nest deeper than the limit of {MAX_NESTING}"
                );
            }
            Token::CloseVariation => {
                self.nesting =
                    self.nesting.checked_sub(1).ok_or_else(|| anyhow!("`)` closes no variation"))?;
            }
            Token::Word(_) if self.nesting > 0 => {}
            Token::Word(word) => self.take_word(line, word),
        }
        Ok(())
    }

    fn take_word(&mut self, line: usize, word: String) {
        if let Some((line, earlier)) = self.odd_result.take() {
            self.take_move(line, &earlier);
        }
        if let Some(result) = read_result(&word) {
            self.game.outcome = result.known().or(self.game.outcome);
            self.has_result = true;
        } else if self.game.outcome.is_none() && self.game.tag("Result") == Some(&word) {
            self.odd_result = Some((line, word));
        } else {
            self.take_move(line, &word);
        }
    }

    fn take_move(&mut self, line: usize, word: &str) {
        if self.fault.is_none() {
            let played = play(&mut self.game, word);
            self.note(line, played);
        }
        if !self.game.after_null_move.is_empty() {
            self.drop_part(line, "the moves from a null move on are analysis, and only `inspect` takes them");
        }
    }

    fn finish(mut self) -> Option<(Entry<Game>, Vec<Dropped>)> {
        if self.game.line == 0 {
            return None;
        }
        self.begin_movetext();
        if self.nesting > 0 {
            self.note(self.last_line, Err(anyhow!("a variation is never closed")));
        }
        if self.game.tags.is_empty() && self.game.moves.is_empty() {
            self.note(self.game.line, Err(anyhow!("there is no game here: no tag and no move")));
        }
        Some(self.fault.map_or((Ok(self.game), self.dropped), |fault| (Err(fault), Vec::new())))
    }
}

/// Applies the tags, and says what a FEN lost.
fn set_up(game: &mut Game) -> Result<Option<&'static str>> {
    let variant = game.tag("Variant").unwrap_or_default();
    let key = variant.to_lowercase().replace(|sign: char| !sign.is_alphanumeric(), "");
    let is_chess960 = CHESS960_VARIANTS.contains(&key.as_str());
    ensure!(
        is_chess960 || STANDARD_VARIANTS.contains(&key.as_str()),
        "`{}` is another game than chess",
        excerpt(variant)
    );
    let mut dropped = None;
    if let Some(text) = game.tag("FEN").filter(|text| !text.trim().is_empty()) {
        (game.start, dropped) = fen::read(text, CastlingMode::from_chess960(is_chess960))?;
        game.end = game.start.clone();
    }
    game.outcome = game.tag("Result").and_then(|result| read_result(result.trim())?.known());
    Ok(dropped)
}

fn read_result(word: &str) -> Option<Outcome> {
    if !word.starts_with(['0', '1', '½', '*']) || word.ends_with('.') {
        return None;
    }
    match word.replace(['–', '—', ':'], "-").as_str() {
        "½-½" | "1/2" => Some(Outcome::Known(KnownOutcome::Draw)),
        plain => Outcome::from_ascii(plain.as_bytes()).ok(),
    }
}

/// Whether the word is only a move number, a glyph such as `$14`, or a sign such as `±`.
fn is_sign(word: &str) -> bool {
    let is_number =
        word.trim_start_matches('$').trim_end_matches(['.', '…']).bytes().all(|byte| byte.is_ascii_digit());
    let is_symbol = !word.contains(|sign: char| sign.is_ascii_alphanumeric()) && read_result(word).is_none();
    is_number || is_symbol || matches!(word, "N" | "TN" | "D" | "RR" | "e.p." | "ep")
}

fn play(game: &mut Game, word: &str) -> Result<()> {
    let is_null = NULL_MOVES.contains(&word);
    if !is_null && is_sign(word) {
        return Ok(());
    }
    let plies = game.moves.len() + game.after_null_move.len();
    ensure!(plies < MAX_PLIES, "the game is longer than the limit of {MAX_PLIES} plies");
    if is_null {
        game.end = pass(&game.end)?;
        game.after_null_move.push(None);
        return Ok(());
    }
    let played = moves::parse(&game.end, word)?;
    game.end.play_unchecked(played);
    if game.after_null_move.is_empty() {
        game.moves.push(played);
    } else {
        game.after_null_move.push(Some(played));
    }
    Ok(())
}

fn pass(position: &shakmaty::Chess) -> Result<shakmaty::Chess> {
    let mut setup = position.to_setup(shakmaty::EnPassantMode::Legal);
    setup.fullmoves = setup.fullmoves.saturating_add(u32::from(setup.turn.is_black()));
    setup.halfmoves += 1;
    setup.swap_turn();
    setup.position(position.castles().mode()).map_err(|_| anyhow!("a null move is played in check"))
}
