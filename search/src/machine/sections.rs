//! The keys beside the chip's own, each with its default, range, unit and needs.
//! The defaults make the plainest machine: one bare chip.

use chipsim::evaluation::Table;
use chipsim::{Depth, RecaptureRule, RecaptureTest};

use super::Machine;
use super::choices::{EvaluationKind, Handoff, KeepFromChip, Parallel, Research, Singular, ThinkingClock};
use super::key::Effect::{Command, TimeManagement, Timing};
use super::key::StaticEvaluation::{Corrects, Reads};
use super::key::section;
use super::need::Need::{Any, Holds, Is, On, Weighs};
use super::need::*;

section! {
    /// The evaluation units' part of `[chip.cycles]`.
    UnitCycles "chip.cycles" at unit_cycles {
        /// Read the sum of the placement unit.
        placement: u32 = 1, 0..=10_000, "cycles"
            => needs(&[JOBS, LINEAR, Is("evaluation.placement", "true")]), changes(Timing);
        /// Run the pawn structure unit.
        pawn_structure: u32 = 2, 0..=10_000, "cycles"
            => needs(&[JOBS, LINEAR, Is("evaluation.pawn_structure", "true")]), changes(Timing);
        /// Run the passed pawn unit.
        passed_pawns: u32 = 2, 0..=10_000, "cycles"
            => needs(&[JOBS, LINEAR, Is("evaluation.passed_pawns", "true")]), changes(Timing);
        /// Run the file unit.
        files: u32 = 2, 0..=10_000, "cycles" => needs(&[JOBS, LINEAR, Is("evaluation.files", "true")]), changes(Timing);
        /// Run the mobility unit.
        mobility: u32 = 8, 0..=10_000, "cycles"
            => needs(&[JOBS, LINEAR, Is("evaluation.mobility", "true")]), changes(Timing);
        /// Blend the middlegame and endgame sums, with `evaluation.taper`.
        taper: u32 = 3, 0..=10_000, "cycles" => needs(&[JOBS, LINEAR, Is("evaluation.taper", "true")]), changes(Timing);
        /// Sum the products of a network, in a tree of adders.
        network: u32 = 4, 0..=10_000, "cycles" => needs(&[JOBS, NET]), changes(Timing);
        /// Turn a network's sum into centipawns, and limit it.
        scale: u32 = 4, 0..=10_000, "cycles" => needs(&[JOBS, NET]), changes(Timing);
    }
}

section! {
    /// The `[link]` section.
    LinkKeys "link" at link {
        /// The number of links; the chips are dealt out to them in turn.
        count: u32 = 1, 1..=4096, "links"
            => needs(&[JOBS, Holds("`chip.count` above 1", |machine| machine.chip.count > 1)]), changes(Timing);
        /// The time from a frame's sending to its arrival, on top of its transfer and its bytes.
        latency_us: f64 = 5.0, 0.0..=10_000_000.0, "microseconds" => needs(&[CHIP]), changes(Timing);
        /// The bandwidth of one link.
        megabytes_per_second: f64 = 4.0, 0.000_1..=10_000_000.0, "MB/s" => needs(&[CHIP]), changes(Timing);
        /// Latency delays a frame, and does not hold the link.
        pipelined: bool = false
            => needs(&[Any(&[On("link.latency_us"), Is("search.handoff", "moves")])]), changes(Timing);
        /// The two directions do not wait for each other.
        duplex: bool = false => needs(&[Any(&[MANY_JOBS, SHARING])]), changes(Timing);
        /// The time for which each transfer holds the link on top of its bytes, such as a doorbell's.
        transfer_us: f64 = 0.0, 0.0..=10_000_000.0, "microseconds" => needs(&[CHIP]), changes(Timing);
        /// The most waiting frames that share one transfer.
        batch: u32 = 1, 1..=4096, "frames"
            => needs(&[Any(&[On("link.transfer_us"), LATENCY_HOLDS_LINK])]), changes(Timing);
    }
}

section! {
    /// The `[host]` section.
    HostKeys "host" at host {
        /// The number of host processors.
        processors: u32 = 1, 1..=4096, "processors" => needs(&[Any(&[Is("search.handoff", "none"), MANY_JOBS, SHARING])]);
        /// A processor with nothing else to do searches work that is meant for the chips.
        shares_jobs: bool = false => needs(&[JOBS]);
        /// The time to make a move and visit the position.
        position_us: f64 = 10.0, 0.000_001..=10_000_000.0, "microseconds" => changes(Timing);
        /// The time that a position takes on top of that, if the host generated its move in software.
        generation_us: f64 = 0.0, 0.0..=10_000_000.0, "microseconds" => changes(Timing);
        /// The time of one evaluation in software.
        evaluation_us: f64 = 2.0, 0.0..=10_000_000.0, "microseconds" => changes(Timing);
        /// The width of network for which that time holds; it grows with the width. At 0 it holds for any.
        evaluation_width: u32 = 0, 0..=65_536, "neurons" => needs(&[NET, On("host.evaluation_us")]), changes(Timing);
        /// The time to hand a move to another processor, and to take its answer.
        split_us: f64 = 0.0, 0.0..=10_000_000.0, "microseconds"
            => needs(&[PARALLEL, Holds("`host.processors` above 1", |machine| machine.host.processors > 1)]), changes(Timing);
        /// The time to write a job and read its reply.
        job_us: f64 = 20.0, 0.0..=10_000_000.0, "microseconds" => needs(&[JOBS]), changes(Timing);
        /// The size of the hash table.
        hash_mb: u32 = 16, 1..=65_536, "MB";
    }
}

section! {
    /// The `[search]` section.
    SearchKeys "search" at search {
        /// How the work is divided between host and chip.
        handoff: Handoff = Handoff::Plies;
        /// The host keeps a node from the chip where castling or a repetition is near.
        keep_from_chip: KeepFromChip = KeepFromChip::Nothing => needs(&[JOBS]);
        /// When a node's moves are searched together, on a machine with many chips or processors.
        parallel: Parallel = Parallel::YoungBrothers => needs(&[PARALLEL]);
        /// While over half of the chips lack work, no job has more plies than this; 0 sets no such limit.
        idle_job_plies: Depth = Depth(0), 0..=31, "plies"
            => needs(&[MANY_JOBS, Holds("three jobs or more at a time, and `chip.plies` above it", |machine| {
                machine.most_jobs() > 2 && machine.chip.plies as i32 > machine.search.idle_job_plies.0
            })]);
        /// The clock that the machine spends when it plays.
        clock: ThinkingClock = ThinkingClock::Simulated => changes(Command);
        /// The depth of `bench` and the studies, where none is given.
        bench_depth: u32 = 6, 1..=100, "plies" => changes(Command);
        /// A hash entry that is deep enough ends a node with a null window.
        table_cutoffs: bool = true;
        /// Checks are searched a ply deeper.
        check_extension: bool = true;
        /// The form of the singular extension.
        singular: Singular = Singular::Off;
        /// The least depth left at which a move is tested for being singular.
        singular_depth: Depth = Depth(5), 2..=100, "plies" => needs(&[On("search.singular")]);
        /// How far a singular move must stand above all others.
        singular_margin: i32 = 66, 1..=1000, "centipawns" => needs(&[On("search.singular")]);
        /// A hash move that stands so much further above all others gets a second ply; 0 gives none.
        singular_double_margin: i32 = 0, 0..=1000, "centipawns" => needs(&[Is("search.singular", "hash-move")]);
        /// How much less deep a hash move is searched that fails the test, where another should cut off too.
        singular_reduction: i32 = 0, 0..=4, "plies" => needs(&[Is("search.singular", "hash-move")]);
        /// How much shallower than the node a hash entry may be, for its move to be tested.
        singular_stale_plies: i32 = 3, 0..=100, "plies" => needs(&[Is("search.singular", "hash-move")]);
        /// How much shallower Deep Thought's test is at a node that has failed high.
        singular_fail_high_plies: i32 = 2, 0..=100, "plies" => needs(&[Is("search.singular", "deep-thought")]);
        /// Which pairs of captures are extended.
        recapture: RecaptureRule = RecaptureRule::Off;
        /// The test on the score that extends other pairs too.
        recapture_test: RecaptureTest = RecaptureTest::Neither => needs(&[On("search.recapture")]);
        /// Every late move may be reduced, by the sum of `[search.grades]`, and not by the next keys' steps.
        lmr_graded: bool = false => needs(&[On("search.lmr")]);
        /// The order of the searches after a reduced move has beaten alpha.
        lmr_research: Research = Research::DepthFirst => needs(&[On("search.lmr")]);
        /// The moves that a principal node searches before it reduces any.
        lmr_principal_moves: i32 = 5, 1..=255, "moves" => needs(&[STEPPED_LMR]);
        /// A history above this is good, and reduces a ply less; one below its negative is bad.
        lmr_good_history: i32 = 1000, 0..=24_576, "points" => needs(&[STEPPED_LMR, HISTORY]);
        /// Reduce a ply more where the evaluation is not improving.
        lmr_improving: bool = false => needs(&[STEPPED_LMR]), evaluation(Reads);
        /// Reduce a ply more a move with a bad history.
        lmr_bad_history: bool = false => needs(&[STEPPED_LMR, HISTORY]);
        /// Reduce a ply more where the hash move captures.
        lmr_hash_capture: bool = false => needs(&[STEPPED_LMR]);
        /// Reduce a ply more at a node that is expected to fail high.
        lmr_cut_node: bool = false => needs(&[STEPPED_LMR]);
        /// Search a ply less deep at a node with no hash move.
        internal_reduction: bool = false;
        /// The least depth left at which a node with no hash move is reduced.
        internal_reduction_depth: Depth = Depth(4), 2..=100, "plies" => needs(&[On("search.internal_reduction")]);
        /// Each iteration starts with a narrow window round the last score.
        aspiration: bool = false;
        /// The first iteration with a narrow window. Shallower scores swing too much for one to pay.
        aspiration_depth: Depth = Depth(5), 2..=100, "plies" => needs(&[On("search.aspiration")]);
        /// How far that window reaches either side. It doubles each time that it fails.
        aspiration_margin: i32 = 16, 1..=1000, "centipawns" => needs(&[On("search.aspiration")]);
        /// A window that has failed up to this margin is opened all the way.
        aspiration_widest: i32 = 600, 1..=10_000, "centipawns" => needs(&[On("search.aspiration")]);
        /// Each time that a window fails high the next search is a ply less deep, up to this much.
        aspiration_reduction: i32 = 0, 0..=8, "plies" => needs(&[On("search.aspiration")]);
        /// With two pieces or fewer, a null move's cutoff must be confirmed by a real move, in case of zugzwang.
        null_move_verification: bool = false => needs(&[On("search.null_move")]);
        /// The host tries reverse futility on a node before it sends it to a chip.
        prune_before_job: bool = false => needs(&[CHIP_PLIES, On("search.futility")]);
        /// The margins for a quiet move are those of the depth that its graded reduction would leave.
        prune_by_reduced_depth: bool = false => needs(&[Any(&[On("search.futility"), On("search.exchange_pruning")])]);
        /// The host skips a quiet move whose history is below minus this for each ply left; 0 skips none.
        history_pruning: i32 = 0, 0..=24_576, "points" => needs(&[HISTORY]), evaluation(Reads);
        /// A move gets more of the clock, the less of the search its best line has taken.
        time_by_effort: bool = false => changes(TimeManagement);
        /// The host generates captures, killers and quiet moves each when its turn comes, and not all at once.
        staged_moves: bool = true => needs(&[HOST_ORDERS]);
        /// The host keeps two killers a ply.
        killers: bool = false => needs(&[HOST_ORDERS]);
        /// The host orders quiet moves by their history.
        history: bool = false => needs(&[HISTORY_IN_USE]);
        /// What a cutoff adds to a move's history, for each ply of its depth. An entry holds up to 8,192.
        history_bonus: i32 = 96, 1..=8192, "points" => needs(&[ANY_HISTORY]);
        /// The most that one cutoff adds.
        history_largest_bonus: i32 = 1200, 1..=8192, "points" => needs(&[ANY_HISTORY]);
        /// The host tries captures that lose a static exchange last.
        exchange_ordering: bool = false => needs(&[HOST_ORDERS]);
        /// The host recognises won and drawn endings, and keeps endings from the chips.
        endings: bool = false;
        /// The host solves a root of up to four men, by retrograde analysis.
        retrograde: bool = false;
        /// The host keeps from the chips, and does not prune, a position in which castling may give check.
        castling_checks: bool = false
            => needs(&[Any(&[JOBS, Holds("a host that prunes by its evaluation", Machine::needs_static_evaluation)])]);
    }
}

section! {
    /// The `[search.grades]` section: the terms of a graded reduction.
    GradeKeys "search.grades" at grades {
        /// Every late move is reduced by so much.
        constant: i32 = 70, 0..=400, "hundredths of a ply" => needs(&[GRADES]);
        /// It is reduced by so much more, times ln(depth) ln(move number).
        growth: i32 = 45, 0..=200, "hundredths of a ply" => needs(&[GRADES]);
        /// More at a node that is expected to fail high.
        cut_node: i32 = 130, 0..=400, "hundredths of a ply" => needs(&[GRADED_LMR]);
        /// More where the evaluation is not improving.
        not_improving: i32 = 50, 0..=400, "hundredths of a ply" => needs(&[GRADED_LMR]), evaluation(Reads);
        /// More where the hash move captures.
        hash_capture: i32 = 70, 0..=400, "hundredths of a ply" => needs(&[GRADED_LMR]);
        /// Less at a principal node.
        principal: i32 = 60, 0..=400, "hundredths of a ply" => needs(&[GRADED_LMR]);
        /// Less at a node that is a principal one, or has been.
        once_principal: i32 = 70, 0..=400, "hundredths of a ply" => needs(&[GRADED_LMR]);
        /// Less for a check.
        check: i32 = 80, 0..=400, "hundredths of a ply" => needs(&[GRADED_LMR]);
        /// Less for a killer.
        killer: i32 = 60, 0..=400, "hundredths of a ply" => needs(&[GRADED_LMR, On("search.killers")]);
        /// Less for a capture or a promotion.
        tactical: i32 = 100, 0..=400, "hundredths of a ply" => needs(&[GRADED_LMR]);
        /// Less for each 8,192 points of history, or more if they are negative.
        history: i32 = 80, 0..=400, "hundredths of a ply" => needs(&[GRADES, ANY_HISTORY]);
        /// A reduced move that beats alpha by this much is searched again a ply deeper than others; 0 deepens none.
        deepening_margin: i32 = 60, 0..=1000, "centipawns" => needs(&[GRADED_LMR]);
    }
}

section! {
    /// The `[search.learning]` section: what the host learns from its search, beside the history of its cutoffs.
    LearningKeys "search.learning" at learning {
        /// A quiet move's history depends on whether its two squares are attacked.
        threats: bool = false => needs(&[HISTORY]);
        /// Captures have a history too.
        captures: bool = false => needs(&[Any(&[HOST_ORDERS, GRADED_LMR])]);
        /// What a cutoff by a chip or by the hash table adds to a history, beside one of the host's.
        other_cutoffs: i32 = 0, 0..=400, "percent" => needs(&[HISTORY]);
        /// What a node that fails low adds to the history of the move before it, beside a cutoff.
        fail_lows: i32 = 0, 0..=400, "percent" => needs(&[HISTORY]);
        /// What a quiet move's history gains for each centipawn that the move adds to the evaluation.
        evaluation_gain: i32 = 0, 0..=100, "points" => needs(&[HISTORY]), evaluation(Reads);
        /// Correction history: the most that the pawns' record changes an evaluation.
        pawn_correction: i32 = 0, 0..=400, "centipawns" => needs(&[EVALUATION_IN_USE]), evaluation(Corrects);
        /// The same for the record of each side's pieces.
        piece_correction: i32 = 0, 0..=400, "centipawns" => needs(&[EVALUATION_IN_USE]), evaluation(Corrects);
        /// The same for the record of the last two moves.
        move_correction: i32 = 0, 0..=400, "centipawns" => needs(&[EVALUATION_IN_USE]), evaluation(Corrects);
        /// The host corrects the scores of its jobs too, and learns from their replies.
        corrects_jobs: bool = false => needs(&[JOBS, ANY_CORRECTION]);
    }
}

section! {
    /// The `[evaluation]` section.
    EvaluationKeys "evaluation" at evaluation {
        /// The kind of evaluation. A network takes the place of all the units.
        kind: EvaluationKind = EvaluationKind::Linear;
        /// A weights or network file, or the name of a built-in one.
        weights: String = String::new();
        /// Blend middlegame and endgame at every position, and not once at the root.
        taper: bool = false => needs(&[LINEAR]);
        /// Before each search, the host fits the placement tables to the root's pawns and kings.
        precompute: bool = false => needs(&[On("evaluation.placement")]);
        /// Against a king without pawns, the host loads tables that drive it to a corner.
        mop_up: bool = false => needs(&[LINEAR]);
        /// The piece placement unit, which also counts material.
        placement: bool = true => needs(&[LINEAR]);
        /// The pawn structure unit.
        pawn_structure: bool = false
            => needs(&[
                LINEAR,
                Any(&[On("evaluation.precompute"), On("evaluation.mop_up"), Weighs(Table::SUPPORTED, Table::OPPOSITE_BISHOPS)]),
            ]);
        /// The passed pawn unit.
        passed_pawns: bool = false
            => needs(&[LINEAR, Any(&[On("evaluation.precompute"), Weighs(Table::PASSED, Table::UNSTOPPABLE)])]);
        /// The file structure unit.
        files: bool = false
            => needs(&[LINEAR, Any(&[On("evaluation.precompute"), Weighs(Table::DOUBLED, Table::KING_FILE)])]);
        /// The unit for mobility and threats, which no historic machine had.
        mobility: bool = false => needs(&[LINEAR, Weighs(Table::KNIGHT_MOBILITY, Table::PASSED_SAFE_PATH)]);
    }
}
