//! The positions that are searched when the user gives none.

use anyhow::Result;
use search::Game;

use plywire_io::formats::fen;
use plywire_io::formats::positions::Named;

const MIDDLEGAMES: usize = 6;

/// Six middlegames out of main-line openings, three of them with castling rights, and two endings.
/// Changing one moves every signature and every figure in the docs.
const FENS: [&str; 8] = [
    // Ruy Lopez, Chigorin.
    "r1b2rk1/2q1bppp/p1np1n2/1p2p3/3PP3/5N1P/PPBN1PP1/R1BQR1K1 w - - 1 14",
    // Queen's Gambit, Exchange.
    "r1bqr1k1/pp1nbppp/2p2n2/3p2B1/3P4/2NBP3/PPQ1NPPP/R3K2R w KQ - 7 10",
    // Sicilian, English Attack.
    "r2qk2r/3nbppp/p2pbn2/1p2p3/4P1P1/1NN1BP2/PPPQ3P/R3KB1R w KQkq - 0 11",
    // King's Indian, Mar del Plata.
    "r1bq1rk1/pppnn1bp/3p4/3Pp1p1/2P1Pp2/2NN1P2/PP2BBPP/R2Q1RK1 b - - 1 13",
    // An isolated queen's pawn.
    "r2qr1k1/pb2bp1p/1pn1pnpB/8/3P4/P1NQ1N2/1PB2PPP/3RR1K1 b - - 3 15",
    // French, Winawer.
    "r3k2r/pp1bnppp/2n1p3/q2pP3/P1pP4/2P2N2/2PBBPPP/R2QK2R w KQkq - 0 11",
    // The Berlin ending.
    "r3k3/ppp1bpp1/2p1b2r/4PnNp/5B2/2N4P/PPP2PP1/3R1RK1 w - - 6 14",
    // Rook and knight against rook and bishop.
    "3r2k1/p4pp1/1p2b2p/2p5/2P2P2/1PN3P1/P4K1P/4R3 w - - 0 28",
];

/// All the built-in positions.
pub fn built_in() -> Result<Vec<Game>> {
    FENS.iter().map(|text| Ok(Game::new(fen::parse(text)?))).collect()
}

/// The same, with names.
pub fn named() -> Result<Vec<Named>> {
    Ok((1..)
        .zip(built_in()?)
        .map(|(number, game)| Named { id: format!("built-in {number}"), game })
        .collect())
}

/// The built-in middlegames.
pub fn middlegames() -> Result<Vec<Game>> {
    Ok(built_in()?.into_iter().take(MIDDLEGAMES).collect())
}
