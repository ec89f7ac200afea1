//! The one way in which a match, self-play, a sweep or a training goes on from what it has stored.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::{VERSION, output};

/// The earlier versions whose unfinished work this one completes.
const CONTINUED: [&str; 1] = ["0.1.0"];

/// How far stored work has come.
#[derive(Default)]
pub struct Stored {
    /// The version of Plywire that began it, if there is any and if that bears on the results.
    pub version: Option<String>,
    pub done: usize,
    pub left: usize,
}

/// Takes up the work at `place`, which is counted in `units`, for `version` to add to.
///
/// `recall` reads what is there and changes nothing. It fails if that is anything but the start of this work.
pub fn take_up(
    place: &Path,
    units: &str,
    version: &str,
    recall: impl FnOnce() -> Result<Stored>,
) -> Result<Stored> {
    let shown = place.display();
    let refusal = || format!("cannot resume from {shown} (another output would start afresh)");
    let stored = recall().with_context(refusal)?;
    if let Some(first) = stored.version.as_deref().filter(|&first| first != version && stored.left > 0) {
        ensure!(
            can_mix(first, version),
            "Plywire {first} began {shown}, so {version} adds no {units} to its {}; choose another output",
            stored.done
        );
        output::note(format_args!(
            "warning: Plywire {first} began {shown}, and {version} may search or count a little differently"
        ));
    }
    if stored.done > 0 {
        output::note(format_args!("resuming after the {} {units} in {shown}", stored.done));
    }
    Ok(stored)
}

/// Whether the work of two versions may stand in one result.
pub fn can_mix(one: &str, other: &str) -> bool {
    one == other || [one, other].iter().all(|version| *version == VERSION || CONTINUED.contains(version))
}
