//! The one interface that every model of a chip stands behind: frames in, frames out.

use crate::clock::{Counters, Cycles, Supervisor};
use crate::frame::Frame;

/// Why a model of a chip cannot go on. A bad frame is no such cause: its answer is a [refusal](Frame::of_refusal).
pub type ChipFailure = Box<dyn std::error::Error + Send + Sync>;

/// The frame that answers another, if any does.
pub type Answer = Result<Option<Frame>, ChipFailure>;

/// A chip as its pins see it, with the instruments that count its work.
///
/// [`Chip`](crate::Chip) and [`VerilatedChip`](crate::rtl::VerilatedChip) implement it.
/// [`Backend::Custom`](crate::Backend::Custom) puts one of your own under a search, and `examples/soft_core`
/// writes one from nothing. A search repeats only if the answers depend on nothing but the frames so far.
///
/// ```
/// use chipsim::{Chip, ChipModel, FrameError, Model, Request, Settings};
///
/// let mut chip = Chip::new(Settings::default(), Model::Cells);
/// let answer = chip.answer(&Request::Unmake.encode(), &mut |_| true)?;
/// assert_eq!(answer.and_then(|frame| frame.refusal()), Some(FrameError::Sequence));
/// assert_eq!(chip.take_counters().ledger.total().0, 2);
/// # Ok::<(), chipsim::ChipFailure>(())
/// ```
pub trait ChipModel: Send {
    /// Obeys a frame, and returns the frame that answers it, if any.
    ///
    /// A job that `supervisor` stops, or that reaches its cycle limit, ends as [cancelled](crate::Ending::Cancelled).
    ///
    /// # Errors
    /// If the model itself has failed.
    fn answer(&mut self, frame: &Frame, supervisor: Supervisor) -> Answer;

    /// Lets a cancel frame reach the pins in the given cycle of the last job. Returns the reply that the job
    /// then gives, or nothing if the frame does not cancel that job.
    ///
    /// Jobs are run ahead of simulated time, so the chip goes back to the job's start and runs it again. It
    /// keeps what it had learnt by that cycle, and the counters gain the work up to it.
    ///
    /// # Errors
    /// If the model itself has failed.
    fn cancel_at(&mut self, cancel: &Frame, cycle: Cycles, supervisor: Supervisor) -> Answer;

    /// The work since the counters were last emptied. A job adds the cycles and positions that its reply reports.
    fn counters(&mut self) -> &mut Counters;

    /// Reads the counters, and sets them to zero.
    fn take_counters(&mut self) -> Counters {
        std::mem::take(self.counters())
    }

    /// [`ChipModel::answer`] for a frame of one word, with the cycles that it took. A tester gets millions of
    /// them, so a model may have a faster way.
    ///
    /// # Errors
    /// If the model itself has failed.
    fn answer_word(&mut self, word: u64) -> Result<(Option<u64>, Cycles), ChipFailure> {
        let (answer, cycles) = timed(self, &Frame::of_word(word), &mut |_| true)?;
        Ok((answer.map(|answer| answer.0[0]), cycles))
    }
}

/// A chip's answer, and the cycles that it took.
#[inline]
pub(crate) fn timed(
    chip: &mut (impl ChipModel + ?Sized),
    frame: &Frame,
    supervisor: Supervisor,
) -> Result<(Option<Frame>, Cycles), ChipFailure> {
    let before = chip.counters().ledger.total();
    let answer = chip.answer(frame, supervisor)?;
    Ok((answer, Cycles(chip.counters().ledger.total().0 - before.0)))
}
