//! The pages that have been built, within a budget, and the queue of those to build.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::page::{FAR_PAGE_SIDE, Page, PageId, PageJob};
use super::run::Run;
use crate::basics::workers::{Job, Workers, spare_threads};

const PAGE_BYTES: u64 = (4 * FAR_PAGE_SIDE * FAR_PAGE_SIDE) as u64;
/// Without threads, a frame does this many jobs itself.
const JOBS_PER_FRAME: usize = 4;
/// The queue's length, which is more than the workers do in a frame. It bounds the finished pages that can pile up
/// between frames.
const MAX_QUEUED: usize = 128;
/// In the background, a page whose generator failed is tried again after `1 << n` frames, and later each time.
const RETRY_SHIFTS: [u32; 2] = [4, 10];

struct Version {
    page: Arc<Page>,
    /// The [`Run::version`] for which it was last found to be current, and in which frame.
    current_for: (u64, u64),
    built: u64,
}

/// The versions of one page. There is more than one only while forks of a map are drawn side by side.
#[derive(Default)]
struct Entry {
    versions: Vec<Version>,
    last_used: u64,
}

/// The result of looking a page up.
pub(super) enum Found {
    /// The page would show nothing.
    Clear,
    Absent,
    /// A preview, or a page from before an edit, and the frame in which it was built.
    Provisional(Arc<Page>, u64),
    /// The exact page for the current cells, and the frame in which it was built.
    Final(Arc<Page>, u64),
}

/// The overview pages of any number of maps. It keeps no cells alive, except in jobs that are queued.
pub struct Overview {
    pub(super) capacity: usize,
    /// How many pages of the capacity this frame's views have reserved.
    pub(super) claimed: usize,
    frame: u64,
    entries: FxHashMap<PageId, Entry>,
    workers: Workers<PageJob>,
    /// This frame's most urgent jobs, each with the frame since which it has waited.
    wanted: Vec<(u64, PageJob)>,
    jobs_run_here: usize,
}

impl Overview {
    /// Keeps at most `budget` bytes of pages, apart from those of the last frame. By default there is a thread
    /// for each spare core.
    pub fn new(budget: u64, threads: Option<usize>) -> Self {
        Self {
            capacity: (budget / PAGE_BYTES).min(1 << 24) as usize,
            claimed: 0,
            frame: 2,
            entries: FxHashMap::default(),
            workers: Workers::new(threads.unwrap_or_else(spare_threads)),
            wanted: Vec::new(),
            jobs_run_here: 0,
        }
    }

    /// Collects the pages that are ready, and evicts the least recently used.
    pub fn begin_frame(&mut self) {
        if self.wanted.is_empty() {
            self.workers.set_queue([]);
        }
        self.wanted.clear();
        self.take_results();
        let excess = self.entries.len().saturating_sub(self.capacity);
        if excess > 0 {
            let mut ages: Vec<u64> = self.entries.values().map(|entry| entry.last_used).collect();
            let newest_evicted = (*ages.select_nth_unstable(excess - 1).1).min(self.frame - 1);
            self.entries.retain(|_, entry| entry.last_used > newest_evicted);
        }
        (self.frame, self.claimed, self.jobs_run_here) = (self.frame + 1, 0, 0);
    }

    fn take_results(&mut self) {
        while let Some((id, page)) = self.workers.take() {
            self.insert(id, page);
        }
    }

    fn insert(&mut self, id: PageId, page: Page) {
        let frame = self.frame;
        // A new page counts as used, or over the budget it would be evicted at once and requested again for ever.
        let entry = self.entries.entry(id).or_default();
        entry.last_used = frame;
        entry
            .versions
            .retain(|other| other.current_for.1 + 1 >= frame && other.page.signature != page.signature);
        entry.versions.push(Version { page: Arc::new(page), current_for: (0, 0), built: frame });
    }

    /// Looks a page up, and marks it as used in this frame.
    pub(super) fn find(&mut self, run: &Run, id: PageId) -> Found {
        let signature = || run.signature(id.texels().scaled(id.level));
        let Some(entry) = self.entries.get_mut(&id) else {
            return if signature().is_some() { Found::Absent } else { Found::Clear };
        };
        entry.last_used = self.frame;
        let mut current = entry.versions.iter().position(|version| version.current_for.0 == run.version);
        if current.is_none() {
            let Some(signature) = signature() else { return Found::Clear };
            current = entry.versions.iter().position(|version| version.page.signature == Some(signature));
        }
        let newest = entry.versions.len() - 1;
        let version = &mut entry.versions[current.unwrap_or(newest)];
        if current.is_some() {
            version.current_for = (run.version, self.frame);
            if version.page.finished {
                return Found::Final(version.page.clone(), version.built);
            }
        }
        Found::Provisional(version.page.clone(), version.built)
    }

    /// Makes these pages final, on all cores, before it returns.
    pub(super) fn finish_now(&mut self, run: &Arc<Run>, ids: impl Iterator<Item = PageId>) {
        let jobs = ids.filter_map(|id| Some(self.job(run, id, true)?.1)).collect();
        self.run_now(jobs, PageJob::finish);
    }

    /// Gives those of these pages that are absent at least a preview before it returns.
    pub(super) fn preview_now(&mut self, run: &Arc<Run>, ids: impl Iterator<Item = PageId>) {
        let jobs =
            ids.filter_map(|id| Some(self.job(run, id, false)?.1)).filter(|job| job.base.is_none()).collect();
        self.run_now(jobs, PageJob::run);
    }

    fn run_now(&mut self, jobs: Vec<PageJob>, work: fn(PageJob) -> Page) {
        for (id, page) in
            jobs.into_par_iter().with_max_len(1).map(|job| (job.id, work(job))).collect::<Vec<_>>()
        {
            self.insert(id, page);
        }
    }

    /// The next step for a page that is not final, and the frame since which it has waited, or 0 if it is absent.
    /// A frame that `waits` asks a generator that has failed again at once.
    fn job(&mut self, run: &Arc<Run>, id: PageId, waits: bool) -> Option<(u64, PageJob)> {
        let [soonest, latest] = RETRY_SHIFTS;
        let delay =
            |page: &Page| if waits { 1 } else { 1 << soonest.saturating_add(page.retries).min(latest) };
        let (since, base) = match self.find(run, id) {
            Found::Final(page, built) if page.failure().is_some() && self.frame >= built + delay(&page) => {
                (built, Some(Arc::new(page.for_retry())))
            }
            Found::Clear | Found::Final(..) => return None,
            Found::Absent => (0, None),
            Found::Provisional(page, built) if waits => (built, Some(Arc::new(page.for_retry()))),
            Found::Provisional(page, built) => (built, Some(page)),
        };
        Some((since, PageJob { id, run: run.clone(), base }))
    }

    /// Asks for these pages in the background, after those asked for earlier. Absent pages go before
    /// provisional ones, which are left as they are unless `refine` is set.
    pub(super) fn request(&mut self, run: &Arc<Run>, ids: impl Iterator<Item = PageId>, refine: bool) {
        for id in ids {
            let job = self.job(run, id, false).filter(|(_, job)| refine || job.base.is_none());
            self.wanted.extend(job);
        }
    }

    /// Hands the requests of this frame so far to the workers.
    pub(super) fn submit(&mut self) {
        self.wanted.sort_by_key(|&(since, _)| since);
        let mut queued = rustc_hash::FxHashSet::default();
        self.wanted.retain(|(_, job)| queued.len() < MAX_QUEUED && queued.insert(job.id));
        self.workers.set_queue(self.wanted.iter().map(|(_, job)| job.clone()));
        if !self.workers.has_threads() {
            while self.jobs_run_here < JOBS_PER_FRAME && self.workers.run_next() {
                self.jobs_run_here += 1;
            }
            self.take_results();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::overview::{FarView, OverviewStyle};
    use crate::raster::filtering::MipBlend;
    use crate::{Blend, Camera, CellRect, Color, ColorSpace, LayerKind, Map};

    /// Draws a frame at one texel of level 0 to a pixel, and gives the number of pages pending.
    fn frame(overview: &mut Overview, map: &Map, viewport: [u32; 2]) -> usize {
        let camera = *Camera::new(viewport).set_zoom(0.25);
        let view = FarView {
            layer: map.layers()[0].id(),
            run: Arc::new(Run::new(map, map.layers(), OverviewStyle::Colors, ColorSpace::Gamma)),
            camera,
            center: camera.center().vector(),
            window: camera.window(),
            levels: MipBlend { level: 0, coarser: 0.0 },
            weight: 1.0,
            blend: Blend::Normal,
            has_hard_edges: false,
            only: None,
        };
        overview.begin_frame();
        overview.select_pages(&view, false, |_, _, _| Some(((), true))).unwrap().pending
    }

    fn fog() -> Map {
        let mut map = Map::new([8, 8]).unwrap();
        let fog = map.add_layer("fog", LayerKind::Colors);
        map.layer_mut(fog).fill(CellRect::new(-2000, -2000, 4000, 4000), Color::WHITE).unwrap();
        map
    }

    #[test]
    fn a_view_of_many_pages_queues_only_the_most_urgent() {
        let mut overview = Overview::new(1 << 30, Some(0));
        assert!(frame(&mut overview, &fog(), [3000, 3000]) > 4 * MAX_QUEUED);
        let queued = std::iter::from_fn(|| overview.workers.take_waiting()).count();
        assert_eq!(queued, MAX_QUEUED - JOBS_PER_FRAME);
    }

    #[test]
    fn a_view_that_needs_more_than_the_budget_settles() {
        let (map, mut overview) = (fog(), Overview::new(PAGE_BYTES, Some(1)));
        let mut is_settled = || {
            let pending = frame(&mut overview, &map, [300, 200]);
            // The worker's results must come in between frames, as they do in a game.
            overview.workers.wait_until_idle();
            pending == 0
        };
        assert!((0..50).any(|_| is_settled()));
        assert!((0..5).all(|_| is_settled()));
    }
}
