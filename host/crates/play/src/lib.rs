//! Playing chess: the player around a search, the UCI protocol, and games and matches.

pub mod games;
pub mod player;
pub mod uci;
