//! Commands that play.

pub mod annotate;
pub mod contest;
pub mod play_game;
pub mod play_match;
pub mod solve;
pub mod speak_uci;
