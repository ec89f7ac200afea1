//! Machine files, their bases, `--set`, and what is refused.

use std::fs;
use std::path::Path;

use crate::common::{Folder, assert_refused, json, text};
use search::Machine;
use serde_json::Value;

fn machine(args: &[&str]) -> Value {
    json(&[&["machines"], args].concat())["machine"].take()
}

#[test]
fn each_preset_prints_as_a_file_that_gives_it_again() {
    let folder = Folder::new();
    let presets = json(&["machines"])["machines"].take();
    assert_eq!(presets.as_array().unwrap().len(), fs::read_dir("../search/presets").unwrap().count());
    for preset in presets.as_array().unwrap().iter().map(|name| name.as_str().unwrap()) {
        let file = folder.write("copy.toml", text(&["machines", preset]));
        assert_eq!(json(&["machines", &file]), json(&["machines", preset]), "{preset}");
    }
}

#[test]
fn later_words_win_and_take_the_remark_with_them() {
    let folder = Folder::new();
    folder.write(
        "bases/low.toml",
        "base = 'chiptest'\n[chip]\ncount = 2 # low\nplies = 1 # low\nqueue_depth = 3 # low",
    );
    folder.write("bases/middle.toml", "base = 'low.toml'\nchip.plies = 2 # middle");
    let top = folder.write("top.toml", "base = 'bases/middle.toml'\nchip = { job_budget = 1_000 }");
    let shown = json(&["machines", &top, "--set", "chip.count=4", "--set", "chip.count = 5"]);
    let keys = ["count", "plies", "queue_depth", "job_budget"];
    assert_eq!(keys.map(|key| &shown["machine"]["chip"][key]), [5, 2, 3, 1000]);
    let remarks = keys.map(|key| shown["remarks"][format!("chip.{key}")].as_str());
    assert_eq!(remarks, [None, Some("middle"), Some("low"), None]);
    assert_eq!(shown["machine"]["host"], machine(&["chiptest"])["host"]);
}

#[test]
fn weights_are_found_beside_the_file_that_names_them() {
    let folder = Folder::new();
    folder.write("bases/low.toml", "evaluation.weights = 'mine.toml'");
    let top = folder.write("top.toml", "base = 'bases/low.toml'");
    let weights = machine(&[&top])["evaluation"]["weights"].take();
    assert_eq!(Path::new(weights.as_str().unwrap()), Path::new(&folder.path("bases/mine.toml")));
    let built_in = folder.write("built-in.toml", "evaluation.weights = 'material'");
    assert_eq!(machine(&[&built_in])["evaluation"]["weights"], "material");
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let folder = Folder::new();
    let saved = "\u{feff}# Köln\r\n[chip]\r\ncount = 7\r\n";
    for bytes in [saved.as_bytes().to_vec(), saved.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        assert_eq!(machine(&[&folder.write("saved.toml", bytes)])["chip"]["count"], 7);
    }
}

#[test]
fn a_bad_file_is_refused_with_its_line_and_cause() {
    let folder = Folder::new();
    let cases = [
        ("clock_mzh = 8", "chip.clock_mhz"),
        ("count = 0", "chip.count"),
        ("count = -1", "chip.count"),
        ("count = 1.5", "whole number"),
        ("count = 99999999999999999999", "chip.count"),
        ("clock_mhz = nan", "chip.clock_mhz"),
        ("clock_mhz = inf", "chip.clock_mhz"),
        ("count = [1, 2]", "single value"),
        ("masking = 'none'", "last-move"),
        ("base = 'chiptest'", "above the first table"),
        ("count =", ""),
        (r#"weights = "C:\Users\me\weights.toml""#, "single quotes"),
        (r#"weights = "C:\new\table.toml""#, "single quotes"),
    ];
    for (line, cause) in cases {
        let file = folder.write("bad.toml", format!("[chip]\n{line}\n"));
        assert_refused(&["machines", &file], &["bad.toml, line 2", cause]);
    }
    assert_refused(&["machines", &folder.write("empty.toml", "\n")], &["empty.toml holds no key"]);
    folder.write("new.toml", "format = 2\nfuture = [1]");
    folder.assert_refused("machines new.toml", &["line 1", "format 1, not 2"]);
}

#[test]
fn a_bad_chain_is_refused() {
    let folder = Folder::new();
    folder.write("b.toml", "base = './a.toml'");
    assert_refused(&["machines", &folder.write("a.toml", "base = 'b.toml'")], &["a.toml is its own base"]);
    folder.write("c.toml", "\nbase = 'gone.toml'");
    folder.assert_refused("machines c.toml", &["c.toml, line 2", "gone.toml"]);
    folder.write("0.toml", "format = 1");
    let chain: Vec<String> =
        (1..=16).map(|n| folder.write(&format!("{n}.toml"), format!("base = '{}.toml'", n - 1))).collect();
    assert_eq!(machine(&[&chain[14]])["chip"]["count"], 1);
    assert_refused(&["machines", &chain[15]], &["at most 16"]);
}

#[test]
fn a_bad_name_or_setting_is_refused() {
    assert_refused(&["machines", "chiptset"], &["chiptset", "chiptest"]);
    assert_refused(&["machines", "chiptest", "--set", "chip.count"], &["KEY=VALUE"]);
    assert_refused(&["machines", "chiptest", "--set", "latency_us=1"], &["link.latency_us"]);
    assert_refused(&["machines", "chiptest", "--set", "chip.plies=many"], &["chip.plies", "many"]);
}

#[test]
fn the_manual_lists_every_key_as_it_is_declared() {
    let plainest = Machine::default();
    let rows = Machine::keys().iter().map(|key| {
        let (name, default, about) = (&key.name, key.get(&plainest), key.about);
        let values =
            key.allowed.trim_start_matches("a whole number from ").trim_start_matches("a number from ");
        format!(
            "| `{name}` | {default} | {} | {about} | {} |\n",
            format!("{values} {}", key.unit).trim_end(),
            key.need()
        )
    });
    let table = format!(
        "| key | default | values | meaning | needs |\n|---|---|---|---|---|\n{}",
        rows.collect::<String>()
    );
    let page = fs::read_to_string("../docs/machines.md").unwrap();
    let prose = page.split("| key | default |").next().unwrap();
    snapbox::assert_data_eq!(
        format!("{prose}{table}"),
        snapbox::Data::read_from("../docs/machines.md".as_ref(), None).raw()
    );
}
