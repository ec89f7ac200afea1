//! The conversation: the two sides move in turn, and each change is saved before it is shown.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use shakmaty::{ByColor, Color, Move, Position};

use super::board;
use super::command::{Command, HELP};
use super::console::Console;
use super::opponent::Opponent;
use super::save_file::SaveFile;
use super::score_sheet::ScoreSheet;
use super::typed::{self, Typed};
use crate::analysis;
use crate::games::Control;
use crate::games::claims::ReportedScore;
use crate::player::{Decision, Rating};
use plywire_io::formats::fen;
use plywire_io::formats::text::excerpt;
use plywire_io::output;

/// Players write `5+3` for five minutes, so a clock that starts with less than this gets a reminder.
const SHORT_CLOCK: Duration = Duration::from_secs(60);
/// A hint shows no more of its line.
const HINT_PLIES: usize = 5;

pub struct Session {
    sheet: ScoreSheet,
    file: SaveFile,
    opponent: Opponent,
    console: Console,
    /// Whose men are at the bottom of the board.
    bottom: Color,
    /// The promotions among which the person has been asked to choose.
    promotions: Vec<Move>,
}

impl Session {
    pub fn new(sheet: ScoreSheet, file: SaveFile, opponent: Opponent, console: Console) -> Session {
        Session { bottom: sheet.terms.colour, sheet, file, opponent, console, promotions: Vec::new() }
    }

    /// Plays until the game is over or left.
    pub fn run(&mut self) -> Result<()> {
        self.save();
        self.console.say(self.introduction())?;
        let mut flow = Continue(());
        if self.is_persons_turn() && self.sheet.ending().is_none() {
            self.show()?;
        }
        while flow.is_continue() && self.sheet.ending().is_none() {
            flow = if self.is_persons_turn() { self.hear_person()? } else { self.hear_machine()? };
        }
        let Some(ending) = self.sheet.ending() else { return Ok(()) };
        let verdict = format!("{}: {}", ending.words, self.sheet.result());
        self.show()?;
        self.console.say(verdict)
    }

    /// Saves the game for the last time, and gives it with the name of its file.
    pub fn close(mut self) -> Result<(ScoreSheet, Option<String>)> {
        let saved = self.file.save(&self.sheet);
        let is_saved = saved
            .inspect_err(|_| output::note(self.sheet.to_pgn()))
            .context("the game above is not saved")?;
        let name = self.file.name();
        if is_saved && self.file.is_plain() {
            let quoted = shlex::try_quote(&name)?;
            self.console.say(match self.sheet.ending() {
                Some(_) => format!("The game is saved in {name}."),
                None => format!("The game is saved. To resume it: plywire play --pgn {quoted}"),
            })?;
        }
        Ok((self.sheet, is_saved.then_some(name)))
    }

    fn is_persons_turn(&self) -> bool {
        self.sheet.game().position().turn() == self.sheet.terms.colour
    }

    /// A failure does not stop the game, which the next move may yet save.
    fn save(&mut self) {
        if self.file.is_plain()
            && let Err(error) = self.file.save(&self.sheet)
        {
            output::note(format_args!("warning: {error:#}"));
        }
    }

    fn introduction(&self) -> String {
        let terms = &self.sheet.terms;
        let level = terms.rating.map(|Rating(elo)| format!(", at Elo {elo}")).unwrap_or_default();
        let mut text =
            format!("You play {} against {}{level}.", terms.colour.fold_wb("White", "Black"), terms.title());
        let limits = Control { time_control: None, ..self.opponent.control() };
        if limits != Control::default() && terms.rating.is_none() {
            let time = if self.opponent.is_simulated() { ", in simulated time" } else { ", in wall time" };
            text += &format!("\nIts limit is {limits}{}.", if limits.is_timed() { time } else { "" });
        }
        if terms.control.time_control.is_some_and(|control| control.start().remaining < SHORT_CLOCK) {
            text += "\n--tc counts seconds; five minutes and three seconds a move are 5:00+3.";
        }
        text + "\nType a move, or undo, hint, draw, resign, quit or help."
    }

    fn show(&mut self) -> Result<()> {
        let terms = &self.sheet.terms;
        let captions = ByColor::new_with(|colour| {
            let is_machine = colour != terms.colour;
            let kind = if is_machine && self.opponent.is_simulated() { " simulated" } else { "" };
            let clock =
                self.sheet.clock(colour).map(|clock| format!("  {}{kind}", board::clock(clock.remaining)));
            format!("{}{}", if is_machine { terms.title() } else { "You".into() }, clock.unwrap_or_default())
        });
        self.console.say(board::draw(self.sheet.game(), self.bottom, &captions, self.console.look))
    }

    fn hear_machine(&mut self) -> Result<ControlFlow<()>> {
        let position = self.sheet.game().position().clone();
        let Some(decision) = self.opponent.reply(self.sheet.game(), self.sheet.clock(position.turn()))?
        else {
            return Ok(Break(()));
        };
        let (played, remark, opinion, effort) = match decision {
            Decision::Book(found) => {
                (found, "book".into(), "from its book".into(), "Host and chips searched no positions.".into())
            }
            Decision::Search(report) => {
                self.sheet.charge(self.opponent.cost(&report));
                let (outcome, best) = (&report.outcome, report.outcome.best());
                (
                    outcome.best_move().context("the machine found no move")?,
                    format!("{}/{}", ReportedScore::of(best).comment(), best.depth.0),
                    format!("{}, depth {}", analysis::verdict(&position, best), best.depth.0),
                    analysis::effort(self.opponent.machine(), &outcome.statistics, report.wall_time),
                )
            }
        };
        if self.sheet.ending().is_some() {
            return Ok(Continue(()));
        }
        self.sheet.play(played, &remark);
        self.save();
        let (title, written) = (self.sheet.terms.title(), analysis::numbered(&position, &[played]));
        self.console.say(format_args!("{title} plays {written} ({opinion}).\n{effort}"))?;
        if self.sheet.ending().is_none() {
            self.show()?;
        }
        Ok(Continue(()))
    }

    fn hear_person(&mut self) -> Result<ControlFlow<()>> {
        let (prompt, asked) = (self.prompt(), Instant::now());
        let line = self.console.ask(&prompt);
        self.sheet.charge(asked.elapsed());
        let Some(line) = line? else { return Ok(Break(())) };
        let (text, promotions) = (line.trim(), std::mem::take(&mut self.promotions));
        if text.is_empty() || self.sheet.ending().is_some() {
            return Ok(Continue(()));
        }
        let piece = typed::read_piece(text);
        let typed = match (promotions.into_iter().find(|m| m.promotion() == piece), Command::parse(text)) {
            (Some(promotion), _) => Typed::Move(promotion),
            (None, Some(command)) => return self.obey(command),
            (None, None) => typed::read(self.sheet.game().position(), text),
        };
        match typed {
            Typed::Move(played) => {
                self.sheet.play(played, "");
                self.save();
            }
            Typed::Promotion(choices) => self.promotions = choices,
            Typed::Refused(reason) => self.console.say(reason)?,
            Typed::NoMove => {
                let text = excerpt(text);
                let advice = Command::nearest(&text)
                    .map_or("Type one move such as Nf3 or g1f3, or `help`.".into(), |name| {
                        format!("Did you mean `{name}`?")
                    });
                self.console.say(format_args!("`{text}` is neither a move nor a command. {advice}"))?;
            }
        }
        Ok(Continue(()))
    }

    fn prompt(&self) -> String {
        let position = self.sheet.game().position();
        if !self.promotions.is_empty() {
            return "Promote to which piece: Q, R, B or N? > ".into();
        }
        let check = if position.is_check() { ", in check" } else { "" };
        format!("Your move {}{check} > ", position.fullmoves())
    }

    fn obey(&mut self, command: Command) -> Result<ControlFlow<()>> {
        let (position, title) = (self.sheet.game().position().clone(), self.sheet.terms.title());
        match command {
            Command::Undo if self.sheet.take_back() => {
                self.save();
                self.console.say("Your move and the reply are taken back.")?;
                self.show()?;
            }
            Command::Undo => self.console.say("You have no move to take back.")?,
            Command::Hint => {
                if let Some(line) = self.opponent.advise(self.sheet.game())? {
                    let shown =
                        analysis::numbered(&position, &line.moves[..line.moves.len().min(HINT_PLIES)]);
                    self.console
                        .say(format_args!("Hint: {shown} ({}).", analysis::verdict(&position, &line)))?;
                }
            }
            Command::Draw if self.opponent.accepts_draw(self.sheet.game())? => self.sheet.agree_draw(),
            Command::Draw => self.console.say(format_args!("{title} declines the draw."))?,
            Command::Resign => self.sheet.resign(),
            Command::Moves => self.console.say(typed::list(&position, &position.legal_moves(), " "))?,
            Command::Board => self.show()?,
            Command::Flip => {
                self.bottom = !self.bottom;
                self.show()?;
            }
            Command::Pgn => self.console.say(self.sheet.to_pgn().trim_end())?,
            Command::Fen => self.console.say(fen::write(&position))?,
            Command::Help => self.console.say(HELP)?,
            Command::Quit => return Ok(Break(())),
        }
        Ok(Continue(()))
    }
}
