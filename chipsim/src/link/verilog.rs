//! The Verilog chip behind the pins.

use super::pins::{Pins, Supervisor};
use super::{LinkError, Simulator};
use crate::evaluation::Evaluation;
use crate::rtl::{Design, RtlError, Unbuildable, VerilatedChip};
use crate::{Counters, Cycles, Frame, Request, Settings};

/// Each is a process with three pipes, and systems often allow a program 1,024 open files.
const MOST_CHIPS: usize = 256;

/// The logic depends on the evaluation's kind and width, so the process starts with the first frame, which
/// tells them.
pub(super) struct Verilog {
    settings: Settings,
    chip: Option<VerilatedChip>,
}

impl Verilog {
    pub fn new(settings: &Settings) -> Verilog {
        Verilog { settings: *settings, chip: None }
    }

    fn start(&self, first: &Frame) -> Result<VerilatedChip, RtlError> {
        let width = match Request::decode(first) {
            Ok(Request::LoadNetwork { width, .. }) => width.into(),
            _ => 0,
        };
        VerilatedChip::start(&Design::with_network_width(&self.settings, width)?)
    }
}

impl Pins for Verilog {
    fn answer(&mut self, frame: &Frame, supervisor: Supervisor) -> Result<Option<Frame>, LinkError> {
        let chip = match self.chip.take() {
            Some(chip) => chip,
            None => self.start(frame)?,
        };
        Ok(self.chip.insert(chip).answer(frame, supervisor)?)
    }

    fn cancel_at(
        &mut self,
        cancel: &Frame,
        cycle: Cycles,
        supervisor: Supervisor,
    ) -> Result<Option<Frame>, LinkError> {
        Ok(self.chip.as_mut().map_or(Ok(None), |chip| chip.cancel_at(cancel, cycle, supervisor))?)
    }

    fn cycles(&self) -> Cycles {
        self.chip.as_ref().map_or(Cycles(0), |chip| chip.counters().ledger.total())
    }

    fn take_counters(&mut self) -> Result<Counters, LinkError> {
        Ok(self.chip.as_mut().map(VerilatedChip::take_counters).unwrap_or_default())
    }
}

impl Simulator {
    /// Does what would otherwise delay or end the first search of so many chips: for the Verilog chip, it
    /// checks and compiles the design.
    ///
    /// # Errors
    /// If the Verilog chip cannot be these chips, or cannot be compiled.
    pub fn prepare(
        &self,
        chips: usize,
        settings: &Settings,
        evaluation: &Evaluation,
    ) -> Result<(), RtlError> {
        if !self.rtl || chips == 0 {
            return Ok(());
        }
        if chips > MOST_CHIPS {
            let reason = format!("each chip is a process, and at most {MOST_CHIPS} are started");
            return Err(Unbuildable::new("chip.count", reason).into());
        }
        Design::new(settings, evaluation)?.compile().map(drop)
    }
}
