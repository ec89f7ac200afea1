//! A chip as the numbers that its area and its clock rate are taken to be linear in.

use std::ops::Range;

use anyhow::Result;
use chipsim::evaluation::{Evaluation, Shape};
use chipsim::pruning::Idea;
use chipsim::{MAX_PLY, Masking, Passes, RecaptureRule, Settings, Switches};
use search::Machine;

use plywire_io::weights;

/// The copies of the placement table, each in a block RAM.
const PLACEMENT_BLOCKS: usize = 16;
/// For the product that scales a network's sum.
const SCALING_DSPS: usize = 4;

pub struct Traits {
    pub amounts: Vec<f64>,
    /// What follows from the sources of each resource, and so needs no fit.
    pub counted: [usize; 4],
    /// The block RAMs that two chips save by sharing their weights.
    pub shared_blocks: usize,
    pub has_network: bool,
}

pub fn of(machine: &Machine) -> Result<Traits> {
    super::design(machine)?;
    let settings = machine.chip_settings();
    let network = match weights::load(&machine.evaluation)? {
        Evaluation::Net(network) => Some(Network::of(network.shape(), &settings)),
        Evaluation::Linear(_) => None,
    };
    let has_network = network.is_some();
    let units = linear_units(&settings).map(|unit| unit && !has_network);
    let flags = [true].into_iter().chain(switches(&settings)).chain(shared_logic(&settings)).chain(units);
    let Network { lanes, weighers, blocks, dsps, shared_blocks } = network.unwrap_or_default();
    let placement = if settings.units.placement && !has_network { PLACEMENT_BLOCKS } else { 0 };
    Ok(Traits {
        amounts: flags
            .chain([has_network])
            .map(f64::from)
            .chain([lanes as f64, weighers as f64, settings.hash_kb.into()])
            .collect(),
        counted: [0, 0, blocks + placement, dsps],
        shared_blocks,
        has_network,
    })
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

#[derive(Default)]
struct Network {
    /// Its pairs of adders,
    lanes: usize,
    /// and of multipliers.
    weighers: usize,
    blocks: usize,
    dsps: usize,
    shared_blocks: usize,
}

impl Network {
    fn of(shape: Shape, settings: &Settings) -> Network {
        let Passes { count, lanes, rounds } = settings.passes(shape.width);
        let weighers = lanes.div_ceil(rounds);
        // A block RAM gives 32 bits to one reader, or 16 to each of two.
        let blocks = |rows: usize, bits: usize, readers: usize| {
            (rows * count).div_ceil(512 * readers) * bits.div_ceil(32 / readers)
        };
        let [alone, paired] =
            [1, 2].map(|readers| 2 * blocks(384 * shape.king_buckets, lanes * shape.weight_bits, readers));
        let outputs = 2 * blocks(shape.output_buckets * rounds, weighers * 8, 1);
        Network {
            lanes,
            weighers,
            blocks: alone + outputs + blocks(MAX_PLY, lanes * 32, 1),
            dsps: 4 * weighers + SCALING_DSPS,
            shared_blocks: 2 * alone - paired,
        }
    }
}
