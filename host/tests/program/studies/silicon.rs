//! `rtl`, `synth`, and what `--model rtl` refuses. Nothing here needs Verilator, Yosys or nextpnr.

use crate::common::Folder;
use serde_json::{Value, json};

fn estimate(machine: &str) -> Value {
    Folder::new().json(format!("synth --estimate --machine {machine}"))
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// Runs a command that finds only the programs in `folder`, and keeps its cache there.
fn with_tools(folder: &Folder, line: &str) -> Result<String, String> {
    let output = folder
        .plywire(line)
        .envs([("PATH", folder.path("")), ("PLYWIRE_CACHE", folder.path("cache"))])
        .output()
        .unwrap();
    match output.status.code() {
        Some(0) => Ok(String::from_utf8(output.stdout).unwrap()),
        Some(1) => Err(String::from_utf8(output.stderr).unwrap()),
        _ => panic!("{line}: {}", output.status),
    }
}

#[test]
fn the_sources_are_written_for_the_machine_and_spare_an_edit_or_a_stranger_s_file() {
    let folder = Folder::new();
    let command = "rtl --machine chiptest --set chip.killers=true --out chip";
    let written = folder.json(command);
    let files = written["files"].as_array().unwrap();
    assert!(files.iter().all(|file| folder.has(file.as_str().unwrap())));
    assert_eq!(folder.list("chip").len(), files.len());
    assert_eq!(written["top"], "plywire_chip");
    assert!(folder.read("chip/plywire_machine.sv").contains("KILLERS = 1'b1"));

    assert_eq!(folder.json(command), written);
    let board = folder.read("chip/board.sv");
    folder.write("chip/board.sv", board.replace('\n', "\r\n"));
    folder.run("rtl --machine deep-thought --out chip");
    assert!(folder.read("chip/plywire_machine.sv").contains("KILLERS = 1'b0"));

    folder.write("chip/board.sv", format!("{board}// mine\n"));
    folder.assert_refused(command, &["board.sv", "edited"]);
    assert!(folder.read("chip/board.sv").ends_with("// mine\n"));
    assert!(folder.read("chip/plywire_machine.sv").contains("KILLERS = 1'b0"));
    folder.write("chip/board.sv", "my own");
    folder.assert_refused(command, &["board.sv", "something else"]);
    assert_eq!(folder.read("chip/board.sv"), "my own");
}

#[test]
fn a_machine_that_the_logic_cannot_be_is_refused_by_its_key() {
    let folder = Folder::new();
    for command in ["bench --model rtl", "synth --estimate", "rtl --out chip"] {
        for setting in ["chip.cycles.make=2", "chip.cycles.placement=3", "evaluation.mobility=true"] {
            let key = setting.split('=').next().unwrap();
            folder.assert_refused(format!("{command} --machine chiptest --set {setting}"), &[key]);
        }
    }
    folder.assert_refused("synth --machine hitech", &["search.handoff"]);
    folder.assert_refused("bench --machine next-generation --model rtl", &["chip.count"]);
}

#[test]
fn a_missing_tool_is_named_with_the_way_to_install_it() {
    let folder = Folder::new();
    let bench = with_tools(&folder, "bench --machine chiptest --model rtl").unwrap_err();
    assert!(bench.contains("install verilator"), "{bench}");
    let synth = with_tools(&folder, "synth --machine chiptest").unwrap_err();
    assert!(synth.contains("install") && synth.contains("yosys"), "{synth}");
    with_tools(&folder, "synth --machine chiptest --estimate").unwrap();
}

#[test]
fn estimates_are_near_the_designs_that_they_were_not_fitted_to() {
    let survey = include_str!("../../../crates/study/src/synthesis/survey.csv");
    let checks: Vec<Vec<&str>> =
        survey.lines().filter(|row| row.starts_with("check,")).map(|row| row.split(',').collect()).collect();
    assert_eq!(checks.len(), 3);
    for row in checks {
        let settings: String = row[3].split_whitespace().map(|setting| format!(" --set {setting}")).collect();
        let cost = estimate(&format!("{} --device {}{settings}", row[2], row[1]));
        let miss =
            |name: &str, column: usize| number(&cost[name]) / row[column].parse::<f64>().unwrap() - 1.0;
        assert!(miss("luts", 4).abs() < 0.1 && miss("mhz", 8).abs() < 0.15, "{row:?}: {cost}");
        assert_eq!(cost["source"], "estimated");
    }
}

#[test]
fn every_switch_counts_in_an_estimate() {
    let ideas = chipsim::pruning::Idea::ALL.iter().map(|idea| idea.declaration().chip_key);
    let others = "hint killers history exchange_ordering check_extension check_evasion recapture quiescence_table table_estimate";
    for key in ideas.chain(others.split(' ')) {
        let machine =
            format!("baseline --set search.recapture=same-square --set chip.hash_kb=8 --set chip.{key}");
        let [off, on] = [false, true].map(|is_on| number(&estimate(&format!("{machine}={is_on}"))["luts"]));
        assert!(on > off, "{key}");
    }
}

#[test]
fn a_perft_on_the_chip_says_when_it_leaves_castling_out() {
    let folder = Folder::new();
    assert!(folder.text("perft --depth 1 --on chip").contains("never castles"));
    assert_eq!(folder.json("perft --depth 1 --on chip")["castling_left_out"], true);
    assert_eq!(folder.json("perft --depth 1")["castling_left_out"], false);
}

#[test]
fn the_device_decides_what_fits_and_how_fast_it_runs() {
    assert_eq!([estimate("fpga")["fits"].take(), estimate("modern")["fits"].take()], [true, false]);
    assert_eq!(estimate("fpga --device ecp5-25")["fits"], false);

    let folder = Folder::new();
    folder.write("large.toml", "\u{feff}luts = 1_000_000\r\nbrams = 4000\r\ndsps = 6000\r\nspeed = 3\r\n");
    let cost = folder.json("synth --estimate --machine modern --device large.toml");
    assert_eq!((&cost["fits"], &cost["device"]), (&true.into(), &"large".into()));
    assert!((number(&cost["mhz"]) / number(&estimate("modern")["mhz"]) - 3.0).abs() < 0.01);
    assert!(folder.text("synth --estimate --device large.toml").contains("has room for"));
    folder.assert_refused("synth --device large.toml", &["part", "--estimate"]);

    let faults = [
        ("lut = 5", "lut"),
        ("luts = 5", "brams"),
        ("format = 2", "format 1, not 2"),
        ("luts = -1", "line 1"),
        ("luts = 5\nbrams = 1\ndsps = 1\npart = 'ice40'", "ulx3s-85"),
        ("luts = 5\nbrams = 1\ndsps = 1\npart = 'ecp5-45'\ngrade = 9", "6, 7 or 8"),
        ("luts = 5\nbrams = 1\ndsps = 1\npart = 'alveo-u200'\ngrade = 6", "ECP5"),
    ];
    for (contents, cause) in faults {
        folder.write("bad.toml", contents);
        folder.assert_refused("synth --estimate --device bad.toml", &["bad.toml", cause]);
    }
    folder.assert_refused("synth --device ice40", &["ice40", "ecp5-85"]);
}

#[test]
fn an_answer_names_its_grade_its_chips_and_whether_its_clock_is_assumed() {
    let on = |device: &str| estimate(&format!("chiptest --set chip.count=3 --device {device}"));
    let [fast, slow, xilinx, all] = ["ecp5-85", "ulx3s-85", "artix7-200t", "ulx3s-85 --all-chips"].map(on);
    let labels = |cost: &Value| json!(["grade", "chips", "clock_is_assumed"].map(|name| &cost[name]));
    assert_eq!(
        [&fast, &slow, &xilinx, &all].map(labels),
        [json!([8, 1, false]), json!([6, 1, false]), json!([1, 1, true]), json!([6, 3, false])]
    );
    assert!(number(&slow["mhz"]) < number(&fast["mhz"]) && slow["luts"] == fast["luts"]);
    assert_eq!(number(&all["luts"]), 3.0 * number(&slow["luts"]));
    assert_eq!(all["chips_that_fit"], slow["chips_that_fit"]);

    let folder = Folder::new();
    folder.write("slow.toml", "luts = 83_640\nbrams = 208\ndsps = 156\npart = 'ecp5-85'\ngrade = 6");
    assert_eq!(folder.json("synth --estimate --machine chiptest --device slow.toml")["mhz"], slow["mhz"]);
    folder.assert_refused("synth --machine chiptest --set chip.count=99 --all-chips", &["chip.count"]);
}

#[test]
fn a_network_s_multipliers_and_memories_are_counted_and_two_chips_share_the_weights() {
    let chips = |keys: &str| estimate(&format!("baseline --set chip.adders=128 --set chip.count=2 {keys}"));
    let [one, narrow, two] =
        ["=64", "=32", "=64 --all-chips"].map(|rest| chips(&format!("--set chip.multipliers{rest}")));
    assert_eq!(number(&one["dsps"]) - number(&narrow["dsps"]), 2.0 * 32.0);
    // 768 rows of 128 weights take 128 blocks, each with 768 rows of one weight.
    assert_eq!(number(&two["brams"]), 2.0 * number(&one["brams"]) - 128.0);
}

#[cfg(unix)]
mod with_mocks {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    fn install(folder: &Folder, name: &str, script: &str) {
        let path = folder.write(name, format!("#!/bin/sh\nPATH=/usr/bin:/bin\n{script}\n"));
        std::fs::set_permissions(path, PermissionsExt::from_mode(0o755)).unwrap();
    }

    #[test]
    fn a_chip_whose_process_dies_ends_the_search_with_its_last_words() {
        let folder = Folder::new();
        install(&folder, "chip", "echo out of memory >&2; exit 3");
        let build = format!("mkdir objects; cp '{}' objects/Vharness", folder.path("chip"));
        install(&folder, "verilator", &format!("[ $1 = --version ] && exit; {build}"));
        for flags in ["chiptest", "deep-thought --threads 2", "tester-1986"] {
            let message = with_tools(&folder, &format!("bench --model rtl --machine {flags}")).unwrap_err();
            assert!(message.contains("process died (out of memory)"), "{message}");
        }
    }

    #[test]
    fn an_old_verilator_is_named() {
        let folder = Folder::new();
        install(&folder, "verilator", "echo Verilator 4.038 2020-07-11 rev v4.036");
        let message = with_tools(&folder, "bench --model rtl --machine chiptest").unwrap_err();
        assert!(message.contains("Verilator 5") && message.contains("4.038"), "{message}");
    }

    #[test]
    fn a_tool_gets_a_folder_without_a_space_and_its_error_is_shown() {
        let folder = Folder::new();
        install(&folder, "yosys", "[ $1 = -p ] || exit 0; echo \"ERROR: in $TMPDIR\"; seq 30; exit 1");
        std::fs::create_dir(folder.path("My Temp")).unwrap();
        let mut command = folder.plywire("synth --machine chiptest --no-route");
        command
            .envs([("PATH", folder.path("")), ("PLYWIRE_CACHE", folder.path("cache"))])
            .env("TMPDIR", folder.path("My Temp"));
        let message = String::from_utf8(command.output().unwrap().stderr).unwrap();
        assert!(message.contains("ERROR: in /") && !message.contains("My Temp"), "{message}");
    }

    #[test]
    fn the_tools_are_given_the_grade_and_all_the_chips_and_a_xilinx_part_is_not_routed() {
        let folder = Folder::new();
        let cells =
            r#"{"design": {"num_cells_by_type": {"LUT6": 100, "RAM64M": 2, "FDRE": 7, "RAMB36E1": 3}}}"#;
        let map = format!("grep -q 'CHIPS = 2' chip_bench.sv && echo '{cells}' > cells.json");
        install(&folder, "yosys", &format!("echo Yosys 0.69; [ $1 != -p ] || {{ {map}; }}"));
        install(&folder, "nextpnr-ecp5", "echo 0.7; [ $1 = --version ] || { echo $*; exit 1; }");
        let synth = "synth --machine chiptest --set chip.count=2 --all-chips --json --device";
        let message = with_tools(&folder, &format!("{synth} ulx3s-85")).unwrap_err();
        assert!(message.contains("--85k --speed 6"), "{message}");

        let cost: Value = with_tools(&folder, &format!("{synth} kintex7-325t")).unwrap().parse().unwrap();
        let figures = ["luts", "flip_flops", "brams", "chips", "clock_is_assumed"].map(|name| &cost[name]);
        assert_eq!(json!(figures), json!([108, 7, 6, 2, true]));
        assert_eq!(cost["mhz"], estimate("chiptest --device kintex7-325t")["mhz"]);
    }

    #[test]
    fn synthesis_reads_the_tools_reports_and_keeps_the_result() {
        let folder = Folder::new();
        let cells = r#"{"design": {"num_cells_by_type": {"LUT4": 100, "CCU2C": 10, "TRELLIS_DPR16X4": 1, "DP16KD": 60}}}"#;
        install(&folder, "yosys", &format!("echo Yosys 0.69; [ $1 != -p ] || echo '{cells}' > cells.json"));
        install(&folder, "nextpnr-ecp5", "echo 0.7; [ $1 = --version ] || { echo no route; exit 1; }");
        assert!(with_tools(&folder, "synth --machine chiptest").unwrap_err().contains("no route"));
        assert!(with_tools(&folder, "synth --machine chiptest --no-route").unwrap().contains("not routed"));

        let routed = r#"{"fmax": {"clk": {"achieved": 31.259}}}"#;
        let route = format!("[ $1 = --version ] || echo '{routed}' > routed.json");
        install(&folder, "nextpnr-ecp5", &format!("echo 0.7; {route}"));
        let synth = |device: &str| -> Value {
            let line = format!("synth --machine chiptest --json --device {device}");
            serde_json::from_str(&with_tools(&folder, &line).unwrap()).unwrap()
        };
        let (fitting, too_large) = (synth("ecp5-85"), synth("ecp5-25"));
        assert_eq!(["luts", "mhz", "chips_that_fit"].map(|name| number(&fitting[name])), [126.0, 31.25, 3.0]);
        assert_eq!((&too_large["fits"], &too_large["mhz"]), (&false.into(), &Value::Null));

        let upgrade = format!("echo '(Version db7e850)'; {route}");
        install(&folder, "nextpnr-ecp5", &upgrade.replace("31.259", "33"));
        let upgraded = synth("ecp5-85");
        assert_eq!((number(&upgraded["mhz"]), &upgraded["tools"][1]), (33.0, &"nextpnr-ecp5 db7e850".into()));
        install(&folder, "nextpnr-ecp5", &upgrade);
        std::fs::remove_file(folder.path("yosys")).unwrap();
        assert_eq!(synth("ecp5-85"), upgraded);
    }
}
