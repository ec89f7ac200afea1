//! Where a tuner writes.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;

use plywire_io::files::{OutputFile, folder};
use search::weights::network;

/// How the remark in a file of tuned weights begins.
pub const REMARK: &str = "Fitted by `plywire tune";

#[derive(Serialize)]
pub struct Destination {
    pub weights: OutputFile,
    /// Absent if none was named and the weights go to no file.
    pub plot: Option<OutputFile>,
    /// A folder for the weights of every round.
    round_weights: Option<PathBuf>,
    #[serde(skip)]
    extension: &'static str,
    /// Its claim stands for those of all rounds.
    #[serde(skip)]
    _first_round: Option<OutputFile>,
}

impl Destination {
    /// Claims every output. `extension` is that of the rounds' files.
    pub fn claim(
        weights: &Path,
        plot: Option<&Path>,
        round_weights: Option<&Path>,
        extension: &'static str,
    ) -> Result<Destination> {
        // The other outputs may lie in this folder.
        round_weights.map(folder::create).transpose()?;
        let weights = OutputFile::claim(weights)?;
        let beside = weights.real_path().map(|_| weights.path().with_extension("svg"));
        let plot = match (plot, beside) {
            (Some(named), _) => Some(OutputFile::claim(named)?),
            (None, Some(beside)) => Some(OutputFile::claim(&beside)?.unless_foreign(is_plot)?),
            (None, None) => None,
        };
        let first_round = round_weights.map(|path| {
            let is_round = |name: &str| {
                let number =
                    name.strip_prefix("round-").and_then(|rest| rest.split_once('.')?.0.parse().ok());
                number.is_some_and(|round| name == round_name(round, extension))
            };
            folder::check(path, is_round, is_tuned)?;
            OutputFile::claim(&path.join(round_name(0, extension)))
        });
        let (round_weights, _first_round) = (round_weights.map(Path::to_owned), first_round.transpose()?);
        Ok(Destination { weights, plot, round_weights, extension, _first_round })
    }

    /// The file for a round's weights, if those are wanted.
    pub fn round(&self, round: usize) -> Result<Option<OutputFile>> {
        let file = |folder: &PathBuf| OutputFile::unlocked(&folder.join(round_name(round, self.extension)));
        self.round_weights.as_ref().map(file).transpose()
    }
}

fn round_name(round: usize, extension: &str) -> String {
    format!("round-{round:02}.{extension}")
}

fn is_plot(start: &str) -> bool {
    start.starts_with("<svg") && start.contains("\ntune ") && start.contains("\nheld out\n")
}

fn is_tuned(start: &str) -> bool {
    start.as_bytes().starts_with(&network::SEAL.signature) || start.starts_with(&format!("# {REMARK}"))
}
