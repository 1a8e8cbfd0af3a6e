//! Spreads the files of a batch over the cores, within a budget of memory.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex, OnceLock, PoisonError};
use std::thread;

use crate::base::error::{Error, Result};
use crate::base::progress::{Job, Monitor};
use crate::base::sync::locked;
use crate::base::values;

/// Reads `--memory`, in megabytes unless it says gigabytes.
pub fn budget(text: &str) -> Result<u64> {
    let megabytes =
        values::number_in(text, &["mb", "m"]).or_else(|| Some(values::number_in(text, &["gb", "g"])? * 1e3));
    megabytes.filter(|megabytes| *megabytes >= 1.0).map(|megabytes| (megabytes * 1e6) as u64).ok_or_else(
        || {
            Error::invalid(format!("--memory takes a size, not {}.", values::quoted(text)))
                .hint("Write it as: --memory 500MB")
        },
    )
}

pub struct Memory {
    budget: u64,
    in_use: Mutex<u64>,
    freed: Condvar,
}

pub struct Claim<'a>(&'a Memory, u64);

impl Memory {
    /// Waits until `bytes` fit in the budget. A file that needs more than all of it runs alone.
    pub fn claim(&self, bytes: u64) -> Claim<'_> {
        let bytes = bytes.min(self.budget);
        let in_use = locked(&self.in_use);
        *self
            .freed
            .wait_while(in_use, |in_use| bytes > self.budget - *in_use)
            .unwrap_or_else(PoisonError::into_inner) += bytes;
        Claim(self, bytes)
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        *locked(&self.0.in_use) -= self.1;
        self.0.freed.notify_all();
    }
}

/// The result of `work` for each task, in order.
pub fn run<T: Sync, R: Send + Sync>(
    tasks: &[T],
    jobs: Option<u16>,
    budget: u64,
    monitor: &Monitor,
    work: impl Fn(&T, &Memory) -> R + Sync,
) -> Result<Vec<R>> {
    let cores = rayon::current_num_threads();
    let workers = jobs.map_or(cores, usize::from).min(tasks.len()).max(1);
    let memory = Memory { budget, in_use: Mutex::new(0), freed: Condvar::new() };
    let progress = monitor.start(Job::Files(tasks.len() as u64));
    let next = AtomicUsize::new(0);
    let results = tasks.iter().map(|_| OnceLock::new()).collect::<Vec<_>>();
    let take_tasks = || {
        while let Some((task, slot)) = Some(next.fetch_add(1, Ordering::Relaxed))
            .and_then(|index| tasks.get(index).zip(results.get(index)))
        {
            slot.get_or_init(|| work(task, &memory));
            progress.advance(1);
        }
    };
    // Each worker has threads of its own. In one shared pool, a thread that waits for its strips
    // would start another file meanwhile, and memory would have no bound.
    let pools =
        (0..workers).map(|_| rayon::ThreadPoolBuilder::new().num_threads(cores.div_ceil(workers)).build());
    let pools: Vec<_> = pools.collect::<Result<_, _>>().map_err(Error::internal)?;
    thread::scope(|scope| pools.iter().for_each(|pool| drop(scope.spawn(|| pool.install(take_tasks)))));
    Ok(results.into_iter().filter_map(OnceLock::into_inner).collect())
}
