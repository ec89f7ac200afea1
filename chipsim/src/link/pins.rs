//! The one interface that every model of a chip stands behind: frames in, frames out.

use super::LinkError;
use super::work::Work;
use crate::{Chip, Counters, Cycles, Frame};

/// Is told a running job's cycles now and then, and stops it by returning false.
pub(crate) type Supervisor<'a> = &'a mut dyn FnMut(Cycles) -> bool;

/// A chip as its pins see it, with the instruments that count its work.
pub(crate) trait Pins: Send {
    /// Obeys a frame, and returns the answer if there is one.
    fn answer(&mut self, frame: &Frame, supervisor: Supervisor) -> Result<Option<Frame>, LinkError>;

    /// As [`Pins::answer`] for a frame of one word, with the cycles that it took. No longer frame answers one.
    fn answer_word(&mut self, word: u64) -> Result<(Option<u64>, Cycles), LinkError> {
        let before = self.cycles();
        let answer = self.answer(&Frame::of_word(word), &mut |_| true)?;
        Ok((answer.map(|answer| answer.0[0]), Cycles(self.cycles().0 - before.0)))
    }

    /// Goes back to the start of the last job, and runs it with `cancel` reaching the pins in that cycle.
    fn cancel_at(
        &mut self,
        cancel: &Frame,
        cycle: Cycles,
        supervisor: Supervisor,
    ) -> Result<Option<Frame>, LinkError>;

    /// The cycles since the counters were last taken.
    fn cycles(&self) -> Cycles;

    /// Reads the counters, and sets them to zero.
    fn take_counters(&mut self) -> Result<Counters, LinkError>;

    /// The same, for counters that hold one frame's work alone.
    fn take_work(&mut self, work: &mut Work) -> Result<(), LinkError> {
        work.take_from(&mut self.take_counters()?);
        Ok(())
    }
}

impl Pins for Chip {
    #[inline]
    fn answer(&mut self, frame: &Frame, supervisor: Supervisor) -> Result<Option<Frame>, LinkError> {
        Ok(Chip::answer(self, frame, supervisor))
    }

    fn cancel_at(
        &mut self,
        cancel: &Frame,
        cycle: Cycles,
        supervisor: Supervisor,
    ) -> Result<Option<Frame>, LinkError> {
        Ok(Chip::cancel_at(self, cancel, cycle, supervisor))
    }

    fn answer_word(&mut self, word: u64) -> Result<(Option<u64>, Cycles), LinkError> {
        Ok(Chip::answer_word(self, word))
    }

    fn take_work(&mut self, work: &mut Work) -> Result<(), LinkError> {
        work.take_from(self.counters());
        Ok(())
    }

    fn cycles(&self) -> Cycles {
        Chip::cycles(self)
    }

    fn take_counters(&mut self) -> Result<Counters, LinkError> {
        Ok(Chip::take_counters(self))
    }
}

/// Gives a chip the frames of a load, and returns the cycles that each took.
pub(super) fn load(chip: &mut dyn Pins, frames: &[Frame]) -> Result<Vec<Cycles>, LinkError> {
    let obey = |frame| {
        let before = chip.cycles();
        match chip.answer(frame, &mut |_| true)?.and_then(|answer| answer.refusal()) {
            Some(cause) => Err(cause.into()),
            None => Ok(Cycles(chip.cycles().0 - before.0)),
        }
    };
    frames.iter().map(obey).collect()
}
