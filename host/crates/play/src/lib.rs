//! Playing chess: the player around a search, the UCI protocol, games and matches, and their annotation.

pub mod annotate;
pub mod games;
pub mod player;
pub mod uci;
