//! A machine as the search reads it: compiled once, with all that follows from its keys worked out.

use chipsim::Recapture;
use chipsim::evaluation::Evaluation;
use chipsim::pruning::{Ideas, Pruning};

use super::{EvaluationKind, GradeKeys, Handoff, LearningKeys, Machine, SearchKeys, Singular};
use crate::time::SimTime;

/// `go mate` up to this many moves prunes nothing. Beyond it, a search without pruning would not finish.
const LONGEST_EXHAUSTIVE_MATE: u32 = 5;

/// The costs of a machine's host, as simulated times.
#[derive(Clone, Copy)]
pub(crate) struct Costs {
    pub position: SimTime,
    pub generation: SimTime,
    pub evaluation: SimTime,
    pub job: SimTime,
    pub split: SimTime,
}

impl Costs {
    pub fn new(machine: &Machine, evaluation: &Evaluation) -> Costs {
        let host = &machine.host;
        let widths = match evaluation {
            Evaluation::Net(network) if host.evaluation_width > 0 => {
                network.width() as f64 / f64::from(host.evaluation_width)
            }
            _ => 1.0,
        };
        Costs {
            position: SimTime::from_microseconds(host.position_us),
            generation: SimTime::from_microseconds(host.generation_us),
            evaluation: SimTime::from_microseconds(host.evaluation_us * widths),
            job: SimTime::from_microseconds(host.job_us),
            split: SimTime::from_microseconds(if host.processors > 1 { host.split_us } else { 0.0 }),
        }
    }
}

impl Machine {
    /// The period of the chips' clock.
    pub(crate) fn cycle(&self) -> SimTime {
        SimTime::from_microseconds(1.0 / self.chip.clock_mhz)
    }
}

#[derive(Clone)]
pub(crate) struct Parameters {
    pub search: SearchKeys,
    pub pruning: Pruning,
    pub grades: GradeKeys,
    pub learning: LearningKeys,
    pub recapture: Recapture,
    pub costs: Costs,
    pub chip_plies: i32,
    /// Whether the host generates its own moves.
    pub generates_moves: bool,
    pub evaluates_inner_nodes: bool,
    /// A stored evaluation holds only if the weights are the same in every search.
    pub reuses_evaluations: bool,
    /// Whether the tables change so much from root to root that the scores of one search mislead the next.
    pub evaluation_follows_root: bool,
    /// Whether the host fits its tables to each root.
    pub precomputes: bool,
    /// Whether nothing is pruned, on the chip either.
    pub is_exhaustive: bool,
}

impl Parameters {
    /// The parameters of an ordinary search, or of one for a `mate` in so many moves.
    pub fn new(machine: &Machine, evaluation: &Evaluation, mate: Option<u32>) -> Parameters {
        let is_exhaustive = mate.is_some_and(|moves| moves <= LONGEST_EXHAUSTIVE_MATE);
        let mut machine = machine.clone();
        if is_exhaustive {
            let keys = &mut machine.search;
            (machine.pruning.on, keys.internal_reduction, keys.singular) =
                (Ideas::NONE, false, Singular::Off);
            [keys.history_pruning, keys.aspiration_reduction] = [0; 2];
        }
        let (keys, is_linear) = (&machine.evaluation, machine.evaluation.kind == EvaluationKind::Linear);
        Parameters {
            recapture: machine.recapture(),
            costs: Costs::new(&machine, evaluation),
            generates_moves: machine.search.handoff != Handoff::Moves,
            evaluates_inner_nodes: machine.needs_static_evaluation(),
            reuses_evaluations: keys.taper || !is_linear,
            evaluation_follows_root: is_linear && (keys.precompute || keys.mop_up && !keys.pawn_structure),
            precomputes: is_linear && keys.precompute,
            is_exhaustive,
            chip_plies: machine.chip.plies as i32,
            search: machine.search,
            pruning: machine.pruning,
            grades: machine.grades,
            learning: machine.learning,
        }
    }
}
