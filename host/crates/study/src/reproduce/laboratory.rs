//! What every experiment needs: the user's settings, and threads to search on.

use anyhow::Result;
use chipsim::{Depth, Simulator};
use search::{Game, Limits, Machine};

use crate::run::Run;
use plywire_io::machine::{self, Description};
use plywire_io::output;
use plywire_io::workers;

pub struct Laboratory {
    /// `KEY=VALUE` for every machine.
    pub settings: Vec<String>,
    /// The depth of every search, in place of each experiment's own.
    pub depth: Option<Depth>,
    pub simulator: Simulator,
    /// How many searches run at once. No result depends on it.
    pub concurrency: usize,
}

impl Laboratory {
    pub(super) fn describe(&self, name: &str) -> Result<Description> {
        machine::describe(name, &self.settings)
    }

    pub(super) fn machine(&self, name: &str) -> Result<Machine> {
        Ok(self.describe(name)?.machine)
    }

    /// Each machine's run over all the games.
    pub(super) fn runs(
        &self,
        title: &str,
        machines: &[Machine],
        games: &[Game],
        depth: Depth,
    ) -> Result<Vec<Run>> {
        let mut runs: Vec<Run> = machines.iter().cloned().map(Run::new).collect();
        let searches = (0..machines.len()).flat_map(|index| games.iter().map(move |game| (index, game)));
        let bar = output::progress((machines.len() * games.len()) as u64, title);
        let search = |(): &mut (), (index, game): (usize, &Game)| {
            let mut searcher = machine::searcher(&machines[index], self.simulator)?;
            Ok((index, Run::measure(&mut searcher, [game], &Limits::depth(depth))?))
        };
        let largest = machines.iter().map(machine::footprint).max().unwrap_or_default();
        let threads = self.concurrency.min(machines.len() * games.len());
        workers::check_memory(threads, largest)?;
        workers::share(
            (&bar, threads),
            searches,
            || Ok(()),
            search,
            |(index, run)| {
                runs[index].extend(run);
                Ok(())
            },
        )?;
        Ok(runs)
    }

    /// One machine's run over all the games.
    pub(super) fn run(&self, title: &str, machine: Machine, games: &[Game], depth: Depth) -> Result<Run> {
        Ok(self.runs(title, &[machine], games, depth)?.remove(0))
    }
}
