//! The host's tree search: principal variation search with all the rules of chess.
//!
//! A [`Strand`] follows one line. A machine with one chip, or with none and one processor, has a single
//! strand. With more, a node hands its later moves to new strands, which wait for their chips and processors
//! in mid-tree, each on a stack of its own if it needs one.

mod bias;
mod blind_spots;
mod brother;
mod captures;
mod correction;
mod draws;
mod effort;
mod grades;
mod handover;
mod history;
mod keeping;
mod lessons;
mod moves;
mod node;
mod ordering;
mod path;
mod probcut;
mod pruning;
mod recording;
mod reductions;
mod rehearsal;
mod scheduler;
mod singular;
mod split;
mod stacks;
mod task;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

pub(crate) use bias::Biases;
use chipsim::evaluation::{Evaluation, Evaluator};
use chipsim::{Depth, Score};
use corosensei::Yielder;
use corosensei::stack::DefaultStack;
use correction::Corrections;
pub(crate) use draws::Rules;
use effort::Effort;
use history::History;
pub(crate) use node::{Node, SearchTarget};
pub(crate) use path::Path;
use recording::Recording;
use scheduler::{MAIN, Scheduler};
use shakmaty::Move;

use crate::audit::Auditor;
use crate::endings::{self, Retrograde};
use crate::hardware::{Costs, Halt, Hardware, StrandId, parallel_lines};
use crate::table::Table;
use crate::{KeepFromChip, Limits, Machine, SimTime, Tablebase, Watcher};

/// `go mate` up to this many moves prunes nothing. Beyond it, a search without pruning would not finish.
const LONGEST_EXHAUSTIVE_MATE: u32 = 5;

pub(crate) type Searched<T> = Result<T, Halt>;

/// What the host keeps from one search to the next, beside its hash table.
pub(crate) struct HostMemory {
    evaluator: RefCell<Evaluator>,
    history: History,
    corrections: Corrections,
    retrograde: RefCell<Retrograde>,
}

impl HostMemory {
    pub fn new(machine: &Machine) -> Box<HostMemory> {
        let evaluator = RefCell::new(Evaluator::new(machine.chip_settings().units));
        Box::new(HostMemory {
            evaluator,
            history: History::new(machine),
            corrections: Corrections::new(&machine.learning),
            retrograde: RefCell::default(),
        })
    }

    pub fn load(&self, evaluation: &Evaluation) {
        self.evaluator.borrow_mut().adopt(evaluation);
        self.history.forget_killers();
    }

    pub fn forget(&mut self) {
        self.history.forget();
        self.corrections.forget();
        self.retrograde.take();
    }
}

/// What the extensions need to know of the present iteration.
#[derive(Clone, Copy, Default)]
pub(crate) struct Iteration {
    /// The nominal depth.
    pub horizon: usize,
    /// The last iteration's score.
    pub root_score: Score,
}

/// What all strands of one search share. They run on one thread, by turns.
pub(crate) struct Host {
    pub machine: Machine,
    pub hardware: RefCell<Hardware>,
    pub iteration: Cell<Iteration>,
    pub rules: Cell<Rules>,
    pub is_exhaustive: bool,
    needs_static_evaluation: bool,
    pub biases: Biases,
    pub watcher: Option<Arc<dyn Watcher>>,
    pub effort: RefCell<Effort>,
    table: Option<Arc<Table>>,
    tablebase: Option<Arc<dyn Tablebase>>,
    memory: Box<HostMemory>,
    costs: Costs,
    /// A node with less depth left searches its moves one by one.
    least_split_depth: Depth,
    scheduler: Option<RefCell<Scheduler>>,
    /// Those that no strand is using.
    large_stacks: RefCell<Vec<DefaultStack>>,
    auditor: Option<RefCell<Auditor>>,
}

impl Host {
    pub fn new(machine: &Machine, limits: &Limits, memory: Box<HostMemory>, hardware: Hardware) -> Host {
        let is_exhaustive = limits.mate.is_some_and(|moves| moves <= LONGEST_EXHAUSTIVE_MATE);
        let mut machine = machine.clone();
        if is_exhaustive {
            machine.pruning.on = chipsim::pruning::Ideas::NONE;
            let keys = &mut machine.search;
            keys.internal_reduction = false;
            [keys.history_pruning, keys.probcut_margin, keys.aspiration_reduction] = [0; 3];
            keys.singular = crate::Singular::Off;
        }
        Host {
            scheduler: (!hardware.takes_turns)
                .then(|| RefCell::new(Scheduler::new(parallel_lines(&machine)))),
            costs: hardware.meter.costs,
            needs_static_evaluation: machine.needs_static_evaluation(),
            least_split_depth: split::least_depth(&machine),
            hardware: RefCell::new(hardware),
            iteration: Cell::default(),
            rules: Cell::new(Rules::ALL),
            biases: Biases::new(&limits.biases),
            watcher: None,
            effort: RefCell::default(),
            table: None,
            tablebase: None,
            auditor: None,
            large_stacks: RefCell::default(),
            machine,
            is_exhaustive,
            memory,
        }
    }

    #[cfg(test)]
    fn for_test(machine: &Machine) -> Rc<Host> {
        let (limits, evaluation) = (Limits::default(), chipsim::evaluation::Tables::material().into());
        let chips = crate::hardware::Chips::new(machine, chipsim::Simulator::default()).unwrap();
        let hardware = Hardware::start(machine, chips, &evaluation, &limits, None).unwrap();
        Rc::new(Host::new(machine, &limits, HostMemory::new(machine), hardware))
    }

    pub fn with_tables(self, table: Arc<Table>, tablebase: Option<Arc<dyn Tablebase>>) -> Host {
        Host { table: Some(table), tablebase, ..self }
    }

    /// While a king is hunted, the tables change with every move, and a blind chip would go round in circles.
    pub fn avoiding_repetition(mut self, is_hunting: bool) -> Host {
        if is_hunting {
            self.machine.search.keep_from_chip = KeepFromChip::Both;
        }
        self
    }

    pub fn with_watcher(self, watcher: Option<Arc<dyn Watcher>>) -> Host {
        Host { watcher, ..self }
    }

    pub fn with_auditor(self, auditor: Option<Auditor>) -> Host {
        Host { auditor: auditor.map(RefCell::new), ..self }
    }

    pub fn into_parts(self) -> (Box<HostMemory>, Hardware, Option<Auditor>) {
        (self.memory, self.hardware.into_inner(), self.auditor.map(RefCell::into_inner))
    }
}

/// One line of the search.
pub(crate) struct Strand<'a> {
    host: &'a Rc<Host>,
    id: StrandId,
    /// The way back to the scheduler. The main strand has none: it runs the scheduler while it waits.
    yielder: Option<&'a Yielder<(), ()>>,
    /// Below this address its stack is too full for a node. It is zero on a large stack.
    stack_floor: usize,
    path: Path,
    /// Host time that has been used, and not yet spent on a processor.
    work: SimTime,
    /// The best line of the principal node last searched, last move first.
    variation: Vec<Move>,
    /// The root's best line so far in this search of the root, first move first.
    pub root_best: Option<(Score, Vec<Move>)>,
    recording: Recording,
    /// Whether the line is part of a rehearsal.
    is_speculating: bool,
}

impl<'a> Strand<'a> {
    pub fn main(host: &'a Rc<Host>, path: Path) -> Strand<'a> {
        Strand {
            host,
            id: MAIN,
            yielder: None,
            stack_floor: 0,
            path,
            work: SimTime::ZERO,
            variation: Vec::new(),
            root_best: None,
            recording: Recording::default(),
            is_speculating: false,
        }
    }

    /// The best line of the principal node last searched.
    pub fn line(&self) -> Vec<Move> {
        self.variation.iter().rev().copied().collect()
    }

    /// Runs the chip's evaluator in software, and corrects it in an ending.
    pub fn evaluate(&mut self, node: &Node) -> Score {
        self.work += self.host.costs.evaluation;
        self.host.hardware.borrow_mut().meter.statistics.host_evaluations += 1;
        let evaluation = self.host.memory.evaluator.borrow_mut().evaluate(&node.board);
        if self.host.knows_ending(node) { endings::judge(&node.position, evaluation) } else { evaluation }
    }

    /// Pays for other work that is reckoned in evaluations.
    pub fn charge_evaluations(&mut self, count: u64) {
        self.work += self.host.costs.evaluation * count;
        self.host.hardware.borrow_mut().meter.statistics.host_evaluations += count;
    }

    fn count_position(&mut self) -> Searched<()> {
        let work = self.work + self.host.costs.position;
        let meter = &mut self.host.hardware.borrow_mut().meter;
        meter.count_position(self.path.ply() + 1, work)?;
        self.work = work;
        if let Some(watcher) = &self.host.watcher {
            watcher.positions(meter.positions);
        }
        Ok(())
    }
}
