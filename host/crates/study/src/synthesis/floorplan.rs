//! Sites for the block RAMs and DSPs of a chip whose network nearly fills an ECP5-85.
//!
//! nextpnr scatters these blocks when few sites are free, and the logic is dragged after them. Here the engine's RAMs
//! stand together at one edge. The network's lanes go from left to right, each beside the DSPs that weigh it.

use serde_json::{Map, Value};

use super::part::{Family, Part};

/// The columns at which each row has four sites.
const COLUMNS: [i32; 13] = [4, 13, 22, 31, 40, 49, 58, 69, 78, 87, 96, 105, 114];
const RAM_ROWS: [i32; 4] = [22, 46, 70, 82];
const DSP_ROWS: [i32; 3] = [10, 34, 58];
/// Each of the four has a step from its column, and a name.
const RAM_SITES: [(i32, &str); 4] = [(0, "EBR0"), (2, "EBR1"), (4, "EBR2"), (6, "EBR3")];
const DSP_SITES: [(i32, &str); 4] = [(0, "MULT18_0"), (1, "MULT18_1"), (4, "MULT18_4"), (5, "MULT18_5")];
/// Between the last two rows of RAM, where there are no DSPs.
const ENGINE: (i32, i32) = (63, 76);
const DSPS_A_WEIGHER: usize = 4;

type Site = (i32, i32, &'static str);

/// Whether a design takes over half of an ECP5-85's DSPs.
pub(super) fn is_needed(part: Part, dsps: u64) -> bool {
    let [.., available] = part.area;
    part.family == Family::Ecp5("--85k") && 2 * dsps > available
}

/// Pins the blocks among the cells of a Yosys netlist, if that is one engine with a network.
pub(super) fn pin_blocks(cells: &mut Map<String, Value>) {
    let named = |kind: &str, source: &str| -> Vec<String> {
        let is_from = |cell: &Value| cell["attributes"]["src"].as_str().unwrap_or_default().contains(source);
        let found = cells.iter().filter(|(_, cell)| cell["type"] == kind && is_from(cell));
        found.map(|(name, _)| name.clone()).collect()
    };
    let (mut network, engine): (Vec<_>, Vec<_>) =
        named("DP16KD", "").into_iter().partition(|name| name.contains("network"));
    let mut dsps = named("MULT18X18D", "network_weighers");
    let (ram_sites, dsp_sites) = (sites(&RAM_ROWS, RAM_SITES), sites(&DSP_ROWS, DSP_SITES));
    let engines = engine.iter().filter(|name| name.ends_with("nodes.rows.0.0")).count();
    if engines != 1 || dsps.len() < DSPS_A_WEIGHER {
        return;
    }
    // Yosys numbers the DSPs in the order of their weighers.
    dsps.sort_by_key(|name| (name.len(), name.clone()));
    let weighers = dsps.len() / DSPS_A_WEIGHER;
    network.sort_by_key(|name| place_among_weighers(name, weighers));

    let sites = [farthest(&ram_sites, network.len()), farthest(&dsp_sites, dsps.len()), ram_sites];
    for (name, (x, y, site)) in
        [network, dsps, engine].into_iter().zip(sites).flat_map(|(a, b)| a.into_iter().zip(b))
    {
        cells[&name]["attributes"]["BEL"] = format!("X{x}/Y{y}/{site}").into();
    }
}

/// All sites of one kind, from the nearest to the engine.
fn sites(rows: &[i32], four: [(i32, &'static str); 4]) -> Vec<Site> {
    let along = COLUMNS.into_iter().flat_map(|column| four.map(|(step, name)| (column + step, name)));
    let mut sites: Vec<_> = along.flat_map(|(x, name)| rows.iter().map(move |&y| (x, y, name))).collect();
    sites.sort_by_key(|(x, y, _)| (x - ENGINE.0).abs() + (y - ENGINE.1).abs());
    sites
}

/// So many of them, from left to right.
fn farthest(sites: &[Site], count: usize) -> Vec<Site> {
    let mut sites = sites[sites.len().saturating_sub(count)..].to_vec();
    sites.sort_unstable();
    sites
}

/// In half weighers. A lane's RAM holds its accumulators, and a group's the weights of four lanes from its number on.
fn place_among_weighers(name: &str, weighers: usize) -> usize {
    let number = |block: &str| name.split_once(block)?.1.split_once(']')?.0.parse::<usize>().ok();
    let lane = number("g_lane[").map(|lane| 2 * (lane % weighers));
    lane.or(number("g_group[").map(|first| 2 * (first % weighers) + 3)).unwrap_or(weighers)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use serde_json::json;

    use super::*;

    fn pinned(lanes: usize, dsps: usize) -> Map<String, Value> {
        let rams = (0..lanes).map(|lane| format!("network.g_lane[{lane}].levels"));
        let rams = rams.chain(["engine.nodes.rows.0.0".into()]).map(|name| (name, json!({"type": "DP16KD"})));
        let dsp = json!({"type": "MULT18X18D", "attributes": {"src": "network_weighers.sv:64"}});
        let mut cells = rams.chain((0..dsps).map(|number| (format!("${number}"), dsp.clone()))).collect();
        pin_blocks(&mut cells);
        cells
    }

    #[test]
    fn a_full_device_gives_each_block_its_own_site_and_one_without_a_network_is_left_to_the_placer() {
        let cells = pinned(207, 156);
        let site = |name: &str| cells[name]["attributes"]["BEL"].as_str().unwrap();
        assert_eq!(cells.keys().map(|name| site(name)).collect::<BTreeSet<_>>().len(), 208 + 156);
        assert_eq!(site("engine.nodes.rows.0.0"), "X62/Y70/EBR2");
        // The first of 39 weighers takes lanes 0 and 39.
        for name in ["$0", "network.g_lane[0].levels", "network.g_lane[39].levels"] {
            assert!(site(name).starts_with("X4/"), "{name}");
        }
        assert!(pinned(0, 0).values().all(|cell| cell["attributes"]["BEL"].is_null()));
    }
}
