//! Background threads with a queue that is replaced on every frame, so that stale requests are never started.
//!
//! Rayon's pool would not do: its jobs cannot be taken back, and long ones would hold up the frame's own
//! parallel work.

use std::collections::VecDeque;
use std::hash::Hash;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashSet;

/// A piece of background work. It must not panic.
pub trait Job: Send + 'static {
    /// Jobs with the same key never run at once.
    type Key: Copy + Eq + Hash + Send;
    /// What it makes.
    type Output: Send;

    /// Which job it is.
    fn key(&self) -> Self::Key;
    /// Does the work.
    fn run(self) -> Self::Output;
}

struct State<J: Job> {
    queue: VecDeque<J>,
    /// Jobs that have started and whose output has not been taken.
    started: FxHashSet<J::Key>,
    done: VecDeque<(J::Key, J::Output)>,
    closed: bool,
}

struct Shared<J: Job> {
    state: Mutex<State<J>>,
    changed: Condvar,
}

impl<J: Job> Shared<J> {
    fn lock(&self) -> MutexGuard<'_, State<J>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait<'a>(&self, state: MutexGuard<'a, State<J>>) -> MutexGuard<'a, State<J>> {
        self.changed.wait(state).unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs the first job of the queue on this thread, if there is one.
    fn run_next(&self) -> bool {
        let mut state = self.lock();
        let Some(job) = state.queue.pop_front() else { return false };
        let key = job.key();
        state.started.insert(key);
        drop(state);
        let output = job.run();
        self.lock().done.push_back((key, output));
        self.changed.notify_all();
        true
    }

    fn serve(&self) {
        loop {
            let mut state = self.lock();
            while state.queue.is_empty() && !state.closed {
                state = self.wait(state);
            }
            if state.closed {
                return;
            }
            drop(state);
            self.run_next();
        }
    }
}

/// A pool of threads and its queue. The threads start with the first job, and end after the pool is dropped.
pub struct Workers<J: Job> {
    shared: Arc<Shared<J>>,
    unstarted: usize,
    threads: usize,
}

/// The default number of workers: all cores but one, from 1 to 8, or 0 on a platform without threads.
pub fn spare_threads() -> usize {
    std::thread::available_parallelism().map_or(0, |cores| (cores.get() - 1).clamp(1, 8))
}

impl<J: Job> Workers<J> {
    /// A pool with this many threads, which may be 0.
    pub fn new(threads: usize) -> Self {
        let state = State {
            queue: VecDeque::new(),
            started: FxHashSet::default(),
            done: VecDeque::new(),
            closed: false,
        };
        Self {
            shared: Arc::new(Shared { state: Mutex::new(state), changed: Condvar::new() }),
            unstarted: threads,
            threads: 0,
        }
    }

    /// Whether it has any threads. Without them, jobs run only in [`run_next`](Self::run_next).
    pub fn has_threads(&self) -> bool {
        self.threads + self.unstarted > 0
    }

    /// Replaces the jobs that have not started with these, the most urgent first. Those whose key is running,
    /// or done and not yet taken, are left out.
    pub fn set_queue(&mut self, jobs: impl IntoIterator<Item = J>) {
        let mut jobs: VecDeque<J> = jobs.into_iter().collect();
        let any = !jobs.is_empty();
        let mut state = self.shared.lock();
        jobs.retain(|job| !state.started.contains(&job.key()));
        std::mem::swap(&mut state.queue, &mut jobs);
        drop(state);
        if any {
            self.start_threads();
            self.shared.changed.notify_all();
        }
    }

    fn start_threads(&mut self) {
        for _ in 0..std::mem::take(&mut self.unstarted) {
            let shared = self.shared.clone();
            let spawned = std::thread::Builder::new().name("tilewright".into()).spawn(move || shared.serve());
            self.threads += usize::from(spawned.is_ok());
        }
    }

    /// Runs the most urgent job on this thread, and says whether there was one.
    pub fn run_next(&self) -> bool {
        self.shared.run_next()
    }

    #[cfg(test)]
    pub(crate) fn wait_until_idle(&self) {
        let mut state = self.shared.lock();
        while !state.queue.is_empty() || state.started.len() > state.done.len() {
            state = self.shared.wait(state);
        }
    }

    /// The oldest output that is ready.
    pub fn take(&self) -> Option<(J::Key, J::Output)> {
        let mut state = self.shared.lock();
        let (key, output) = state.done.pop_front()?;
        state.started.remove(&key);
        Some((key, output))
    }

    /// The next output, helping with the queue meanwhile. Gives nothing when no work is left.
    pub fn take_waiting(&self) -> Option<(J::Key, J::Output)> {
        loop {
            if let Some(done) = self.take() {
                return Some(done);
            }
            if !self.run_next() {
                let state = self.shared.lock();
                if state.started.is_empty() {
                    return None;
                }
                if state.done.is_empty() {
                    drop(self.shared.wait(state));
                }
            }
        }
    }
}

impl<J: Job> Drop for Workers<J> {
    fn drop(&mut self) {
        self.shared.lock().closed = true;
        self.shared.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Square(u32);

    impl Job for Square {
        type Key = u32;
        type Output = u32;

        fn key(&self) -> u32 {
            self.0
        }

        fn run(self) -> u32 {
            self.0 * self.0
        }
    }

    #[test]
    fn a_new_queue_drops_stale_jobs_and_repeats_none() {
        let mut workers = Workers::new(0);
        workers.set_queue([1, 2, 3].map(Square));
        assert!(workers.run_next());
        workers.set_queue([4, 1].map(Square));
        assert_eq!(std::iter::from_fn(|| workers.take_waiting()).collect::<Vec<_>>(), [(1, 1), (4, 16)]);
    }

    #[test]
    fn threads_finish_every_job_once() {
        let mut workers = Workers::new(3);
        workers.set_queue((0..500).map(Square));
        let mut done: Vec<_> = std::iter::from_fn(|| workers.take_waiting()).collect();
        done.sort_unstable();
        assert!(done.into_iter().eq((0..500).map(|n| (n, n * n))));
    }
}
