//! No output spoils a file, in any command that writes.

use std::fs;
use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::common::{Folder, PLYWIRE, START};

const MATCH: &str = "match --first chiptest --second chiptest --depth 1";
const SELFPLAY: &str = "selfplay --machine chiptest --move-positions 100";
const SWEEP: &str = "sweep --vary chip.plies=1 --depth 2";
const TUNE: &str = "--rounds 1 --hold-out 0.5 --concurrency 1";
const TUNE_KEYS: &str = "tune keys --vary chip.plies=1 --depth 1 --set host.hash_mb=1 --games 1";

/// A command, in which `IN` stands for an input and `OUT` for an output.
struct Writer {
    command: String,
    /// A stored file that serves as `IN`.
    input: &'static str,
    /// If `OUT` is a folder, a file that the command writes into it.
    inner: Option<&'static str>,
}

fn writers() -> impl Iterator<Item = Writer> {
    let file = |input, command: &str| Writer { command: command.to_owned(), input, inner: None };
    let folder = |input, command: &str, inner| Writer { inner: Some(inner), ..file(input, command) };
    let (machine, net) = ("short-machine.toml", format!("tune net IN {TUNE} --width 16"));
    let table = [
        file("match.pgn", "extract IN --out OUT"),
        file("match.pgn", "book IN --out OUT"),
        file("match.pgn", "annotate IN --depth 1 --out OUT"),
        file("match.pgn", "annotate IN --depth 1 --out /dev/null --html OUT"),
        file("suite.epd", &format!("{SELFPLAY} --games 1 --openings IN --out OUT")),
        file("suite.epd", &format!("{MATCH} --games 1 --openings IN --pgn OUT")),
        file("suite.epd", "scaling --machine chiptest --chips 1,2 --depth 2 --positions IN --plot OUT"),
        file(machine, "trace --depth 3 --machine IN --timeline OUT"),
        file(machine, "trace --depth 3 --machine IN --vcd OUT"),
        file(machine, "trace --depth 3 --machine IN --html OUT"),
        file("selfplay.pgn", &format!("tune masters IN {TUNE} --machine chiptest --out OUT")),
        file(
            "selfplay.pgn",
            &format!("tune climb IN {TUNE} --machine chiptest --depth 1 --weight tempo --out OUT"),
        ),
        file("positions.epd", "tune outcomes IN --rounds 1 --hold-out 0.05 --machine chiptest --out OUT"),
        file(machine, &format!("{TUNE_KEYS} --machine IN --out OUT")),
        file("positions.epd", &format!("{net} --out OUT")),
        file("positions.epd", &format!("{net} --out /dev/null --plot OUT")),
        folder("positions.epd", &format!("{net} --out - --round-weights OUT"), "round-00.net"),
        folder("suite.epd", &format!("{SWEEP} --positions IN --out OUT"), "results.csv"),
        folder("suite.epd", &format!("{SWEEP} --positions IN --shard 1/1 --out OUT"), "shard-1-of-1.json"),
        folder(machine, "rtl --machine IN --set chip.cycles.make=1 --out OUT", "board.sv"),
        folder("sweep-shard.json", "merge IN --out OUT", "report.html"),
        folder("match-shard.json", "merge IN --out OUT", "match.json"),
        folder("match-shard.json", "merge IN --out OUT", "games.pgn"),
    ];
    table.into_iter().filter(|writer| cfg!(unix) || !writer.command.contains("/dev/"))
}

impl Writer {
    /// A folder that holds the input, as `input`.
    fn folder(&self) -> Folder {
        let folder = Folder::new();
        folder.write("input", fs::read(format!("tests/fixtures/0.1.0/{}", self.input)).unwrap());
        folder
    }

    fn with(&self, input: &str, out: &str) -> String {
        self.command.replace("IN", input).replace("OUT", out)
    }

    /// The file that is written when `OUT` is `out`.
    fn file(&self, out: &str) -> String {
        self.inner.map_or(out.to_owned(), |name| format!("{out}/{name}"))
    }
}

/// A run that has claimed a file, and waits for more input.
fn first_run(folder: &Folder, file: &str) -> Child {
    let mut child = folder.plywire(format!("extract - --out {file}")).stdin(Stdio::piped()).spawn().unwrap();
    // This is more than a pipe holds, so the run has begun to read when it is through.
    child.stdin.as_mut().unwrap().write_all(format!("{:999}\n", "").repeat(1100).as_bytes()).unwrap();
    child
}

#[test]
fn no_command_writes_where_it_must_not() {
    for writer in writers() {
        let (folder, file) = (writer.folder(), writer.file("out"));
        let usual = writer.with("input", "out");
        folder.write(&file, folder.read("input"));
        folder.assert_spared(writer.with(&format!("./{file}"), "out"), &file, "it is also an input");

        let writable = fs::metadata(folder.path(&file)).unwrap().permissions();
        let mut protected = writable.clone();
        protected.set_readonly(true);
        fs::set_permissions(folder.path(&file), protected).unwrap();
        folder.assert_spared(&usual, &file, "it is write-protected");
        fs::set_permissions(folder.path(&file), writable).unwrap();

        if let Some(name) = writer.inner {
            folder.write(&file, "my own");
            folder.assert_spared(&usual, &file, name);
            folder.assert_spared(writer.with("input", "input/out"), "input", "cannot create the folder");
            folder.assert_spared(writer.with("input", "-"), "-", "standard output");
        } else {
            folder.assert_spared(writer.with("input", "missing/out"), "missing", "its folder does not exist");
            folder.assert_spared(writer.with("input", "out.PGN.gz"), "out.PGN.gz", "compressed");
        }

        fs::remove_file(folder.path(&file)).unwrap();
        let mut first = first_run(&folder, &file);
        folder.assert_spared(&usual, &file, "another run of Plywire is writing it");
        first.kill().and_then(|()| first.wait()).unwrap();

        // The killed run stops nobody, and neither does the command's own earlier output.
        for _ in 0..2 {
            folder.run(&usual);
        }
        assert!(fs::metadata(folder.path(&file)).unwrap().len() > 0, "{usual}");
        let beside = folder.list(writer.inner.map_or("", |_| "out"));
        assert!(beside.iter().all(|name| !name.starts_with('.')), "{usual}");
    }
}

#[test]
fn a_dash_gets_what_a_file_gets_and_a_missing_dir_is_made() {
    for writer in writers() {
        let folder = writer.folder();
        if writer.inner.is_some() {
            folder.run(writer.with("input", "new/out"));
            assert!(folder.has(&writer.file("new/out")), "{}", writer.command);
            continue;
        }
        let dash = writer.with("input", "-");
        let printed = folder.run(&dash).stdout;
        assert_eq!(folder.list(""), ["input"], "{dash}");
        folder.run(writer.with("input", "out"));
        let written = fs::read(folder.path("out")).unwrap();
        let header =
            if dash.starts_with("extract") { "# plywire labelled positions, format 1\n" } else { "" };
        assert!([header.as_bytes(), &printed].concat() == written, "{dash}");
        folder.assert_spared(format!("{dash} --json"), "-", "--json");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_stream_by_any_name_keeps_what_others_write_to_it() {
    let names = [
        ("/dev/stdout", 1),
        ("/dev/stderr", 2),
        ("/dev/fd/3", 3),
        ("/proc/self/fd/3", 3),
        ("link", 3),
        ("log", 1),
        ("log", 2),
    ];
    // One replaces its file, and one adds to it.
    let is_chosen = |writer: &Writer| ["book", "match"].iter().any(|name| writer.command.starts_with(name));
    for writer in writers().filter(is_chosen) {
        let folder = writer.folder();
        std::os::unix::fs::symlink("/dev/fd/3", folder.path("link")).unwrap();
        folder.run(writer.with("input", "out"));
        let written = fs::read(folder.path("out")).unwrap();
        let redirected = names.map(|(name, stream)| {
            let run = writer.with("input", name);
            format!("{{ echo before >&{stream}; \"$0\" {run}; echo after >&{stream}; }} {stream}> log")
        });
        let run = writer.with("input", "pipe");
        let piped =
            format!("mkfifo pipe; {{ echo before; cat pipe; echo after; }} > log & \"$0\" {run}; wait");
        for script in redirected.into_iter().chain([piped]) {
            let mut shell = Command::new("sh");
            shell.args(["-c", &script, PLYWIRE]).current_dir(folder.path("")).output().unwrap();
            let log = fs::read(folder.path("log")).unwrap();
            assert!(log.starts_with(&[b"before\n", &written[..]].concat()), "{script}");
            assert!(log.ends_with(b"after\n"), "{script}");
        }
    }
}

#[test]
fn a_file_that_an_editor_has_saved_grows_or_is_refused_for_its_encoding() {
    for line in [format!("{MATCH} --pgn"), format!("{SELFPLAY} --write scores --out")] {
        let folder = Folder::new();
        folder.run(format!("{line} one --games 1"));
        folder.run(format!("{line} two --games 2"));
        let one = folder.read("one");
        for saved in [
            format!("\u{feff}{}", one.replace('\n', "\r\n")),
            one.replace('\n', "\r"),
            one.trim_end().to_owned(),
            format!("{one}\0\0\0"),
        ] {
            folder.write("saved", saved);
            let remarks = folder.run(format!("{line} saved --games 2")).stderr;
            assert!(remarks.starts_with(b"resuming after the 1"));
            let grown =
                folder.read("saved").replace('\u{feff}', "").replace("\r\n", "\n").replace('\r', "\n");
            assert_eq!(grown, folder.read("two"));
        }
        let wide: Vec<_> = format!("\u{feff}{one}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        folder.write("wide", wide);
        folder.run(format!("{line} wide --games 1"));
        folder.assert_spared(format!("{line} wide --games 2"), "wide", "UTF-16");
    }
}

#[cfg(unix)]
#[test]
fn a_lock_is_named_while_it_is_held_and_stops_nobody_once_it_is_stale() {
    use std::os::unix::fs::PermissionsExt;
    let (folder, line) = (Folder::new(), format!("{MATCH} --games 1 --pgn out"));
    let mut first = first_run(&folder, "out");
    let lock = folder.list("").remove(0);
    folder.assert_spared(&line, "out", &lock);
    first.kill().and_then(|()| first.wait()).unwrap();
    // As another user's is, to all but an administrator.
    fs::set_permissions(folder.path(&lock), fs::Permissions::from_mode(0o444)).unwrap();
    folder.run(&line);
}

#[test]
fn a_saved_machine_finds_weights_that_were_named_by_a_relative_path() {
    let folder = Folder::new();
    folder.write("w.toml", "format = 1\nbase = \"starting\"");
    folder.write("suite.epd", START);
    fs::create_dir(folder.path("tuned")).unwrap();
    let weights = "--set evaluation.weights=w.toml";
    folder.run(format!("{SWEEP} {weights} --positions suite.epd --out study"));
    folder.run(format!("{TUNE_KEYS} --machine chiptest {weights} --out tuned/machine.toml"));
    for saved in ["study", "tuned"] {
        folder.run(format!("bench --depth 1 --machine {saved}/machine.toml"));
    }
}

#[test]
fn self_play_never_plays_a_game_twice() {
    let (folder, line) = (Folder::new(), format!("{SELFPLAY} --random-plies"));
    folder.assert_spared(format!("{line} 0 --games 2 --out none.pgn"), "none.pgn", "--random-plies");
    folder.run(format!("{line} 1 --games 20 --concurrency 3 --out whole.pgn"));
    let whole = folder.read("whole.pgn");
    let first_moves = whole.lines().filter_map(|line| line.strip_prefix("1. ")?.split(' ').next());
    assert_eq!(first_moves.collect::<std::collections::HashSet<_>>().len(), 20);
    for games in [12, 20] {
        folder.run(format!("{line} 1 --games {games} --concurrency 1 --out parts.pgn"));
    }
    assert_eq!(folder.read("parts.pgn"), whole);
    folder.assert_spared(format!("{line} 1 --games 21 --out whole.pgn"), "whole.pgn", "had been played");
}

#[test]
fn a_long_run_holds_its_output_and_a_bad_output_is_refused_before_it() {
    let endless = [
        format!("{MATCH} --first-depth 60 --second-depth 60 --pgn"),
        "selfplay --move-positions 99999999999 --concurrency 1 --games 1 --out".into(),
        "trace --depth 60 --timeline".into(),
        "scaling --depth 60 --chips 1 --concurrency 1 --plot".into(),
        "sweep --vary chip.plies=1 --depth 60 --concurrency 1 --out".into(),
    ];
    for line in endless {
        let folder = Folder::new();
        folder.write("file", "");
        let start = |out| folder.plywire(format!("{line} {out}")).stderr(Stdio::piped()).spawn().unwrap();
        assert!(first_message(vec![start("file/out")]).contains("file/out"), "{line}");
        assert!(first_message(vec![start("out"), start("out")]).contains("another run"), "{line}");
    }
}

/// What the first of some runs says when it ends, or nothing if none does. The others are killed.
fn first_message(mut runs: Vec<Child>) -> String {
    let deadline = Instant::now() + Duration::from_secs(60);
    while Instant::now() < deadline && runs.iter_mut().all(|run| run.try_wait().unwrap().is_none()) {
        sleep(Duration::from_millis(5));
    }
    let end = |mut run: Child| {
        run.kill().unwrap();
        String::from_utf8(run.wait_with_output().unwrap().stderr).unwrap()
    };
    runs.into_iter().map(end).collect()
}

#[test]
fn files_that_are_read_or_written_without_being_named_are_safe_too() {
    let folder = Folder::new();
    folder.write("base.toml", "base = \"chiptest\"");
    folder.write("mine.toml", "base = \"base.toml\"");
    folder.assert_spared(
        "trace --depth 1 --machine mine.toml --timeline base.toml",
        "base.toml",
        "also an input",
    );

    folder.write("data", fs::read("tests/fixtures/0.1.0/positions.epd").unwrap());
    let tune = format!("tune net data {TUNE} --width 16 --out logo.net");
    for file in ["logo.svg", "logo.net.checkpoint"] {
        folder.write(file, "<svg>my own</svg>");
        folder.assert_spared(&tune, file, "it holds something else");
        fs::remove_file(folder.path(file)).unwrap();
    }
}
