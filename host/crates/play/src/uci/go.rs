//! The arguments of `go`.

use std::time::Duration;

use shakmaty::{ByColor, Chess, Position};

use crate::player::{GameClock, Release, Request};
use plywire_io::formats::moves;
use plywire_io::formats::text::excerpt;

/// The keywords that take a number, and the others.
const LIMITS: [&str; 10] =
    ["wtime", "btime", "winc", "binc", "movestogo", "depth", "nodes", "mate", "movetime", "perft"];
const MODES: [&str; 3] = ["searchmoves", "ponder", "infinite"];

/// A `go` line. No fault in it keeps the engine from answering.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Go {
    pub release: Release,
    pub perft: Option<u32>,
    /// What could not be read.
    pub faults: Vec<String>,
    times: ByColor<Option<Duration>>,
    increments: ByColor<Option<Duration>>,
    moves_to_go: Option<u32>,
    move_time: Option<Duration>,
    depth: Option<u32>,
    positions: Option<u64>,
    mate: Option<u32>,
    search_moves: Vec<String>,
}

impl Go {
    /// Reads what follows the word `go`.
    pub fn parse(text: &str) -> Go {
        let mut go = Go::default();
        let text = text.to_ascii_lowercase();
        let mut words = text.split_whitespace().peekable();
        while let Some(word) = words.next() {
            let mut argument = || words.next_if(|next| !LIMITS.contains(next) && !MODES.contains(next));
            match word {
                "searchmoves" => go.search_moves.extend(std::iter::from_fn(argument).map(str::to_owned)),
                "infinite" => go.release = Release::AfterStop,
                "ponder" if go.release == Release::AfterStop => {}
                "ponder" => go.release = Release::AfterPonderHit,
                _ if LIMITS.contains(&word) => go.set_limit(word, argument()),
                _ => go.faults.push(format!("go: `{}` is unknown and ignored", excerpt(word))),
            }
        }
        go
    }

    /// A number that is negative or unreadable counts as zero: without the limit the search might never end.
    fn set_limit(&mut self, keyword: &str, argument: Option<&str>) {
        let number = argument.and_then(|text| text.parse::<f64>().ok()).filter(|number| !number.is_nan());
        if number.is_none() {
            let given = excerpt(argument.unwrap_or_default());
            self.faults.push(format!("go: {keyword} needs a number, not `{given}`, and is taken as 0"));
        }
        let number = number.unwrap_or_default();
        let (time, count) = (Some(Duration::from_millis(number as u64)), Some(number as u32));
        match keyword {
            "wtime" => self.times.white = time,
            "btime" => self.times.black = time,
            "winc" => self.increments.white = time,
            "binc" => self.increments.black = time,
            "movetime" => self.move_time = time,
            "movestogo" => self.moves_to_go = count,
            "depth" => self.depth = count,
            "mate" => self.mate = count,
            "perft" => self.perft = count,
            _ => self.positions = Some(number as u64),
        }
    }

    /// The request for `position`, and the words of `searchmoves` that are no legal move there.
    pub fn request(&self, position: &Chess) -> (Request, Vec<&str>) {
        let (mut root_moves, mut illegal) = (Vec::new(), Vec::new());
        for word in &self.search_moves {
            match moves::parse_uci(position, word) {
                Some(legal) if root_moves.contains(&legal) => {}
                Some(legal) => root_moves.push(legal),
                None => illegal.push(word.as_str()),
            }
        }
        let is_timed = self.release != Release::AfterStop;
        let request = Request {
            clock: self.clock(position).filter(|_| is_timed),
            move_time: self.move_time.filter(|_| is_timed),
            depth: self.depth,
            positions: self.positions,
            mate: self.mate,
            root_moves,
            lines: 1,
        };
        (request, illegal)
    }

    /// If only the opponent's time is given, it is the best guess at the mover's.
    fn clock(&self, position: &Chess) -> Option<GameClock> {
        let mover = position.turn();
        let increment = self.increments[mover];
        let remaining = self.times[mover].or(self.times[!mover]).or(increment)?;
        Some(GameClock { remaining, increment: increment.unwrap_or_default(), moves_to_go: self.moves_to_go })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clock_is_the_movers() {
        let clock = |remaining, increment, moves| Some(GameClock::from_millis(remaining, increment, moves));
        for (text, clock) in [
            ("btime -70 wtime 900.5 binc 1 winc 20 movestogo 7", clock(900, 20, Some(7))),
            ("wtime -3 btime 500", clock(0, 0, None)),
            ("btime 500", clock(500, 0, None)),
            ("infinite wtime 500", None),
        ] {
            assert_eq!(Go::parse(text).request(&Chess::new()).0.clock, clock, "{text}");
        }
    }

    #[test]
    fn an_unreadable_limit_is_zero_and_spoils_no_other() {
        let go = Go::parse("movetime soon depth nodes 99999999999 fast");
        let request = go.request(&Chess::new()).0;
        assert_eq!(request.move_time, Some(Duration::ZERO));
        assert_eq!((request.depth, request.positions), (Some(0), Some(99_999_999_999)));
        assert_eq!(go.faults.len(), 3);
    }

    #[test]
    fn searchmoves_end_at_the_next_keyword() {
        let go = Go::parse("searchmoves b2b3 b2b5 b2b3 g1f3 depth 4");
        let (request, illegal) = go.request(&Chess::new());
        assert_eq!((request.root_moves.len(), illegal, request.depth), (2, vec!["b2b5"], Some(4)));
    }
}
