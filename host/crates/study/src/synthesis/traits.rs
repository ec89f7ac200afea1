//! A chip as the numbers that its area and its clock rate are taken to be linear in.

use anyhow::Result;
use chipsim::evaluation::Evaluation;
use chipsim::pruning::Idea;
use chipsim::{Masking, RecaptureRule, Settings};
use search::Machine;

use plywire_io::weights;

/// A block RAM's rows of one 16-bit value.
const BLOCK_ROWS: usize = 1024;

pub fn of(machine: &Machine) -> Result<Vec<f64>> {
    super::design(machine)?;
    let settings = machine.chip_settings();
    let width = match weights::load(&machine.evaluation)? {
        Evaluation::Net(network) => network.width(),
        _ => 0,
    };
    let flags =
        search_logic(&settings).into_iter().chain(linear_units(&settings).map(|unit| unit && width == 0));
    let sizes = network(width, settings.multipliers as usize).map(|size| size as f64);
    Ok(flags.map(f64::from).chain(sizes).chain([settings.hash_kb.into()]).collect())
}

/// The engine, each switch, and then the logic that several switches share.
fn search_logic(settings: &Settings) -> Vec<bool> {
    let (on, ideas, has_table) = (settings.switches, settings.pruning.on, settings.hash_kb > 0);
    vec![
        true,
        settings.check_evasion,
        settings.masking == Masking::Stack,
        settings.tester,
        settings.recapture.rule != RecaptureRule::Off,
        has_table,
        on.hint,
        on.killers,
        on.history,
        on.check_extension,
        ideas[Idea::NullMove],
        ideas[Idea::Futility],
        ideas[Idea::LateMoveReductions],
        ideas[Idea::LateMovePruning],
        ideas[Idea::SeePruning],
        // Without one of these it has no pruning to spare checks from.
        ideas[Idea::QuietChecks] && (ideas[Idea::Futility] || ideas[Idea::LateMovePruning]),
        on.hint || on.killers || has_table || settings.tester,
        ideas.read_evaluation(),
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
