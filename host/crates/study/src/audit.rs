//! What the chip's blindness to castling, repetition and the fifty-move rule costs over many positions.

use std::cmp::Reverse;
use std::fmt;

use anyhow::Result;
use chipsim::Bound;
use search::{Audit, Cause, Finding, KeepFromChip, Limits, Machine, Outcome, Searcher};
use serde::Serialize;
use serde_json::Value;

use crate::Resources;
use crate::run::{ShownScore, uci_line};
use plywire_io::formats::fen;
use plywire_io::formats::positions::Named;
use plywire_io::machine;
use plywire_io::output::{self, grouped, ratio};
use plywire_io::plot::figure;
use plywire_io::workers;

const CAUSES: [(Cause, &str); 3] =
    [(Cause::Castling, "castling"), (Cause::Repetition, "repetition"), (Cause::FiftyMove, "fifty_move")];

/// What to audit of each search.
pub struct Request {
    pub limits: Limits,
    /// The share of the jobs that are searched again.
    pub sample: f64,
    pub seed: u64,
    /// The most examples of each cause, and of changed moves.
    pub examples: usize,
}

/// The sum of the audits of many searches.
#[derive(Default, Serialize)]
pub struct Totals {
    version: &'static str,
    machine: Value,
    depth: Option<i32>,
    sample: f64,
    seed: u64,
    /// The positions that were searched.
    searches: u64,
    /// The jobs that were searched again.
    jobs: u64,
    wrong_jobs: WrongJobs,
    changed_moves: u64,
    changed_scores: u64,
    examples: Vec<Example>,
    changes: Vec<Change>,
    /// This and the next two are of the searches as the machine makes them, without the audit's own.
    simulated_seconds: f64,
    host_positions: u64,
    chip_positions: u64,
    /// With `search.keep_from_chip`, the same audit of the machine that keeps nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    keeping_nothing: Option<Box<Totals>>,
}

#[derive(Default, Serialize)]
struct WrongJobs {
    castling: u64,
    repetition: u64,
    fifty_move: u64,
    /// A job may have several causes, and counts here once.
    total: u64,
}

/// A job that the chip got wrong.
#[derive(Serialize)]
struct Example {
    id: String,
    causes: Vec<&'static str>,
    root_fen: String,
    path: Vec<String>,
    fen: String,
    depth: i32,
    #[serde(skip)]
    swing: u32,
    blind: Verdict,
    sighted: Verdict,
}

/// A search whose move changes when its jobs are corrected.
#[derive(Serialize)]
struct Change {
    id: String,
    fen: String,
    blind: Verdict,
    sighted: Verdict,
}

/// A score for the side to move, and the line behind it if that is known.
#[derive(Serialize)]
struct Verdict {
    #[serde(flatten)]
    score: ShownScore,
    /// `exact`, `lower` or `upper`: most jobs only ask on which side of a window the score lies.
    bound: &'static str,
    line: Vec<String>,
}

/// Audits a search of each position, as they stream in.
pub fn audit(
    machine: &Machine,
    positions: impl Iterator<Item = Result<Named>> + Send,
    request: &Request,
    resources: Resources,
) -> Result<Totals> {
    let Request { limits, sample, seed, examples } = request;
    let mut blind = machine.clone();
    blind.search.keep_from_chip = KeepFromChip::Nothing;
    let machines = if blind == *machine { vec![machine] } else { vec![machine, &blind] };
    let start = |machine: &&Machine| Totals {
        version: plywire_io::VERSION,
        machine: machine::to_json(machine),
        depth: limits.depth.map(|depth| depth.0),
        sample: *sample,
        seed: *seed,
        ..Totals::default()
    };
    let mut totals: Vec<Totals> = machines.iter().map(start).collect();
    let new_searchers =
        || machines.iter().map(|machine| machine::searcher(machine, resources.simulator)).collect();
    let audit = |searchers: &mut Vec<Searcher>, (place, named): (usize, Result<Named>)| {
        let (named, seed) = (named?, seed.wrapping_add(place as u64));
        let audits = searchers.iter_mut().map(|searcher| searcher.audit(&named.game, limits, *sample, seed));
        Ok((audits.collect::<Result<Vec<_>, _>>()?, named))
    };
    let bar = output::progress(0, "positions");
    let positions = positions.enumerate().inspect(|_| bar.inc_length(1));
    workers::share((&bar, resources.workers), positions, new_searchers, audit, |(audits, named)| {
        totals.iter_mut().zip(&audits).for_each(|(totals, audit)| totals.add(&named, audit, *examples));
        Ok(())
    })?;
    let keeping_nothing = totals.split_off(1).pop().map(Box::new);
    Ok(Totals { keeping_nothing, ..totals.remove(0) })
}

impl Totals {
    fn add(&mut self, named: &Named, audit: &Audit, most: usize) {
        let statistics = &audit.outcome.statistics;
        self.simulated_seconds += statistics.elapsed.seconds();
        self.host_positions += statistics.host_positions();
        self.chip_positions += statistics.chips.positions();
        self.searches += 1;
        self.jobs += audit.jobs;
        self.wrong_jobs.castling += audit.wrong_by_cause[Cause::Castling as usize];
        self.wrong_jobs.repetition += audit.wrong_by_cause[Cause::Repetition as usize];
        self.wrong_jobs.fifty_move += audit.wrong_by_cause[Cause::FiftyMove as usize];
        self.wrong_jobs.total += audit.wrong_jobs;
        self.examples.extend(audit.findings.iter().map(|finding| Example::new(named, finding)));
        self.keep_worst_examples(most);

        self.changed_scores += u64::from(audit.outcome.best().score != audit.corrected.best().score);
        if audit.outcome.best_move() != audit.corrected.best_move() {
            self.changed_moves += 1;
            let root = named.game.position();
            let verdict = |outcome: &Outcome| Verdict {
                score: ShownScore::new(outcome.best().score, 0),
                bound: "exact",
                line: uci_line(root, &outcome.best().moves),
            };
            if self.changes.len() < most {
                let (blind, sighted) = (verdict(&audit.outcome), verdict(&audit.corrected));
                self.changes.push(Change { id: named.id.clone(), fen: fen::write(root), blind, sighted });
            }
        }
    }

    /// What keeping nodes from the chip buys and costs.
    fn beside(&self, keeping_nothing: &Totals) -> String {
        let row =
            |label: &str, cell: fn(&Totals) -> String| [label.to_owned(), cell(keeping_nothing), cell(self)];
        let rows = [
            row("wrong jobs", |totals| grouped(totals.wrong_jobs.total as f64)),
            row("  castling", |totals| grouped(totals.wrong_jobs.castling as f64)),
            row("  repetition", |totals| grouped(totals.wrong_jobs.repetition as f64)),
            row("changed root scores", |totals| grouped(totals.changed_scores as f64)),
            row("changed root moves", |totals| grouped(totals.changed_moves as f64)),
            row("simulated seconds", |totals| figure(totals.simulated_seconds)),
            row("positions on the host", |totals| grouped(totals.host_positions as f64)),
            row("positions on chips", |totals| grouped(totals.chip_positions as f64)),
        ];
        let kept = self.machine["search"]["keep_from_chip"].as_str().unwrap_or_default();
        output::table(["search.keep_from_chip", "nothing", kept], rows, 1)
    }

    /// Keeps so many of each cause, each of another position.
    fn keep_worst_examples(&mut self, most: usize) {
        self.examples.sort_by_key(|example| Reverse(example.swing));
        for example in std::mem::take(&mut self.examples) {
            let kept = |cause| self.examples.iter().filter(|worse| worse.causes.contains(cause)).count();
            let is_new = self.examples.iter().all(|worse| worse.fen != example.fen);
            if is_new && example.causes.iter().any(|cause| kept(cause) < most) {
                self.examples.push(example);
            }
        }
    }
}

impl Example {
    fn new(named: &Named, finding: &Finding) -> Example {
        let causes = CAUSES.iter().filter(|(cause, _)| finding.causes.contains(cause));
        let verdict = |score, line| Verdict {
            score: ShownScore::new(score, finding.path.len()),
            bound: match finding.window.bound(score) {
                Bound::Exact => "exact",
                Bound::Lower => "lower",
                Bound::Upper => "upper",
            },
            line: uci_line(&finding.position, line),
        };
        Example {
            id: named.id.clone(),
            causes: causes.map(|&(_, name)| name).collect(),
            root_fen: fen::write(named.game.position()),
            path: uci_line(named.game.position(), &finding.path),
            fen: fen::write(&finding.position),
            depth: finding.depth.0,
            swing: finding.blind.0.abs_diff(finding.sighted.0),
            blind: verdict(finding.blind, &[]),
            sighted: verdict(finding.sighted, &finding.line),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bound = match self.bound {
            "lower" => " or better",
            "upper" => " or worse",
            _ => "",
        };
        let colon = if self.line.is_empty() { "" } else { ": " };
        write!(f, "{}{bound}{colon}{}", self.score, self.line.join(" "))
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |label: &str, count: u64, of: u64| {
            let share = 100.0 * ratio(count as f64, of as f64);
            [label.to_owned(), grouped(count as f64), grouped(of as f64), format!("{share:.3}%")]
        };
        let rows = [
            row("wrong jobs", self.wrong_jobs.total, self.jobs),
            row("  castling", self.wrong_jobs.castling, self.jobs),
            row("  repetition", self.wrong_jobs.repetition, self.jobs),
            row("  fifty moves", self.wrong_jobs.fifty_move, self.jobs),
            row("changed root scores", self.changed_scores, self.searches),
            row("changed root moves", self.changed_moves, self.searches),
        ];
        writeln!(f, "{}", output::table(["", "count", "of", "rate"], rows, 1))?;
        if let Some(keeping_nothing) = &self.keeping_nothing {
            writeln!(f, "\n{}", self.beside(keeping_nothing))?;
        }
        for Example { id, causes, path, fen, depth, blind, sighted, .. } in &self.examples {
            writeln!(f, "\n{}: {id}, after {}", causes.join(", "), path.join(" "))?;
            writeln!(f, "  job        {fen}, depth {depth}\n  chip       {blind}\n  all rules  {sighted}")?;
        }
        for Change { id, fen, blind, sighted } in &self.changes {
            writeln!(f, "\nchanged move: {id}")?;
            writeln!(f, "  root       {fen}\n  machine    {blind}\n  all rules  {sighted}")?;
        }
        Ok(())
    }
}
