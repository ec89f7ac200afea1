//! The record of a game: its moves, its clocks and its result, as PGN and back.

use std::time::{Duration, SystemTime};

use anyhow::Result;
use search::Game;
use shakmaty::{Color, KnownOutcome, Move, Outcome, Position};

use super::terms::{Terms, read_tag};
use crate::games::parse_seconds_or_zero;
use crate::games::referee::{Cause, by_the_rules};
use crate::player::GameClock;
use plywire_io::formats::pgn::{self, Token};

/// The seconds that the person has spent on the move under way.
const THOUGHT_TAG: &str = "PlywireThought";
/// The writer of PGN adds these itself.
const POSITION_TAGS: [&str; 3] = ["Variant", "SetUp", "FEN"];

/// How a game ended.
pub struct Ending {
    outcome: KnownOutcome,
    /// A sentence without its full stop.
    pub words: String,
    termination: &'static str,
}

pub struct ScoreSheet {
    pub terms: Terms,
    tags: Vec<(String, String)>,
    game: Game,
    /// One for each move. Their `[%clk]` commands are the only record of the clocks.
    comments: Vec<String>,
    /// What the move under way has cost so far.
    thought: Duration,
    ending: Option<Ending>,
}

impl ScoreSheet {
    pub fn new(terms: Terms, start: Option<Game>, person: Option<String>) -> ScoreSheet {
        let now = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        let side = |colour: Color| colour.fold_wb("White", "Black");
        let tags = [
            ("Event", "Casual game".into()),
            ("Site", "?".into()),
            ("Date", now.split('T').take(1).collect::<String>().replace('-', ".")),
            ("Round", "-".into()),
            (side(terms.colour), person.unwrap_or_else(|| "Player".into())),
            (side(!terms.colour), format!("Plywire ({})", terms.title())),
        ];
        let tags = tags.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        let game = start.unwrap_or_default();
        let comments = vec![String::new(); game.moves().len()];
        ScoreSheet { terms, tags, ending: ruling(&game), game, comments, thought: Duration::ZERO }
    }

    /// Takes up a game that has no result yet.
    pub fn read(stored: &pgn::Game) -> Result<ScoreSheet> {
        let mut game = Game::new(stored.start.clone());
        stored.moves.iter().for_each(|&played| game.play(played));
        let mut comments = vec![String::new(); stored.moves.len()];
        for (plies, note) in &stored.notes {
            if let (Some(comment), Token::Comment(text)) = (comments.get_mut(plies.wrapping_sub(1)), note) {
                *comment = format!("{comment} {text}").trim().to_owned();
            }
        }
        let thought = read_tag(stored, THOUGHT_TAG, |text| parse_seconds_or_zero(text).ok())?;
        Ok(ScoreSheet {
            terms: Terms::read(stored)?,
            tags: stored.tags.iter().filter(|(name, _)| !POSITION_TAGS.contains(&&**name)).cloned().collect(),
            ending: ruling(&game),
            game,
            comments,
            thought: thought.unwrap_or_default(),
        })
    }

    pub fn to_pgn(&self) -> String {
        let termination = self.ending.as_ref().map_or("unterminated", |ending| ending.termination);
        let is_running = self.ending.is_none() && !self.thought.is_zero();
        let state = [
            ("Result", Some(self.result().to_string())),
            ("Termination", Some(termination.into())),
            (THOUGHT_TAG, is_running.then(|| format!("{:.3}", self.thought.as_secs_f64()))),
        ];
        let mut tags = self.tags.clone();
        for (name, value) in self.terms.tags().into_iter().chain(state) {
            tags.retain(|(other, _)| !other.eq_ignore_ascii_case(name));
            tags.extend(value.map(|value| (name.to_owned(), value)));
        }
        let mut comments = self.comments.clone();
        if let (Some(last), Some(ending)) = (comments.last_mut(), &self.ending) {
            *last = format!("{last} {}.", ending.words).trim().to_owned();
        }
        let (moves, outcome) = (self.game.moves().to_vec(), self.result().known());
        pgn::write(&pgn::Game { tags, moves, outcome, ..self.game.start().clone().into() }, &comments)
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    pub fn result(&self) -> Outcome {
        Outcome::from_known(self.ending.as_ref().map(|ending| ending.outcome))
    }

    /// A side's clock, if the game has clocks.
    pub fn clock(&self, colour: Color) -> Option<GameClock> {
        let control = self.terms.control.time_control?;
        let own = self.comments.iter().skip(usize::from(self.game.start().turn() != colour)).step_by(2);
        let wind = |clock, remaining| GameClock { remaining, ..control.after_move(clock, Duration::ZERO) };
        let clock = own.filter_map(|comment| read_clock(comment)).fold(control.start(), wind);
        let running = if colour == self.game.position().turn() { self.thought } else { Duration::ZERO };
        Some(GameClock { remaining: clock.remaining.saturating_sub(running), ..clock })
    }

    /// Takes time off the mover's clock, which may end the game.
    pub fn charge(&mut self, time: Duration) {
        let mover = self.game.position().turn();
        let Some(clock) = self.clock(mover) else { return };
        self.thought += time;
        if time >= clock.remaining {
            // A side that cannot mate does not win on time (FIDE's article 6.9).
            let can_mate = !self.game.position().has_insufficient_material(!mover);
            let how = if can_mate { "on time" } else { "since a flag fell against a side that cannot mate" };
            self.ending = Some(Ending::new(can_mate.then_some(!mover), how, Cause::Time.termination()));
        }
    }

    /// Enters a move whose time has been charged.
    pub fn play(&mut self, played: Move, remark: &str) {
        let clock = self.terms.control.time_control.zip(self.clock(self.game.position().turn()));
        let clock =
            clock.map(|(control, clock)| write_clock(control.after_move(clock, Duration::ZERO).remaining));
        self.comments.push(format!("{} {remark}", clock.unwrap_or_default()).trim().to_owned());
        self.game.play(played);
        (self.thought, self.ending) = (Duration::ZERO, ruling(&self.game));
    }

    /// Takes back the person's last move and the reply, with their time. False if there is none.
    pub fn take_back(&mut self) -> bool {
        let Some(plies) = self.comments.len().checked_sub(2) else { return false };
        let mut game = Game::new(self.game.start().clone());
        self.game.moves()[..plies].iter().for_each(|&played| game.play(played));
        self.comments.truncate(plies);
        (self.game, self.thought) = (game, Duration::ZERO);
        true
    }

    pub fn resign(&mut self) {
        self.ending = Some(Ending::new(Some(!self.terms.colour), "by resignation", "normal"));
    }

    pub fn agree_draw(&mut self) {
        self.ending = Some(Ending::new(None, "by agreement", "normal"));
    }
}

impl Ending {
    fn new(winner: Option<Color>, how: &str, termination: &'static str) -> Ending {
        let what = winner.map_or("The game is drawn", |winner| winner.fold_wb("White wins", "Black wins"));
        Ending { outcome: KnownOutcome::from_winner(winner), words: format!("{what} {how}"), termination }
    }
}

fn ruling(game: &Game) -> Option<Ending> {
    let ending = by_the_rules(game)?;
    let rule = match ending.cause {
        Cause::Repetition => "threefold repetition".into(),
        Cause::FiftyMoves => "the fifty-move rule".into(),
        cause => cause.words(),
    };
    Some(Ending::new(ending.outcome.winner(), &format!("by {rule}"), ending.cause.termination()))
}

fn write_clock(time: Duration) -> String {
    let seconds = time.as_secs();
    format!(
        "[%clk {}:{:02}:{:02}.{:03}]",
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60,
        time.subsec_millis()
    )
}

fn read_clock(comment: &str) -> Option<Duration> {
    let (time, _) = comment.split_once("[%clk")?.1.split_once(']')?;
    let add = |sum: Duration, part: &str| Some(sum * 60 + parse_seconds_or_zero(part).ok()?);
    time.trim().splitn(3, ':').try_fold(Duration::ZERO, add)
}

#[cfg(test)]
mod tests {
    use plywire_io::formats::text::Lines;
    use plywire_io::formats::{fen, moves};

    use super::*;
    use crate::games::Control;
    use crate::terminal::Wishes;

    fn timed(control: &str, start: Option<Game>) -> ScoreSheet {
        let control = Control { time_control: control.parse().ok(), ..Control::default() };
        ScoreSheet::new(Wishes { control, ..Wishes::default() }.settle(false), start, None)
    }

    fn clocks(sheet: &ScoreSheet) -> [(u64, Option<u32>); 2] {
        Color::ALL
            .map(|colour| sheet.clock(colour).unwrap())
            .map(|clock| (clock.remaining.as_secs(), clock.moves_to_go))
    }

    #[test]
    fn the_clocks_survive_saving_and_go_back_with_the_moves() {
        let mut sheet = timed("2/100+1", None);
        for (text, seconds) in [("e4", 10), ("e5", 20), ("Nf3", 30), ("Nc6", 5)] {
            sheet.charge(Duration::from_secs(seconds));
            sheet.play(moves::parse(sheet.game().position(), text).unwrap(), "");
        }
        sheet.charge(Duration::from_secs(7));
        let stored = pgn::Reader::new(Lines::from_text("game", &sheet.to_pgn())).next();
        let mut resumed = ScoreSheet::read(&stored.unwrap().unwrap().unwrap()).unwrap();
        assert_eq!((resumed.to_pgn(), &resumed.terms), (sheet.to_pgn(), &sheet.terms));
        assert_eq!(clocks(&resumed), [(155, Some(2)), (177, Some(2))]);
        assert!(resumed.take_back());
        assert_eq!(clocks(&resumed), [(91, Some(1)), (81, Some(1))]);
    }

    #[test]
    fn a_fallen_flag_loses_unless_the_other_side_cannot_mate() {
        for (start, result) in [("4k3/7p/8/8/8/8/8/R3K3 w", "0-1"), ("4k3/8/8/8/8/8/8/R3K3 w", "1/2-1/2")] {
            let mut sheet = timed("10+5", Some(Game::new(fen::parse(start).unwrap())));
            sheet.charge(Duration::from_secs(9));
            assert_eq!(sheet.result(), Outcome::Unknown);
            sheet.charge(Duration::from_secs(2));
            assert_eq!(sheet.result().to_string(), result);
        }
    }
}
