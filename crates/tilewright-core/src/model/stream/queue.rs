//! Generates chunks on worker threads, and holds them until the map loads them.

use std::sync::{Arc, Weak};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Generation;
use super::loading::GeneratedChunk;
use crate::basics::area::Area;
use crate::basics::workers::{Job, Workers};

/// The cells, or why the generator failed.
pub(super) type Outcome = Result<GeneratedChunk, String>;

struct Request {
    epoch: u64,
    chunk: (i64, i64),
    generation: Arc<Generation>,
    bounds: Area,
}

impl Job for Request {
    type Key = (u64, (i64, i64));
    type Output = Outcome;

    fn key(&self) -> Self::Key {
        (self.epoch, self.chunk)
    }

    fn run(self) -> Outcome {
        self.generation.chunk(self.chunk.0, self.chunk.1, self.bounds)
    }
}

pub(super) struct ChunkQueue {
    workers: Workers<Request>,
    generation: Weak<Generation>,
    /// Rises whenever the generator changes, so that late results of an earlier one are dropped.
    epoch: u64,
    /// What has been asked for and not handed over, the most urgent first.
    requested: Vec<(i64, i64)>,
    ready: FxHashMap<(i64, i64), Outcome>,
    failed: FxHashSet<(i64, i64)>,
}

impl ChunkQueue {
    pub fn new(threads: usize) -> Self {
        Self {
            workers: Workers::new(threads),
            generation: Weak::new(),
            epoch: 0,
            requested: Vec::new(),
            ready: FxHashMap::default(),
            failed: FxHashSet::default(),
        }
    }

    /// Replaces the requests with `chunks`, less those that have failed. Outcomes are forgotten, failures too, unless
    /// their chunk `is_near`.
    pub fn set_requests(
        &mut self,
        generation: &Arc<Generation>,
        bounds: Area,
        mut chunks: Vec<(i64, i64)>,
        is_near: impl Fn((i64, i64)) -> bool,
    ) {
        if self.generation.as_ptr() != Arc::as_ptr(generation) {
            self.cancel();
            self.generation = Arc::downgrade(generation);
        }
        self.collect_results();
        self.ready.retain(|&chunk, _| is_near(chunk));
        self.failed.retain(|&chunk| is_near(chunk));
        chunks.retain(|chunk| !self.failed.contains(chunk));
        let request = |&chunk| Request { epoch: self.epoch, chunk, generation: generation.clone(), bounds };
        self.workers.set_queue(chunks.iter().filter(|chunk| !self.ready.contains_key(chunk)).map(request));
        self.requested = chunks;
    }

    /// Forgets all that has to do with the generator so far.
    pub fn cancel(&mut self) {
        self.epoch += 1;
        self.workers.set_queue([]);
        self.requested.clear();
        self.ready.clear();
        self.failed.clear();
    }

    /// How many requested chunks have not been handed over.
    pub fn outstanding(&self) -> usize {
        self.requested.len()
    }

    /// Up to `most` of the most urgent outcomes that are ready. Without threads it generates that many.
    pub fn take(&mut self, most: usize) -> Vec<((i64, i64), Outcome)> {
        if !self.workers.has_threads() {
            (0..most).all(|_| self.workers.run_next());
        }
        self.collect_results();
        let taken = self.requested.extract_if(.., |chunk| self.ready.contains_key(chunk)).take(most);
        let chunks: Vec<_> = taken.collect();
        let outcomes: Vec<_> = chunks.iter().filter_map(|chunk| self.ready.remove_entry(chunk)).collect();
        self.failed.extend(outcomes.iter().filter(|(_, outcome)| outcome.is_err()).map(|(chunk, _)| chunk));
        outcomes
    }

    /// Blocks until every requested chunk is ready, but not for stale work that is still running.
    pub fn finish(&mut self) {
        for index in 0..self.requested.len() {
            while !self.ready.contains_key(&self.requested[index]) {
                let Some((key, outcome)) = self.workers.take_waiting() else { return };
                self.receive(key, outcome);
            }
        }
    }

    fn collect_results(&mut self) {
        while let Some((key, outcome)) = self.workers.take() {
            self.receive(key, outcome);
        }
    }

    fn receive(&mut self, (epoch, chunk): (u64, (i64, i64)), outcome: Outcome) {
        if epoch == self.epoch {
            self.ready.insert(chunk, outcome);
        }
    }
}
