//! The Verilog chip of a rack.

use super::{Design, VerilatedChip};
use crate::chip::{Answer, ChipModel};
use crate::clock::{Counters, Cycles, Supervisor};
use crate::frame::{Frame, Request};
use crate::settings::Settings;

/// The logic depends on the evaluation's kind and width, so the process starts with the first frame, which
/// tells them.
pub(crate) struct OnDemand {
    settings: Settings,
    chip: Option<VerilatedChip>,
    no_work: Counters,
}

impl OnDemand {
    pub fn new(settings: &Settings) -> OnDemand {
        OnDemand { settings: *settings, chip: None, no_work: Counters::default() }
    }
}

impl ChipModel for OnDemand {
    fn answer(&mut self, frame: &Frame, supervisor: Supervisor) -> Answer {
        if let Some(chip) = &mut self.chip {
            return chip.answer(frame, supervisor);
        }
        let width = match Request::decode(frame) {
            Ok(Request::LoadNetwork { width, .. }) => width.into(),
            _ => 0,
        };
        let chip = VerilatedChip::start(&Design::with_network_width(&self.settings, width)?)?;
        self.chip.insert(chip).answer(frame, supervisor)
    }

    fn cancel_at(&mut self, cancel: &Frame, cycle: Cycles, supervisor: Supervisor) -> Answer {
        self.chip.as_mut().map_or(Ok(None), |chip| chip.cancel_at(cancel, cycle, supervisor))
    }

    fn counters(&mut self) -> &mut Counters {
        self.chip.as_mut().map_or(&mut self.no_work, VerilatedChip::counters)
    }
}
