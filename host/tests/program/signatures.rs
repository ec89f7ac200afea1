//! Three signatures for each preset: the positions say whether its search has changed, the cycles whether its
//! chip has, and the simulated time whether its host or link has.
//!
//! After a change that is meant to move them: `SNAPSHOTS=overwrite cargo test --test program signatures`.

use crate::common::json;

#[test]
fn presets_search_and_count_as_recorded() {
    let mut signatures =
        format!("{:16}{:>6}{:>12}{:>12}{:>16}\n", "preset", "depth", "positions", "cycles", "seconds");
    for preset in
        json(&["machines"])["machines"].as_array().unwrap().iter().map(|name| name.as_str().unwrap())
    {
        // Deep enough for the host to search above the chips, and on the modern machines to prune.
        let depth = match preset {
            "modern" | "baseline" => "8",
            "tester-1986" => "3",
            _ => "5",
        };
        let run = json(&["bench", "--machine", preset, "--depth", depth]);
        let [positions, cycles] = [&run["positions"]["total"], &run["busy_cycles"]].map(ToString::to_string);
        let seconds = run["simulated_seconds"].as_f64().unwrap();
        signatures += &format!("{preset:16}{depth:>6}{positions:>12}{cycles:>12}{seconds:>16.9}\n");
    }
    snapbox::assert_data_eq!(signatures, snapbox::file!["../fixtures/signatures.txt"].raw());
}
