//! Sweeps, audits, traces, synthesis and the published figures.

mod audit;
mod reproduce;
mod silicon;
mod sweep;
mod sweep_answers;
mod trace;
