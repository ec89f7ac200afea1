//! Positions, lines and units of a trace, in words.

use chipsim::{Board, Color, Square};
use search::{Machine, Part, SimTime, Trace, Track};
use shakmaty::{Chess, Move, Position};

use plywire_io::formats::moves;

/// The position after a move that the search has made, or after its null move.
pub fn after(position: &Chess, played: Option<Move>) -> Chess {
    let mut position = position.clone();
    match played {
        Some(m) => position.play_unchecked(m),
        None => position = position.swap_turn().expect("the search passes only where it may"),
    }
    position
}

/// A node's position, and the line to it in UCI's notation.
pub fn locate(trace: &Trace, root: &Chess, node: usize) -> (Chess, String) {
    let (mut position, mut line) = (root.clone(), Vec::new());
    for played in trace.line(node) {
        line.push(played.map_or_else(|| "0000".to_owned(), |m| moves::uci(&position, m)));
        position = after(&position, played);
    }
    (position, line.join(" "))
}

/// The first four fields of a FEN. A chip has no castling rights, and marks every double step.
pub fn chip_fen(board: &Board) -> String {
    let piece = |square: shakmaty::Square| {
        let (color, role) = board.piece_at(Square::new(square as usize))?;
        let color = shakmaty::Color::from_white(color == Color::White);
        Some((square, shakmaty::Role::ALL[role as usize].of(color)))
    };
    let mut placement = shakmaty::Board::empty();
    shakmaty::Square::ALL
        .into_iter()
        .filter_map(piece)
        .for_each(|(square, piece)| placement.set_piece_at(square, piece));
    let (turn, passed_rank) = if board.turn() == Color::White { ('w', 5) } else { ('b', 2) };
    let passed = board.passing_file().map(|file| Square::new(passed_rank * 8 + file).to_string());
    format!("{placement} {turn} - {}", passed.as_deref().unwrap_or("-"))
}

/// The tracks of one part of a machine, with their names.
pub fn tracks(machine: &Machine, part: Part) -> impl Iterator<Item = (Track, String)> + use<> {
    let count = part.units(machine) as usize;
    let track = match part {
        Part::Host => Track::Host,
        Part::Link => Track::Link,
        Part::Chip => Track::Chip,
    };
    let return_lanes = if part == Part::Link && machine.link.duplex { count } else { 0 };
    let units = (0..count).map(move |unit| (track(unit), format!("{} {unit}", part.name())));
    units.chain((0..return_lanes).map(move |link| (track(count + link), format!("link {link}, return"))))
}

/// Viewers count whole nanoseconds. Rounding both ends of a span, not its length, keeps neighbours apart.
pub fn nanoseconds(time: SimTime) -> u64 {
    (time.seconds() * 1e9).round() as u64
}
