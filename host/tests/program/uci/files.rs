//! Books, endgame tables and the log.

use super::gui::Gui;
use crate::common::Folder;

/// A book whose one entry plays h2h4 in the starting position.
const BOOK: [u8; 16] = 0x463b_9618_1691_fc9c_03df_0001_0000_0000_u128.to_be_bytes();
/// The white rook is attacked, and every other piece is a king.
const ROOK_ENDING: &str = "8/8/8/4k3/3R4/8/8/7K w - - 0 1";

/// A Syzygy result table for king and rook against king, in the form that holds one value for each side to
/// move: the rook's side wins, unless the prober's own capture search finds that the rook hangs.
fn rook_table() -> Vec<u8> {
    let (magic, two_sides, order, pieces) = ([0x71, 0xe8, 0x23, 0x5d], 0x31, 0, [0x66, 0x44, 0xee]);
    let (always_win, always_loss) = ([0x80, 4], [0x80, 0]);
    let mut table = [&magic[..], &[two_sides, order], &pieces, &[0], &always_win, &always_loss].concat();
    table.resize(80, 0);
    table
}

#[test]
fn the_book_plays_only_when_asked_and_never_in_analysis() {
    let folder = Folder::new();
    let mut gui = Gui::new();
    gui.set("Book File", &folder.write("my  book.bin", BOOK));
    assert_eq!(gui.go("depth 3").last("depth"), Some(3));
    let answer = gui.set("OwnBook", "true").go("wtime 9000 btime 9000");
    assert_eq!(answer.lines, ["info string book move", "bestmove h2h4"]);
    gui.send("go ponder movetime 9").assert_still_thinking();
    assert_eq!(gui.send("ponderhit").answer().best, "h2h4");
    assert_eq!(gui.go("depth 2 searchmoves a2a3").best, "a2a3");
    gui.send("go infinite").until("depth 2");
    gui.send("stop").answer();
    assert_eq!(gui.opening("h2h4").go("depth 3").last("depth"), Some(3));
}

#[test]
fn the_built_in_book_opens_as_masters_do_and_a_seed_repeats_it() {
    let mut gui = Gui::with(&["--machine", "chiptest"]);
    gui.set("OwnBook", "true");
    let mut first_moves = || -> Vec<String> {
        let answers = (1..=12).map(|seed| gui.set("Seed", &seed.to_string()).go("depth 1"));
        answers
            .inspect(|answer| assert_eq!(answer.messages(), "book move"))
            .map(|answer| answer.best)
            .collect()
    };
    let moves = first_moves();
    assert_eq!(first_moves(), moves);
    assert!(["e2e4", "d2d4"].iter().all(|usual| moves.iter().any(|m| m == usual)), "{moves:?}");
}

#[test]
fn a_missing_or_damaged_book_gets_a_message_and_play_goes_on() {
    let folder = Folder::new();
    let mut gui = Gui::new();
    gui.set("OwnBook", "true");
    for path in [folder.path("absent.bin"), folder.write("cut.bin", &BOOK[..11]), folder.path("")] {
        assert!(gui.try_set("Book File", &path).contains(&path));
        assert_eq!(gui.go("depth 2").last("depth"), Some(2));
    }
    gui.set("Book File", &folder.write("shrinking.bin", BOOK));
    folder.write("shrinking.bin", "");
    assert!(gui.go("depth 2").messages().contains("the book is closed"));
}

#[test]
fn tables_decide_the_root_and_the_tree() {
    let folder = Folder::new();
    folder.write("KRvK.rtbw", rook_table());
    let mut gui = Gui::new();
    assert_eq!(gui.try_set("SyzygyPath", folder.path("")), "info string found 1 Syzygy files");
    assert!(gui.setup(ROOK_ENDING, "").go("depth 2").last("cp") > Some(20_000));
    assert_eq!(gui.go("depth 2 searchmoves h1h2").last("cp"), Some(0));
    let answer = gui.setup("8/8/8/k7/8/8/3n4/3R3K w - - 0 1", "").go("depth 8");
    assert!(answer.best == "d1d2" && answer.last("tbhits") > Some(0), "{answer:#?}");
    assert!(gui.set("SyzygyPath", "<empty>").setup(ROOK_ENDING, "").go("depth 2").last("cp") < Some(20_000));
}

#[test]
fn tables_yield_to_the_counter_and_their_folders_may_follow_a_space() {
    let folder = Folder::new();
    folder.write("KRvK.rtbw", rook_table());
    let folders = std::env::join_paths([String::new(), format!(" {}", folder.path(""))]).unwrap();
    let mut gui = Gui::with(&["--set", "search.retrograde=false"]);
    let said = gui.try_set("SyzygyPath", folders.display());
    assert_eq!(said, "info string found 1 Syzygy files");
    assert_eq!(gui.setup("8/8/8/3k4/8/8/8/KR6 w - - 96 90", "").go("depth 8").last("cp"), Some(0));
}

#[test]
fn missing_or_damaged_tables_get_a_message_and_play_goes_on() {
    let folder = Folder::new();
    folder.write("KQvK.rtbw", "cut short");
    folder.write("KRvK.rtbw", [7; 80]);
    let folders = std::env::join_paths([folder.path("absent"), folder.path("")]).unwrap();
    let mut gui = Gui::new();
    let said = gui.try_set("SyzygyPath", folders.display());
    assert!(said.contains("absent") && said.contains("KQvK.rtbw"), "{said}");
    let [first, second] = [(); 2].map(|()| gui.setup(ROOK_ENDING, "").go("depth 3"));
    assert!(first.messages().contains("KRvK: it is damaged") && first.best.starts_with("d4"), "{first:#?}");
    assert!(!second.messages().contains("damaged"));
}

#[test]
fn the_log_keeps_both_directions_and_what_it_held_before() {
    let folder = Folder::new();
    let mut gui = Gui::new();
    let best = gui.set("Debug Log File", &folder.write("two words.log", "earlier\n")).go("depth 1").best;
    gui.set("Debug Log File", "<empty>").ask("help");
    let log = folder.read("two words.log");
    assert!(log.starts_with("earlier\n") && log.contains(">> go depth 1\n"), "{log}");
    assert!(log.contains(&format!("<< bestmove {best}")) && !log.contains("help"), "{log}");
    assert!(gui.try_set("Debug Log File", folder.path("a/b")).contains("cannot write"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_closes_the_log_and_play_goes_on() {
    let mut gui = Gui::new();
    let said =
        gui.send("setoption name Debug Log File value /dev/full").go("depth 2").messages() + &gui.ask("");
    assert_eq!(said.matches("the log is closed").count(), 1, "{said}");
}
