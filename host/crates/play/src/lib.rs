//! Playing chess: the player around a search, the UCI protocol, games and matches, and their annotation.

pub mod analysis;
pub mod annotate;
pub mod games;
pub mod player;
pub mod terminal;
pub mod uci;
