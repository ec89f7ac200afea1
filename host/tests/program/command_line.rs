//! What holds for the program as a whole: help, version, completions, and output that cannot be written.

use std::io;
use std::process::Stdio;

use crate::common::{plywire, text};

/// The commands that a help text lists.
fn commands(help: &str) -> Vec<&str> {
    let listed =
        help.lines().skip_while(|&line| line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    listed.filter_map(|line| line.split_whitespace().next()).filter(|&name| name != "help").collect()
}

#[test]
fn every_command_has_an_example_a_completion_and_a_line_in_the_manual() {
    let (help, completions) = (text(&["--help"]), text(&["completions", "bash"]));
    let manual = std::fs::read_to_string("../docs/commands.md").unwrap();
    assert!(commands(&help).contains(&"bench"));
    for command in commands(&help) {
        let help = text(&[command, "--help"]);
        let examples = help.split_once("Example").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("plywire {command}")), "{command} has no example");
        assert!(help.contains("--json"), "{command} has no JSON");
        assert!(completions.contains(&format!("plywire,{command})")), "{command} is not completed");
        assert!(manual.contains(&format!("| `{command}")), "{command} is not in the manual");
    }
}

#[test]
fn the_version_is_the_package_s() {
    assert_eq!(text(&["--version"]).trim_end(), concat!("plywire ", env!("CARGO_PKG_VERSION")));
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let output = plywire(&["machines"]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), String::from_utf8_lossy(&output.stderr).as_ref()), (Some(0), ""));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_a_failure() {
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let output = plywire(&["machines"]).stdout(full).stderr(Stdio::piped()).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write to standard output"));
}
