//! No output spoils a file, in any command that writes.

use std::fs;
use std::io::Write;
use std::process::{Child, Command, Output, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::common::{Folder, plywire};

const MATCH: &str = "match --first chiptest --second chiptest --depth 1";
const SELFPLAY: &str = "selfplay --machine chiptest --move-positions 100";
const SWEEP: &str = "sweep --vary chip.plies=1 --depth 2";
const TUNE: &str = "--rounds 1 --hold-out 0.5 --concurrency 1";

/// A command, in which `IN` stands for an input and `OUT` for an output.
struct Writer {
    command: String,
    /// A stored file that serves as `IN`.
    input: &'static str,
    /// If `OUT` is a folder, a file that the command writes into it.
    inner: Option<&'static str>,
}

fn writers() -> Vec<Writer> {
    let table = [
        ("extract IN --out OUT".to_owned(), "match.pgn", None),
        ("book IN --out OUT".into(), "match.pgn", None),
        (format!("{SELFPLAY} --games 1 --openings IN --out OUT"), "suite.epd", None),
        (format!("{MATCH} --games 1 --openings IN --pgn OUT"), "suite.epd", None),
        (
            "scaling --machine chiptest --chips 1,2 --depth 2 --positions IN --plot OUT".into(),
            "suite.epd",
            None,
        ),
        ("trace --depth 3 --machine IN --timeline OUT".into(), "short-machine.toml", None),
        ("trace --depth 3 --machine IN --vcd OUT".into(), "short-machine.toml", None),
        ("trace --depth 3 --machine IN --html OUT".into(), "short-machine.toml", None),
        (format!("tune masters IN {TUNE} --machine chiptest --out OUT"), "selfplay.pgn", None),
        (
            format!("tune climb IN {TUNE} --machine chiptest --depth 1 --weight tempo --out OUT"),
            "selfplay.pgn",
            None,
        ),
        (
            "tune outcomes IN --rounds 1 --hold-out 0.05 --machine chiptest --out OUT".into(),
            "positions.epd",
            None,
        ),
        (
            "tune keys --machine IN --vary chip.plies=1 --depth 1 --set host.hash_mb=1 --games 1 --out OUT"
                .into(),
            "short-machine.toml",
            None,
        ),
        (format!("tune net IN {TUNE} --width 16 --out OUT"), "positions.epd", None),
        (format!("tune net IN {TUNE} --width 16 --out /dev/null --plot OUT"), "positions.epd", None),
        (
            format!("tune net IN {TUNE} --width 16 --out - --round-weights OUT"),
            "positions.epd",
            Some("round-00.net"),
        ),
        (format!("{SWEEP} --positions IN --out OUT"), "suite.epd", Some("results.csv")),
        (format!("{SWEEP} --positions IN --shard 1/1 --out OUT"), "suite.epd", Some("shard-1-of-1.json")),
        (
            "rtl --machine IN --set chip.cycles.make=1 --out OUT".into(),
            "short-machine.toml",
            Some("board.sv"),
        ),
        ("merge IN --out OUT".into(), "sweep-shard.json", Some("report.html")),
        ("merge IN --out OUT".into(), "match-shard.json", Some("match.json")),
        ("merge IN --out OUT".into(), "match-shard.json", Some("games.pgn")),
    ];
    let portable = table.into_iter().filter(|(command, ..)| cfg!(unix) || !command.contains("/dev/"));
    portable.map(|(command, input, inner)| Writer { command, input, inner }).collect()
}

impl Writer {
    /// A folder that holds the input, as `input`.
    fn desk(&self) -> Folder {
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

fn command(folder: &Folder, line: &str) -> Command {
    let mut command = plywire(&line.split(' ').collect::<Vec<_>>());
    command.current_dir(folder.path(""));
    command
}

#[track_caller]
fn succeeds(folder: &Folder, line: &str) -> Output {
    let output = command(folder, line).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    output
}

/// Asserts that a command fails for this cause, and leaves the file as it was.
#[track_caller]
fn refused(folder: &Folder, line: &str, file: &str, cause: &str) {
    let before = fs::read(folder.path(file)).ok();
    let output = command(folder, line).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains(cause), "{line}: {message}");
    assert_eq!(fs::read(folder.path(file)).ok(), before, "{line}");
}

/// A run that has claimed a file, and waits for more input.
fn first_run(folder: &Folder, file: &str) -> Child {
    let mut child =
        command(folder, &format!("extract - --out {file}")).stdin(Stdio::piped()).spawn().unwrap();
    // This is more than a pipe holds, so the run has begun to read when it is through.
    child.stdin.as_mut().unwrap().write_all(format!("{:999}\n", "").repeat(1100).as_bytes()).unwrap();
    child
}

#[test]
fn no_command_writes_where_it_must_not() {
    for writer in writers() {
        let (folder, file) = (writer.desk(), writer.file("out"));
        let usual = writer.with("input", "out");
        folder.write(&file, folder.read("input"));
        refused(&folder, &writer.with(&format!("./{file}"), "out"), &file, "it is also an input");

        let writable = fs::metadata(folder.path(&file)).unwrap().permissions();
        let mut protected = writable.clone();
        protected.set_readonly(true);
        fs::set_permissions(folder.path(&file), protected).unwrap();
        refused(&folder, &usual, &file, "it is write-protected");
        fs::set_permissions(folder.path(&file), writable).unwrap();

        if let Some(name) = writer.inner {
            folder.write(&file, "my own");
            refused(&folder, &usual, &file, name);
            refused(&folder, &writer.with("input", "input/out"), "input", "cannot create the folder");
            refused(&folder, &writer.with("input", "-"), "-", "standard output");
        } else {
            refused(&folder, &writer.with("input", "missing/out"), "missing", "its folder does not exist");
            refused(&folder, &writer.with("input", "out.PGN.gz"), "out.PGN.gz", "compressed");
        }

        fs::remove_file(folder.path(&file)).unwrap();
        let mut first = first_run(&folder, &file);
        refused(&folder, &usual, &file, "another run of Plywire is writing it");
        first.kill().unwrap();
        first.wait().unwrap();

        // The killed run stops nobody, and neither does the command's own earlier output.
        for _ in 0..2 {
            succeeds(&folder, &usual);
        }
        assert!(fs::metadata(folder.path(&file)).unwrap().len() > 0, "{usual}");
        let beside = fs::read_dir(folder.path(writer.inner.map_or("", |_| "out"))).unwrap();
        let hidden =
            beside.filter(|entry| entry.as_ref().unwrap().file_name().to_str().unwrap().starts_with('.'));
        assert_eq!(hidden.count(), 0, "{usual}");
    }
}

#[test]
fn a_dash_gets_what_a_file_gets_and_a_missing_dir_is_made() {
    for writer in writers() {
        let folder = writer.desk();
        if writer.inner.is_some() {
            succeeds(&folder, &writer.with("input", "new/out"));
            assert!(fs::exists(folder.path(&writer.file("new/out"))).unwrap(), "{}", writer.command);
            continue;
        }
        let dash = writer.with("input", "-");
        let printed = succeeds(&folder, &dash).stdout;
        assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1, "{dash}");
        succeeds(&folder, &writer.with("input", "out"));
        let written = fs::read(folder.path("out")).unwrap();
        let header =
            if dash.starts_with("extract") { "# plywire labelled positions, format 1\n" } else { "" };
        assert!([header.as_bytes(), &printed].concat() == written, "{dash}");
        refused(&folder, &format!("{dash} --json"), "-", "--json");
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
    for writer in writers()
        .iter()
        .filter(|writer| ["book", "match"].iter().any(|name| writer.command.starts_with(name)))
    {
        let folder = writer.desk();
        std::os::unix::fs::symlink("/dev/fd/3", folder.path("link")).unwrap();
        succeeds(&folder, &writer.with("input", "out"));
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
            shell
                .args(["-c", &script, crate::common::PLYWIRE])
                .current_dir(folder.path(""))
                .output()
                .unwrap();
            let log = fs::read(folder.path("log")).unwrap();
            assert!(
                log.starts_with(&[b"before\n", &written[..]].concat()) && log.ends_with(b"after\n"),
                "{script}"
            );
        }
    }
}

#[test]
fn a_file_that_an_editor_has_saved_grows_or_is_refused_for_its_encoding() {
    for line in [format!("{MATCH} --pgn"), format!("{SELFPLAY} --write scores --out")] {
        let folder = Folder::new();
        succeeds(&folder, &format!("{line} one --games 1"));
        succeeds(&folder, &format!("{line} two --games 2"));
        let one = folder.read("one");
        for saved in [
            format!("\u{feff}{}", one.replace('\n', "\r\n")),
            one.replace('\n', "\r"),
            one.trim_end().to_owned(),
            format!("{one}\0\0\0"),
        ] {
            folder.write("saved", saved);
            assert!(
                succeeds(&folder, &format!("{line} saved --games 2"))
                    .stderr
                    .starts_with(b"resuming after the 1")
            );
            assert_eq!(
                folder.read("saved").replace('\u{feff}', "").replace("\r\n", "\n").replace('\r', "\n"),
                folder.read("two")
            );
        }
        folder.write(
            "wide",
            format!("\u{feff}{one}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
        );
        succeeds(&folder, &format!("{line} wide --games 1"));
        refused(&folder, &format!("{line} wide --games 2"), "wide", "UTF-16");
    }
}

#[cfg(unix)]
#[test]
fn a_lock_is_named_while_it_is_held_and_stops_nobody_once_it_is_stale() {
    use std::os::unix::fs::PermissionsExt;
    let (folder, line) = (Folder::new(), format!("{MATCH} --games 1 --pgn out"));
    let mut first = first_run(&folder, "out");
    let lock = fs::read_dir(folder.path("")).unwrap().next().unwrap().unwrap();
    refused(&folder, &line, "out", lock.file_name().to_str().unwrap());
    first.kill().unwrap();
    first.wait().unwrap();
    // As another user's is, to all but an administrator.
    fs::set_permissions(lock.path(), fs::Permissions::from_mode(0o444)).unwrap();
    succeeds(&folder, &line);
}

#[test]
fn a_saved_machine_finds_weights_that_were_named_by_a_relative_path() {
    let folder = Folder::new();
    folder.write("w.toml", "format = 1\nbase = \"starting\"");
    folder.write("suite.epd", crate::common::START);
    fs::create_dir(folder.path("tuned")).unwrap();
    let weights = "--set evaluation.weights=w.toml";
    succeeds(&folder, &format!("{SWEEP} {weights} --positions suite.epd --out study"));
    let tune = "tune keys --machine chiptest --vary chip.plies=1 --depth 1 --set host.hash_mb=1 --games 1";
    succeeds(&folder, &format!("{tune} {weights} --out tuned/machine.toml"));
    for saved in ["study", "tuned"] {
        succeeds(&folder, &format!("bench --depth 1 --machine {saved}/machine.toml"));
    }
}

#[test]
fn self_play_never_plays_a_game_twice() {
    let (folder, line) = (Folder::new(), format!("{SELFPLAY} --random-plies"));
    refused(&folder, &format!("{line} 0 --games 2 --out none.pgn"), "none.pgn", "--random-plies");
    succeeds(&folder, &format!("{line} 1 --games 20 --concurrency 3 --out whole.pgn"));
    let whole = folder.read("whole.pgn");
    let first_moves = whole.lines().filter_map(|line| line.strip_prefix("1. ")?.split(' ').next());
    assert_eq!(first_moves.collect::<std::collections::HashSet<_>>().len(), 20);
    for games in [12, 20] {
        succeeds(&folder, &format!("{line} 1 --games {games} --concurrency 1 --out parts.pgn"));
    }
    assert_eq!(folder.read("parts.pgn"), whole);
    refused(&folder, &format!("{line} 1 --games 21 --out whole.pgn"), "whole.pgn", "had been played");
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
        let start = |out| command(&folder, &format!("{line} {out}")).stderr(Stdio::piped()).spawn().unwrap();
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
    refused(
        &folder,
        "trace --depth 1 --machine mine.toml --timeline base.toml",
        "base.toml",
        "also an input",
    );

    folder.write("data", fs::read("tests/fixtures/0.1.0/positions.epd").unwrap());
    let tune = format!("tune net data {TUNE} --width 16 --out logo.net");
    for file in ["logo.svg", "logo.net.checkpoint"] {
        folder.write(file, "<svg>my own</svg>");
        refused(&folder, &tune, file, "it holds something else");
        fs::remove_file(folder.path(file)).unwrap();
    }
}
