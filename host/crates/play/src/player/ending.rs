//! The choice of a move when the root itself is in the endgame tables.
//!
//! The tables count the plies to the next capture, pawn move or mate. Always taking the shortest way wins,
//! but it throws pieces away to force a capture. So while there is time to spare, the search chooses among
//! all the moves that win. Once it dawdles or repeats, only the shortest are left to it. The loser always
//! takes the longest way.

use std::cmp::Reverse;

use chipsim::{Bound, Score};
use search::{Game, Outcome, Verdict};
use shakmaty::{Chess, Move, Position};
use shakmaty_syzygy::{Dtz, MaybeRounded};

use super::Syzygy;

/// The plies without a capture or pawn move after which a game is drawn.
const FIFTY_MOVES: u32 = 100;
/// The search is free for this many plies after a capture or pawn move...
const FREE_PLIES: u32 = 30;
/// ...among wins that leave this many to spare.
const SPARE_PLIES: u32 = 10;
/// The merit of a mate. One less is that of a free win, and each ply of distance costs one more.
const MATE_MERIT: i32 = i32::MAX;
/// The score of a win that the tables know but the search has not yet seen.
const KNOWN_WIN: Score = Score(Score::EVALUATION_LIMIT.0 + 1);

/// Root moves with what the tables say of them, best first.
pub struct Ranking {
    moves: Vec<Ranked>,
    /// Whether the ranking alone ensures progress, so that the tree needs no probes.
    pub has_distances: bool,
}

#[derive(Clone, Copy)]
struct Ranked {
    candidate: Move,
    verdict: Verdict,
    /// Higher is better.
    merit: i32,
}

impl Ranking {
    /// Ranks `candidates`, if the tables know them all. Without distance tables it goes by result alone.
    pub fn new(tables: &Syzygy, game: &Game, candidates: &[Move]) -> Option<Ranking> {
        if !tables.covers(game.position()) {
            return None;
        }
        let result =
            |position: &Chess| tables.result(position).map(Dtz::before_zeroing).map(MaybeRounded::Precise);
        let distance = |position: &Chess| Some(tables.distance(position)?.add_plies_saturating(1));
        let with_distances = |position: &Chess| match position.halfmoves() {
            0 => result(position),
            _ => distance(position),
        };
        let by_result = || Some(Ranking { has_distances: false, ..Ranking::by(result, game, candidates)? });
        Ranking::by(with_distances, game, candidates).or_else(by_result)
    }

    /// `probe` gives the opponent's distance after a move, counting that move.
    fn by(
        probe: impl Fn(&Chess) -> Option<MaybeRounded<Dtz>>,
        game: &Game,
        candidates: &[Move],
    ) -> Option<Ranking> {
        let is_free = game.position().halfmoves() < FREE_PLIES && !has_repeated(game);
        let mut ranked: Vec<Ranked> = candidates
            .iter()
            .map(|&candidate| rank(&probe, game, candidate, is_free))
            .collect::<Option<_>>()?;
        ranked.sort_by_key(|entry| Reverse(entry.merit));
        Some(Ranking { moves: ranked, has_distances: true })
    }

    /// The best `count` moves, and any that are as good as the last of them.
    pub fn best(&self, count: usize) -> Vec<Move> {
        let least = self.moves.iter().take(count.max(1)).map(|entry| entry.merit).min();
        self.moves
            .iter()
            .take_while(|entry| Some(entry.merit) >= least)
            .map(|entry| entry.candidate)
            .collect()
    }

    /// Gives the search's lines the tables' scores and order. A mate that the search has proved stays.
    pub fn correct(&self, outcome: &mut Outcome) {
        outcome.statistics.tablebase_hits += self.moves.len() as u64;
        let entry = |moves: &[Move]| self.moves.iter().find(|entry| Some(&entry.candidate) == moves.first());
        for line in outcome.lines.iter_mut().filter(|line| line.mate_in().is_none()) {
            line.score = match entry(&line.moves).map(|entry| entry.verdict) {
                Some(Verdict::Win) => KNOWN_WIN,
                Some(Verdict::Draw) => Score::DRAW,
                Some(Verdict::Loss) => -KNOWN_WIN,
                None => continue,
            };
            line.bound = Bound::Exact;
        }
        outcome.lines.sort_by_key(|line| Reverse(entry(&line.moves).map(|entry| entry.merit)));
    }
}

/// Whether any position has stood twice since the last capture or pawn move.
fn has_repeated(game: &Game) -> bool {
    let mut replay = Game::new(game.start().clone());
    game.moves().iter().fold(false, |has_repeated, &played| {
        replay.play(played);
        !played.is_zeroing() && (has_repeated || replay.occurrences() > 1)
    })
}

fn rank(
    probe: impl Fn(&Chess) -> Option<MaybeRounded<Dtz>>,
    game: &Game,
    candidate: Move,
    is_free: bool,
) -> Option<Ranked> {
    let mut after = game.clone();
    after.play(candidate);
    let position = after.position();
    if position.is_checkmate() {
        return Some(Ranked { candidate, verdict: Verdict::Win, merit: MATE_MERIT });
    }
    let is_drawn = after.occurrences() >= 3 || position.halfmoves() >= FIFTY_MOVES;
    let probed = if is_drawn { MaybeRounded::Precise(Dtz(0)) } else { probe(position)? };
    let distance = -probed.ignore_rounding().0;
    // A rounded distance may be a ply too short, so no result is claimed that hangs on that ply.
    let plies = distance.unsigned_abs()
        + u32::from(probed.precise().is_none())
        + position.halfmoves().saturating_sub(1);
    let is_in_time = plies <= FIFTY_MOVES;
    let verdict = match distance.signum() {
        1 if is_in_time => Verdict::Win,
        -1 if is_in_time => Verdict::Loss,
        _ => Verdict::Draw,
    };
    let is_free_win =
        is_free && distance > 0 && plies + SPARE_PLIES <= FIFTY_MOVES && after.occurrences() == 1;
    let cost = if is_free_win { 0 } else { distance.abs() };
    Some(Ranked { candidate, verdict, merit: distance.signum() * (MATE_MERIT - 1 - cost) })
}

#[cfg(test)]
mod tests {
    use shakmaty::Square;

    use super::*;
    use plywire_io::formats::{fen, moves};

    /// Ranks a rook's moves by made-up distances, which depend on the square that it reaches.
    fn ranked(halfmoves: u32, played: &[&str], distances: &[(Square, i32)]) -> Ranking {
        ranked_as(MaybeRounded::Precise, halfmoves, played, distances)
    }

    fn ranked_as(
        precision: fn(Dtz) -> MaybeRounded<Dtz>,
        halfmoves: u32,
        played: &[&str],
        distances: &[(Square, i32)],
    ) -> Ranking {
        let mut game = Game::new(fen::parse(&format!("6k1/8/6K1/8/8/8/8/R7 w - - {halfmoves} 90")).unwrap());
        for text in played {
            game.play(moves::parse(game.position(), text).unwrap());
        }
        let distance =
            |square| distances.iter().find(|entry| entry.0 == square).map(|entry| precision(Dtz(-entry.1)));
        let mut candidates = game.position().legal_moves();
        candidates.retain(|candidate| distance(candidate.to()).is_some());
        Ranking::by(|after| distance(after.board().rooks().first()?), &game, &candidates).unwrap()
    }

    fn verdicts(ranking: Ranking) -> Vec<(Square, Verdict)> {
        ranking.moves.iter().map(|entry| (entry.candidate.to(), entry.verdict)).collect()
    }

    #[test]
    fn mates_then_short_wins_then_draws_then_long_losses() {
        use Square::*;
        let order = verdicts(ranked(40, &[], &[(A2, -4), (A3, 9), (A4, 0), (A5, -20), (A6, 3), (A8, 2)]));
        assert_eq!(order.iter().map(|entry| entry.0).collect::<Vec<_>>(), [A8, A6, A3, A4, A5, A2]);
    }

    #[test]
    fn a_result_beyond_the_fiftieth_move_is_a_draw() {
        use Square::*;
        let order = verdicts(ranked(90, &[], &[(A2, 10), (A3, 11), (A4, -11), (A5, -10)]));
        assert_eq!(
            order,
            [(A2, Verdict::Win), (A3, Verdict::Draw), (A4, Verdict::Draw), (A5, Verdict::Loss)]
        );
    }

    #[test]
    fn a_rounded_distance_wins_only_with_a_ply_to_spare() {
        let order = verdicts(ranked_as(MaybeRounded::Rounded, 90, &[], &[(Square::A2, 10), (Square::A3, 9)]));
        assert_eq!(order, [(Square::A3, Verdict::Win), (Square::A2, Verdict::Draw)]);
    }

    #[test]
    fn a_third_repetition_is_a_draw_whatever_the_tables_say() {
        let played = ["Ra2", "Kh8", "Ra1", "Kg8", "Ra2", "Kh8", "Ra1", "Kg8"];
        let order = verdicts(ranked(0, &played, &[(Square::A2, 3), (Square::A3, 9)]));
        assert_eq!(order, [(Square::A3, Verdict::Win), (Square::A2, Verdict::Draw)]);
    }

    #[test]
    fn the_search_is_free_among_safe_wins_until_it_dawdles_or_repeats() {
        use Square::*;
        let choice = |halfmoves, played: &[&str]| -> Vec<Square> {
            let ranking = ranked(halfmoves, played, &[(A3, 3), (A4, 41), (A5, 95), (A6, 0)]);
            ranking.best(1).into_iter().map(Move::to).collect()
        };
        assert_eq!(choice(0, &[]), [A3, A4]);
        assert_eq!(choice(30, &[]), [A3]);
        assert_eq!(choice(0, &["Ra2", "Kh8", "Ra1", "Kg8", "Ra2", "Kf8"]), [A3]);
    }
}
