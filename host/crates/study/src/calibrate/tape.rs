//! A chip that records its answers and then gives them again at once, so that only the host's time is left.

use std::sync::Arc;

use chipsim::{
    Answer, Backend, Board, Chip, ChipModel, Counters, Cycles, Frame, Model, Request, Settings, Simulator,
    Supervisor,
};
use parking_lot::Mutex;

#[derive(Default)]
struct Reel {
    /// Each frame with its answer.
    exchanges: Vec<(Frame, Option<Frame>)>,
    /// At the end of the reel the chip itself answers.
    next: usize,
}

#[derive(Clone, Default)]
pub struct Tape(Arc<Mutex<Reel>>);

struct TapedChip {
    chip: Chip,
    tape: Tape,
}

impl Tape {
    /// For a machine of one chip with one job at a time.
    pub fn simulator(&self) -> Simulator {
        let tape = self.clone();
        let build = move |settings: &Settings, _| {
            Ok(Box::new(TapedChip { chip: Chip::new(*settings, Model::Fast), tape: tape.clone() }) as _)
        };
        Simulator::new(Backend::Custom(Box::leak(Box::new(build))), 0)
    }

    /// The next search is recorded.
    pub fn erase(&self) {
        *self.0.lock() = Reel::default();
    }

    /// The next search must be the recorded one.
    pub fn rewind(&self) {
        self.0.lock().next = 0;
    }

    /// The boards of the recorded jobs, in the order of the search.
    pub fn boards(&self) -> Vec<Board> {
        let board = |(frame, _): &(Frame, _)| match Request::decode(frame) {
            Ok(Request::Job(job)) => Some(job.board),
            _ => None,
        };
        self.0.lock().exchanges.iter().filter_map(board).collect()
    }
}

impl ChipModel for TapedChip {
    fn answer(&mut self, frame: &Frame, supervisor: Supervisor) -> Answer {
        let reel = &mut *self.tape.0.lock();
        if reel.next == reel.exchanges.len() {
            reel.exchanges.push((*frame, self.chip.answer(frame, supervisor)?));
        }
        let (asked, answer) = &reel.exchanges[reel.next];
        reel.next += 1;
        if asked == frame { Ok(*answer) } else { Err("a search did not repeat itself".into()) }
    }

    fn cancel_at(&mut self, _: &Frame, _: Cycles, _: Supervisor) -> Answer {
        Err("a recorded job cannot be cancelled".into())
    }

    fn counters(&mut self) -> &mut Counters {
        self.chip.counters()
    }
}
