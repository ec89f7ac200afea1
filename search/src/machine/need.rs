//! What a key needs of the other keys in order to act. Each key's declaration lists its needs, and the messages, the
//! manual and the search's choice of what to compute all follow from that list.

use chipsim::evaluation::{Table, Tables};

use super::key::StaticEvaluation;
use super::{Handoff, KeepFromChip, Key, Machine, Value};

/// A condition on a machine.
#[derive(Clone, Copy)]
pub(super) enum Need {
    /// The key is true, above 0 or not `off`, and can itself act.
    On(&'static str),
    /// The chips get jobs and have this switch, even if their margins keep it from acting.
    Fitted(&'static str),
    Is(&'static str, &'static str),
    IsNot(&'static str, &'static str),
    Any(&'static [Need]),
    All(&'static [Need]),
    /// In words, and as a test.
    Holds(&'static str, fn(&Machine) -> bool),
    /// The weights give a value to some entry of the tables, from the first of these to the last.
    Weighs(Table, Table),
}
use Need::{All, Any, Fitted, Holds, Is, IsNot, On, Weighs};

pub(super) const CHIP: Need = IsNot("search.handoff", "none");
pub(super) const JOBS: Need = Is("search.handoff", "plies");
/// A chip that is sent only the quiescence search has no ply at full width.
pub(super) const CHIP_PLIES: Need = All(&[JOBS, On("chip.plies")]);
pub(super) const HOST_ORDERS: Need = IsNot("search.handoff", "moves");
pub(super) const NET: Need = Is("evaluation.kind", "net");
pub(super) const LINEAR: Need = Is("evaluation.kind", "linear");
pub(super) const STEPPED_LMR: Need = All(&[On("search.lmr"), Is("search.lmr_graded", "false")]);
pub(super) const GRADED_LMR: Need = On("search.lmr_graded");
pub(super) const GRADES: Need = Any(&[GRADED_LMR, On("search.prune_by_reduced_depth")]);
pub(super) const HISTORY: Need = On("search.history");
/// `search.history_pruning` needs the history in turn, so only its value is asked.
pub(super) const HISTORY_IN_USE: Need = Any(&[
    HOST_ORDERS,
    On("search.lmr"),
    On("search.prune_by_reduced_depth"),
    IsNot("search.history_pruning", "0"),
]);
pub(super) const LATENCY_HOLDS_LINK: Need = All(&[On("link.latency_us"), Is("link.pipelined", "false")]);
pub(super) const ANY_HISTORY: Need = Any(&[HISTORY, On("search.learning.captures")]);
pub(super) const ANY_CORRECTION: Need = Any(&[
    On("search.learning.pawn_correction"),
    On("search.learning.piece_correction"),
    On("search.learning.move_correction"),
]);
pub(super) const CHIP_MEMORY: Need = Any(&[On("chip.killers"), On("chip.history"), On("chip.hash_kb")]);
pub(super) const MANY_JOBS: Need = All(&[
    JOBS,
    Holds("`chip.count` or `chip.queue_depth` above 1", |machine| {
        machine.chip.count > 1 || machine.chip.queue_depth > 1
    }),
]);
pub(super) const SHARING: Need = On("host.shares_jobs");
pub(super) const PARALLEL: Need = Any(&[
    MANY_JOBS,
    SHARING,
    All(&[
        Is("search.handoff", "none"),
        Holds("`host.processors` above 1", |machine| machine.host.processors > 1),
    ]),
]);
/// A correction shows only in a stand-pat score of the host's, or in a test that reads the host's evaluation.
/// A chip's margins read it too, to know whether a side is improving.
pub(super) const EVALUATION_IN_USE: Need =
    Holds("a host that prunes by its evaluation, or does some of the quiescence search", |machine| {
        let Machine { chip, search, .. } = machine;
        let keeps_leaves = chip.null_window_only
            || chip.job_budget > 0
            || machine.host.shares_jobs
            || machine.learning.corrects_jobs
            || search.endings
            || search.keep_from_chip != KeepFromChip::Nothing;
        search.handoff != Handoff::Plies
            || keeps_leaves
            || machine.chip_ideas.read_evaluation()
            || machine.uses_static_evaluation(StaticEvaluation::Reads)
    });

impl Need {
    /// What the machine lacks, in words. Without `tables`, the weights are taken to serve.
    pub fn lack(self, machine: &Machine, tables: Option<&Tables>) -> Option<String> {
        let is_met = match self {
            On(name) if is_on(&key(name).get(machine)) => return key(name).lack(machine, tables),
            Fitted(name) if is_on(&key(name).get(machine)) => return JOBS.lack(machine, tables),
            On(_) | Fitted(_) => false,
            Is(name, value) => key(name).get(machine).to_string() == value,
            IsNot(name, value) => key(name).get(machine).to_string() != value,
            Any(needs) => {
                let lacks: Option<Vec<_>> = needs.iter().map(|need| need.lack(machine, tables)).collect();
                return lacks.map(either);
            }
            All(needs) => return needs.iter().find_map(|need| need.lack(machine, tables)),
            Holds(_, test) => test(machine),
            Weighs(first, last) => tables.is_none_or(|tables| {
                tables.entries()[first.first..last.first + last.len].iter().any(|&pair| pair != [0; 2])
            }),
        };
        (!is_met).then(|| self.words())
    }

    pub fn words(self) -> String {
        let each = |needs: &[Need]| -> Vec<String> {
            let is_nested = |need: &Need| needs.len() > 1 && matches!(need, Any(_) | All(_));
            let words =
                |need: &Need| if is_nested(need) { format!("({})", need.words()) } else { need.words() };
            needs.iter().map(words).collect()
        };
        match self {
            On(name) | Fitted(name) => match key(name).get(&Machine::default()) {
                Value::Bool(_) => format!("`{name}`"),
                Value::Text(_) => IsNot(name, "off").words(),
                _ => format!("`{name}` above 0"),
            },
            Is(name, value) => format!("`{name} = {value}`"),
            IsNot(name, value) => format!("a `{name}` other than `{value}`"),
            Any(needs) => either(each(needs)),
            All(needs) => each(needs).join(" and "),
            Holds(words, _) => words.to_owned(),
            Weighs(..) => "weights for the unit, without which it only costs cycles".to_owned(),
        }
    }
}

fn either(mut choices: Vec<String>) -> String {
    let mut seen = std::collections::HashSet::new();
    choices.retain(|choice| seen.insert(choice.clone()));
    choices.join(" or ")
}

fn key(name: &str) -> &'static Key {
    Machine::key(name).expect("the manual's test names every need")
}

fn is_on(value: &Value) -> bool {
    match value {
        Value::Bool(switch) => *switch,
        Value::Integer(number) => *number > 0,
        Value::Float(number) => *number > 0.0,
        Value::Text(choice) => choice != "off",
    }
}

impl Machine {
    /// Whether the host evaluates its inner nodes: some key that is on, and can act, has a use for that.
    ///
    /// ```
    /// let mut hitech = search::Machine::preset("hitech")?;
    /// assert!(!hitech.needs_static_evaluation());
    /// hitech.search.history = true;
    /// hitech.search.history_pruning = 150;
    /// assert!(hitech.needs_static_evaluation());
    /// # Ok::<(), search::LoadError>(())
    /// ```
    pub fn needs_static_evaluation(&self) -> bool {
        self.uses_static_evaluation(StaticEvaluation::Reads)
            || self.uses_static_evaluation(StaticEvaluation::Corrects)
    }

    fn uses_static_evaluation(&self, how: StaticEvaluation) -> bool {
        let mut users = Machine::keys().iter().filter(|key| key.static_evaluation == Some(how));
        users.any(|key| is_on(&key.get(self)) && key.lack(self, None).is_none())
    }
}
