//! The chip, as frames and its ledger show it. One program holds these tests, since each takes long to build.

#[path = "../common/mod.rs"]
mod common;

mod alpha_beta;
mod evaluation;
mod exchange;
mod frame_costs;
mod frames;
mod ledger;
mod link;
mod move_order;
mod network;
mod perft;
mod probe;
mod same_work;
mod stopping;
mod switch_costs;
