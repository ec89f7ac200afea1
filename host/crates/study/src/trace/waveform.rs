//! One job clock by clock, as a Value Change Dump that GTKWave opens.

use std::io::{self, Write};

use anyhow::Result;
use chipsim::{Cycles, Signals, State};
use search::Trace;
use serde::Serialize;
use shakmaty::Chess;
use vcd::{IdCode, TimescaleUnit, VarType, Writer};

use super::Request;
use super::notation::{chip_fen, locate};
use plywire_io::formats::fen;
use plywire_io::output::FORMAT;

/// What a waveform holds.
#[derive(Serialize)]
pub struct Waveform {
    pub job: usize,
    pub chip: usize,
    /// The clocks in the file.
    pub clocks: u64,
    pub cut_short: bool,
    /// The ledger of the whole job.
    pub cycles: serde_json::Value,
}

/// A register's name, type and width, and how to read it.
type Register = (&'static str, VarType, u32, fn(&Signals) -> u64);

const REGISTERS: [Register; 8] = [
    ("state", VarType::Reg, 8, |signals| signals.state as u64),
    ("victim", VarType::Reg, 6, |signals| signals.victim.index() as u64),
    ("aggressor", VarType::Reg, 6, |signals| signals.aggressor.index() as u64),
    ("mask", VarType::Reg, 64, |signals| signals.mask),
    ("ply", VarType::Reg, 8, |signals| signals.ply as u64),
    ("score", VarType::Integer, 32, |signals| signals.score.0 as u64),
    ("alpha", VarType::Integer, 32, |signals| signals.alpha.0 as u64),
    ("beta", VarType::Integer, 32, |signals| signals.beta.0 as u64),
];

/// The first registers again, in words.
type Caption = (&'static str, fn(&Signals) -> String);

const CAPTIONS: [Caption; 3] = [
    ("state_name", |signals| signals.state.name().to_owned()),
    ("victim_name", |signals| signals.victim.to_string()),
    ("aggressor_name", |signals| signals.aggressor.to_string()),
];

pub fn write(
    file: &mut dyn Write,
    trace: &Trace,
    root: &Chess,
    job: usize,
    clock_mhz: f64,
    request: &Request,
) -> Result<Waveform> {
    let traced = &trace.jobs[job];
    let (chip, total) = (traced.chip, traced.reply.cycles.0);
    let cut_short = total > request.max_cycles;
    let mut about = format!("Plywire waveform, format {FORMAT}: job {job} on chip {chip}, {total} clocks");
    if cut_short {
        about += &format!(", cut short after {}", request.max_cycles);
    }
    let job_fen = fen::write(&locate(trace, root, traced.node).0);
    let mut dump = Dump::start(file, &format!("{about}. FEN: {job_fen}"), job_fen, clock_mhz)?;
    let mut written = Ok(());
    let ledger = trace.replay(job, request.model, &mut |signals, Cycles(cycles)| {
        if written.is_ok() {
            written = dump.hold(signals, cycles.min(request.max_cycles - dump.clocks));
        }
    })?;
    written?;
    dump.stamp(2 * dump.clocks)?;
    let cycles = State::ALL.iter().map(|&state| (state.name(), ledger[state].0)).collect();
    Ok(Waveform { job, chip, clocks: dump.clocks, cut_short, cycles })
}

struct Dump<'a> {
    writer: Writer<&'a mut dyn Write>,
    half_period_ps: f64,
    clock: IdCode,
    registers: Vec<IdCode>,
    captions: Vec<IdCode>,
    board: IdCode,
    job_fen: (IdCode, String),
    shown: Option<Signals>,
    clocks: u64,
}

impl<'a> Dump<'a> {
    fn start(file: &'a mut dyn Write, about: &str, job_fen: String, clock_mhz: f64) -> io::Result<Dump<'a>> {
        let mut writer = Writer::new(file);
        let states: Vec<_> =
            State::ALL.iter().map(|&state| format!("{}={}", state as u8, state.name())).collect();
        writer.comment(&format!("{about}. States: {}", states.join(" ")))?;
        writer.timescale(1, TimescaleUnit::PS)?;
        writer.add_module("chip")?;
        let clock = writer.add_wire(1, "clock")?;
        let registers =
            REGISTERS.iter().map(|&(name, kind, width, _)| writer.add_var(kind, width, name, None));
        let registers = registers.collect::<io::Result<_>>()?;
        let captions = CAPTIONS.iter().map(|(name, _)| writer.add_var(VarType::String, 1, name, None));
        let captions = captions.collect::<io::Result<_>>()?;
        let board = writer.add_var(VarType::String, 1, "board", None)?;
        let job_fen = (writer.add_var(VarType::String, 1, "job_fen", None)?, job_fen);
        writer.upscope()?;
        writer.enddefinitions()?;
        Ok(Dump {
            writer,
            half_period_ps: 0.5e6 / clock_mhz,
            clock,
            registers,
            captions,
            board,
            job_fen,
            shown: None,
            clocks: 0,
        })
    }

    /// Registers change on the clock's rising edge, and hold for so many cycles.
    fn hold(&mut self, signals: &Signals, cycles: u64) -> io::Result<()> {
        for _ in 0..cycles {
            self.stamp(2 * self.clocks)?;
            self.writer.change_scalar(self.clock, true)?;
            self.show(signals)?;
            self.stamp(2 * self.clocks + 1)?;
            self.writer.change_scalar(self.clock, false)?;
            self.clocks += 1;
        }
        Ok(())
    }

    fn stamp(&mut self, half_periods: u64) -> io::Result<()> {
        self.writer.timestamp((half_periods as f64 * self.half_period_ps).round() as u64)
    }

    fn show(&mut self, signals: &Signals) -> io::Result<()> {
        for (index, &(_, _, width, read)) in REGISTERS.iter().enumerate() {
            let value = read(signals);
            if self.shown.as_ref().map(read) == Some(value) {
                continue;
            }
            // A reader fills a short vector with zeros on the left.
            let bits = (u64::BITS - value.leading_zeros()).clamp(1, width);
            self.writer.change_vector(
                self.registers[index],
                (0..bits).rev().map(|bit| (value >> bit & 1 == 1).into()),
            )?;
            if let Some((_, caption)) = CAPTIONS.get(index) {
                self.writer.change_string(self.captions[index], &caption(signals))?;
            }
        }
        // A space would end the value.
        if self.shown.is_none() {
            self.writer.change_string(self.job_fen.0, &self.job_fen.1.replace(' ', "_"))?;
        }
        if let Some(board) =
            signals.board.filter(|_| self.shown.and_then(|shown| shown.board) != signals.board)
        {
            self.writer.change_string(self.board, &chip_fen(&board).replace(' ', "_"))?;
        }
        self.shown = Some(*signals);
        Ok(())
    }
}
