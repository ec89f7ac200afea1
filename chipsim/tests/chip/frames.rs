//! Frames come back as they were packed, and a damaged one is refused or obeyed, never a panic.

use crate::common::strategies::{cases, job, settings};
use crate::common::{MIDDLEGAME, board, chip, noisy_tables, position};
use chipsim::{
    Bound, Cycles, Depth, Ending, Frame, FrameError, Job, Model, MoveCode, Reply, Request, Score, Window,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

fn request() -> impl Strategy<Value = Request> {
    (job(300), prop::option::of(0..u64::MAX >> 2), any::<[[i16; 2]; 14]>(), any::<bool>()).prop_flat_map(
        |(mut job, limit, entries, flag)| {
            job.cycle_limit = limit.map(Cycles);
            select(vec![
                Request::Job(job),
                Request::LoadTables { first: job.tag % 1024, entries },
                Request::Cancel(job.tag),
                Request::SetPosition { board: job.board, is_root: flag },
                Request::NextMove {
                    after: if flag { job.hint } else { MoveCode::NONE },
                    captures_only: job.exhaustive,
                },
                Request::Make(job.hint),
                Request::Unmake,
            ])
        },
    )
}

/// Noise, or a good frame with some bits flipped, which gets further into the chip.
fn damaged_frame() -> impl Strategy<Value = Frame> {
    let flipped = (request(), vec(0..512_usize, 0..6)).prop_map(|(request, bits)| {
        let mut frame = request.encode();
        bits.into_iter().for_each(|bit| frame.0[bit / 64] ^= 1 << (bit % 64));
        frame
    });
    prop_oneof![1 => any::<[u64; 8]>().prop_map(Frame), 4 => flipped]
}

/// What is left of a frame after the link has carried its bytes and no more.
fn as_sent(frame: Frame) -> Frame {
    Frame(std::array::from_fn(|word| if 8 * (word as u64) < frame.bytes() { frame.0[word] } else { 0 }))
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn a_request_comes_back(request in request()) {
        prop_assert_eq!(Request::decode(&as_sent(request.encode())), Ok(request));
        prop_assert_eq!(Reply::decode(&request.encode()), Err(FrameError::Kind));
    }

    #[test]
    fn a_reply_comes_back(
        (tag, positions, cycles) in any::<(u16, u64, u64)>(),
        ending in select(&[Ending::Searched, Ending::OverBudget, Ending::Cancelled][..]),
        bound in select(&Bound::ALL[..]),
        score in -Score::INFINITE.0..=Score::INFINITE.0,
        best in 0..1_u16 << 12,
    ) {
        let mut reply = Reply::cancelled(tag, Cycles(cycles));
        (reply.ending, reply.bound, reply.positions) = (ending, bound, positions);
        (reply.score, reply.best) = (Score(score), MoveCode(best));
        prop_assert_eq!(Reply::decode(&as_sent(reply.encode())), Ok(reply));
        prop_assert_eq!(Request::decode(&reply.encode()), Err(FrameError::Kind));
    }

    #[test]
    fn a_chip_answers_damaged_frames_with_good_ones_or_errors(settings in settings(), frames in vec(damaged_frame(), 20)) {
        let mut chip = chip(settings, Model::Fast, &noisy_tables());
        for frame in frames {
            let answer = chip.receive(&frame, &mut |_| false);
            if let Err(error) = Request::decode(&frame) {
                prop_assert_eq!(answer, Err(error));
            } else if let Ok(Some(answer)) = answer {
                prop_assert!(Reply::decode(&answer).is_ok() != answer.to_move().is_ok());
            }
        }
    }
}

#[test]
fn a_job_out_of_range_is_refused_by_its_field() {
    let good = Job::new(board(&position(MIDDLEGAME)), Depth(1), Window::FULL);
    let (mut too_deep, mut no_window) = (good, good);
    too_deep.ply = chipsim::MAX_PLY;
    no_window.window.alpha = no_window.window.beta;
    assert_eq!(Request::decode(&Request::Job(too_deep).encode()), Err(FrameError::Field("ply")));
    assert_eq!(Request::decode(&Request::Job(no_window).encode()), Err(FrameError::Field("window")));
}
