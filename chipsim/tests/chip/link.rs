//! The rack, and the two links of version 0.1, against a bare chip.
#![expect(deprecated, reason = "the old links must keep working")]

use crate::common::strategies::{cases, job, settings};
use crate::common::{chip, noisy_tables};
use chipsim::{
    Bank, Cycles, Frame, FrameError, Interrupt, LinkError, Memory, Model, Port, Rack, Request, Settings,
    Simulator,
};
use proptest::prelude::*;

fn table_frames() -> Vec<Frame> {
    Request::load_tables(&noisy_tables()).map(|request| request.encode()).collect()
}

fn next_answer(rack: &mut Rack) -> (usize, Frame) {
    std::iter::repeat_with(|| rack.wait().unwrap()).flatten().next().unwrap()
}

proptest! {
    #![proptest_config(cases(40))]

    /// A cancel is sent before or after the job's own answer has come.
    #[test]
    fn each_chip_of_a_rack_keeps_its_own_memory_and_a_cancel_is_a_cycle_limit(
        settings in settings(),
        (count, threads) in (1..4usize, 0..4usize),
        steps in prop::collection::vec((0..3usize, job(1500), prop::option::of((0..3000u64, any::<bool>()))), 1..8),
    ) {
        let mut rack = Rack::new(count, &settings, Simulator::new(Model::Fast, threads)).unwrap();
        let loading: u64 = rack.broadcast(table_frames()).unwrap().iter().map(|cycles| cycles.0).sum();
        prop_assert_eq!(rack.take_counters().unwrap().ledger.total().0, loading * count as u64);
        let mut bare: Vec<_> = (0..count).map(|_| chip(settings, Model::Fast, &noisy_tables())).collect();
        for (number, mut job, cancel) in steps {
            let number = number % count;
            rack.start(number, Request::Job(job).encode()).unwrap();
            if let Some((cycle, waits)) = cancel {
                waits.then(|| next_answer(&mut rack));
                rack.cancel(number, Request::Cancel(job.tag).encode(), Cycles(cycle));
                job.cycle_limit = Some(Cycles(cycle));
            }
            bare[number].take_counters();
            let expected = bare[number].answer(&Request::Job(job).encode(), &mut |_| true).unwrap();
            prop_assert_eq!(next_answer(&mut rack), (number, expected));
            rack.commit(number);
            prop_assert_eq!(rack.take_counters().unwrap(), bare[number].take_counters());
        }
    }

    #[test]
    fn a_port_and_a_bank_answer_as_a_chip_does(mut settings in settings(), job in job(1500), threads in 0..3usize) {
        settings.hash_kb = 0;
        let (frame, simulator) = (Request::Job(job).encode(), Simulator::new(Model::Fast, threads));
        let expected = chip(settings, Model::Fast, &noisy_tables()).answer(&frame, &mut |_| true).unwrap();

        let mut port = Port::new(settings, simulator).unwrap();
        table_frames().into_iter().for_each(|frame| port.send(frame).unwrap());
        prop_assert_eq!(port.ask(frame).unwrap(), expected);

        let mut bank = Bank::new(settings, simulator, &table_frames(), &Interrupt::default()).unwrap();
        bank.start(7, frame, Memory::default());
        let finished = std::iter::repeat_with(|| bank.wait().unwrap()).flatten().next().unwrap();
        prop_assert_eq!((finished.ticket, finished.reply), (7, expected));
    }
}

#[test]
fn a_refusal_comes_back_as_a_frame() {
    for threads in [0, 1] {
        let simulator = Simulator::new(Model::Fast, threads);
        let mut rack = Rack::new(1, &Settings::default(), simulator).unwrap();
        let (answer, cycles) = rack.ask(Request::Unmake.encode()).unwrap();
        assert_eq!((answer.unwrap().refusal(), cycles > Cycles(0)), (Some(FrameError::Sequence), true));
        assert!(matches!(rack.broadcast([Frame([0; 8])]), Err(LinkError::Frame(FrameError::Kind))));

        let mut port = Port::new(Settings::default(), simulator).unwrap();
        assert!(matches!(port.ask(Request::Unmake.encode()), Err(LinkError::Frame(FrameError::Sequence))));
    }
}
