//! Commands that search with one machine, and measure it.

pub mod agree;
pub mod analyse;
pub mod bench;
pub mod perft;
pub mod reproduce;
pub mod scaling;
