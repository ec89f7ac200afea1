//! The evaluation is linear, blind to colour, and counts what its tables say that it counts.

use crate::common::{board, fen, noisy_tables, position, random_position};
use chipsim::Score;
use chipsim::evaluation::{Evaluator, FULL_PHASE, Table, Tables, Terms, Units};
use proptest::prelude::*;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Position};

fn evaluator(units: Units, tables: &Tables) -> Evaluator {
    let mut evaluator = Evaluator::new(units);
    evaluator.load(0, tables.entries());
    evaluator
}

fn product(terms: &Terms, tables: &Tables) -> Score {
    let (phase, full) = (i64::from(terms.phase), i64::from(FULL_PHASE));
    let blend = |[middlegame, endgame]: [i64; 2]| middlegame * phase + endgame * (full - phase);
    let entries = terms.counts.iter().zip(tables.entries());
    let sum: i64 = entries.map(|(&count, entry)| i64::from(count) * blend(entry.map(i64::from))).sum();
    let limit = i64::from(Score::EVALUATION_LIMIT.0);
    Score((sum / full).clamp(-limit, limit) as i32)
}

fn colours_swapped(position: &Chess) -> Chess {
    position.to_setup(EnPassantMode::Legal).into_mirrored().position(CastlingMode::Standard).unwrap()
}

#[test]
fn the_score_is_the_terms_times_the_tables_for_either_colour() {
    let tables = noisy_tables();
    for switches in 0..32 {
        let units = Units::from_switches(std::array::from_fn(|unit| switches >> unit & 1 == 1));
        // With all units on, there are enough positions for many to find others' pawns in the cache.
        let (mut evaluator, seeds) = (evaluator(units, &tables), if units == Units::ALL { 3000 } else { 40 });
        for position in (0..seeds).map(random_position) {
            let expected = product(&Terms::of(&board(&position), units), &tables);
            for seen in [&position, &position, &colours_swapped(&position)] {
                assert_eq!(evaluator.evaluate(&board(seen)), expected, "{units:?} on {}", fen(seen));
            }
        }
    }
}

proptest! {
    #[test]
    fn the_shares_add_up_but_for_their_rounding(seed: u64) {
        let (board, mut evaluator) = (board(&random_position(seed)), evaluator(Units::ALL, &noisy_tables()));
        let sum: i32 = evaluator.shares(&board).iter().map(|(_, share)| share.0).sum();
        prop_assert!((sum - evaluator.evaluate(&board).0).abs() <= 5);
    }
}

#[test]
fn the_largest_entries_do_not_overflow() {
    let board = board(&position("k7/pp6/8/1Q5Q/3Q4/Q3Q1Q1/2Q2Q2/RRBBNNQK w - - 0 1"));
    for entry in [[i16::MAX, i16::MIN], [i16::MIN, i16::MAX], [i16::MAX; 2], [i16::MIN; 2]] {
        let mut tables = Tables::zero();
        tables.entries_mut().fill(entry);
        let expected = product(&Terms::of(&board, Units::ALL), &tables);
        assert_eq!(evaluator(Units::ALL, &tables).evaluate(&board), expected);
    }
}

#[test]
fn new_tables_replace_what_the_cache_remembers() {
    let board = board(&position("4k3/8/8/8/8/P7/P7/4K3 w - - 0 1"));
    let mut evaluator = Evaluator::new(Units::ALL);
    assert_eq!(evaluator.evaluate(&board), Score(0));
    evaluator.load(Table::DOUBLED.first, &[[0, -17]]);
    assert_eq!(evaluator.evaluate(&board), Score(-17));
}

#[test]
fn fixed_tables_keep_the_blend_of_their_board() {
    let mut tables = Tables::zero();
    tables.entries_mut()[Table::TEMPO.first] = [24, 48];
    let fixed = tables.fixed_at(&board(&position("3qk3/8/8/8/8/8/8/3QK3 w - - 0 1")));
    assert_eq!(fixed.entries()[Table::TEMPO.first], [40, 40]);
}

/// Each case is a board with White to move, a table, and its first counts.
#[test]
fn terms_equal_those_counted_from_the_diagram() {
    let cases: &[(&str, Table, &[i32])] = &[
        ("2b1k3/8/8/8/8/8/8/2B1KB2", Table::BISHOP_PAIR, &[1]),
        ("4k3/8/8/4P3/3P4/2P5/8/4K3", Table::SUPPORTED, &[0, 0, 0, 1, 1, 0]),
        ("4k3/8/8/8/3PP3/8/8/4K3", Table::PHALANX, &[0, 0, 0, 2, 0]),
        ("4k3/8/8/2p5/2P5/3P4/8/4K3", Table::BACKWARD, &[0, 1]),
        ("4k3/8/8/8/3PP3/8/8/4K3", Table::CENTRE_CONTROL, &[2]),
        ("1k6/8/8/8/6p1/7p/8/6K1", Table::KING_STORM, &[0, 1, 1]),
        ("4k3/7p/8/8/8/8/8/2B1K3", Table::PAWNLESS_LEAD, &[0, 0, 1]),
        ("r3k3/8/8/8/8/8/8/R1B1K3", Table::PAWNLESS_LEAD, &[0, 1, 0]),
        ("k7/8/1K6/8/8/8/8/7R", Table::KING_HUNT, &[5, 6]),
        ("2b1k3/p7/8/8/8/8/PPP5/2B1K3", Table::OPPOSITE_BISHOPS, &[2]),
        ("4k3/p7/8/1P4P1/8/6P1/8/4K3", Table::PASSED, &[0, 0, 0, 0, 1, 0]),
        ("4k3/p7/8/8/PP6/8/8/4K3", Table::CANDIDATE, &[0, 0, 0, 1]),
        ("8/4k3/4P3/8/8/8/8/4K3", Table::PASSED_BLOCKED, &[0, 0, 0, 0, 0, 1]),
        ("8/8/8/P3k3/8/8/8/4K3", Table::UNSTOPPABLE, &[1]),
        ("8/8/8/P2k4/8/8/8/4K3", Table::UNSTOPPABLE, &[0]),
        ("4k3/8/8/8/8/5P2/5P2/4K3", Table::DOUBLED, &[0, 0, 1, 0]),
        ("4k3/pp6/8/8/8/8/P6P/4K3", Table::ISOLATED, &[1, 1]),
        ("4k3/p7/8/8/8/3R4/8/R2RK3", Table::ROOK_FILE, &[1, 2]),
        ("4k3/8/8/P7/8/8/8/R3K3", Table::ROOK_BEHIND_PASSER, &[1]),
        ("4k3/8/8/8/2p5/8/8/N3K3", Table::KNIGHT_MOBILITY, &[0, 1, 0]),
        ("4k3/7p/8/3N4/4P3/8/8/4K3", Table::OUTPOST, &[1, 0]),
        ("6k1/5ppp/8/8/8/8/8/R3K3", Table::SAFE_CHECK, &[0, 0, 1, 0]),
        ("4k3/8/8/2n1r3/3P4/8/8/K7", Table::PAWN_THREAT, &[0, 2]),
    ];
    for &(diagram, table, expected) in cases {
        let terms = Terms::of(&board(&position(&format!("{diagram} w - - 0 1"))), Units::ALL);
        assert_eq!(&terms.counts[table.first..][..expected.len()], expected, "{} in {diagram}", table.name);
    }
}

#[test]
fn the_kings_cover_is_the_pattern_of_pawns_before_it() {
    let terms = Terms::of(&board(&position("k7/8/8/8/8/6P1/5P1P/6K1 w - - 0 1")), Units::ALL);
    let cover = &terms.counts[Table::KING_COVER.first..][..Table::KING_COVER.len];
    assert_eq!((cover[64 + 0b010_101], cover[0]), (1, -1));
}
