//! Outputs, and the work that resumes from them.
//!
//! A command claims each [`OutputFile`] before its work starts, and then writes it whole or as a [`Journal`].

mod fingerprint;
pub mod folder;
mod journal;
mod lock;
mod output_file;
pub mod resume;

pub use fingerprint::Fingerprint;
pub use journal::Journal;
pub use output_file::OutputFile;
