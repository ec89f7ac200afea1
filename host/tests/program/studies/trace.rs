//! `trace`.

use std::collections::HashMap;

use crate::common::{Folder, MIDDLEGAME, assert_refused, json, repeatable};
use search::chipsim::Depth;
use search::{Cancel, Game, Limits, PRESETS, Searcher, Settled, SimTime};
use serde_json::Value;

fn command<'a>(name: &'a str, machine: &'a str, more: &[&'a str]) -> Vec<&'a str> {
    [&[name, "--machine", machine, "--set", "chip.plies=2", "--fen", MIDDLEGAME, "--depth", "4"], more]
        .concat()
}

/// The clocks in each state, read without the library that wrote them.
fn clocks_by_state(dump: &str) -> HashMap<String, u64> {
    let code = |name| {
        let mut declarations = dump.lines().map(|line| line.split(' ').collect::<Vec<_>>());
        declarations.find(|words| words[0] == "$var" && words[4] == name).unwrap()[3].to_owned()
    };
    let (falling_edge, state_code) = (format!("0{}", code("clock")), format!(" {}", code("state_name")));
    let (mut state, mut clocks) = ("", HashMap::new());
    for line in dump.lines() {
        if let Some(name) = line.strip_prefix('s').and_then(|rest| rest.strip_suffix(&state_code)) {
            state = name;
        } else if line == falling_edge {
            *clocks.entry(state.to_owned()).or_default() += 1;
        }
    }
    clocks
}

fn slices(timeline: &Value) -> impl Iterator<Item = &Value> {
    timeline["traceEvents"].as_array().unwrap().iter().filter(|event| event["ph"] == "X")
}

#[test]
fn the_waveform_has_the_ledgers_clocks_in_each_state() {
    let folder = Folder::new();
    let (vcd, timeline) = (folder.path("job.vcd"), folder.path("search.json"));
    for machine in ["chiptest", "modern"] {
        let waveform =
            &json(&command("trace", machine, &["--vcd", &vcd, "--timeline", &timeline]))["waveform"];
        let clocks = clocks_by_state(&folder.read("job.vcd"));
        for (state, cycles) in waveform["cycles"].as_object().unwrap() {
            assert_eq!(*cycles, clocks.get(state).copied().unwrap_or(0), "{machine}: {state}");
        }
        let timeline: Value = serde_json::from_str(&folder.read("search.json")).unwrap();
        let job = slices(&timeline).find(|slice| slice["args"]["job"] == waveform["job"]).unwrap();
        assert_eq!(job["args"]["cycles"], clocks.values().sum::<u64>(), "the replay is the job that ran");
        assert!(clocks["find_victim"] > 10);
    }
}

#[test]
fn the_timeline_accounts_for_each_parts_busy_time_and_changes_no_result() {
    let folder = Folder::new();
    let run = json(&command("trace", "deep-thought", &["--timeline", &folder.path("search.json")]));
    for (field, value) in repeatable(json(&command("analyse", "deep-thought", &[]))).as_object().unwrap() {
        assert_eq!(run[field], *value, "{field}");
    }
    let timeline: Value = serde_json::from_str(&folder.read("search.json")).unwrap();
    let [whole, loading] = ["simulated_seconds", "loading_seconds"].map(|name| run[name].as_f64().unwrap());
    for (pid, part, units) in [(1, "host", "processors"), (2, "link", "count"), (3, "chip", "count")] {
        let busy: f64 = slices(&timeline)
            .filter(|slice| slice["pid"] == pid && slice["name"] != "load" && slice["name"] != "table frame")
            .map(|slice| slice["dur"].as_f64().unwrap())
            .sum();
        let factors = [&run["utilisation"][part], &run["machine"][part][units], &(whole - loading).into()];
        let expected = 1e6 * factors.iter().map(|factor| factor.as_f64().unwrap()).product::<f64>();
        assert!(busy > 0.0 && (busy / expected - 1.0).abs() < 1e-3, "{part}: {busy} against {expected}");
    }
}

#[test]
fn both_files_are_bounded_and_say_so() {
    let folder = Folder::new();
    let (vcd, timeline) = (folder.path("job.vcd"), folder.path("search.json"));
    let flags = ["--vcd", &vcd, "--timeline", &timeline, "--max-spans", "500", "--max-cycles", "5"];
    let run = json(&command("trace", "chiptest", &flags));
    assert_eq!([&run["timeline"]["cut_short"], &run["waveform"]["cut_short"]], [true, true]);
    assert_eq!(slices(&serde_json::from_str(&folder.read("search.json")).unwrap()).count(), 500);
    assert_eq!(clocks_by_state(&folder.read("job.vcd")).values().sum::<u64>(), 5);
    assert!(folder.read("job.vcd").contains("cut short") && folder.read("search.json").contains("cut short"));
}

#[test]
fn a_waveform_needs_a_job() {
    let folder = Folder::new();
    let vcd = folder.path("job.vcd");
    assert_refused(
        &command("trace", "chiptest", &["--vcd", &vcd, "--job", "99999999"]),
        &["no job 99999999"],
    );
    assert_refused(
        &command("trace", "chiptest", &["--vcd", &vcd, "--set", "search.handoff=none"]),
        &["no job"],
    );
}

#[test]
fn a_job_has_its_line_and_its_position() {
    let folder = Folder::new();
    let (vcd, timeline) = (folder.path("job.vcd"), folder.path("search.json"));
    let run = json(&command("trace", "deep-thought", &["--vcd", &vcd, "--timeline", &timeline]));
    let timeline: Value = serde_json::from_str(&folder.read("search.json")).unwrap();
    let job =
        &slices(&timeline).find(|slice| slice["args"]["job"] == run["waveform"]["job"]).unwrap()["args"];
    let (fen, line) = (job["fen"].as_str().unwrap(), job["line"].as_str().unwrap());
    assert_eq!(job["ply"], line.split(' ').count());
    folder.write("line.pgn", format!("[FEN \"{MIDDLEGAME}\"]\n\n{line} *\n"));
    assert_eq!(json(&["inspect", &folder.path("line.pgn")])["games"][0]["final_fen"], fen);
    assert!(folder.read("job.vcd").contains(&format!("FEN: {fen}")));
}

/// What the page shows is tested in a browser, by `host/crates/study/page/test`.
#[test]
fn the_page_is_the_same_with_either_model_and_carries_the_job_that_is_named() {
    let folder = Folder::new();
    let html = folder.path("page.html");
    let page = |model| {
        let flags = ["--html", &html, "--job", "5", "--max-cycles", "300", "--model", model];
        let run = json(&[&["trace", "--machine", "chiptest", "--depth", "3"][..], &flags].concat());
        assert_eq!(run["page"]["jobs"][0], 5);
        folder.read("page.html")
    };
    assert!(page("fast") == page("cells"));
    assert_refused(
        &command("trace", "chiptest", &["--html", &html, "--job", "99999999"]),
        &["no job 99999999"],
    );
}

/// A column of one of the page's tables, with its texts filled in.
fn column(table: &Value, name: &str) -> Vec<Value> {
    let text = |cell: &Value| table[name].get("texts")?.get(cell.as_u64()? as usize).cloned();
    let cells = table[name]["cells"].as_array().unwrap();
    cells.iter().map(|cell| text(cell).unwrap_or_else(|| cell.clone())).collect()
}

/// That the page words these causes rightly is tested in a browser.
#[test]
fn the_page_of_every_preset_carries_the_simulators_own_causes() {
    let (folder, mut cancels) = (Folder::new(), 0);
    for preset in PRESETS.iter().map(|preset| preset.name) {
        let depth = if preset == "tester-1986" { 2 } else { 5 };
        folder.run(format!("trace --machine {preset} --depth {depth} --max-cycles 50 --html page.html"));
        let page = folder.read("page.html");
        let record = page.split_once(r#"id="record">"#).unwrap().1.split_once("</script>").unwrap().0;
        let record: Value = serde_json::from_str(record).unwrap();
        let mut searcher = Searcher::preset(preset).unwrap();
        let (_, trace) = searcher.trace(&Game::default(), &Limits::depth(Depth(depth)), 200_000).unwrap();

        let [kept, cancel, canceller] =
            ["kept", "cancel", "canceller"].map(|name| column(&record["nodes"], name));
        assert!(kept.len() == trace.nodes.len() || trace.jobs.is_empty(), "{preset}");
        for (place, node) in trace.nodes.iter().enumerate().filter(|_| !trace.jobs.is_empty()) {
            let (cause, other) = match node.settled {
                Settled::Cancelled(Cancel::Cutoff(other)) => ("Cutoff", other),
                Settled::Cancelled(Cancel::SpeculationEnded(other)) => ("SpeculationEnded", other),
                Settled::Cancelled(Cancel::SearchEnded) => ("SearchEnded", None),
                _ => ("", None),
            };
            cancels += usize::from(other.is_some());
            assert_eq!((&cancel[place], &canceller[place]), (&cause.into(), &other.into()), "{preset}");
            assert_eq!(
                kept[place],
                node.kept.map(|kept| format!("{kept:?}")).unwrap_or_default(),
                "{preset}"
            );
        }

        let nanoseconds = |time: SimTime| (time.seconds() * 1e9).round() as u64;
        let lanes = record["lanes"].as_array().unwrap().iter().filter(|lane| lane["part"] == "chip");
        for (chip, lane) in lanes.enumerate() {
            let shown = column(&lane["waits"], "cause").into_iter().zip(column(&lane["waits"], "duration"));
            let recorded = trace.idle.iter().filter(|idle| idle.chip == chip).map(|idle| {
                (format!("{:?}", idle.cause).into(), (nanoseconds(idle.end) - nanoseconds(idle.start)).into())
            });
            assert!(shown.eq(recorded), "{preset}, chip {chip}");
        }
    }
    assert!(cancels > 0);
}
