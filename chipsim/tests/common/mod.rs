//! Positions from an independent rules library, and chips to run them on.

// Each test program uses only some of these.
#![allow(dead_code)]

pub mod strategies;

use chipsim::evaluation::Tables;
use chipsim::{Board, Chip, ChipModel, Color, Job, Model, MoveCode, Reply, Request, Role, Settings, Square};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Move, Position};

pub const MODELS: [Model; 2] = [Model::Fast, Model::Cells];
pub const MIDDLEGAME: &str = "r1b2rk1/2q1bppp/p1np1n2/1p2p3/3PP3/5N1P/PPBN1PP1/R1BQR1K1 w - - 1 14";

/// Random games start from these, so that promotions, en passant, pins and mates all come up.
const STARTS: [&str; 6] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1",
    MIDDLEGAME,
    "1n4r1/P1P2P1p/4k3/8/8/4K3/p2p2pP/1R4N1 w - - 0 1",
    "8/p1p1p1p1/8/KP1P1P1r/Rp1p1p1k/8/P1P1P1P1/8 w - - 0 1",
    "6k1/5ppp/8/3q4/3Q4/8/5PPP/R5K1 b - - 0 1",
    "7k/8/5KQ1/8/8/8/8/8 w - - 0 1",
];

pub fn position(fen: &str) -> Chess {
    fen.parse::<Fen>().unwrap().into_position(CastlingMode::Standard).unwrap()
}

pub fn fen(position: &Chess) -> String {
    Fen::from_position(position, EnPassantMode::Always).to_string()
}

/// The end of a random game. It has no castling rights.
pub fn random_position(seed: u64) -> Chess {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut position = position(STARTS[random.random_range(0..STARTS.len())]);
    let longest = if random.random() { 6 } else { 80 };
    for _ in 0..random.random_range(0..longest) {
        let moves = position.legal_moves();
        if !moves.is_empty() {
            position.play_unchecked(moves[random.random_range(0..moves.len())]);
        }
    }
    position
}

pub fn board(position: &Chess) -> Board {
    let pieces = position.board();
    let planes = shakmaty::Role::ALL.map(|role| pieces.by_role(role).0);
    let turn = position.turn().fold_wb(Color::White, Color::Black);
    let passing_file = position.ep_square(EnPassantMode::Always).map(|square| usize::from(square.file()));
    Board::new(planes, pieces.black().0, turn, passing_file).unwrap()
}

pub fn code(m: Move) -> MoveCode {
    let square = |square: shakmaty::Square| Square::new(square.into());
    let promotion = m.promotion().map(|role| Role::ALL[usize::from(role) - 1]);
    MoveCode::new(square(m.from().unwrap()), square(m.to()), promotion)
}

/// Material, with a little noise in every entry so that each term and the phase count.
pub fn noisy_tables() -> Tables {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut tables = Tables::material();
    for value in tables.entries_mut().as_flattened_mut() {
        *value += random.random_range(-12..=12);
    }
    tables
}

/// A new chip, with its tables loaded by frames.
pub fn chip(settings: Settings, model: Model, tables: &Tables) -> Chip {
    let mut chip = Chip::new(settings, model);
    for request in Request::load_tables(tables) {
        tell(&mut chip, request);
    }
    chip.take_counters();
    chip
}

/// Sends a request that has no answer.
pub fn tell(chip: &mut Chip, request: Request) {
    assert_eq!(chip.receive(&request.encode(), &mut |_| true), Ok(None));
}

/// Sends a job as a frame, and reads the reply.
pub fn run(chip: &mut Chip, job: Job) -> Reply {
    Reply::decode(&chip.receive(&Request::Job(job).encode(), &mut |_| true).unwrap().unwrap()).unwrap()
}

/// The moves that the generator gives on its tester, in its order.
pub fn moves(chip: &mut Chip, position: &Chess, captures_only: bool) -> Vec<MoveCode> {
    tell(chip, Request::SetPosition { board: board(position), is_root: true });
    let mut after = MoveCode::NONE;
    let next = || {
        let answer = chip.receive(&Request::NextMove { after, captures_only }.encode(), &mut |_| true);
        after = answer.unwrap().unwrap().to_move().unwrap().0;
        (after != MoveCode::NONE).then_some(after)
    };
    // No position has this many moves, so a generator that goes round fails its test and does not hang it.
    std::iter::from_fn(next).take(256).collect()
}

/// Whether the capture search tries a move.
pub fn is_tactical(m: Move) -> bool {
    m.promotion().map_or(m.is_capture(), |role| role == shakmaty::Role::Queen)
}
