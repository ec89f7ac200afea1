//! Builds games from tokens. A game with any fault in its main line is skipped whole.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Serialize;
use shakmaty::{CastlingMode, Chess, Outcome, Position};

use super::Game;
use super::tokens::{NULL_MOVES, Token, Tokens, is_sign, read_result};
use crate::formats::text::{self, Lines, excerpt};
use crate::formats::{Entry, Skipped, Skipping, fen, moves};
use crate::output;

/// The longest game, in plies; the seventy-five-move rule allows none longer.
const MAX_PLIES: usize = 20_000;
/// The deepest nesting of variations.
const MAX_NESTING: usize = 1_000;
/// The most tags in one game.
const MAX_TAGS: usize = 256;

const STANDARD_VARIANTS: [&str; 7] = ["", "standard", "chess", "normal", "classical", "fromposition", "odds"];
const CHESS960_VARIANTS: [&str; 5] = ["chess960", "960", "fischerandom", "fischerrandom", "frc"];

/// The games of a PGN file, one at a time. An outer error ends the file; an inner one skips a game.
pub struct Reader {
    pub(super) tokens: Tokens,
    draft: Draft,
}

/// How many games could be read, and how many could not.
#[derive(Debug, Default, Serialize)]
pub struct Counts {
    pub games: usize,
    pub skipped: usize,
}

/// The readable records of a file, or of standard input for `-`. The others get a warning.
pub fn open(path: &Path) -> Result<Skipping<Reader>> {
    let lines = text::open(path)?;
    Ok(Skipping::new(lines.name().to_owned(), Reader::new(lines)))
}

/// Calls `each` with every readable game of the files, under a progress bar.
pub fn for_each(files: &[PathBuf], mut each: impl FnMut(&Path, Game) -> Result<()>) -> Result<Counts> {
    let (mut counts, progress) = (Counts::default(), output::progress(files.len() as u64, "reading"));
    for path in progress.wrap_iter(files.iter()) {
        let mut games = open(path)?;
        for game in &mut games {
            each(path, game?)?;
            counts.games += 1;
            progress.set_message(format!("{} games", counts.games));
        }
        counts.skipped += games.skipped();
    }
    Ok(counts)
}

/// Reads the moves from `start` as they are pasted from one game, with or without numbers, notes and tags.
pub fn read_moves(start: Chess, text: &str) -> Result<Game> {
    let mut games = Reader::new(Lines::from_text("the moves", text));
    games.draft.game = Game::from(start.clone());
    let Some(draft) = games.read_draft()? else { return Ok(Game::from(start)) };
    let number = draft.plies() + 1;
    let game =
        draft.finish(&mut games.tokens.lines).map_err(|fault| anyhow!("move {number}: {}", fault.reason))?;
    ensure!(game.after_null_move.is_empty(), "a null move cannot be played");
    ensure!(games.next().is_none(), "the moves go on after the end of their game");
    Ok(game)
}

impl Reader {
    pub fn new(lines: Lines) -> Self {
        Self { tokens: Tokens::new(lines), draft: Draft::default() }
    }

    fn read_draft(&mut self) -> Result<Option<Draft>> {
        self.tokens.extend_game();
        while let Some((line, token)) = self.tokens.next(self.draft.in_movetext && !self.draft.has_result)? {
            let ended = self.draft.is_ended_by(line, &token).then(|| std::mem::take(&mut self.draft));
            self.draft.take(line, token);
            if ended.is_some() {
                return Ok(ended);
            }
            self.tokens.extend_game();
        }
        Ok((self.draft.game.line > 0).then(|| std::mem::take(&mut self.draft)))
    }
}

impl Iterator for Reader {
    type Item = Result<Entry<Game>>;

    fn next(&mut self) -> Option<Self::Item> {
        let draft = self.read_draft().transpose()?;
        Some(draft.map(|draft| draft.finish(&mut self.tokens.lines)))
    }
}

/// A game as far as it has been read. After a fault it only looks for the game's end.
#[derive(Default)]
struct Draft {
    game: Game,
    last_line: usize,
    /// How many of the tags stand before a blank line.
    parted_tags: usize,
    in_movetext: bool,
    counts_from_zero: bool,
    nesting: usize,
    has_result: bool,
    /// A word such as `0-0` that repeats the `Result` tag. It is a move only if another word follows.
    odd_result: Option<String>,
    fault: Option<Skipped>,
    /// A line, and what of it the game goes without.
    warnings: Vec<(usize, String)>,
}

impl Draft {
    /// Whether `token` belongs to the next game.
    fn is_ended_by(&self, line: usize, token: &Token) -> bool {
        let Game { tags, moves, .. } = &self.game;
        match token {
            // Some programs say after the result how the game ended.
            Token::Comment(_) => self.has_result && line > self.last_line,
            _ if self.has_result => true,
            Token::Tag(name, value) => {
                let earlier = tags.iter().position(|(earlier, _)| earlier.eq_ignore_ascii_case(name));
                let is_parted = |place| place < self.parted_tags || line > self.last_line + 1;
                let is_new = |place: usize| name == "Event" || name == "FEN" && *value != tags[place].1;
                self.in_movetext || earlier.is_some_and(|place| is_parted(place) || is_new(place))
            }
            // As below a title, or in a list of openings.
            Token::Word(word) if word == "1." && line > self.last_line && self.nesting == 0 => {
                let is_prose = self.fault.is_some() && tags.is_empty();
                is_prose || moves.len() >= if self.counts_from_zero { 4 } else { 2 }
            }
            _ => false,
        }
    }

    fn take(&mut self, line: usize, token: Token) {
        let is_comment = matches!(token, Token::Comment(_));
        if self.game.line == 0 && !is_comment {
            if matches!(&token, Token::Word(word) if is_sign(word) || word == "--") {
                return;
            }
            self.game.line = line;
        }
        if line > self.last_line + 1 {
            self.parted_tags = self.game.tags.len();
        }
        if matches!(token, Token::Word(_) | Token::OpenVariation | Token::CloseVariation) {
            self.begin_movetext();
        }
        self.last_line = line;
        if let Err(error) = self.apply(token) {
            self.fail(line, &error);
        }
    }

    fn fail(&mut self, line: usize, cause: &anyhow::Error) {
        self.fault.get_or_insert_with(|| Skipped::new(line, cause));
    }

    /// Gives each warning once for a game.
    fn warn(&mut self, line: usize, what: &str) {
        if self.warnings.iter().all(|(_, earlier)| earlier != what) {
            self.warnings.push((line, what.to_owned()));
        }
    }

    fn begin_movetext(&mut self) {
        if !std::mem::replace(&mut self.in_movetext, true)
            && let Err(error) = self.apply_tags()
        {
            self.fail(self.game.line, &error);
        }
    }

    fn apply_tags(&mut self) -> Result<()> {
        let variant = self.game.tag("Variant").unwrap_or_default();
        let key = variant.to_lowercase().replace(|sign: char| !sign.is_alphanumeric(), "");
        let is_chess960 = CHESS960_VARIANTS.contains(&key.as_str());
        let is_chess = is_chess960 || STANDARD_VARIANTS.contains(&key.as_str());
        ensure!(is_chess, "`{}` is another game than chess", excerpt(variant));
        self.game.outcome = self.tagged_result().and_then(Outcome::known);
        if let Some(text) = self.game.tag("FEN").filter(|text| !text.trim().is_empty()) {
            let (start, dropped) = fen::read(text, CastlingMode::from_chess960(is_chess960))?;
            dropped.inspect(|dropped| self.warn(self.game.line, dropped));
            (self.game.end, self.game.start) = (start.clone(), start);
        }
        Ok(())
    }

    fn tagged_result(&self) -> Option<Outcome> {
        read_result(self.game.tag("Result")?.trim())
    }

    fn plies(&self) -> usize {
        self.game.moves.len() + self.game.after_null_move.len()
    }

    fn apply(&mut self, token: Token) -> Result<()> {
        match token {
            Token::Fault(cause) => bail!(cause),
            Token::StrayBrace => {
                // In the main line, the words before it may be the rest of a comment and yet look like moves.
                ensure!(self.nesting > 0, "`}}` closes no comment");
                self.warn(self.last_line, "a `}` that closes no comment was passed over");
                return Ok(());
            }
            Token::Tag(name, value) => {
                let tags = &mut self.game.tags;
                ensure!(tags.len() < MAX_TAGS, "the game has more than the limit of {MAX_TAGS} tags");
                tags.push((name, value));
                return Ok(());
            }
            Token::Word(word) if self.nesting == 0 && !is_glyph(&word) => return self.take_word(word),
            Token::OpenVariation => self.nesting += 1,
            Token::CloseVariation => {
                self.nesting = self.nesting.checked_sub(1).context("`)` closes no variation")?;
            }
            Token::Word(_) | Token::Comment(_) => {}
        }
        ensure!(self.nesting <= MAX_NESTING, "variations nest deeper than the limit of {MAX_NESTING}");
        if self.fault.is_none() {
            self.game.notes.push((self.plies(), token));
        }
        Ok(())
    }

    fn take_word(&mut self, word: String) -> Result<()> {
        let earlier = self.odd_result.take().map_or(Ok(()), |earlier| self.play(&earlier));
        if let Some(result) = read_result(&word) {
            self.take_result(result);
        } else if self.game.outcome.is_none() && self.game.tag("Result") == Some(&word) {
            self.odd_result = Some(word);
        } else if is_sign(&word) {
            self.counts_from_zero |= word.starts_with("0.");
        } else {
            return earlier.and_then(|()| self.play(&word));
        }
        earlier
    }

    /// A result that is contradicted could label every position wrongly, so it is none.
    fn take_result(&mut self, last_word: Outcome) {
        let tag = self.tagged_result().unwrap_or(last_word);
        let Game { end, after_null_move, .. } = &self.game;
        let mate = (after_null_move.is_empty() && end.is_checkmate()).then(|| end.outcome());
        let stated = last_word.known().or(tag.known());
        let agrees = |other: Outcome| other.known().is_none_or(|other| Some(other) == stated);
        self.game.outcome = stated.filter(|_| agrees(tag) && mate.is_none_or(agrees));
        if tag != last_word || self.game.outcome != stated {
            let other = mate.filter(|_| tag == last_word).map_or(("Result tag", tag), |mate| ("mate", mate));
            let ((source, other), taken) = (other, Outcome::from_known(self.game.outcome));
            let what = format!("the {source} means {other} and the last word is {last_word}");
            self.warn(
                self.last_line,
                &format!("the results disagree: {what}, so the game counts as {taken}"),
            );
        }
        (self.has_result, self.game.last_word) = (true, Some(last_word));
    }

    fn play(&mut self, word: &str) -> Result<()> {
        if self.fault.is_some() {
            return Ok(());
        }
        ensure!(self.plies() < MAX_PLIES, "the game is longer than the limit of {MAX_PLIES} plies");
        if NULL_MOVES.contains(&word) {
            self.game.end = pass(&self.game.end)?;
            self.game.after_null_move.push(None);
            let what = "the moves from a null move on are analysis, and do not count as played";
            self.warn(self.last_line, what);
            return Ok(());
        }
        let played = moves::parse(&self.game.end, word)?;
        self.game.end.play_unchecked(played);
        match self.game.after_null_move.is_empty() {
            true => self.game.moves.push(played),
            false => self.game.after_null_move.push(Some(played)),
        }
        let plies = self.plies();
        let glyphs = attached_glyphs(word).map(|glyph| (plies, Token::Word(glyph.to_owned())));
        self.game.notes.extend(glyphs);
        Ok(())
    }

    fn finish(mut self, lines: &mut Lines) -> Entry<Game> {
        self.begin_movetext();
        if self.nesting > 0 {
            self.fail(self.last_line, &anyhow!("a variation is never closed"));
        }
        if self.game.tags.is_empty() && self.game.moves.is_empty() {
            self.fail(self.game.line, &anyhow!("there is no game here: no tag and no move"));
        }
        self.fault.map_or(Ok(()), Err)?;
        self.warnings.into_iter().for_each(|(line, what)| lines.warn(line, what));
        Ok(self.game)
    }
}

/// Whether the word is a sign other than a move number.
fn is_glyph(word: &str) -> bool {
    !word.starts_with(|sign: char| sign.is_ascii_digit() || ".…".contains(sign)) && is_sign(word)
}

/// The mark and the judgement of the position that stand at a move's end, as in `Nf7+!?±`.
fn attached_glyphs(word: &str) -> impl Iterator<Item = &str> {
    let signs = &word[word.trim_end_matches(|sign: char| !sign.is_ascii_alphanumeric()).len()..];
    let is_judgement = ["+-", "+/-", "+=", "+/="].contains(&signs);
    let signs = if is_judgement { signs } else { signs.trim_start_matches(['.', '+', '#', '†', '‡']) };
    let (mark, rest) = signs.split_at(signs.len() - signs.trim_start_matches(['!', '?']).len());
    [mark, rest].into_iter().filter(|glyph| !["", "+", "#"].contains(glyph) && is_glyph(glyph))
}

pub(super) fn pass(position: &Chess) -> Result<Chess> {
    let mut setup = position.to_setup(shakmaty::EnPassantMode::Legal);
    setup.fullmoves = setup.fullmoves.saturating_add(u32::from(setup.turn.is_black()));
    setup.halfmoves += 1;
    setup.swap_turn();
    setup.position(position.castles().mode()).map_err(|_| anyhow!("a null move is played in check"))
}
