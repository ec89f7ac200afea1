//! Each tuner gets data made from known weights, and must find them again.

use chipsim::{Depth, Window};
use rand::seq::IndexedRandom;
use search::Machine;
use shakmaty::{Chess, Color, Position};

use super::data::choices::Choice;
use super::data::{Split, random_stream};
use super::fit::Vector;
use super::probe::Probe;
use super::report::{Measure, Report};
use super::{Destination, Setup, climb, masters, outcomes, values};
use plywire_io::formats::fen;
use search::weights::{Weights, features, select};

/// The placement unit alone, starting from material.
fn setup(rounds: usize) -> Setup {
    let (mut machine, start) = (Machine::default(), Weights::built_in("material").unwrap());
    machine.evaluation.taper = true;
    Setup { machine, simulator: Default::default(), start, rounds, hold_out: 0.1, seed: 1, concurrency: 2 }
}

fn known() -> Weights {
    Weights::built_in("starting").unwrap()
}

/// Quiet positions of random games, from opening to endgame.
fn positions(count: usize) -> Vec<Chess> {
    let (mut random, mut position) = (random_stream(6, 0), Chess::default());
    let mut probe = Probe::new(setup(0).units(), &known().tables());
    let mut next = || {
        for _ in 0..5 {
            match position.legal_moves().choose(&mut random) {
                Some(&played) if position.board().occupied().count() > 8 => position.play_unchecked(played),
                _ => position = Chess::default(),
            }
        }
        probe.quiet_leaf(&position)
    };
    std::iter::repeat_with(&mut next).flatten().take(count).collect()
}

fn split<T>(examples: impl IntoIterator<Item = T>) -> Split<T> {
    Split::new((0..).zip(examples).collect(), 0, &setup(0)).unwrap()
}

/// The weights that a tuner writes.
fn tuned(tune: impl FnOnce(Destination) -> anyhow::Result<Report>) -> Weights {
    let folder = tempfile::tempdir().unwrap();
    let weights = folder.path().join("weights.toml");
    tune(Destination::claim(&weights, None, None, "toml").unwrap()).unwrap();
    plywire_io::weights::load_linear(weights.to_str().unwrap()).unwrap()
}

fn assert_near_known(found: &Weights, tolerance: f64) {
    for ((feature, found), known) in features::all().zip(&found.named).zip(known().named) {
        let miss = (found[0] - known[0]).abs().max((found[1] - known[1]).abs());
        assert!(feature.unit != 0 || miss <= tolerance, "{} is {found:?}, not {known:?}", feature.name);
    }
}

#[test]
fn outcomes_recovers_the_weights_behind_expected_results() {
    let (setup, entries, file) = (setup(8), known().expanded(), tempfile::NamedTempFile::new().unwrap());
    let line = |position: &Chess| {
        let score = Vector::of(position, Color::White, setup.units()).score(&entries);
        format!("{} [{}]\n", fen::write(position), outcomes::expectation(score, 400.0))
    };
    std::fs::write(&file, positions(1500).iter().map(line).collect::<String>()).unwrap();
    let (files, shares, kept) = (vec![file.path().to_owned()], Vec::new(), Vec::new());
    let method =
        outcomes::Method { files, shares, scale: Some(400.0), spread: 1e4, table_spread: None, kept };
    assert_near_known(&tuned(|destination| outcomes::tune(&setup, &method, destination)), 0.5);
}

#[test]
fn the_fit_of_values_recovers_the_weights_behind_them() {
    let (setup, entries) = (setup(3), known().expanded());
    let mut probe = Probe::new(setup.units(), &known().tables());
    let target = |position: Chess| {
        let value = Vector::of(&probe.quiet_leaf(&position)?, position.turn(), setup.units()).score(&entries);
        Some((position, value))
    };
    let data = split(positions(2000).into_iter().filter_map(target));
    let report = |destination| Report::new("masters", Measure::ErrorCp, data.counts, destination);
    assert_near_known(&tuned(|to| values::fit(&setup, &[], &data.training, &data.held_out, report(to))), 3.0);
}

/// Choices fix only the weights' proportions, so the two sets are compared by how they score moves.
#[test]
fn masters_recovers_the_weights_behind_choices() {
    let setup = setup(4);
    let mut probe = Probe::new(setup.units(), &known().tables());
    let choose = |position: Chess| {
        let moves = position.legal_moves().into_iter();
        let played = moves.max_by_key(|&played| probe.after(&position, played, 0, Window::FULL).score)?;
        Some(Choice { position, played })
    };
    let data = split(positions(700).into_iter().filter_map(choose));
    let method = masters::Method { depth: 0, push: 10.0, kept: Vec::new() };
    let found = tuned(|destination| masters::tune(&setup, &method, &data, destination));

    let (found, known, mut sums) = (found.expanded(), known().expanded(), [0.0; 3]);
    for Choice { position, .. } in &data.held_out {
        for played in position.legal_moves().into_iter().filter(|m| !m.is_capture() && !m.is_promotion()) {
            let [before, after] = [position.clone(), position.clone().play(played).unwrap()]
                .map(|each| Vector::of(&each, each.turn(), setup.units()));
            // The two scores are for opposite sides, and each includes the tempo.
            let gain = |entries: &[[f64; 2]]| {
                let mut entries = entries.to_vec();
                entries[chipsim::evaluation::Table::TEMPO.first] = [0.0; 2];
                after.score(&entries) + before.score(&entries)
            };
            let (found, known) = (gain(&found), gain(&known));
            sums = [sums[0] + found * known, sums[1] + found * found, sums[2] + known * known];
        }
    }
    let correlation = sums[0] / (sums[1] * sums[2]).sqrt();
    assert!(correlation > 0.9, "{correlation}");
}

#[test]
fn climbing_brings_back_a_weight_that_was_moved() {
    let mut setup = setup(1);
    let positions = positions(150);
    let lines = setup.best_lines(&known().tables().into(), positions.iter(), Depth(2)).unwrap();
    let choices = positions.into_iter().zip(lines);
    let data =
        split(choices.filter_map(|(position, line)| Some(Choice { position, played: *line.moves.first()? })));
    let group = select("knight_centre").unwrap();
    setup.start = known();
    group.iter().for_each(|&(feature, phase)| setup.start.named[feature][phase] += 16.0);
    let method = climb::Method { groups: vec![group], step: 8.0, depth: Depth(2) };
    assert_eq!(tuned(|destination| climb::tune(&setup, &method, &data, destination)), known());
}
