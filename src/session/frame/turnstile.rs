//! Lets one thread at a time write, without the others waiting for it.
//!
//! Most file systems lock a file for each write, and a thread that meets that lock spins.

use std::io;
use std::sync::{Mutex, TryLockError};

use crate::base::sync::locked;

/// Past this many, a thread waits after all, so that a slow disk does not fill memory.
const MOST_WAITING: usize = 2;

pub struct Turnstile<T, F> {
    waiting: Mutex<Vec<T>>,
    write: Mutex<F>,
}

impl<T, F: FnMut(T) -> io::Result<()>> Turnstile<T, F> {
    pub fn new(write: F) -> Self {
        Self { waiting: Mutex::default(), write: Mutex::new(write) }
    }

    /// Writes `item`, or leaves it to the thread that is writing. An error may be another item's.
    pub fn offer(&self, item: T) -> io::Result<()> {
        let mut waiting = locked(&self.waiting);
        waiting.push(item);
        let is_full = waiting.len() > MOST_WAITING;
        drop(waiting);
        match self.write.try_lock() {
            Ok(mut write) => self.drain(&mut write),
            Err(TryLockError::Poisoned(write)) => self.drain(&mut write.into_inner()),
            Err(TryLockError::WouldBlock) if is_full => self.drain(&mut locked(&self.write)),
            Err(TryLockError::WouldBlock) => Ok(()),
        }
    }

    /// Writes whatever still waits.
    pub fn finish(self) -> io::Result<()> {
        self.drain(&mut locked(&self.write))
    }

    fn drain(&self, write: &mut F) -> io::Result<()> {
        std::iter::from_fn(|| locked(&self.waiting).pop()).try_for_each(write)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writing_goes_on_after_a_panic() {
        let mut written = Vec::new();
        let turnstile = Turnstile::new(|item| {
            assert_ne!(item, 0);
            written.push(item);
            Ok(())
        });
        assert!(std::panic::catch_unwind(|| turnstile.offer(0)).is_err());
        (1..5).for_each(|item| turnstile.offer(item).unwrap());
        assert_eq!(written, [1, 2, 3, 4]);
    }

    #[test]
    fn every_item_is_written_once_and_a_failure_is_reported() {
        let mut written = Vec::new();
        let turnstile = Turnstile::new(|item| {
            std::thread::yield_now();
            written.push(item);
            if item == 7 { Err(io::ErrorKind::StorageFull.into()) } else { Ok(()) }
        });
        let failures: usize = std::thread::scope(|scope| {
            let turnstile = &turnstile;
            let offer =
                |first| move || (first..first + 100).filter(|&item| turnstile.offer(item).is_err()).count();
            [0, 100, 200, 300]
                .map(|first| scope.spawn(offer(first)))
                .map(|thread| thread.join().unwrap())
                .iter()
                .sum()
        });
        assert_eq!(failures + usize::from(turnstile.finish().is_err()), 1);
        written.sort_unstable();
        assert_eq!(written, Vec::from_iter(0..400));
    }
}
