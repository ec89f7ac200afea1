//! `evaluation.kind` and `evaluation.weights` must agree, so where only one is given the other follows.

use anyhow::{Result, bail};
use chipsim::evaluation::Evaluation;
use search::weights::{BUILT_IN, network};
use search::{EvaluationKeys, EvaluationKind};

use super::{load_linear, load_network, names_network};

/// What a machine gets that gives up its network.
const BEST_LINEAR: &str = "outcomes";

/// The tables or the network that the keys name.
pub fn load(keys: &EvaluationKeys) -> Result<Evaluation> {
    let name = &keys.weights;
    match (keys.kind, kind_of(name)) {
        (EvaluationKind::Net, Some(EvaluationKind::Linear)) => {
            bail!("evaluation.kind is \"net\", but `{name}` holds linear weights")
        }
        (EvaluationKind::Linear, Some(EvaluationKind::Net)) => {
            bail!("evaluation.kind is \"linear\", but `{name}` is a network")
        }
        (EvaluationKind::Net, _) => Ok(load_network(name)?.into()),
        _ => Ok(load_linear(name)?.tables().into()),
    }
}

/// Settles the keys after one file, or one list of settings, has set those that `was_set` holds for.
pub fn reconcile(keys: &mut EvaluationKeys, was_set: impl Fn(&str) -> bool) {
    let Some(named) = kind_of(&keys.weights).filter(|&named| named != keys.kind) else { return };
    match (was_set("evaluation.kind"), was_set("evaluation.weights")) {
        (false, true) => keys.kind = named,
        (true, false) if keys.kind == EvaluationKind::Net => keys.weights = network::DEFAULT.into(),
        (true, false) => keys.weights = BEST_LINEAR.into(),
        _ => {}
    }
}

/// A file that is no network counts as one by its name, so that a damaged one is refused as what it was.
fn kind_of(name: &str) -> Option<EvaluationKind> {
    if BUILT_IN.iter().any(|&(known, _)| known == name) {
        Some(EvaluationKind::Linear)
    } else if names_network(name) || name.ends_with(".net") {
        Some(EvaluationKind::Net)
    } else {
        (!name.is_empty()).then_some(EvaluationKind::Linear)
    }
}
