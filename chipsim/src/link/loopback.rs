//! A channel whose two ends are on one thread.

use crossbeam::channel::{Receiver, Sender, bounded};

use super::LinkError;

pub(super) struct Loopback<T>(Sender<T>, Receiver<T>);

impl<T> Loopback<T> {
    pub fn new() -> Loopback<T> {
        let (sender, receiver) = bounded(1);
        Loopback(sender, receiver)
    }

    #[inline(always)]
    pub fn carry(&self, message: T) -> Result<T, LinkError> {
        match self.0.try_send(message).ok().and_then(|()| self.1.try_recv().ok()) {
            Some(message) => Ok(message),
            None => Err(LinkError::ThreadDied),
        }
    }
}
