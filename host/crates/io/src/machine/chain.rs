//! Following a machine's chain of bases.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use search::{Entry, KeyError, Machine, MachineFile, PRESETS, Preset, Value};

use crate::formats::text;
use crate::{output, weights};

/// The most files in one chain of bases.
const MAX_CHAIN: usize = 16;
/// How the remark on a measured figure begins. It is a fact of the hardware, and no choice that is meant to act.
pub const MEASURED: &str = "measured";

/// A machine, and where its figures come from.
#[derive(Debug, Default)]
pub struct Description {
    /// The preset or file, as the user named it.
    pub name: String,
    pub machine: Machine,
    /// By key, the comment on the line that set it last.
    pub remarks: BTreeMap<String, String>,
    /// The keys that a file or a flag of the user's sets, and not only a preset.
    pub users_keys: BTreeSet<String>,
    /// Those of them that are the user's own choice, and not what a file repeats of its base or of a preset.
    pub changed_keys: BTreeSet<String>,
}

impl Description {
    /// Looks for a preset, then for a file in `folder`. `chain` holds the files that lead here.
    pub(super) fn find(name: &str, folder: &Path, chain: &mut Vec<PathBuf>) -> Result<Description> {
        if let Some(preset) = Preset::named(name) {
            return Description::of_text(&format!("preset {}", preset.name), preset.text, None, chain);
        }
        let path = if name == "-" { PathBuf::from(name) } else { folder.join(name) };
        if name != "-" && is_bare_name(name) && !path.is_file() {
            let names: Vec<&str> = PRESETS.iter().map(|preset| preset.name).collect();
            bail!("there is no preset or file named `{name}`; the presets are {}", names.join(", "));
        }
        Description::of_file(&path, &text::read(&path)?, chain)
    }

    pub(super) fn of_file(path: &Path, text: &str, chain: &mut Vec<PathBuf>) -> Result<Description> {
        let identity = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        ensure!(!chain.contains(&identity), "{} is its own base", path.display());
        ensure!(chain.len() < MAX_CHAIN, "a chain of bases may hold at most {MAX_CHAIN} files");
        chain.push(identity);
        Description::of_text(&path.display().to_string(), text, path.parent(), chain)
    }

    /// A preset has no `folder`.
    fn of_text(
        source: &str,
        text: &str,
        folder: Option<&Path>,
        chain: &mut Vec<PathBuf>,
    ) -> Result<Description> {
        let file = MachineFile::parse(source, text)?;
        let place = |entry: &Entry| format!("{source}, line {}", entry.line);
        let mut description = match &file.base {
            Some(base) => Description::find(&base.value, folder.unwrap_or(Path::new("")), chain)
                .with_context(|| place(base))?,
            None => Description::default(),
        };
        let inherited = description.machine.clone();
        for entry in &file.entries {
            let value = match folder {
                Some(folder) if entry.key == "evaluation.weights" => weights_beside(folder, &entry.value),
                _ => entry.value.clone(),
            };
            match description.machine.set(&entry.key, &Value::Text(value)) {
                Err(removed @ KeyError::Removed(_)) => {
                    if entry.value != "0" {
                        output::note(format!(
                            "warning: {}: {removed}; the machine searches without it",
                            place(entry)
                        ));
                    }
                    continue;
                }
                result => result.with_context(|| place(entry))?,
            }
            description.remarks.insert(entry.key.clone(), entry.remark.clone());
            description.users_keys.extend(folder.map(|_| entry.key.clone()));
        }
        let was_set = |key: &str| file.entries.iter().any(|entry| entry.key == key);
        weights::reconcile(&mut description.machine.evaluation, was_set);
        description.remarks.retain(|_, remark| !remark.is_empty());
        if folder.is_some() {
            // A file with most keys is a preset that some version printed in full, and that may have been edited.
            let is_printed = file.base.is_none() && 2 * file.entries.len() > Machine::keys().len();
            let presets = PRESETS.iter().filter(|_| is_printed).map(Preset::machine);
            let changes = [inherited]
                .into_iter()
                .chain(presets)
                .map(|from| changes(&file, &from, &description.machine));
            description.changed_keys.extend(changes.min_by_key(Vec::len).unwrap_or_default());
        }
        Ok(description)
    }
}

/// The keys that a file chooses, and in which two machines differ.
fn changes(file: &MachineFile, from: &Machine, to: &Machine) -> Vec<String> {
    let chosen = file.entries.iter().filter(|entry| !entry.remark.starts_with(MEASURED));
    let keys = chosen.flat_map(|entry| Machine::key(&entry.key));
    keys.filter(|key| key.get(from) != key.get(to)).map(|key| key.name.clone()).collect()
}

/// A path in a machine file starts from the file's folder. The name of built-in weights stays as it is.
fn weights_beside(folder: &Path, name: &str) -> String {
    let path = folder.join(name);
    if is_bare_name(name) && !path.is_file() { name.to_owned() } else { path.display().to_string() }
}

fn is_bare_name(name: &str) -> bool {
    !name.contains(['.', '/', '\\'])
}
