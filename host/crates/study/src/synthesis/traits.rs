//! A chip as the numbers that its area and its clock rate are taken to be linear in.

use std::ops::Range;

use anyhow::Result;
use chipsim::evaluation::Evaluation;
use chipsim::pruning::Idea;
use chipsim::{Masking, RecaptureRule, Settings, Switches};
use search::Machine;

use plywire_io::weights;

/// A block RAM's rows of one 16-bit value.
const BLOCK_ROWS: usize = 1024;

pub fn of(machine: &Machine) -> Result<Vec<f64>> {
    super::design(machine)?;
    let settings = machine.chip_settings();
    let width = match weights::load(&machine.evaluation)? {
        Evaluation::Net(network) => network.width(),
        Evaluation::Linear(_) => 0,
    };
    let units = linear_units(&settings).map(|unit| unit && width == 0);
    let flags = [true].into_iter().chain(switches(&settings)).chain(shared_logic(&settings)).chain(units);
    let sizes = network(width, settings.multipliers as usize).map(|size| size as f64);
    Ok(flags.map(f64::from).chain(sizes).chain([settings.hash_kb.into()]).collect())
}

/// The places of the switches among the traits. The engine comes before them.
pub fn places_of_switches() -> Range<usize> {
    1..1 + switches(&Settings::default()).count()
}

/// Every switch is named and every idea is taken, so that a new one cannot be left out.
fn switches(settings: &Settings) -> impl Iterator<Item = bool> {
    let Settings {
        check_evasion,
        masking,
        tester,
        recapture,
        hash_kb,
        pruning,
        switches:
            Switches {
                hint,
                killers,
                history,
                exchange_ordering,
                check_extension,
                quiescence_table,
                table_estimate,
            },
        ..
    } = *settings;
    let parts =
        [check_evasion, masking == Masking::Stack, tester, recapture.rule != RecaptureRule::Off, hash_kb > 0];
    // Without one of these there is no pruning to spare checks from, and no logic is built.
    let skips_quiets = pruning.on[Idea::Futility] || pruning.on[Idea::LateMovePruning];
    let ideas = Idea::ALL.iter().map(move |&idea| match idea {
        Idea::QuietChecks => pruning.on[idea] && skips_quiets,
        // Its cost is that of the static exchange, which the ordering needs too.
        Idea::SeePruning => pruning.on[idea] || exchange_ordering,
        _ => pruning.on[idea],
    });
    let of_table = [quiescence_table, table_estimate].map(|is_on| is_on && hash_kb > 0);
    parts
        .into_iter()
        .chain([hint, killers, history, exchange_ordering, check_extension])
        .chain(of_table)
        .chain(ideas)
}

/// The logic that recalls a move, and that which evaluates inner nodes.
fn shared_logic(Settings { switches, pruning, hash_kb, tester, .. }: &Settings) -> [bool; 2] {
    [
        switches.hint || switches.killers || switches.exchange_ordering || *hash_kb > 0 || *tester,
        pruning.on.read_evaluation(),
    ]
}

/// A taper doubles each unit's weights and sums.
fn linear_units(&Settings { units, taper, .. }: &Settings) -> [bool; 7] {
    let has_pawn_unit = units.pawn_structure || units.passed_pawns || units.files;
    [
        units.placement,
        units.pawn_structure,
        units.passed_pawns,
        units.files,
        has_pawn_unit,
        taper,
        taper && has_pawn_unit,
    ]
}

/// Whether there is one, its lanes, and the blocks that the lanes' two banks and their accumulators fill.
fn network(width: usize, multipliers: usize) -> [usize; 3] {
    let passes = (2 * width).div_ceil(multipliers).max(1);
    let lanes = width.div_ceil(passes);
    let blocks = 2 * (384 * passes).div_ceil(BLOCK_ROWS) + (2 * 128 * passes).div_ceil(BLOCK_ROWS);
    [usize::from(width > 0), lanes, lanes * blocks]
}
