//! The program, run as a user runs it. These tests share one binary, since each binary costs a link.

mod audit;
mod book;
mod chances;
mod command_line;
mod common;
mod full_disk;
mod fuzz_seeds;
mod inspect;
mod keys;
mod machines;
mod match_engines;
mod matches;
mod network;
mod outputs;
mod reproduce;
mod runs;
mod signatures;
mod silicon;
mod solve;
mod stored_files;
mod sweep;
mod sweep_answers;
mod trace;
mod tuned_keys;
mod tuning;
mod uci;
