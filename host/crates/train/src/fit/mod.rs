//! The linear algebra that the tuners share.

mod least_squares;
mod vector;

pub use least_squares::{Freedom, Normal};
pub use vector::{Row, Vector};
