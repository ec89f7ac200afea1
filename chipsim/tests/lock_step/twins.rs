//! A Verilog chip and a model, given the same frames.

use std::collections::BTreeMap;

use chipsim::rtl::{Design, RecordedClock, VerilatedChip};
use chipsim::{
    Board, Chip, ChipFailure, ChipModel, Cycles, Ending, Frame, Job, Model, Reply, Request, Signals, State,
};

use crate::chips::Specimen;

/// The error says how the two differ.
pub type Compared<T> = Result<T, String>;

/// No job of the test lasts this long, unless the chip has gone astray.
const LONGEST_JOB: Cycles = Cycles(2_000_000);

/// What the comparison has met, so that it cannot pass by meeting nothing.
#[derive(Debug, Default)]
pub struct Coverage {
    pub jobs: u64,
    clocks: BTreeMap<&'static str, u64>,
    events: BTreeMap<&'static str, u64>,
}

impl Coverage {
    const EVENTS: [&str; 8] =
        ["cancel frame", "cycle limit", "over budget", "mate", "promotion", "en passant", "check", "refusal"];

    fn note(&mut self, event: &'static str, happened: bool) {
        *self.events.entry(event).or_default() += u64::from(happened);
    }

    pub fn assert_every_state(&self) {
        State::ALL.iter().for_each(|state| assert!(self.clocks[state.name()] > 0, "{state:?}"));
    }

    pub fn assert_every_event(&self) {
        Coverage::EVENTS.iter().for_each(|event| assert!(self.events[event] > 0, "{event}"));
    }
}

pub struct Twins<'a> {
    model: Chip,
    rtl: VerilatedChip,
    coverage: &'a mut Coverage,
}

impl<'a> Twins<'a> {
    pub fn new(specimen: &Specimen, design: &Design, coverage: &'a mut Coverage) -> Twins<'a> {
        let mut rtl = VerilatedChip::start(design).unwrap_or_else(|error| panic!("{error}"));
        rtl.take_clocks();
        Twins { model: Chip::new(specimen.settings, Model::Fast), rtl, coverage }
    }

    pub fn stall(&mut self, seed: u64) {
        self.rtl.stall(seed);
    }

    /// For a frame that is no job, the model tells only how long each state lasted.
    pub fn send(&mut self, frame: Frame) -> Compared<Option<Frame>> {
        let expected = self.model.answer(&frame, &mut |_| true).unwrap();
        let answer = self.rtl.answer(&frame, &mut |_| false);
        self.rtl.take_clocks();
        self.coverage.note("refusal", expected.is_some_and(|answer| answer.refusal().is_some()));
        self.compare_ends(answer, expected).map_err(|difference| format!("{difference}\n{frame:x?}"))?;
        Ok(expected)
    }

    /// Returns the job's cycles.
    pub fn run(&mut self, job: Job) -> Compared<Cycles> {
        self.coverage.jobs += 1;
        let answer = self.rtl.answer(&Request::Job(job).encode(), &mut |cycles| cycles < LONGEST_JOB);
        let reply = self.compare_job(job, answer)?;
        self.coverage.note("cycle limit", reply.ending == Ending::Cancelled);
        self.coverage.note("over budget", reply.ending == Ending::OverBudget);
        self.coverage.note("mate", reply.score.mate_ply().is_some());
        self.coverage.note("promotion", reply.best.promotion().is_some());
        Ok(reply.cycles)
    }

    /// The Verilog chip gets a cancel frame on its pins in that cycle of the job that both have just run.
    pub fn cancel(&mut self, job: Job, cycle: Cycles) -> Compared<()> {
        let cancel = Request::Cancel(job.tag).encode();
        let answer = self.rtl.cancel_at(&cancel, cycle, &mut |cycles| cycles < LONGEST_JOB);
        self.model.rewind();
        let reply = self.compare_job(job.stopped_at(cycle), answer)?;
        self.coverage.note("cancel frame", reply.ending == Ending::Cancelled);
        Ok(())
    }

    fn compare_job(&mut self, job: Job, answer: Result<Option<Frame>, ChipFailure>) -> Compared<Reply> {
        let mut expected: Vec<Signals> = Vec::new();
        let reply =
            self.model.watch(&job, &mut |signals, cycles| expected.extend((0..cycles.0).map(|_| *signals)));
        self.note_moves(&job, &expected);
        compare_clocks(&self.rtl.take_clocks(), &expected)
            .and_then(|()| self.compare_ends(answer, Some(reply.encode())))
            .map_err(|difference| format!("{difference}\n{job:x?}"))?;
        Ok(reply)
    }

    fn note_moves(&mut self, job: &Job, clocks: &[Signals]) {
        let words = |board: Board| Request::SetPosition { board, is_root: true }.encode().0;
        let occupied = |board| words(board)[2..5].iter().fold(0, |all, plane| all | plane);
        let mut before = job.board;
        for pair in clocks.windows(2) {
            let after = pair[1].board.unwrap();
            let is_move = pair[1].state == State::Make;
            self.coverage
                .note("en passant", is_move && (occupied(before) ^ occupied(after)).count_ones() == 3);
            self.coverage
                .note("check", [pair[0].state, pair[1].state] == [State::CheckTest, State::FindVictim]);
            before = after;
        }
    }

    fn compare_ends(
        &mut self,
        answer: Result<Option<Frame>, ChipFailure>,
        expected: Option<Frame>,
    ) -> Compared<()> {
        let (counters, expected_counters) = (self.rtl.take_counters(), self.model.take_counters());
        for &state in State::ALL {
            *self.coverage.clocks.entry(state.name()).or_default() += counters.ledger[state].0;
        }
        match answer.map_err(|error| error.to_string())? {
            answer if answer != expected => Err(format!("the answer is {answer:x?}, not {expected:x?}")),
            _ if counters != expected_counters => {
                Err(format!("the counters are {counters:?}, not {expected_counters:?}"))
            }
            _ => Ok(()),
        }
    }
}

/// The board arrives during the load, and means nothing once the search has ended. The model goes down a ply
/// when a move has been found legal, and the chip when it is made, so plies are compared where they agree.
fn compare_clocks(clocks: &[RecordedClock], expected: &[Signals]) -> Compared<()> {
    let agrees = |(clock, signals): (&RecordedClock, &Signals)| {
        let has_board = !matches!(signals.state, State::Load | State::Reply);
        let has_ply =
            has_board && !matches!(signals.state, State::FindVictim | State::Unmake | State::NullMove);
        clock.state == signals.state
            && (!has_board || clock.leaves(&signals.board.unwrap()))
            && (!has_ply || clock.ply == signals.ply)
    };
    let Some(first) = clocks.iter().zip(expected).position(|pair| !agrees(pair)) else { return Ok(()) };
    let before: Vec<State> =
        expected[first.saturating_sub(12)..first].iter().map(|signals| signals.state).collect();
    Err(format!(
        "clock {first} differs\nafter {before:?}\nchip: {:x?}\nmodel: {:x?}",
        clocks[first], expected[first]
    ))
}
