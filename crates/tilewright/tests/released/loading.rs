//! Reading map files.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io;
use std::ops::Range;
use std::path::Path;

use tilewright::world::WorldError;
use tilewright::{
    Color, Contents, Disk, Files, Id, Level, LoadError, Map, MapPoint, Metadata, Neighbor, Project, Side,
    Warning, World, load,
};

use crate::AutoTraits;

fn load_map(path: impl AsRef<Path>) -> Result<Map, LoadError> {
    load(path)
}

fn project() {
    implements!(Project: Debug + Send + Sync + Unpin);
    implements!(Project: From<Map>);
    let _: fn(&mut Project, usize) -> Result<Map, LoadError> = Project::load_blocking;
    let _: fn(&Project) -> &[World] = Project::worlds;
    let _: fn(&Project) -> &[Level] = Project::levels;
    let _: fn(&Project, &str) -> Option<usize> = Project::find_level;
    let _: fn(&Project, &Id) -> Option<usize> = Project::find_level_by_id;

    async fn open(files: &mut impl Files, path: impl AsRef<Path>) -> Result<Project, LoadError> {
        Project::open(files, path).await
    }
    fn open_blocking(path: impl AsRef<Path>) -> Result<Project, LoadError> {
        Project::open_blocking(path)
    }
    async fn load(it: &mut Project, files: &mut impl Files, level: usize) -> Result<Map, LoadError> {
        Project::load(it, files, level).await
    }
    fn warnings(it: &Project) -> impl ExactSizeIterator<Item = &Warning> {
        Project::warnings(it)
    }
    fn files(it: &Project) -> impl ExactSizeIterator<Item = &Path> {
        Project::files(it)
    }
}

fn world() {
    implements!(World: Clone + Debug + Default + PartialEq + AutoTraits);
    let _: fn(&World) -> &str = World::name;
    let _: fn(&World) -> &Metadata = World::metadata;
    let _: fn(&World) -> Color = World::background;
    let _: fn(&World) -> Range<usize> = World::levels;
}

fn level() {
    implements!(Level: Clone + Debug + Default + PartialEq + AutoTraits);
    let _: fn(&Level) -> &str = Level::name;
    let _: fn(&Level) -> &Metadata = Level::metadata;
    let _: fn(&Level) -> Option<[MapPoint; 2]> = Level::bounds;
    let _: fn(&Level) -> bool = Level::is_clipped;
    let _: fn(&Level) -> i32 = Level::depth;
    let _: fn(&Level) -> &[Neighbor] = Level::neighbors;
}

fn neighbor() {
    implements!(Neighbor: Copy + Debug + Eq + Hash + AutoTraits);
    let _: fn(Neighbor) -> usize = Neighbor::level;
    let _: fn(Neighbor) -> Side = Neighbor::side;
}

fn side() {
    implements!(Side: Copy + Debug + Eq + Hash + AutoTraits);
    let _ = [
        Side::North,
        Side::NorthEast,
        Side::East,
        Side::SouthEast,
        Side::South,
        Side::SouthWest,
        Side::West,
        Side::NorthWest,
        Side::Above,
        Side::Below,
        Side::Overlapping,
    ];
}

fn files() {
    struct Reads;
    struct Lists;

    impl Files for Reads {
        async fn read(&mut self, path: &Path) -> io::Result<Contents> {
            Disk.read(path).await
        }
    }

    impl Files for Lists {
        async fn read(&mut self, path: &Path) -> io::Result<Contents> {
            Reads.read(path).await
        }

        async fn list(&mut self, folder: &Path) -> io::Result<Vec<String>> {
            Reads.list(folder).await
        }
    }

    fn loading_can_change_threads(project: &mut Project, files: &mut Lists) -> impl Send {
        async move { (Project::open(files, "map.tmx").await, project.load(files, 0).await) }
    }
}

fn contents() {
    implements!(Contents: Clone + Debug + AutoTraits);
    implements!(Contents: From<Vec<u8>>);
}

fn disk() {
    implements!(Disk: Copy + Debug + Default + Files + AutoTraits);
    let _: Disk = Disk;
}

fn load_error() {
    implements!(LoadError: Clone + std::error::Error + AutoTraits);
    implements!(LoadError: From<WorldError>);
    let _: fn(&LoadError) -> &Path = LoadError::path;
}

fn warning() {
    implements!(Warning: Clone + Debug + Display + Eq + Hash + AutoTraits);
    let _: fn(&Warning) -> &Path = Warning::path;
}
