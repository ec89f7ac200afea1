//! The error of every reader of machines, weights and networks.

use std::fmt::Display;

/// Why a name, a text or some bytes gave no machine, weights or network.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct LoadError(String);

impl LoadError {
    pub(crate) fn new(cause: impl Display) -> LoadError {
        LoadError(cause.to_string())
    }
}

/// Returns a [`LoadError`] with a formatted cause.
macro_rules! refuse {
    ($($cause:tt)*) => { return Err($crate::load_error::LoadError::new(format_args!($($cause)*))) };
}
pub(crate) use refuse;

/// The line of a byte of a text, from 1.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}
