//! The parts of a UCI `info` line that a match uses.

use shakmaty::uci::UciMove;

use crate::games::claims::ReportedScore;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Info {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub score: Option<ReportedScore>,
    pub is_bound: bool,
    /// A line other than the best, under `MultiPV`.
    pub is_alternative: bool,
    /// It ends at the first word that is no move, since engines add fields of their own.
    pub line: Vec<UciMove>,
}

impl Info {
    /// Reads the words after `info`.
    pub fn parse<'a>(words: impl Iterator<Item = &'a str>) -> Self {
        let mut words = words.peekable();
        let mut info = Self::default();
        while let Some(word) = words.next() {
            let number = words.peek().and_then(|next| next.parse::<i64>().ok());
            let amount = number.and_then(|number| number.try_into().ok());
            match word {
                "depth" => info.depth = number.and_then(|depth| depth.try_into().ok()),
                "nodes" => info.nodes = number.and_then(|nodes| nodes.try_into().ok()),
                "cp" => info.score = amount.map(ReportedScore::Centipawns),
                "mate" => info.score = amount.map(ReportedScore::Mate),
                "lowerbound" | "upperbound" => info.is_bound = true,
                "multipv" => info.is_alternative = number > Some(1),
                "pv" => {
                    let steps = std::iter::from_fn(|| words.next_if(|word| word.parse::<UciMove>().is_ok()));
                    info.line = steps.flat_map(str::parse).collect();
                }
                "string" => break,
                _ => {}
            }
        }
        info
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_come_in_any_order_and_a_string_says_nothing() {
        let info =
            Info::parse("pv e2e4 0000 bmc 0.5 score mate -3 upperbound depth 7 string nodes 5".split(' '));
        let line = vec!["e2e4".parse().unwrap(), UciMove::Null];
        let score = Some(ReportedScore::Mate(-3));
        assert_eq!(info, Info { depth: Some(7), score, is_bound: true, line, ..Info::default() });
    }
}
