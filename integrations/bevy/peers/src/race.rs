//! An empty scene, ours and a peer at several settings, which take turns and must draw the same picture.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use image::RgbImage;
use serde::de::DeserializeOwned;

use crate::process::Process;
use crate::protocol::{Cost, Kind, Request, Scene, Setup};
use crate::timing::{quantile, ratio};

/// A figure, and what it was made of.
pub type Score = (f64, String);

/// Something of each contender.
pub struct Field<T> {
    pub empty: T,
    pub ours: T,
    pub peers: Vec<(Kind, T)>,
}

impl<T> Field<T> {
    pub fn map<U>(&self, of: impl Fn(&T) -> U) -> Field<U> {
        let peers = self.peers.iter().map(|(kind, peer)| (*kind, of(peer))).collect();
        Field { empty: of(&self.empty), ours: of(&self.ours), peers }
    }

    pub fn keep_peers(&mut self, keeps: impl Fn(Kind) -> bool) {
        self.peers.retain(|(kind, _)| keeps(*kind));
    }
}

impl Field<f64> {
    /// What we take beyond the empty scene.
    pub fn net_ours(&self) -> f64 {
        self.ours - self.empty
    }

    /// Of the peers that `enters` admits, the one that takes least, and what it takes beyond the empty scene.
    pub fn best(&self, enters: impl Fn(Kind) -> bool) -> Result<(Kind, f64)> {
        let peers = self.peers.iter().filter(|(kind, _)| enters(*kind));
        let (kind, least) = peers.min_by(|a, b| a.1.total_cmp(&b.1)).context("no peer ran")?;
        Ok((*kind, least - self.empty))
    }

    /// The best peer's time over ours.
    pub fn speedup(&self) -> Result<Score> {
        let Self { empty, ours, .. } = self;
        let (kind, theirs) = self.best(|_| true)?;
        ensure!(ours > empty, "our {ours} ms cannot be told from the empty scene's {empty}");
        ensure!(theirs > 0.0, "{kind:?} cannot be told from the empty scene's {empty} ms");
        let (value, note) = ratio((&format!("{kind:?}"), theirs), ("ours", self.net_ours()));
        Ok((value, format!("{note}, over an empty {empty:.2} ms")))
    }
}

/// The frames that each contender drew.
pub type Frames = Field<Vec<Cost>>;

impl Frames {
    pub fn median(&self, measure: Measure) -> Field<f64> {
        self.map(|costs| quantile(&mut costs.iter().map(measure).collect::<Vec<_>>(), 0.5))
    }

    /// Unlike a median, it counts work that only some frames do.
    pub fn mean(&self, measure: Measure) -> Field<f64> {
        self.map(|costs| costs.iter().map(measure).sum::<f64>() / costs.len() as f64)
    }
}

pub type Measure = fn(&Cost) -> f64;
pub const WALL: Measure = |cost| cost.wall;
pub const CPU: Measure = |cost| cost.cpu;

pub struct Race {
    pub processes: Field<Process>,
    shows_whole_map: bool,
}

impl Race {
    pub fn start(world: &Path, scene: &Scene, peers: &[Kind]) -> Result<Self> {
        let start = |kind| Process::start(&Setup { world: world.into(), scene: scene.clone(), kind });
        let (empty, ours) = (start(Kind::Empty)?, start(Kind::Ours)?);
        let peers = peers.iter().map(|&kind| Ok((kind, start(kind)?))).collect::<Result<_>>()?;
        Ok(Self { processes: Field { empty, ours, peers }, shows_whole_map: false })
    }

    /// Asks the empty scene, ours, and the peers that `enters` admits.
    pub fn ask<T: DeserializeOwned>(
        &mut self,
        request: &Request,
        enters: impl Fn(Kind) -> bool,
    ) -> Result<Field<T>> {
        let Field { empty, ours, peers } = &mut self.processes;
        let (empty, ours) = (empty.ask(request)?, ours.ask(request)?);
        let peers = peers.iter_mut().filter(|(kind, _)| enters(*kind));
        let peers = peers.map(|(kind, peer)| Ok((*kind, peer.ask(request)?))).collect::<Result<_>>()?;
        Ok(Field { empty, ours, peers })
    }

    /// Gives each contender's time to settle.
    pub fn zoom(&mut self, whole: bool) -> Result<Field<f64>> {
        self.shows_whole_map = whole;
        self.ask(&Request::Zoom { whole }, |_| true)
    }

    /// Draws a frame to warm up and `count` more, and compares the last. After a tenth of them, only the peer that has
    /// the least `measure` goes on.
    pub fn frames(
        &mut self,
        count: u32,
        measure: Measure,
        request: impl Fn(u32) -> Request,
    ) -> Result<Frames> {
        let mut frames = self.ask::<Cost>(&request(0), |_| true)?.map(|_| Vec::new());
        for frame in 1..=count {
            let costs = self.ask(&request(frame), |kind| frames.peers.iter().any(|peer| peer.0 == kind))?;
            frames.push(costs);
            if frame == count.div_ceil(10) {
                let medians = frames.median(measure);
                medians
                    .peers
                    .iter()
                    .for_each(|(kind, ms)| eprintln!("  {:10.2} ms  {kind:?}", ms - medians.empty));
                let (best, _) = medians.best(|_| true)?;
                frames.keep_peers(|kind| kind == best);
            }
        }
        self.check_pictures(|kind| frames.peers.iter().any(|peer| peer.0 == kind))?;
        Ok(frames)
    }

    pub fn check_pictures(&mut self, enters: impl Fn(Kind) -> bool) -> Result<()> {
        let (block, most) = match self.processes.peers.first() {
            // From afar the peers pick texels where we average, so only blocks of pixels can agree.
            _ if self.shows_whole_map => (60, 3.0),
            // It draws the same tiles, but where tall ones of one layer overlap, the wrong one may be in front.
            Some((Kind::EcsTiled(_), _)) => (1, 1.0),
            // It moves tiles that have an offset back onto the grid.
            Some((Kind::EcsLdtk(_), _)) => (1, 1.0),
            // Its lights have another falloff and soft shadows, and add up in linear light.
            Some((Kind::Light2d, _)) => (120, 30.0),
            _ => (1, 0.1),
        };
        let Field { empty, ours, peers } = &mut self.processes;
        let ours = ours.picture()?;
        ensure!(difference(&ours, &empty.picture()?, block) > 10.0, "our picture is blank");
        for (kind, peer) in peers.iter_mut().filter(|(kind, _)| enters(*kind)) {
            let theirs = peer.picture()?;
            let mean = difference(&ours, &theirs, block);
            if mean > most {
                let folder = tempfile::tempdir()?.keep();
                ours.save(folder.join("ours.png"))?;
                theirs.save(folder.join("theirs.png"))?;
                bail!("{kind:?} differs from ours by a mean of {mean:.2} in 255: see {}", folder.display());
            }
        }
        Ok(())
    }
}

impl<T> Field<Vec<T>> {
    /// Adds a round, in which some peers may have taken no part.
    pub fn push(&mut self, round: Field<T>) {
        self.empty.push(round.empty);
        self.ours.push(round.ours);
        for (kind, value) in round.peers {
            if let Some((_, values)) = self.peers.iter_mut().find(|peer| peer.0 == kind) {
                values.push(value);
            }
        }
    }
}

/// The mean difference of the means of square blocks of pixels, out of 255.
fn difference(a: &RgbImage, b: &RgbImage, block: u32) -> f64 {
    let [a, b] = [a, b].map(|it| image::imageops::thumbnail(it, it.width() / block, it.height() / block));
    a.iter().zip(b.iter()).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}
