//! What the program reads in files as people have them.

use crate::common::{Folder, assert_refused, json, plywire, text};
use serde_json::{Value, json};

const EPD: &str = "6k1/5ppp/8/8/8/8/8/RR2K3 w - - bm Ra8#, Rb1-b8; id \"Köln; 1\";\n";
const PGN: &str = "[Site \"Köln\"]\n\n1.Nf3 Nf6 2.g3 g6 3.Bg2 {très bien} Bg7 4.0-0 4....Z0 0-1\n";
const MACHINE: &str = "# Köln\nbase = \"chiptest\"\n[chip]\nplies = 1\n";

fn inspect(contents: impl AsRef<[u8]>) -> Value {
    json(&["inspect", &Folder::new().write("sample", contents)])
}

#[test]
fn each_format_is_recognised_and_read() {
    let position = &inspect(EPD)["positions"][0];
    assert_eq!((&position["id"], &position["best_moves"]), (&json!("Köln; 1"), &json!(["a1a8", "b1b8"])));
    let game = &inspect(PGN)["games"][0];
    assert_eq!(game["moves"], json!(["g1f3", "g8f6", "g2g3", "g7g6", "f1g2", "f8g7", "e1g1", "0000"]));
    assert_eq!(game["final_fen"], "rnbqk2r/ppppppbp/5np1/8/8/5NP1/PPPPPPBP/RNBQ1RK1 w kq - 4 5");
    assert_eq!(inspect(MACHINE)["machine"]["chip"]["plies"], 1);
}

#[test]
fn the_way_a_file_was_saved_changes_nothing() {
    for sample in [EPD, PGN, MACHINE] {
        let variants: [Vec<u8>; 5] = [
            format!("\u{feff}{}", sample.replace('\n', "\r\n")).into(),
            sample.replace('\n', "\r").trim_end().into(),
            format!("\n# a remark\n  {}", sample.replace('\n', "  \n\n")).into(),
            sample.chars().map(|character| character as u8).collect(),
            format!("\u{feff}{sample}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ];
        let original = inspect(sample);
        for variant in variants {
            assert_eq!(inspect(&variant), original, "{}", String::from_utf8_lossy(&variant));
        }
    }
}

/// Each fixture is the stored match in two streams, one after the other. Those of zstd are as `pzstd` writes them.
#[test]
fn a_compressed_file_is_read_whole_or_said_to_be_cut_short_or_damaged() {
    let (folder, plain) = (Folder::new(), json(&["inspect", "tests/fixtures/0.1.0/match.pgn"]));
    for (extension, format) in [("gz", "gzip"), ("bz2", "bzip2"), ("xz", "xz"), ("zst", "zstd")] {
        let whole = std::fs::read(format!("tests/fixtures/compressed/match.pgn.{extension}")).unwrap();
        assert_eq!(inspect(&whole), plain, "{format}");
        for place in [20, whole.len() / 3, whole.len() - 200, whole.len() - 3] {
            let mut damaged = whole.clone();
            damaged[place] ^= 0x55;
            for (spoilt, cause) in [(&whole[..place], format), (&damaged, "damaged")] {
                assert_refused(&["extract", &folder.write("spoilt", spoilt), "--out", "-"], &[cause]);
            }
        }
        if format != "zstd" {
            assert_eq!(inspect([whole, vec![0; 512]].concat()), plain, "padded {format}");
        }
    }
    // A zstd frame that asks for a window of 256 MiB, as those of `--long=28` do, and holds one raw block.
    assert_eq!(inspect(b"\x28\xb5\x2f\xfd\0\x90\x21\0\0e4 *"), inspect("e4 *"));
    assert_refused(&["inspect", &folder.write("games.zip", b"PK\x03\x04\x14\0")], &["zip archive"]);
}

#[test]
fn what_a_record_loses_gets_a_warning() {
    let folder = Folder::new();
    for (contents, warning) in [
        ("4k3/8/8/8/8/8/8/4K2R w KQ -", "castling rights that cannot be right"),
        ("4k3/8/8/8/8/8/8/1RK5 w Q -", "only Chess960 allows"),
        ("[FEN \"4k3/8/8/8/8/8/8/4K2R w - e6\"] *", "an en-passant square"),
        ("1. e4 (1. d4 }) e5 *", "closes no comment"),
        ("1. e4 -- 2. d4 *", "null move"),
        ("[Result \"1-0\"] 1. e4 0-1", "the Result tag means 1-0 and the last word is 0-1"),
    ] {
        let path = folder.write("sample", format!("{contents}\n").repeat(7));
        for (command, warnings) in [(&["inspect"][..], 7), (&["bench", "--depth", "1", "--positions"], 5)] {
            let ended = plywire(command).arg(&path).output().unwrap();
            let said = String::from_utf8(ended.stderr).unwrap();
            assert!(ended.status.success() && said.contains("sample, line 2: "), "{said}");
            assert_eq!(said.matches(warning).count(), warnings, "{said}");
        }
    }
}

#[test]
fn scored_games_are_listed() {
    let listed = inspect("# plywire scored games, format 1\n1-0 1 0 AAAA\n1-0 2 0 AAAA\n");
    assert_eq!((&listed["games"][0]["moves"], &listed["skipped"][0]["line"]), (&json!(["b1a3"]), &json!(3)));
}

#[test]
fn a_dash_is_standard_input() {
    let input = std::fs::File::open(Folder::new().write("sample", PGN)).unwrap();
    let piped = plywire(&["inspect", "-", "--json"]).stdin(input).output().unwrap();
    assert_eq!(serde_json::from_slice::<Value>(&piped.stdout).unwrap(), inspect(PGN));
}

#[test]
fn what_is_skipped_is_listed_and_other_commands_warn_of_it() {
    let folder = Folder::new();
    let path = folder.write("suite.epd", format!("My suite\n{EPD}"));
    let skipped = json!([{"line": 1, "reason": "`My suite` is not a position"}]);
    assert_eq!(json(&["inspect", &path])["skipped"], skipped);
    assert!(text(&["inspect", &path]).ends_with("positions read: 1, skipped: 1\n"));
    let solving = plywire(&["solve", &path, "--depth", "1"]).output().unwrap();
    assert!(String::from_utf8_lossy(&solving.stderr).contains("suite.epd, line 1: `My suite`"));
}

#[test]
fn a_file_that_is_refused_halfway_prints_no_result() {
    let folder = Folder::new();
    folder.write("a.epd", format!("{EPD}a\0b"));
    folder.assert_refused("inspect a.epd --json", &["a.epd, line 2", "not a text"]);
    let machine = folder.write("m.toml", "[evaluation]\nweights = \"C:\\Users\\me\\weights.toml\"\n");
    assert_refused(&["inspect", &machine], &["line 2", "single quotes"]);
}
