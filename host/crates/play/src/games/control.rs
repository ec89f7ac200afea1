//! What limits a side's thinking, and the chess clock that enforces it.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use crate::player::{GameClock, Request};

/// The longest time that may be given, in seconds.
const LONGEST_SECONDS: f64 = 1e6;

/// Reads a time in seconds that is more than nothing.
pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    seconds(text)
        .filter(|time| !time.is_zero())
        .ok_or("a time is a number of seconds above 0 and up to 1000000")
}

/// Reads a time in seconds that may be nothing.
pub fn parse_seconds_or_zero(text: &str) -> Result<Duration, &'static str> {
    seconds(text).ok_or("a time is a number of seconds from 0 to 1000000")
}

fn seconds(text: &str) -> Option<Duration> {
    text.parse().ok().filter(|seconds| (0.0..=LONGEST_SECONDS).contains(seconds)).map(Duration::from_secs_f64)
}

/// Reads `[[HOURS:]MINUTES:]SECONDS`.
fn clock_time(text: &str) -> Option<Duration> {
    let Some((minutes, rest)) = text.rsplit_once(':') else { return seconds(text) };
    let (hours, minutes) = minutes.split_once(':').unwrap_or(("0", minutes));
    let minutes = 60 * u64::from(hours.parse::<u16>().ok()?) + u64::from(minutes.parse::<u16>().ok()?);
    let time = Duration::from_secs(60 * minutes) + seconds(rest)?;
    (time.as_secs_f64() <= LONGEST_SECONDS).then_some(time)
}

/// A time control, written `[MOVES/][MINUTES:]SECONDS[+INCREMENT]` as in Cute Chess and fastchess.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    /// The time is given again after this many moves.
    moves: Option<u32>,
    time: Duration,
    increment: Duration,
}

impl TimeControl {
    /// The clock before a side's first move. A game on the increment alone starts with one.
    pub fn start(self) -> GameClock {
        let remaining = if self.time.is_zero() { self.increment } else { self.time };
        GameClock { remaining, increment: self.increment, moves_to_go: self.moves }
    }

    /// The clock after a move that took `spent`.
    pub fn after_move(self, clock: GameClock, spent: Duration) -> GameClock {
        let remaining = clock.remaining.saturating_sub(spent) + self.increment;
        match clock.moves_to_go {
            Some(1) => GameClock { remaining: remaining + self.time, ..self.start() },
            moves => GameClock { remaining, moves_to_go: moves.map(|moves| moves - 1), ..clock },
        }
    }
}

impl FromStr for TimeControl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str =
            "a time control is [MOVES/][MINUTES:]SECONDS[+INCREMENT], such as 10+0.1, 0+2 or 40/2:30";
        let (moves, rest) = match text.split_once('/') {
            Some((moves, rest)) => (Some(moves.parse().ok().filter(|moves| *moves > 0).ok_or(FORM)?), rest),
            None => (None, text),
        };
        let (time, increment) = rest.split_once('+').unwrap_or((rest, "0"));
        let (time, increment) = clock_time(time).zip(seconds(increment)).ok_or(FORM)?;
        if (time + increment).is_zero() { Err(FORM) } else { Ok(Self { moves, time, increment }) }
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let moves = self.moves.map(|moves| format!("{moves}/")).unwrap_or_default();
        write!(f, "{moves}{}+{}", self.time.as_secs_f64(), self.increment.as_secs_f64())
    }
}

/// A side's limits. A move ends at the first that is reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Control {
    pub time_control: Option<TimeControl>,
    pub move_time: Option<Duration>,
    pub depth: Option<u32>,
    /// Positions for each move.
    pub positions: Option<u64>,
}

impl Control {
    /// These limits, with those that are not set taken from `common`.
    pub fn or(self, common: Control) -> Control {
        Control {
            time_control: self.time_control.or(common.time_control),
            move_time: self.move_time.or(common.move_time),
            depth: self.depth.or(common.depth),
            positions: self.positions.or(common.positions),
        }
    }

    /// What a player is asked for, when its clock shows `clock`.
    pub fn request(self, clock: Option<GameClock>) -> Request {
        let Control { move_time, depth, positions, .. } = self;
        Request { clock, move_time, depth, positions, ..Request::default() }
    }

    /// Whether time is among the limits.
    pub fn is_timed(self) -> bool {
        self.time_control.is_some() || self.move_time.is_some()
    }
}

impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limits = [
            self.time_control.map(|control| control.to_string()),
            self.move_time.map(|time| format!("{} s a move", time.as_secs_f64())),
            self.depth.map(|depth| format!("depth {depth}")),
            self.positions.map(|positions| format!("{positions} positions a move")),
        ];
        f.write_str(&limits.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clock_is_wound_at_each_control() {
        let control: TimeControl = "2/10+0.5".parse().unwrap();
        let after_one = control.after_move(control.start(), Duration::from_secs(3));
        let after_two = control.after_move(after_one, Duration::from_secs(4));
        let shown = [after_one, after_two].map(|clock| (clock.remaining.as_millis(), clock.moves_to_go));
        assert_eq!(shown, [(7_500, Some(1)), (14_000, Some(2))]);
        assert_eq!(control.to_string(), "2/10+0.5");
    }

    #[test]
    fn clocks_are_read_as_other_match_runners_write_them() {
        for (text, meant, start) in [
            ("1:00+1", "60+1", 60),
            ("40/2:30", "40/150+0", 150),
            ("1:30:00", "5400+0", 5400),
            ("0+2", "0+2", 2),
        ] {
            let control: TimeControl = text.parse().unwrap();
            assert_eq!((control.to_string().as_str(), control.start().remaining.as_secs()), (meant, start));
        }
    }

    #[test]
    fn a_senseless_control_is_refused() {
        for text in [
            "", "0", "-1", "0/10", "10+", "10+-1", "nan", "inf+1", "1e300", "0+0", "0:00", "1:", "1.5:00",
            "999:0:0",
        ] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }
}
