//! Frames: all that host and chip ever say to each other. `docs/frames.md` draws their layouts.

mod field;
mod job;
mod refusal;
mod reply;
mod request;

use field::KIND;
pub use job::Job;
pub use reply::{Ending, Reply};
pub use request::Request;

use crate::chess::BoardError;

const MAX_WORDS: usize = 8;

/// Why a frame could not be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FrameError {
    /// The frame is of an unknown kind, or of one that does not belong here.
    #[error("the frame is of the wrong kind")]
    Kind,
    /// A field holds a value that it must not.
    #[error("the field `{0}` is out of range")]
    Field(&'static str),
    /// The planes are no board.
    #[error(transparent)]
    Board(#[from] BoardError),
    /// The frame needs a position that the chip does not hold, or a move that cannot be made in it.
    #[error("the frame does not fit the chip's position")]
    Sequence,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    LoadTables = 1,
    Job,
    Cancel,
    Reply,
    SetPosition,
    NextMove,
    Make,
    Unmake,
    Move,
    LoadNetwork,
    Refusal,
}

impl Kind {
    /// Each kind, in the order of their numbers, with its length in words.
    const ALL: [(Kind, usize); 11] = [
        (Kind::LoadTables, MAX_WORDS),
        (Kind::Job, MAX_WORDS),
        (Kind::Cancel, 1),
        (Kind::Reply, 3),
        (Kind::SetPosition, 5),
        (Kind::NextMove, 1),
        (Kind::Make, 1),
        (Kind::Unmake, 1),
        (Kind::Move, 1),
        (Kind::LoadNetwork, MAX_WORDS),
        (Kind::Refusal, 1),
    ];
}

/// Up to eight 64-bit words. The low four bits of the first give the kind, which fixes the length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame(pub [u64; MAX_WORDS]);

impl Frame {
    #[inline(always)]
    fn new(kind: Kind) -> Frame {
        let mut frame = Frame([0; MAX_WORDS]);
        KIND.write(&mut frame, kind as u64);
        frame
    }

    #[inline(always)]
    pub(crate) fn of_word(word: u64) -> Frame {
        Frame(std::array::from_fn(|place| if place == 0 { word } else { 0 }))
    }

    #[inline(always)]
    fn layout(&self) -> Result<(Kind, usize), FrameError> {
        Kind::ALL.get((KIND.read(self) as usize).wrapping_sub(1)).copied().ok_or(FrameError::Kind)
    }

    /// The bytes that cross the link.
    #[inline]
    pub fn bytes(&self) -> u64 {
        8 * self.layout().map_or(MAX_WORDS, |(_, words)| words) as u64
    }
}
