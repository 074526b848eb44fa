//! Keeps a mesh for each column that a camera wants, and finds stand-ins for those still to come.
//!
//! The map's stamps say which columns may have changed, but only to the nearest chunk of cells. So a worker reads
//! such a column again, and meshes it only if its blocks differ.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use tilewright_core::area::Area;
use tilewright_core::workers::{Job, Workers};

use crate::column::Column;
use crate::mesh::{Contents, Mesh, Quad};
use crate::stack::Stack;
use crate::volume::Volume;
use crate::{Camera, Options, Stats};

/// Without threads, a frame does this many jobs itself.
const JOBS_PER_FRAME: usize = 8;

struct MeshJob {
    stack: Arc<Stack>,
    column: Column,
    /// The content hash of the column's current mesh, if it has one.
    content_hash: Option<u64>,
}

struct Outcome {
    signature: u64,
    content_hash: u64,
    /// The new mesh, or `None` if the old one is still right.
    mesh: Option<Mesh>,
}

impl Job for MeshJob {
    type Key = Column;
    type Output = Outcome;

    fn key(&self) -> Column {
        self.column
    }

    fn run(self) -> Outcome {
        let volume = Volume::read(&self.stack, self.column);
        let (signature, content_hash) =
            (self.stack.signature(self.column.surroundings()), volume.content_hash());
        Outcome {
            signature,
            content_hash,
            mesh: (self.content_hash != Some(content_hash)).then(|| Mesh::new(&volume)),
        }
    }
}

/// A mesh whose quads are in `T`, on the GPU.
pub(crate) struct Resident<T> {
    pub contents: Contents,
    /// Its quads on the GPU, or `None` if it has none.
    pub records: Option<T>,
    signature: u64,
    content_hash: u64,
    /// The signature of the whole stack when this was last compared with it, and whether it was up to date.
    checked: Option<(u64, bool)>,
}

pub(crate) struct Meshes<T> {
    options: Options,
    workers: Workers<MeshJob>,
    ready: FxHashMap<Column, Outcome>,
    pub resident: FxHashMap<Column, Resident<T>>,
}

impl<T> Meshes<T> {
    pub fn new(options: Options) -> Self {
        let (ready, resident) = Default::default();
        Self { workers: Workers::new(options.threads), options, ready, resident }
    }

    /// Works toward a mesh for each of `wanted`, in that order.
    pub fn update(&mut self, stack: Stack, wanted: &[Column], mut upload: impl FnMut(&[Quad]) -> T) -> Stats {
        let (version, stack) = (stack.signature(Area::ALL_CELLS), Arc::new(stack));
        let (mut stats, mut stale) = (Stats::default(), self.stale(&stack, version, wanted));
        loop {
            self.run_jobs(&stack, &stale);
            self.upload_results(&stale, &mut stats, &mut upload);
            stale = self.stale(&stack, version, &stale);
            // Work that began before the latest change needs a second round.
            if stale.is_empty() || !self.options.wait {
                return Stats { meshes_pending: stale.len(), ..stats };
            }
        }
    }

    /// Those of `columns` whose mesh is missing or may be out of date.
    fn stale(&mut self, stack: &Stack, version: u64, columns: &[Column]) -> Vec<Column> {
        let is_stale = |column: &Column| {
            let Some(mesh) = self.resident.get_mut(column) else { return true };
            mesh.checked.take_if(|(seen, _)| *seen != version);
            let compare = || (version, stack.signature(column.surroundings()) == mesh.signature);
            !mesh.checked.get_or_insert_with(compare).1
        };
        columns.iter().copied().filter(is_stale).collect()
    }

    fn run_jobs(&mut self, stack: &Arc<Stack>, stale: &[Column]) {
        let job = |&column: &Column| MeshJob {
            stack: stack.clone(),
            column,
            content_hash: self.resident.get(&column).map(|mesh| mesh.content_hash),
        };
        self.workers.set_queue(stale.iter().filter(|column| !self.ready.contains_key(column)).map(job));
        if !self.workers.has_threads() {
            (0..JOBS_PER_FRAME).all(|_| self.workers.run_next());
        }
        let take = if self.options.wait { Workers::take_waiting } else { Workers::take };
        self.ready.extend(std::iter::from_fn(|| take(&self.workers)));
        let stale: FxHashSet<_> = stale.iter().collect();
        self.ready.retain(|column, _| stale.contains(column));
    }

    fn upload_results(&mut self, stale: &[Column], stats: &mut Stats, upload: &mut impl FnMut(&[Quad]) -> T) {
        // The meshes that an edit touches change in one frame, or a hole on their border would show the sky.
        let is_edit = |column: &Column| column.level == 0 && self.resident.contains_key(column);
        let (mut edits, others): (Vec<Column>, Vec<Column>) = stale.iter().copied().partition(is_edit);
        if !edits.iter().all(|column| self.ready.contains_key(column)) {
            edits.clear();
        }
        for (index, &column) in edits.iter().chain(&others).enumerate() {
            let is_spent = !self.options.wait && stats.bytes_uploaded >= self.options.upload_budget.max(1);
            if is_spent && index >= edits.len() {
                return;
            }
            let Some(Outcome { signature, content_hash, mesh }) = self.ready.remove(&column) else {
                continue;
            };
            if let Some(Mesh { quads, contents }) = mesh {
                stats.meshes_built += 1;
                stats.bytes_uploaded += size_of_val(&quads[..]) as u64;
                let records = (!quads.is_empty()).then(|| upload(&quads));
                self.resident
                    .insert(column, Resident { contents, records, signature, content_hash, checked: None });
            } else if let Some(old) =
                self.resident.get_mut(&column).filter(|old| old.content_hash == content_hash)
            {
                (old.signature, old.checked) = (signature, None);
            }
        }
    }

    /// The columns to draw, which never overlap. Meshes that are neither wanted nor standing in are dropped.
    pub fn show(&mut self, camera: &Camera, wanted: &[Column]) -> Vec<Column> {
        let (mut kept, mut shown): (FxHashSet<Column>, _) = (wanted.iter().copied().collect(), Vec::new());
        for root in Column::roots(camera) {
            self.select_meshes(root, camera, &kept, &mut shown);
        }
        kept.extend(&shown);
        self.resident.retain(|column, _| kept.contains(column));
        shown
    }

    /// Adds the best meshes that there are for `column`, and says whether they cover it.
    fn select_meshes(
        &self,
        column: Column,
        camera: &Camera,
        wanted: &FxHashSet<Column>,
        shown: &mut Vec<Column>,
    ) -> bool {
        let (has_mesh, start) = (self.resident.contains_key(&column), shown.len());
        if column.level > 0 && !(has_mesh && wanted.contains(&column)) {
            let holes =
                column.children(camera).filter(|&child| !self.select_meshes(child, camera, wanted, shown));
            if holes.count() == 0 {
                return true;
            }
        }
        if has_mesh {
            shown.truncate(start);
            shown.push(column);
        }
        has_mesh
    }
}
