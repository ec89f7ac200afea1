//! What a study found, in words.

use super::findings::{Findings, SPLITS, thin};
use crate::sweep::{Basis, Causes};
use plywire_io::interval::Interval;
use plywire_io::output::{grouped, percent};
use plywire_io::plot::figure;

/// More tied points than this are told by their values, key by key.
const MOST_NAMED: usize = 3;
const MOST_VALUES: usize = 10;

impl Findings<'_> {
    /// The best points, the cheapest of them, and what limits the best.
    pub fn answer(&self) -> String {
        let idle =
            |&key| format!("{} changed nothing: its values all gave the same searches.", self.key(key));
        let mut sentences: Vec<_> = self.idle_keys.iter().map(idle).collect();
        sentences
            .insert(if self.idle_keys.contains(&self.split) { sentences.len() } else { 0 }, self.verdict());
        sentences.extend(self.results.causes.as_ref().map(limit));
        sentences.join(" ")
    }

    fn verdict(&self) -> String {
        let is_distinct = |point: &usize| self.idle_keys.iter().all(|&key| self.grid.value(*point, key) == 0);
        let all = &self.results.standings.tied;
        let tied: Vec<_> = all.iter().copied().filter(is_distinct).collect();
        let (cheapest, merit) = (self.cheapest[0], self.merit());
        let costs_differ = self.cheapest.len() < all.len();
        let settings = self.grid.settings(cheapest).join(", ").replace('=', " = ");
        if self.idle_keys.contains(&self.split) {
            let price = if costs_differ { format!(" The cheapest is {settings}.") } else { String::new() };
            return format!("Each point {merit}.{price}");
        }
        if tied.len() <= 1 {
            let noun = if SPLITS.contains(&self.key(self.split)) { "split" } else { "setting" };
            let price =
                if costs_differ { format!(" It is cheapest with {settings}.") } else { String::new() };
            return format!("The best {noun} is {}: it {merit}.{price}", self.name(self.best));
        }
        let count = grouped(all.len() as f64);
        let who = match tied.len() {
            _ if all.len() == self.points.len() => {
                format!("All {count} points are tied")
            }
            ..=MOST_NAMED => {
                let names: Vec<_> = tied.iter().map(|&point| self.name(point)).collect();
                format!("These are tied for best: {}", names.join("; "))
            }
            _ => format!("{count} points are tied for best, with {}", self.values_of(&tied)),
        };
        let price =
            if costs_differ { format!("The cheapest is {settings}") } else { "They cost the same".into() };
        format!("{who}. {price}. The leader among them {merit}.")
    }

    fn values_of(&self, points: &[usize]) -> String {
        let of_key = |key: usize| {
            let mut values: Vec<_> = points.iter().map(|&point| self.grid.value(point, key)).collect();
            values.sort_unstable();
            values.dedup();
            let varied = &self.grid.keys()[key];
            let names: Vec<_> = values.iter().map(|&value| varied.values[value].as_str()).collect();
            match names[..] {
                _ if names.len() == varied.values.len() => format!("any {}", varied.key),
                [first, .., last] if names.len() > MOST_VALUES => {
                    format!("{} from {first} to {last}", varied.key)
                }
                _ => format!("{} = {}", varied.key, names.join(" or ")),
            }
        };
        [self.split].into_iter().chain(self.other_keys()).map(of_key).collect::<Vec<_>>().join(", ")
    }

    /// What the best point achieves, as the end of a sentence.
    fn merit(&self) -> String {
        let best = &self.points[self.best];
        match (best.elo, best.prediction) {
            (Some(elo), _) => format!("scored {} Elo against the base machine", elo.interval()),
            (None, Some(found)) => format!("has a predicted {} Elo against the base machine", found.elo),
            (None, None) => format!(
                "reaches depth {} in a typical {} simulated seconds, against {} for the host alone",
                self.specification.depth,
                figure(best.typical_seconds.value),
                figure(best.typical_seconds_alone),
            ),
        }
    }

    /// What is shown apart from the answer: how the best split moves, and the loading of tables.
    pub fn remarks(&self) -> Vec<String> {
        let best = &self.points[self.best];
        let loading = (best.loading_share() >= 0.01).then(|| {
            format!(
                "Loading the chips' tables takes the best point {} simulated seconds before a first search. \
                 That is {} of its run, and is left out of every comparison.",
                figure(best.loading_seconds),
                percent(best.loading_share()),
            )
        });
        self.other_keys().map(|key| self.shift(key)).chain(loading).collect()
    }

    fn shift(&self, key: usize) -> String {
        let starts = thin(self.grid.line(self.best, key).collect(), 8, self.best);
        let best_of = |&start: &usize| {
            let leaders = self.leaders(self.grid.line(start, self.split));
            let values: Vec<_> = leaders.iter().map(|&point| self.value(point, self.split)).collect();
            match values.len() {
                0 => "none that fits".to_owned(),
                count if count == self.grid.keys()[self.split].values.len() || count > MOST_VALUES => {
                    "undecided".to_owned()
                }
                _ => values.join(" or "),
            }
        };
        let bests: Vec<_> = starts.iter().map(best_of).collect();
        let values: Vec<_> = starts.iter().map(|&start| self.value(start, key)).collect();
        let course = match bests.iter().all(|best| *best == bests[0]) {
            true => format!("stays {}", bests[0]),
            false => format!("goes {}", bests.join(", ")),
        };
        let (name, split, held) = (self.key(key), self.key(self.split), self.held(self.best, Some(key)));
        format!("As {name} goes {}, the best {split} {course}{held}.", values.join(", "))
    }

    /// Where the figures could mislead.
    pub fn warnings(&self) -> Vec<String> {
        let all = [self.precision_warning(), self.clock_warning(), self.judge_warning()];
        all.into_iter()
            .chain([self.rate_warning(), self.edge_warning(), self.evaluation_warning()])
            .flatten()
            .collect()
    }

    fn precision_warning(&self) -> Option<String> {
        let standings = &self.results.standings;
        let widest =
            standings.tied.iter().map(|&point| standings.gaps[point].half_width()).fold(0.0, f64::max);
        let reach = match self.basis() {
            _ if widest.is_infinite() => "cannot be compared by one position".to_owned(),
            Basis::Time if widest.exp() >= 2.0 => {
                format!("are compared only to within a factor of {}", figure(widest.exp()))
            }
            Basis::Time => format!("are compared only to within {:.0}%", 100.0 * widest.exp_m1()),
            _ => format!("are compared only to within {widest:.0} Elo"),
        };
        let remedy = match (self.basis(), self.specification.seed) {
            (Basis::Elo, _) => "More --games",
            (_, Some(_)) => "A larger --budget, with the same --out,",
            (_, None) => "More --positions, or the built-in ones,",
        };
        (!standings.is_precise).then(|| format!("The tied points {reach}. {remedy} may tell them apart."))
    }

    fn clock_warning(&self) -> Option<String> {
        let best = &self.points[self.best];
        let reach = best.cost.filter(|cost| cost.luts > 0 && best.clock_mhz > cost.mhz)?.mhz;
        Some(format!(
            "The best point runs at the {} MHz that you set, but the device is estimated to reach {}.",
            figure(best.clock_mhz),
            figure(reach)
        ))
    }

    fn judge_warning(&self) -> Option<String> {
        self.points[self.best].prediction?.outgrows_judge().then(|| {
            "The best point's moves are about as good as the judge's, so its Elo is understated. Give more \
             --judge-positions or fewer --seconds."
                .to_owned()
        })
    }

    /// Looks at the whole grid first, and then at each line of splits for the worst case.
    fn rate_warning(&self) -> Option<String> {
        let rate = |point: usize| self.points[point].positions_per_second;
        let misleading = |mut points: Vec<usize>| {
            points.retain(|&point| self.points[point].fits());
            let busiest = points.iter().copied().max_by(|&a, &b| rate(a).total_cmp(&rate(b)))?;
            let leaders = self.leaders(points.into_iter());
            let fastest = self.results.evidence.best_of(leaders.iter().copied())?;
            let loss = self.results.evidence.gap(busiest, fastest, 1).value.exp_m1();
            (!leaders.contains(&busiest) && rate(busiest) > rate(fastest)).then_some((busiest, fastest, loss))
        };
        let starts = (0..self.points.len()).filter(|&point| self.grid.value(point, self.split) == 0);
        let lines = starts.filter_map(|start| misleading(self.grid.line(start, self.split).collect()));
        let worst_line = || lines.max_by(|a, b| a.2.total_cmp(&b.2));
        let worst = || misleading((0..self.points.len()).collect()).or_else(worst_line);
        let (busiest, fastest, loss) = (self.basis() == Basis::Time).then(worst)??;
        let [held, other] = [busiest, fastest].map(|point| self.held(point, None));
        let other = if other == held { "" } else { &other };
        Some(format!(
            "The highest positions/s is not the shortest time to depth: {}{held} searches {} positions/s against {} for \
             {}{other}, yet takes {} longer.",
            self.setting(busiest, self.split),
            figure(rate(busiest)),
            figure(rate(fastest)),
            self.setting(fastest, self.split),
            percent(loss),
        ))
    }

    /// The root's moves are always the host's, so the chip never has more than the depth less one.
    fn edge_warning(&self) -> Option<String> {
        let plies: i32 = self.value(self.best, self.split).parse().ok()?;
        let is_split = self.basis() == Basis::Time && self.key(self.split) == SPLITS[0];
        (is_split && plies >= self.specification.depth - 1).then(|| {
            "At the best split the host keeps only the root. A deeper search may have another best split."
                .to_owned()
        })
    }
}

fn limit(causes: &Causes) -> String {
    let gains = causes.gains.iter().map(|&(part, gain)| format!("the {} {}", part.name(), change(gain)));
    let gains = gains.collect::<Vec<_>>().join(", ");
    let cause = match causes.lack_of_work {
        Some(share) => format!("parallelism: its chips lack work for {} of the search", percent(share)),
        None => format!("the {}", causes.limited_by()),
    };
    format!("It is limited by {cause}. Its speed gains, from making one part twice as fast, are: {gains}.")
}

/// A ratio as a change in percent, or a large one as a factor, with its interval.
pub fn change(ratio: Interval) -> String {
    if let Some([low, high]) = ratio.ends().filter(|_| ratio.value >= 3.0) {
        return format!("{}x ({} to {})", figure(ratio.value), figure(low), figure(high));
    }
    format!("{:#}", ratio.map(|ratio| 100.0 * (ratio - 1.0)))
}
