//! Perft on `shakmaty`, doing the chip's work: every move is made, also on the last ply.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, Position};

use crate::Work;

/// Counts the lines of some length from a position, and times the count.
pub fn shakmaty_perft(fen: &str, depth: u32) -> Result<Work> {
    let position: Chess = fen.parse::<Fen>()?.into_position(CastlingMode::Standard)?;
    let start = Instant::now();
    let lines = count(&position, depth);
    Ok(Work { positions: lines as f64, seconds: start.elapsed().as_secs_f64() })
}

fn count(position: &Chess, depth: u32) -> u64 {
    let mut lines = 0;
    for &m in &position.legal_moves() {
        let mut child = position.clone();
        child.play_unchecked(m);
        // Without this the compiler would see that the last move need not be made.
        let child = black_box(&child);
        lines += if depth > 1 { count(child, depth - 1) } else { 1 };
    }
    lines
}
