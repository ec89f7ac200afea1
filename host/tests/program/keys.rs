//! Every key acts, or a message says why it cannot.

use std::cell::LazyCell;
use std::fs::File;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use chipsim::{Depth, Simulator};
use play::player::{GameClock, Player, Release, Request, Signals, Timekeeping};
use plywire_io::formats::fen;
use plywire_io::machine::{self, Description};
use search::{Game, Key, Limits, Machine, MachineFile, PRESETS, Searcher, SimTime, Trial, Value};
use study::run;

use crate::common::{Folder, assert_refused, plywire, text};

const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
const MIDDLEGAME: &str = "r1bq1rk1/pp2bppp/2n1pn2/2pp4/3P1B2/2P1PN2/PP1NBPPP/R2Q1RK1 w - - 0 9";
const ROOKS_AND_PAWNS: &str = "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1";
const CASTLING_CHECKS: &str = "5k2/p7/8/8/8/8/P7/4K2R w K - 0 1";
const QUEEN_AGAINST_KING: &str = "8/8/8/3k4/8/8/1Q6/1K6 w - - 0 1";
const BARE_KINGS: &str = "8/8/8/3k4/8/8/8/1K6 w - - 0 1";

/// A run gives all that it shows as text. The cheap ones come first.
const RUNS: &[fn(&Machine) -> String] = &[
    |machine| search(machine, KIWIPETE, 2, 3_000),
    |machine| search(machine, QUEEN_AGAINST_KING, 7, 10_000),
    |machine| search(machine, CASTLING_CHECKS, 7, 10_000),
    |machine| search(machine, ROOKS_AND_PAWNS, 30, 30_000),
    |machine| search(machine, MIDDLEGAME, 30, 30_000),
    |machine| search(machine, BARE_KINGS, run::bench_depth(machine).0, 10_000),
    two_moves,
    on_a_games_clock,
    |machine| search(machine, ROOKS_AND_PAWNS, 30, 400_000),
    |machine| search(machine, KIWIPETE, 30, 400_000),
    under_uci,
];

fn game(text: &str) -> Game {
    Game::new(fen::parse(text).unwrap())
}

fn searcher(machine: &Machine) -> Searcher {
    machine::searcher(machine, Simulator::default()).unwrap()
}

fn search_with(searcher: &mut Searcher, text: &str, depth: i32, positions: u64) -> String {
    let limits = Limits { positions: Some(positions), ..Limits::depth(Depth(depth)) };
    let outcome = searcher.search(&game(text), &limits, &mut |_| ControlFlow::Continue(())).unwrap();
    let work = &outcome.statistics;
    format!("{:?}", (&outcome.lines, work.positions(), work.elapsed, searcher.hash_permille()))
}

fn search(machine: &Machine, text: &str, depth: i32, positions: u64) -> String {
    search_with(&mut searcher(machine), text, depth, positions)
}

/// A chip clears even the memories that it never uses, as it is loaded.
fn after_loading(machine: &Machine) -> (u64, SimTime) {
    let limits = Limits { positions: Some(10_000), ..Limits::depth(Depth(7)) };
    let outcome =
        searcher(machine).search(&game(CASTLING_CHECKS), &limits, &mut |_| ControlFlow::Continue(()));
    outcome.map(|outcome| (outcome.statistics.positions(), outcome.statistics.searching())).unwrap()
}

fn two_moves(machine: &Machine) -> String {
    let mut searcher = searcher(machine);
    [4, 5].map(|depth| search_with(&mut searcher, MIDDLEGAME, depth, 5_000)).concat()
}

/// Moves on clocks of several lengths, each some thousand positions of this machine.
fn on_a_games_clock(machine: &Machine) -> String {
    let mut player = Player::new(searcher(machine), Timekeeping::Simulated);
    player.overhead = Duration::ZERO;
    player.load_chips().unwrap();
    let mut think = |step| {
        let remaining = Duration::from_secs_f64(machine.host.position_us * 0.02 * 1.3_f64.powi(step));
        let request =
            Request { clock: Some(GameClock { remaining, ..GameClock::default() }), ..Request::default() };
        let (mut depths, signals) = (0, Signals::new(Release::AtLimit, Instant::now()));
        player.clear_hash();
        player.think(&game(ROOKS_AND_PAWNS), &request, &signals, &mut |_| depths += 1).unwrap();
        depths
    };
    format!("{:?}", (0..10).map(&mut think).collect::<Vec<_>>())
}

/// The host is so slow that it finishes the depth only if it does not think on its own clock.
fn under_uci(machine: &Machine) -> String {
    let folder = Folder::new();
    let file = folder
        .write("m.toml", machine::to_toml(&Description { machine: machine.clone(), ..Default::default() }));
    let said =
        uci(&["--machine", &file, "--set", "host.position_us=10000000"], "go depth 3 movetime 60000\n");
    said.contains("info depth 3").to_string()
}

fn uci(flags: &[&str], commands: &str) -> String {
    let folder = Folder::new();
    let input = File::open(folder.write("commands.txt", commands)).unwrap();
    String::from_utf8(plywire(&[&["uci"], flags].concat()).stdin(input).output().unwrap().stdout).unwrap()
}

/// Values other than the machine's own, the near ones first.
fn other_values(key: &Key, machine: &Machine) -> Vec<String> {
    let words = key.allowed.split([' ', ',']).map(str::to_owned);
    let own = key.get(machine);
    let values: Vec<String> = match own {
        Value::Integer(own) => [2 * own + 1, own / 2, own + 100].map(|value| value.to_string()).into(),
        Value::Float(own) => vec![(2.0 * own + 1.0).to_string()],
        _ => vec!["material".to_owned()],
    };
    let is_taken = |value: &String| {
        let mut changed = machine.clone();
        changed.set(&key.name, &Value::Text(value.clone())).is_ok() && key.get(&changed) != own
    };
    let is_free_text = key.allowed == "text";
    values.into_iter().chain(words.filter(|_| !is_free_text)).filter(is_taken).take(4).collect()
}

fn each_key_acts_or_gets_its_message(preset: &str) {
    let with = |setting: String| {
        // Thousands of machines are loaded, which a small network makes quicker.
        let network = (preset == "modern" && !setting.starts_with("evaluation.kind"))
            .then(|| "evaluation.weights=pupil-small".to_owned());
        machine::describe(preset, &[Vec::from_iter(network), vec!["host.hash_mb=1".into(), setting]].concat())
            .unwrap()
    };
    let base = with("host.hash_mb=1".into()).machine;
    let before: Vec<_> = RUNS.iter().map(|run| LazyCell::new(|| run(&base))).collect();
    let (plain, mut faults) = (after_loading(&base), Vec::new());
    for key in Machine::keys() {
        let values = other_values(key, &base);
        let changed: Vec<_> =
            values.iter().map(|value| LazyCell::new(move || with(format!("{}={value}", key.name)))).collect();
        let differs = |run: usize, changed: &Description| RUNS[run](&changed.machine) != *before[run];
        let first = &*changed[0];
        match &first.idle_keys(Trial::SEARCH, [first.machine.clone()])[..] {
            [] if (0..RUNS.len()).any(|run| changed.iter().any(|changed| differs(run, changed))) => {}
            [] => faults.push(format!("{} changes nothing, and gets no message", key.name)),
            // A unit without weights costs cycles, and its message says so.
            [idle] if key.lack(&first.machine, None).is_some() && after_loading(&first.machine) != plain => {
                faults.push(format!("{idle}; yet it acts"));
            }
            messages => assert!(messages.len() == 1 && messages[0].name == key.name, "{messages:?}"),
        }
    }
    assert!(faults.is_empty(), "{preset}:\n{}", faults.join("\n"));
}

#[test]
fn on_modern_each_key_acts_or_gets_its_message() {
    each_key_acts_or_gets_its_message("modern");
}

#[test]
fn on_deep_thought_each_key_acts_or_gets_its_message() {
    each_key_acts_or_gets_its_message("deep-thought");
}

#[test]
fn on_hitech_each_key_acts_or_gets_its_message() {
    each_key_acts_or_gets_its_message("hitech");
}

#[test]
fn on_the_tester_each_key_acts_or_gets_its_message() {
    each_key_acts_or_gets_its_message("tester-1986");
}

#[test]
fn a_key_that_reads_the_evaluation_brings_it_along() {
    let positions = |settings: &[String]| {
        let outcome = searcher(&machine::load("hitech", settings).unwrap())
            .search(&game(ROOKS_AND_PAWNS), &Limits::depth(Depth(7)), &mut |_| ControlFlow::Continue(()))
            .unwrap();
        outcome.statistics.positions()
    };
    let plain = positions(&[]);
    assert_ne!(positions(&["search.learning.move_correction=200".into()]), plain);
    let history = ["search.history=true".into(), "search.history_pruning=1".into()];
    assert_ne!(positions(&history), positions(&history[..1]));
}

#[test]
fn a_file_with_a_removed_key_opens_and_a_flag_with_one_is_refused() {
    let folder = Folder::new();
    let print = |keys: &str| {
        let file = folder.write("old.toml", format!("[search]\nkillers = true\n{keys}"));
        let output = plywire(&["machines", &file]).output().unwrap();
        assert!(output.status.success());
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
    };
    let plain = print("");
    assert_eq!(print("probcut_margin = 0\nexchange_leeway = 0"), plain);
    let [machine, warning] = print("probcut_margin = 180");
    assert_eq!(machine, plain[0]);
    assert!(warning.contains("line 3: `search.probcut_margin` has been removed"), "{warning}");
    let error = machine::load("modern", &["search.exchange_leeway=110".into()]).unwrap_err();
    assert!(error.to_string().contains("has been removed"), "{error}");
}

#[test]
fn what_a_preset_turns_on_acts_on_it_or_on_a_preset_made_from_it() {
    let files: Vec<_> =
        PRESETS.iter().map(|preset| MachineFile::parse(preset.name, preset.text).unwrap()).collect();
    for (preset, file) in PRESETS.iter().zip(&files) {
        let own = preset.machine();
        assert_eq!(own, machine::load(preset.name, &[]).unwrap());
        let is_heir = |file: &MachineFile| file.base.as_ref().is_some_and(|base| base.value == preset.name);
        let heirs =
            PRESETS.iter().zip(&files).filter(|(_, file)| is_heir(file)).map(|(heir, _)| heir.machine());
        let is_chosen =
            |name: &String| Machine::key(name).is_ok_and(|key| key.get(&own) != key.get(&Machine::default()));
        let choices = file.entries.iter().filter(|entry| !entry.remark.starts_with(machine::MEASURED));
        let changed_keys = choices.map(|entry| entry.key.clone()).filter(is_chosen).collect();
        // A preset with a network also chooses the units that serve in its place.
        let linear = machine::load(preset.name, &["evaluation.kind=linear".into()]).unwrap();
        let idle = Description { changed_keys, ..Default::default() }
            .idle_keys(Trial::ANY, heirs.chain([own.clone(), linear]));
        assert_eq!(idle, [], "{}", preset.name);
    }
}

fn warnings(args: &[&str]) -> String {
    let output = plywire(args).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{said}");
    said.lines().filter(|line| line.contains("cannot act")).collect::<Vec<_>>().join("\n")
}

#[test]
fn a_setting_or_a_file_is_warned_of_with_the_key_and_the_reason() {
    let folder = Folder::new();
    let file =
        folder.write("mine.toml", "base = 'chiptest'\nsearch.lmr_graded = true\nsearch.lmr_cut_node = false");
    let message = "`search.lmr_graded` cannot act here: it needs `search.lmr`";
    assert_eq!(warnings(&["machines", &file]), format!("warning: {file}: {message}"));
    assert_eq!(warnings(&["machines", &file, "--set", "search.lmr=true"]), "");
    let sides = ["match", "--first", "chiptest", "--second", "belle", "--depth", "1", "--games", "2"];
    let said = warnings(&[&sides[..], &["--first-set", "search.lmr_graded=true"]].concat());
    assert_eq!(said, format!("warning: chiptest: {message}"));
    let said = warnings(&["machines", "deep-thought", "--set", "evaluation.mobility=true"]);
    assert!(said.contains("`evaluation.mobility` cannot act here: it needs weights"), "{said}");
    assert_eq!(
        warnings(&[
            "machines",
            "fpga",
            "--set",
            "evaluation.mobility=true",
            "--set",
            "evaluation.weights=outcomes"
        ]),
        ""
    );
}

#[test]
fn a_printed_machine_is_warned_of_only_where_it_was_edited() {
    let folder = Folder::new();
    for preset in PRESETS {
        assert_eq!(
            warnings(&["machines", &folder.write("whole.toml", text(&["machines", preset.name]))]),
            ""
        );
    }
    let edited = text(&["machines", "modern"]).replace("lmr_cut_node = true", "lmr_cut_node = false");
    let said = warnings(&["machines", &folder.write("edited.toml", edited)]);
    assert!(
        said.ends_with("`search.lmr_cut_node` cannot act here: it needs `search.lmr_graded = false`"),
        "{said}"
    );
    assert_eq!(said.lines().count(), 1);
}

#[test]
fn a_gui_hears_once_of_an_option_that_cannot_act() {
    let options = "setoption name Machine value hitech\nsetoption name Chip Plies value 2\nsetoption name Hash value 1\n";
    assert_eq!(
        uci(&[], options),
        "info string `chip.plies` cannot act here: it needs `search.handoff = plies`\n"
    );
}

#[test]
fn a_key_that_cannot_change_the_games_is_not_tuned() {
    let folder = Folder::new();
    let tune = ["tune", "keys", "--nodes", "100", "--games", "16", "--out", &folder.path("keys.toml")];
    for (flag, text, cause) in [
        ("--compare", "search.lmr_cut_node=false", "`search.lmr_cut_node` cannot act"),
        ("--vary", "search.lmr_good_history=500", "`search.lmr_graded = false`"),
        ("--vary", "chip.cycles.make=1", "a limit of time"),
        ("--compare", "search.time_by_effort=false", "a time control"),
        ("--compare", "chip.masking=last-move", "only the chip's circuits"),
        ("--vary", "search.bench_depth=1", "`search.bench_depth` cannot act"),
        ("--compare", "search.lmr=true", "is the machine's own"),
    ] {
        assert_refused(&[&tune[..], &[flag, text]].concat(), &[cause]);
    }
}

#[test]
fn a_sweep_varies_a_key_only_if_it_can_act_at_some_point() {
    let folder = Folder::new();
    let sweep = [
        "sweep",
        "--depth",
        "1",
        "--budget",
        "16",
        "--set",
        "host.hash_mb=1",
        "--out",
        &folder.path("study"),
    ];
    let sweep = [&sweep[..], &["--vary", "search.lmr_graded=false,true"]].concat();
    assert_refused(&sweep, &["`search.lmr_graded` cannot act", "`search.lmr`"]);
    let refused = plywire(&sweep).arg("--json").output().unwrap();
    let answer: serde_json::Value = serde_json::from_slice(&refused.stdout).unwrap();
    assert!(!refused.status.success() && answer["tied"] == serde_json::json!([0, 1]), "{answer}");
    let both = ["--vary", "search.lmr=false,true", "--set", "search.lmr_cut_node=true"];
    assert_eq!(warnings(&[&sweep[..], &both].concat()), "");
}

#[test]
fn an_unknown_key_is_answered_with_the_one_that_was_meant() {
    for (typed, meant) in [
        ("chip.clock", "chip.clock_mhz"),
        ("chip.clok", "chip.clock_mhz"),
        ("clock", "search.clock"),
        ("host.hash", "host.hash_mb"),
        ("latency", "link.latency_us"),
        ("link.mega", "link.megabytes_per_second"),
        ("Chip.Count", "chip.count"),
        ("search.quiet_gain", "search.margins.quiet_gain"),
    ] {
        let hint = Machine::key(typed).map(drop).unwrap_err().to_string();
        assert!(hint.ends_with(&format!("did you mean `{meant}`?")), "{hint}");
    }
}
