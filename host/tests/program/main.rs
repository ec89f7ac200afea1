//! The program, run as a user runs it. These tests share one binary, since each binary costs a link.

mod annotate;
mod command_line;
mod common;
mod full_disk;
mod fuzz_seeds;
mod inspect;
mod keys;
mod machines;
mod manual;
mod match_engines;
mod matches;
mod outputs;
mod play;
mod runs;
mod signatures;
mod solve;
mod stored_files;
mod studies;
mod training;
mod uci;
