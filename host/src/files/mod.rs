//! Outputs, and the work that resumes from them.

mod fingerprint;
mod journal;
pub mod resume;

pub use fingerprint::Fingerprint;
pub use journal::Journal;
