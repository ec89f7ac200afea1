//! The generator gives every legal move once: dearest victim first, and for each the cheapest aggressor.

use std::cmp::Reverse;

use crate::common::{MODELS, board, chip, code, fen, is_tactical, moves, position, random_position};
use chipsim::evaluation::Tables;
use chipsim::{Chip, Depth, Job, Model, MoveCode, Settings, State, Window};
use shakmaty::{Move, Position};

#[test]
fn a_small_position_in_full() {
    let position = position("7k/1P6/8/2q1p3/3P4/1N6/8/K7 w - - 0 1");
    let captures = "d4c5 b3c5 d4e5 b7b8q b7b8r b7b8b b7b8n";
    let from_the_centre_outwards = "d4d5 a1b2 b3d2 a1b1 b3c1 a1a2 b3a5";
    for model in MODELS {
        let given = moves(&mut Chip::new(Settings::default(), model), &position, false);
        let given: Vec<String> = given.iter().map(MoveCode::to_string).collect();
        assert_eq!(given.join(" "), format!("{captures} {from_the_centre_outwards}"));
    }
}

#[test]
fn four_losing_captures_come_last_and_a_fifth_in_its_turn() {
    // The queen can take five guarded pawns and a loose one.
    let position = position("7k/8/2pp4/2ppp3/1p1Q2p1/2p5/8/7K w - - 0 1");
    let mut settings = Settings::default();
    settings.switches.exchange_ordering = true;
    let (job, mut made) = (Job::new(board(&position), Depth(1), Window::FULL), Vec::new());
    chip(settings, Model::Fast, &Tables::material()).watch(&job, &mut |signals, _| {
        if signals.state == State::Make && signals.ply == 0 {
            made.push(signals.subject.to_string());
        }
    });
    assert_eq!(made.len(), position.legal_moves().len());
    assert_eq!(made[..2], ["d4b4", "d4g4"]);
    assert_eq!(made[made.len() - 4..], ["d4d5", "d4e5", "d4c3", "d4c5"]);
}

#[test]
fn random_positions() {
    let mut chip = Chip::new(Settings::default(), Model::Fast);
    for position in (0..1000).map(random_position) {
        let legal = position.legal_moves();
        let given = moves(&mut chip, &position, false);
        let places =
            legal.iter().map(|&m| given.iter().position(|&given| given == code(m)).map(|place| (place, m)));
        let mut placed: Vec<(usize, Move)> = places.collect::<Option<_>>().unwrap_or_default();
        assert_eq!((placed.len(), given.len()), (legal.len(), legal.len()), "{}", fen(&position));
        placed.sort_by_key(|&(place, _)| place);
        let in_order: Vec<Move> = placed.into_iter().map(|(_, m)| m).collect();

        assert!(in_order.is_sorted_by_key(|m| Reverse(m.capture())), "{}", fen(&position));
        for same_victim in in_order.chunk_by(|a, b| (a.to(), a.capture()) == (b.to(), b.capture())) {
            assert!(same_victim.is_sorted_by_key(|m| m.role()), "{}", fen(&position));
        }
        let tactical: Vec<MoveCode> = in_order.into_iter().filter(|&m| is_tactical(m)).map(code).collect();
        assert_eq!(moves(&mut chip, &position, true), tactical, "{}", fen(&position));
    }
}
