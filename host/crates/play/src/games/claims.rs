//! Checks what a side says while it thinks: each line must be legal, and each announced mate must mate.

use std::fmt;
use std::ops::AddAssign;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use shakmaty::uci::UciMove;
use shakmaty::{Chess, Position};

use plywire_io::formats::fen;

/// A score for the side to move, as UCI gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReportedScore {
    Centipawns(i32),
    /// Mate in this many moves; negative when the side to move is mated.
    Mate(i32),
}

impl ReportedScore {
    /// The score of a machine's line.
    pub fn of(line: &search::Line) -> Self {
        line.mate_in().map_or(Self::Centipawns(line.score.0), Self::Mate)
    }

    /// As match runners write it in PGN, where a mate counts plies.
    pub fn comment(self) -> String {
        match self {
            Self::Mate(moves) => format!("{}M{}", if moves > 0 { '+' } else { '-' }, plies_to_mate(moves)),
            Self::Centipawns(_) => self.to_string(),
        }
    }

    /// The score with every mate beyond all material.
    pub fn centipawns(self) -> i32 {
        match self {
            Self::Centipawns(centipawns) => centipawns,
            Self::Mate(moves) if moves > 0 => i32::MAX,
            Self::Mate(_) => -i32::MAX,
        }
    }
}

fn plies_to_mate(moves: i32) -> u64 {
    2 * u64::from(moves.unsigned_abs()) - u64::from(moves > 0)
}

impl fmt::Display for ReportedScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Centipawns(centipawns) => write!(f, "{:+.2}", f64::from(centipawns) / 100.0),
            Self::Mate(moves) => write!(f, "{}M{}", if moves > 0 { '+' } else { '-' }, moves.unsigned_abs()),
        }
    }
}

/// What one side searched and said, over a game or a match.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SideCounts {
    pub moves: u64,
    /// The sum of the depths of those moves.
    pub depths: u64,
    /// For a UCI engine, the nodes that it reported.
    pub positions: u64,
    pub chip_positions: u64,
    pub lines: u64,
    pub illegal_lines: u64,
    pub announced_mates: u64,
    /// Announced mates whose line does not end in that mate.
    pub unproven_mates: u64,
    /// The first illegal line or unproven mate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_fault: Option<String>,
    /// For a UCI engine, its `id name`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub engine: Option<String>,
}

impl SideCounts {
    /// Checks one reported line from `root`. A score that is only a bound announces nothing, and is left out.
    pub fn check(&mut self, root: &Chess, score: Option<ReportedScore>, line: &[UciMove]) {
        let end = line.iter().try_fold(root.clone(), |mut position, step| {
            position.play_unchecked(step.to_move(&position).ok()?);
            Some(position)
        });
        self.lines += 1;
        if end.is_none() {
            self.illegal_lines += 1;
            self.note("an illegal line", root, line);
        }
        if let Some(ReportedScore::Mate(moves)) = score {
            self.announced_mates += 1;
            if line.len() as u64 != plies_to_mate(moves) || !end.is_some_and(|end| end.is_checkmate()) {
                self.unproven_mates += 1;
                self.note(&format!("mate {moves} with the line"), root, line);
            }
        }
    }

    /// Refuses to count one engine's games with another's.
    pub fn check_engine(&self, name: &str) -> Result<()> {
        let earlier = self.engine.as_deref().unwrap_or(name);
        ensure!(earlier == name, "the engine `{earlier}` played the earlier games, and `{name}` is another");
        Ok(())
    }

    fn note(&mut self, fault: &str, root: &Chess, line: &[UciMove]) {
        self.first_fault.get_or_insert_with(|| {
            let line: Vec<_> = line.iter().take(chipsim::MAX_PLY).map(UciMove::to_string).collect();
            format!("{fault} `{}` in {}", line.join(" "), fen::write(root))
        });
    }
}

impl AddAssign<&SideCounts> for SideCounts {
    fn add_assign(&mut self, more: &SideCounts) {
        for (sum, count) in [
            (&mut self.moves, more.moves),
            (&mut self.depths, more.depths),
            (&mut self.positions, more.positions),
            (&mut self.chip_positions, more.chip_positions),
            (&mut self.lines, more.lines),
            (&mut self.illegal_lines, more.illegal_lines),
            (&mut self.announced_mates, more.announced_mates),
            (&mut self.unproven_mates, more.unproven_mates),
        ] {
            // An engine may report any number of nodes.
            *sum = sum.saturating_add(count);
        }
        self.first_fault = self.first_fault.take().or_else(|| more.first_fault.clone());
        self.engine = self.engine.take().or_else(|| more.engine.clone());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mate_needs_a_legal_line_of_its_length_that_mates() {
        for (score, line, illegal, unproven) in [
            (ReportedScore::Mate(-2), "f2f3 e7e5 g2g4 d8h4", 0, 0),
            (ReportedScore::Mate(3), "e2e4 f7f6 d2d4 g7g5 d1h5", 0, 0),
            (ReportedScore::Mate(2), "f2f3 e7e5 g2g4 d8h4", 0, 1),
            (ReportedScore::Mate(2), "e2e4 f7f6 d1h5", 0, 1),
            (ReportedScore::Mate(1), "d1h5", 1, 1),
            (ReportedScore::Centipawns(0), "e2e4 e2e4", 1, 0),
        ] {
            let line: Vec<UciMove> = line.split(' ').map(|step| step.parse().unwrap()).collect();
            let mut conduct = SideCounts::default();
            conduct.check(&Chess::new(), Some(score), &line);
            assert_eq!((conduct.illegal_lines, conduct.unproven_mates), (illegal, unproven), "{line:?}");
        }
    }
}
