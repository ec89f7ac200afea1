//! Least squares by the normal equations.
//!
//! Rows are summed by table entry, where they are sparse, and the sums are carried over to the weights once.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use anyhow::{Context, Result, ensure};
use chipsim::evaluation::{Tables, Units};
use nalgebra::{DMatrix, DVector};

use super::Row;
use search::weights::{LIMIT, Pair, Weights, features};

/// Which weights may move, and what it costs each to stray.
pub struct Freedom {
    parameters: Vec<Parameter>,
    /// For each entry and phase, the parameters that reach it, with their factors.
    users: Vec<[Vec<(usize, f64)>; 2]>,
    named: usize,
}

struct Parameter {
    is_named: bool,
    index: usize,
    phase: usize,
    /// What a squared centipawn away from the anchor adds to the error.
    ridge: f64,
}

impl Parameter {
    fn of(&self, weights: &Weights) -> f64 {
        (if self.is_named { &weights.named } else { &weights.corrections })[self.index][self.phase]
    }

    fn of_mut<'a>(&self, weights: &'a mut Weights) -> &'a mut f64 {
        &mut (if self.is_named { &mut weights.named } else { &mut weights.corrections })[self.index]
            [self.phase]
    }
}

impl Freedom {
    /// The named weights of some units, but for the `kept` features and phases.
    pub fn named(units: Units, kept: &[(usize, usize)], ridge: f64) -> Freedom {
        let mut freedom =
            Freedom { parameters: Vec::new(), users: vec![Default::default(); Tables::LEN], named: 0 };
        for (index, feature) in
            features::all().enumerate().filter(|(_, feature)| units.switches()[feature.unit])
        {
            for phase in (0..2).filter(|&phase| !kept.contains(&(index, phase))) {
                freedom.add(Parameter { is_named: true, index, phase, ridge }, &feature.spread());
            }
        }
        freedom.named = freedom.parameters.len();
        freedom
    }

    /// Also frees every table entry that a free named weight reaches.
    pub fn with_tables(mut self, ridge: f64) -> Freedom {
        for index in 0..Tables::LEN {
            for phase in 0..2 {
                if !self.users[index][phase].is_empty() {
                    self.add(Parameter { is_named: false, index, phase, ridge }, &[(index, 1.0)]);
                }
            }
        }
        self
    }

    fn add(&mut self, parameter: Parameter, spread: &[(usize, f64)]) {
        for &(entry, factor) in spread {
            self.users[entry][parameter.phase].push((self.parameters.len(), factor));
        }
        self.parameters.push(parameter);
    }

    /// The weights with the free named ones, from feature `first` on, multiplied by `factor`.
    pub fn scaled(&self, weights: &Weights, first: usize, factor: f64) -> Weights {
        let mut scaled = weights.clone();
        for parameter in self.parameters.iter().filter(|each| each.is_named && each.index >= first) {
            *parameter.of_mut(&mut scaled) *= factor;
        }
        scaled
    }

    /// What straying from `anchor` to `weights` adds to the error.
    pub fn penalty(&self, weights: &Weights, anchor: &Weights) -> f64 {
        self.parameters.iter().map(|each| each.ridge * (each.of(weights) - each.of(anchor)).powi(2)).sum()
    }
}

/// The sums of a least-squares problem for a change of the tables.
pub struct Normal {
    /// For each pair of entries, the first not after the second: the products of their phases' factors.
    products: Vec<[f64; 4]>,
    pulls: Vec<Pair>,
    /// Hashes of different rows, up to more than there can be named weights.
    distinct: HashSet<u64>,
}

impl Normal {
    pub fn new() -> Normal {
        let products = vec![[0.0; 4]; Tables::LEN * Tables::LEN];
        Normal { products, pulls: vec![[0.0; 2]; Tables::LEN], distinct: HashSet::new() }
    }

    /// Asks that a row's score should change by `change`.
    pub fn add(&mut self, row: &Row, change: f64, importance: f64) {
        for (at, &(entry, [middlegame, endgame])) in row.iter().enumerate() {
            let (middlegame, endgame) = (importance * middlegame, importance * endgame);
            self.pulls[entry][0] += middlegame * change;
            self.pulls[entry][1] += endgame * change;
            let products = &mut self.products[entry * Tables::LEN..][..Tables::LEN];
            for &(other, factors) in &row[at..] {
                let sums = &mut products[other];
                sums[0] += middlegame * factors[0];
                sums[1] += middlegame * factors[1];
                sums[2] += endgame * factors[0];
                sums[3] += endgame * factors[1];
            }
        }
        if self.distinct.len() < Tables::LEN && !row.is_empty() {
            let bits: Vec<_> =
                row.iter().map(|&(entry, factors)| (entry, factors.map(f64::to_bits))).collect();
            self.distinct.insert(BuildHasherDefault::<DefaultHasher>::new().hash_one(bits));
        }
    }

    /// Calls `visit` with two entries, each with a phase, and their sum of products. Visiting each again with
    /// the two swapped would give the whole symmetric matrix.
    fn each_product(&self, mut visit: impl FnMut((usize, usize), (usize, usize), f64)) {
        let seen: Vec<_> =
            (0..Tables::LEN).filter(|entry| self.products[entry * (Tables::LEN + 1)] != [0.0; 4]).collect();
        for (at, &entry) in seen.iter().enumerate() {
            for &other in &seen[at..] {
                let share = if entry == other { 0.5 } else { 1.0 };
                for (phases, &sum) in self.products[entry * Tables::LEN + other].iter().enumerate() {
                    if sum != 0.0 {
                        visit((entry, phases / 2), (other, phases % 2), share * sum);
                    }
                }
            }
        }
    }

    /// The root of the sum of the rows' squared scores.
    pub fn spread(&self, entries: &[Pair]) -> f64 {
        let mut squares = 0.0;
        self.each_product(|one, other, sum| {
            squares += 2.0 * sum * entries[one.0][one.1] * entries[other.0][other.1]
        });
        squares.max(0.0).sqrt()
    }

    /// The weights that best make the changes asked of `current`, at the cost of straying from `anchor`.
    pub fn solve(&self, freedom: &Freedom, current: &Weights, anchor: &Weights) -> Result<Weights> {
        let (rows, named, size) = (self.distinct.len(), freedom.named, freedom.parameters.len());
        ensure!(named > 0, "no weight is left to tune");
        ensure!(
            rows >= named,
            "the data set is singular: {rows} different equations cannot fix {named} weights"
        );
        let mut half = vec![0.0; size * size];
        self.each_product(|one, other, sum| {
            for &(first, factor) in &freedom.users[one.0][one.1] {
                for &(second, other_factor) in &freedom.users[other.0][other.1] {
                    half[first * size + second] += sum * factor * other_factor;
                }
            }
        });
        let mut matrix =
            DMatrix::from_fn(size, size, |row, column| half[row * size + column] + half[column * size + row]);
        let mut pulls = DVector::zeros(size);
        for (users, pull) in freedom.users.iter().flatten().zip(self.pulls.as_flattened()) {
            users.iter().for_each(|&(parameter, factor)| pulls[parameter] += factor * pull);
        }
        for (at, parameter) in freedom.parameters.iter().enumerate() {
            matrix[(at, at)] += parameter.ridge;
            pulls[at] += parameter.ridge * (parameter.of(anchor) - parameter.of(current));
        }
        let step = matrix.cholesky().map(|factors| factors.solve(&pulls));
        let step = step.filter(|step| step.iter().all(|change| change.is_finite()));
        let step = step.context("the data set is singular: it does not tell the weights apart")?;
        let mut solved = current.clone();
        for (parameter, change) in freedom.parameters.iter().zip(&step) {
            *parameter.of_mut(&mut solved) = (parameter.of(current) + change).clamp(-LIMIT, LIMIT);
        }
        Ok(solved)
    }
}
