//! Random chips and jobs for property tests.

use chipsim::evaluation::Units;
use chipsim::pruning::Idea;
use chipsim::{
    Depth, Job, Masking, Recapture, RecaptureRule, RecaptureTest, Score, Settings, Square, Window,
};
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use proptest::test_runner::RngSeed;
use shakmaty::Position;

use super::{board, code, random_position};

/// The same cases on every run.
pub fn cases(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1988),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// A chip with any units, masking, ordering and table, that prunes and extends nothing.
pub fn exact_settings() -> impl Strategy<Value = Settings> {
    let masking = select(&[Masking::Stack, Masking::LastMove][..]);
    (any::<[bool; 4]>(), masking, any::<[bool; 4]>(), any::<bool>(), select(&[0, 0, 1, 3][..])).prop_map(
        |([pawns, passed, files, mobility], masking, ordering, check_evasion, hash_kb)| {
            let mut settings = Settings::default();
            settings.units = Units::from_switches([true, pawns, passed, files, mobility]);
            (settings.masking, settings.check_evasion, settings.hash_kb) = (masking, check_evasion, hash_kb);
            let on = &mut settings.switches;
            [on.hint, on.killers, on.history, on.exchange_ordering] = ordering;
            settings
        },
    )
}

/// A chip with any switches.
pub fn settings() -> impl Strategy<Value = Settings> {
    let rule = select(&[RecaptureRule::Off, RecaptureRule::AnyCapture, RecaptureRule::SameSquare][..]);
    let test = select(&[RecaptureTest::Neither, RecaptureTest::Window, RecaptureTest::RootScore][..]);
    let ideas = subsequence(Idea::ALL, 0..=Idea::ALL.len());
    (exact_settings(), any::<[bool; 3]>(), ideas, rule, test).prop_map(
        |(mut settings, switches, ideas, rule, test)| {
            let on = &mut settings.switches;
            [on.check_extension, on.quiescence_table, on.table_estimate] = switches;
            settings.pruning.on = ideas.into_iter().collect();
            settings.recapture = Recapture { rule, test };
            settings
        },
    )
}

/// A full, a narrow or a null window.
pub fn window() -> impl Strategy<Value = Window> {
    prop_oneof![
        Just(Window::FULL),
        (-600..600, 2..300)
            .prop_map(|(alpha, width)| Window { alpha: Score(alpha), beta: Score(alpha + width) }),
        (-600..600).prop_map(|alpha| Window::above(Score(alpha))),
    ]
}

/// A job with every field in use, and at most `budget` positions.
pub fn job(budget: u32) -> impl Strategy<Value = Job> {
    let search = (any::<u64>(), 0..=5, window(), 0..12_usize, any::<u16>(), prop::bool::weighted(0.1));
    let help =
        (any::<Index>(), prop::option::of(0..64_usize), 0..16_usize, [-600..600, -600..600, -600..600]);
    (search, help).prop_map(
        move |((seed, depth, window, ply, tag, exhaustive), (hint, capture, horizon, scores))| {
            let position = random_position(seed);
            let mut job = Job::new(board(&position), Depth(depth), window);
            (job.ply, job.tag, job.budget, job.exhaustive, job.horizon) =
                (ply, tag, budget, exhaustive, horizon);
            [job.root_score, job.earlier[0], job.earlier[1]] = scores.map(Score);
            job.last_capture = capture.map(Square::new);
            let moves = position.legal_moves();
            if !moves.is_empty() {
                job.hint = code(*hint.get(&moves));
            }
            job
        },
    )
}
