//! Commands that make data, and learn from it.

pub mod book;
pub mod chances;
pub mod extract;
pub mod selfplay;
pub mod tune;
