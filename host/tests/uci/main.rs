//! The engine as a GUI sees it.

mod clocks;
#[path = "../common/mod.rs"]
mod common;
mod files;
mod gui;
mod options;
mod positions;
mod protocol;
mod rules;
mod searches;
