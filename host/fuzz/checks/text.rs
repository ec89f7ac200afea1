//! The readers of text.

use std::io::Cursor;

use search::{Game, Machine, Value};
use shakmaty::san::San;
use shakmaty::{CastlingMode, Chess, Position};

use play::uci::command::Command;
use play::uci::position::read_game;
use play::uci::recipe::split_settings;
use plywire_io::formats::text::Lines;
use plywire_io::formats::{epd, fen, moves, pgn};

/// Lines from a GUI. They are read and not obeyed, so no option opens a file.
pub fn uci(bytes: &[u8]) {
    let (mut game, mut castling) = (Game::default(), CastlingMode::Standard);
    for command in String::from_utf8_lossy(bytes).lines().filter_map(Command::parse) {
        match command {
            Command::Position { start, moves } => {
                game = read_game(&start, &moves, castling).unwrap_or(game);
                assert_playable(game.position());
            }
            Command::Go(go) => {
                let (request, _) = go.request(game.position());
                assert!(request.root_moves.iter().all(|&root_move| game.position().is_legal(root_move)));
            }
            Command::SetOption { value, .. } => {
                castling = CastlingMode::from_chess960(value == "true");
                for (key, value) in split_settings(&value).iter().filter_map(|pair| pair.split_once('=')) {
                    let _refusal = Machine::default().set(key.trim(), &Value::Text(value.trim().to_owned()));
                }
            }
            _ => {}
        }
    }
}

/// An EPD file.
pub fn epd(bytes: &[u8]) {
    for record in epd::read(lines(bytes)).flatten().flatten() {
        let position = &record.position;
        assert_playable(position);
        let written = fen::write(position);
        assert_eq!(fen::write(&fen::parse(&written).expect("our FEN is read")), written);
        for &listed in record.best_moves.iter().chain(&record.avoid_moves) {
            for spelling in [San::from_move(position, listed).to_string(), moves::uci(position, listed)] {
                assert_eq!(moves::parse(position, &spelling).ok(), Some(listed), "{spelling} in {written}");
            }
        }
    }
}

/// A PGN file.
pub fn pgn(bytes: &[u8]) {
    for game in pgn::Reader::new(lines(bytes)).flatten().flatten() {
        assert!(game.plies().all(|(position, played)| position.is_legal(played)));
        assert_playable(&game.end);
        assert!(game.variations().iter().flatten().all(|(_, position, played)| position.is_legal(*played)));
    }
}

/// A file of linear weights.
pub fn weights(bytes: &[u8]) {
    let Ok(weights) = lines(bytes).into_string().and_then(|text| Ok(search::weights::Weights::parse(&text)?))
    else {
        return;
    };
    let again = search::weights::Weights::parse(&weights.to_toml("")).expect("our weights are read");
    assert_eq!(again.tables(), weights.rounded().tables());
}

fn lines(bytes: &[u8]) -> Lines {
    Lines::new("input", Cursor::new(bytes.to_vec()))
}

/// The chip takes the position and each that follows, and no move leaves its king in check.
fn assert_playable(position: &Chess) {
    search::chip_board(position);
    for legal in position.legal_moves() {
        let mut after = position.clone();
        after.play_unchecked(legal);
        search::chip_board(&after);
        let (board, mover) = (after.board(), position.turn());
        let king = board.king_of(mover).expect("a king is never lost");
        assert!(board.attacks_to(king, !mover, board.occupied()).is_empty(), "{}", fen::write(position));
    }
}
