//! One chip of a rack, with all that a thread needs to run it.

use std::sync::Arc;

use super::pins::Pins;
use super::verilog::Verilog;
use super::work::Work;
use super::{Interrupt, LinkError, Progress, Simulator};
use crate::{Chip, Memory, Settings};

/// What sits in a socket.
pub(super) enum Occupant {
    Whole(Box<dyn Pins>),
    /// All that tells one of many like chips from the others. The thread that runs it lends it the rest, so a
    /// thousand chips need only as many copies of the evaluation as there are threads.
    Memory(Box<Memory>),
}

pub(super) struct Socket {
    pub number: usize,
    pub occupant: Occupant,
    /// The work of the last frame that was run ahead.
    pub work: Work,
    pub progress: Arc<Progress>,
    pub interrupt: Interrupt,
}

impl Socket {
    /// Builds chip `number` of `count`. This is where a model of the chip is chosen.
    pub fn new(number: usize, count: usize, settings: &Settings, simulator: Simulator) -> Box<Socket> {
        let occupant = match count {
            _ if simulator.rtl => Occupant::Whole(Box::new(Verilog::new(settings))),
            1 => Occupant::Whole(Box::new(Chip::new(*settings, simulator.model))),
            _ => Occupant::Memory(Memory::for_chip(settings)),
        };
        Box::new(Socket {
            number,
            occupant,
            work: Work::default(),
            progress: Arc::new(Progress::new()),
            interrupt: Interrupt::default(),
        })
    }
}

impl Occupant {
    pub fn borrows_logic(&self) -> bool {
        matches!(self, Occupant::Memory(_))
    }

    /// Lets `work` drive the chip's pins. `logic` is what the present thread has to lend.
    pub fn drive<T>(
        &mut self,
        logic: Option<&mut Chip>,
        work: impl FnOnce(&mut dyn Pins) -> Result<T, LinkError>,
    ) -> Result<T, LinkError> {
        match self {
            Occupant::Whole(chip) => work(chip.as_mut()),
            Occupant::Memory(memory) => {
                let chip = logic.expect("every thread of a rack of like chips has logic to lend");
                chip.swap_memory(memory);
                let result = work(chip);
                chip.swap_memory(memory);
                result
            }
        }
    }
}
