//! The choice of a move when the root's ending is solved, by the host or in endgame tables.
//!
//! A distance counts the plies to the next capture, pawn move or mate. Always taking the shortest way wins,
//! but it throws pieces away to force a capture. So while there is time to spare, the search chooses among
//! all the moves that win. Once it dawdles or repeats, only the shortest are left to it. The loser always
//! takes the longest way. Where the distance to mate is known too, and the rules allow that mate, it decides.

use std::cmp::Reverse;

use chipsim::{Bound, Score};
use shakmaty::{Color, Move, Position};

use super::after;
use super::detours::{Detours, NEVER, Probe};
use crate::rules::FIFTY_MOVES;
use crate::{Distance, Game, Line};

/// The search is free for this many plies after a capture or pawn move...
const FREE_PLIES: u32 = 30;
/// ...among wins that leave this many to spare.
const SPARE_PLIES: u32 = 10;
/// The score of a win whose mate is not in sight.
const KNOWN_WIN: Score = Score(Score::EVALUATION_LIMIT.0 + 1);

/// Root moves with their results under all the rules, best first.
pub struct Ranking {
    moves: Vec<Ranked>,
    /// How many lines are wanted.
    count: usize,
}

struct Ranked {
    /// The move, or the whole of a mate.
    line: Vec<Move>,
    score: Score,
    /// Among equal scores, higher is better. A win that comes too late is still the best of draws.
    merit: i32,
}

impl Ranking {
    /// Ranks `candidates` for `count` lines, if `probe` knows them all. Just after a capture or pawn move, and at a
    /// mate, it must give a distance of 0.
    pub fn new(game: &Game, candidates: &[Move], count: usize, probe: Probe) -> Option<Ranking> {
        let count = count.max(1);
        let detours = Detours::new(game, candidates, count, probe)?;
        let is_free = game.position().halfmoves() < FREE_PLIES && game.repeated_positions().is_empty();
        let moves =
            candidates.iter().map(|&m| Ranked::new(game, m, &detours, is_free)).collect::<Option<_>>()?;
        let mut ranking = Ranking { moves, count };
        ranking.moves.sort_by_key(|entry| Reverse(entry.order()));
        Some(ranking)
    }

    /// Gives one side's wins their mates, if a line is wanted of any. `probe` counts the plies to mate.
    pub(super) fn add_mates(&mut self, game: &Game, winner: Color, probe: Probe) {
        let sign = if winner == game.position().turn() { 1 } else { -1 };
        let is_won = |entry: &Ranked| entry.score.0.signum() == sign;
        let moves: Vec<Move> =
            self.moves.iter().filter(|entry| is_won(entry)).map(|entry| entry.line[0]).collect();
        let is_wanted = self.moves.iter().take(self.count).any(is_won);
        let Some(detours) = is_wanted.then(|| Detours::new(game, &moves, self.count, probe)).flatten() else {
            return;
        };
        for entry in self.moves.iter_mut().filter(|entry| is_won(entry)) {
            if let Some(line) = mate(game, entry.line[0], &detours) {
                *entry = Ranked { score: Score(sign * Score::mate_at(line.len()).0), merit: 0, line };
            }
        }
        self.moves.sort_by_key(|entry| Reverse(entry.order()));
    }

    /// The moves of the wanted lines, and any that are as good as the last of them.
    pub fn best(&self) -> Vec<Move> {
        self.chosen().map(|entry| entry.line[0]).collect()
    }

    fn chosen(&self) -> impl Iterator<Item = &Ranked> {
        let least = self.moves.iter().take(self.count).map(Ranked::order).min();
        self.moves.iter().take_while(move |entry| Some(entry.order()) >= least)
    }

    /// Whether the wanted lines are all mates and draws, which no search can better.
    pub fn is_final(&self) -> bool {
        self.chosen().all(|entry| entry.score.0.abs() != KNOWN_WIN.0)
    }

    /// Puts the best moves in place of a search's lines. The search decides between equals, and keeps its mates.
    pub fn correct(&self, lines: &mut Vec<Line>) {
        let Some(depth) = lines.first().filter(|_| !self.moves.is_empty()).map(|line| line.depth) else {
            return;
        };
        let corrected = |entry: &Ranked| {
            let rank = lines.iter().position(|line| line.moves.first() == entry.line.first());
            let mut line = Line { moves: entry.line.clone(), score: entry.score, bound: Bound::Exact, depth };
            match rank.map(|rank| &lines[rank]).filter(|_| entry.score.mate_ply().is_none()) {
                Some(searched) if searched.mate_in().is_some() => line = searched.clone(),
                Some(searched) => line.moves.clone_from(&searched.moves),
                None => {}
            }
            (Reverse((line.score, entry.merit, rank.map(Reverse))), line)
        };
        let mut ranked: Vec<_> = self.chosen().map(corrected).collect();
        ranked.sort_by_key(|(order, _)| *order);
        *lines = ranked.into_iter().take(self.count).map(|(_, line)| line).collect();
    }
}

impl Ranked {
    fn new(game: &Game, candidate: Move, detours: &Detours, is_free: bool) -> Option<Ranked> {
        let (mut game, line) = (game.clone(), vec![candidate]);
        game.play(candidate);
        if game.position().is_checkmate() {
            return Some(Ranked { line, score: Score::mate_at(1), merit: 0 });
        }
        let Distance { verdict, plies } =
            if game.is_drawn() { Distance::DRAW } else { detours.distance(game.position())? };
        let (sign, end) = (-verdict as i32, game.position().halfmoves().saturating_add(plies));
        let is_free_win = is_free && sign > 0 && end <= FIFTY_MOVES - SPARE_PLIES && game.occurrences() == 1;
        let score = if end <= FIFTY_MOVES { Score(sign * KNOWN_WIN.0) } else { Score::DRAW };
        let cost = if is_free_win { 0 } else { 1 + plies };
        Some(Ranked { line, score, merit: sign * (NEVER + 2 - cost) as i32 })
    }

    fn order(&self) -> (Score, i32) {
        (self.score, self.merit)
    }
}

/// The mate after a move, with the best play of both sides, if it comes in time even where nothing is captured.
fn mate(game: &Game, first: Move, detours: &Detours) -> Option<Vec<Move>> {
    let (mut position, mut line) = (after(game.position(), first), vec![first]);
    let mut left = detours
        .distance(&position)
        .filter(|left| position.halfmoves().saturating_add(left.plies) <= FIFTY_MOVES)?;
    while left.plies > 0 {
        left = Distance { verdict: -left.verdict, plies: left.plies - 1 };
        let m = position
            .legal_moves()
            .into_iter()
            .find(|&m| detours.distance(&after(&position, m)) == Some(left))?;
        position.play_unchecked(m);
        line.push(m);
    }
    position.is_checkmate().then_some(line)
}

#[cfg(test)]
mod tests {
    use shakmaty::uci::UciMove;
    use shakmaty::{Chess, Square};

    use super::*;
    use crate::Verdict;
    use crate::rules::position;

    /// Ranks a rook's moves by made-up distances, which count the move and depend on the square that it reaches.
    fn ranked(halfmoves: u32, played: &str, distances: &[(Square, i32)]) -> Ranking {
        let mut game = Game::new(position(&format!("6k1/8/6K1/8/8/8/8/R7 w - - {halfmoves} 90")));
        for text in played.split_whitespace() {
            game.play(text.parse::<UciMove>().unwrap().to_move(game.position()).unwrap());
        }
        let mut candidates = game.position().legal_moves();
        candidates.retain(|m| distances.iter().any(|entry| entry.0 == m.to()));
        let probe = |after: &Chess| {
            let plies = distances
                .iter()
                .find(|entry| after.board().rooks().contains(entry.0))
                .map_or(0, |entry| entry.1);
            let verdict = [Verdict::Win, Verdict::Draw, Verdict::Loss][(plies.signum() + 1) as usize];
            Some(Distance { verdict, plies: plies.unsigned_abs().saturating_sub(1) })
        };
        Ranking::new(&game, &candidates, 1, &probe).unwrap()
    }

    fn results(ranking: Ranking) -> Vec<(Square, i32)> {
        ranking.moves.iter().map(|entry| (entry.line[0].to(), entry.score.0.signum())).collect()
    }

    #[test]
    fn mates_then_short_wins_then_draws_then_long_losses() {
        use Square::*;
        let order = results(ranked(40, "", &[(A2, -4), (A3, 9), (A4, 0), (A5, -20), (A6, 3), (A8, 2)]));
        assert_eq!(order.iter().map(|entry| entry.0).collect::<Vec<_>>(), [A8, A6, A3, A4, A5, A2]);
    }

    #[test]
    fn a_result_beyond_the_fiftieth_move_is_a_draw() {
        use Square::*;
        let order = results(ranked(90, "", &[(A2, 10), (A3, 11), (A4, -11), (A5, -10)]));
        assert_eq!(order, [(A2, 1), (A3, 0), (A4, 0), (A5, -1)]);
    }

    #[test]
    fn the_search_is_free_among_safe_wins_until_it_dawdles_or_repeats() {
        use Square::*;
        let choice = |halfmoves, played| -> Vec<Square> {
            let ranking = ranked(halfmoves, played, &[(A3, 3), (A4, 41), (A5, 95), (A6, 0)]);
            ranking.best().into_iter().map(Move::to).collect()
        };
        assert_eq!(choice(0, ""), [A3, A4]);
        assert_eq!(choice(30, ""), [A3]);
        assert_eq!(choice(0, "a1a2 g8h8 a2a1 h8g8 a1a2 g8f8"), [A3]);
    }
}
