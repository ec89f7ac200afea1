//! The chips that are compared.

use chipsim::evaluation::{Evaluation, Network, Tables, Units};
use chipsim::pruning::Idea;
use chipsim::rtl::Design;
use chipsim::{Cycles, Masking, Recapture, RecaptureRule, RecaptureTest, Settings, State};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::common::noisy_tables;

pub struct Specimen {
    pub seed: u64,
    pub settings: Settings,
    pub evaluation: Evaluation,
}

impl Specimen {
    /// A width of zero gives it tables.
    fn new(seed: u64, mut settings: Settings, width: usize) -> Specimen {
        let Units { pawn_structure, passed_pawns, files, .. } = settings.units;
        let linear = 1 + u64::from(pawn_structure | passed_pawns | files) + 3 * u64::from(settings.taper);
        settings.cycles[State::Evaluate] = Cycles(if width > 0 { 8 } else { linear });
        let evaluation = if width > 0 { network(width).into() } else { tables(settings.taper).into() };
        Specimen { seed, settings, evaluation }
    }

    pub fn design(&self) -> Design {
        Design::new(&self.settings, &self.evaluation).unwrap()
    }
}

/// A chip that cannot blend is given tables that the host has blended.
fn tables(taper: bool) -> Tables {
    let mut tables = noisy_tables();
    if !taper {
        tables.entries_mut().iter_mut().for_each(|entry| entry[0] = entry[1]);
    }
    tables
}

/// Its first neuron counts material, so that searches are of the usual shape. The others are noise.
fn network(width: usize) -> Network {
    let mut random = ChaCha8Rng::seed_from_u64(width as u64);
    let value = |index: usize| match (index / width, index % width) {
        (input @ ..768, 0) => [4, 12, 12, 20, 36, 0][input / 64 % 6] * if input < 384 { 1 } else { -1 },
        (768, 0) => 128,
        (769, 0) => 127,
        (770, 0) => -127,
        (..=768, _) => random.random_range(-60..=60),
        _ => random.random_range(-12..=12),
    };
    Network::new(width, &(0..Network::length(width).unwrap()).map(value).collect::<Vec<_>>()).unwrap()
}

fn set_switches(settings: &mut Settings, switches: [bool; 4]) {
    let on = &mut settings.switches;
    [on.hint, on.killers, on.history, on.check_extension] = switches;
}

/// ChipTest with the tester's frames; Deep Thought's units with a table; all the switches with a network; and a
/// chip that needs its evaluations only to bound the moves that SEE pruning skips.
pub fn fixed() -> [Specimen; 4] {
    let mut chiptest = Settings::default();
    chiptest.tester = true;

    let mut linear = Settings::default();
    linear.units = Units::from_switches([true, true, true, true, false]);
    (linear.taper, linear.check_evasion, linear.hash_kb) = (true, false, 3);
    linear.masking = Masking::Stack;
    linear.recapture = Recapture { rule: RecaptureRule::SameSquare, test: RecaptureTest::RootScore };
    set_switches(&mut linear, [false, true, false, false]);
    linear.switches.exchange_ordering = true;
    linear.pruning.on = [Idea::Futility, Idea::QuietChecks].into_iter().collect();

    let mut selective = Settings::default();
    (selective.masking, selective.multipliers) = (Masking::Stack, 12);
    set_switches(&mut selective, [true; 4]);
    let on = &mut selective.switches;
    (on.exchange_ordering, on.quiescence_table, on.table_estimate, selective.hash_kb) = (true, true, true, 5);
    selective.pruning.on = Idea::ALL.iter().copied().collect();
    (selective.pruning.margins.lead_kept, selective.pruning.margins.null_move_divisor) = (11, 3);

    let mut bounding = Settings::default();
    bounding.pruning.on = [Idea::SeePruning, Idea::SkipBounds].into_iter().collect();

    [
        Specimen::new(100, chiptest, 0),
        Specimen::new(101, linear, 0),
        Specimen::new(102, selective, 16),
        Specimen::new(103, bounding, 0),
    ]
}

pub fn seeded(seed: u64) -> Specimen {
    let (random, mut settings) = (&mut ChaCha8Rng::seed_from_u64(seed), Settings::default());
    set_switches(&mut settings, random.random());
    [settings.check_evasion, settings.taper, settings.tester] = random.random();
    settings.units = Units::from_switches([true, random.random(), random.random(), random.random(), false]);
    settings.masking = *[Masking::Stack, Masking::LastMove].choose(random).unwrap();
    settings.hash_kb = *[0, 0, 1, 5].choose(random).unwrap();
    settings.multipliers = *[7, 32, 64].choose(random).unwrap();
    settings.recapture = Recapture {
        rule: *[RecaptureRule::Off, RecaptureRule::AnyCapture, RecaptureRule::SameSquare]
            .choose(random)
            .unwrap(),
        test: *[RecaptureTest::Neither, RecaptureTest::Window, RecaptureTest::RootScore]
            .choose(random)
            .unwrap(),
    };
    let margins = &mut settings.pruning.margins;
    for margin in [&mut margins.slip_per_ply, &mut margins.quiet_gain, &mut margins.capture_gain] {
        *margin = random.random_range(0..200);
    }
    for small in [&mut margins.null_move_depth, &mut margins.reduction_depth, &mut margins.unreduced_moves] {
        *small = random.random_range(1..=3);
    }
    (margins.pruning_depth, margins.early_moves) = (random.random_range(1..=7), random.random_range(0..9));
    let width = *[0, 0, 16, 32].choose(random).unwrap();
    (margins.lead_kept, margins.null_move_divisor) =
        (random.random_range(0..=16), random.random_range(1..=4));
    settings.pruning.on = Idea::ALL.iter().copied().filter(|_| random.random()).collect();
    let on = &mut settings.switches;
    [on.exchange_ordering, on.quiescence_table, on.table_estimate] = random.random();
    Specimen::new(seed, settings, width)
}
