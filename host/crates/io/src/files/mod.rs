//! Outputs, and the work that resumes from them.
//!
//! A command claims each [`OutputFile`] before its work starts, and then writes it whole or as a [`Journal`].
//! [`Work::resume`] decides whether what is there already may be added to.

mod fingerprint;
pub mod folder;
pub mod journal;
mod lock;
mod output_file;
mod resume;
mod stream;

pub use fingerprint::Fingerprint;
pub use journal::Journal;
pub use output_file::OutputFile;
pub use resume::{Stamp, Stored, Work};
