//! Any map file as a list of levels, which are loaded one at a time.

mod level;
mod named_files;
mod open;

use std::path::Path;

use tilewright_core::{Id, Map};

pub use self::level::{Level, Neighbor, Side, World, canvas, canvas_with, is_one_map};
pub use self::named_files::all_files;
pub(crate) use self::open::{Listing, Source};
use crate::reader::{Reader, Session};
use crate::{Disk, Files, LoadError, LoadOptions, Warning};

/// The levels of an LDtk project or a Tiled world. A single map is a project of one level.
///
/// Each level loads as a [`Map`] whose origin is its place in its world, so that one camera draws them all.
pub struct Project {
    listing: Listing,
    session: Session,
}

impl Project {
    /// Reads the list of levels at `path`, whose extension tells the format.
    ///
    /// # Errors
    /// If a file cannot be read, is not valid or is past a limit.
    pub async fn open(files: &mut impl Files, path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::open_with(files, path, &LoadOptions::default()).await
    }

    /// [Opens](Self::open) a project with options, which hold for each level that it loads.
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub async fn open_with(
        files: &mut impl Files,
        path: impl AsRef<Path>,
        options: &LoadOptions,
    ) -> Result<Self, LoadError> {
        let mut session = Session { options: options.clone(), ..Session::default() };
        let listing = Listing::read(&mut Reader { files, session: &mut session }, path.as_ref()).await;
        Ok(Self { listing: session.unless_outside(listing)?, session })
    }

    /// [Opens](Self::open) a project on the [`Disk`].
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn open_blocking(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::open_blocking_with(path, &LoadOptions::default())
    }

    /// [Opens](Self::open_with) a project on the [`Disk`], with options.
    ///
    /// # Errors
    /// As [`open`](Self::open).
    pub fn open_blocking_with(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Self, LoadError> {
        pollster::block_on(Self::open_with(&mut Disk, path, options))
    }

    /// A project of one world, from maps and their names. Each lies at its [origin](Map::origin). There is none without
    /// a map.
    pub fn from_levels(levels: impl IntoIterator<Item = (impl Into<String>, Map)>) -> Option<Self> {
        let named = levels.into_iter().map(|(name, map)| {
            let mut level = Level { name: name.into(), clipped: map.clip().is_some(), ..Level::default() };
            level.measure(&map, map.clip().or(map.extent()));
            (level, map)
        });
        let (levels, maps): (Vec<_>, Vec<_>) = named.unzip();
        let world =
            World { background: maps.first()?.background(), levels: 0..maps.len(), ..World::default() };
        let listing = Listing { worlds: vec![world], levels, source: Source::Loaded(maps) };
        Some(Self { listing, session: Session::default() })
    }

    /// Loads the level at this index in [`levels`](Self::levels), and the files that it needs.
    ///
    /// # Errors
    /// As [`open`](Self::open). Other levels can still be loaded.
    ///
    /// # Panics
    /// If there is no level at the index.
    pub async fn load(&mut self, files: &mut impl Files, level: usize) -> Result<Map, LoadError> {
        assert!(level < self.levels().len(), "the project has no level at index {level}");
        let warnings = self.session.warnings.len();
        let map = self.listing.load(&mut Reader { files, session: &mut self.session }, level).await;
        if self.session.outside.is_some() {
            // What the importer made of the refusal must not be kept, or the next load would pass.
            self.listing.forget_art();
            self.session.warnings.truncate(warnings);
        }
        self.session.unless_outside(map)
    }

    /// [Loads](Self::load) a level from the [`Disk`].
    ///
    /// # Errors
    /// As [`load`](Self::load).
    ///
    /// # Panics
    /// If there is no level at the index.
    pub fn load_blocking(&mut self, level: usize) -> Result<Map, LoadError> {
        pollster::block_on(self.load(&mut Disk, level))
    }

    /// For a caller that sees no warnings, and so must not get an empty map in place of a lost one.
    pub(crate) fn into_first_level(mut self) -> Result<Map, LoadError> {
        let map = self.load_blocking(0)?;
        self.session.lost_level.map_or(Ok(map), Err)
    }

    #[cfg(feature = "world")]
    pub(crate) fn of_listing(listing: Listing) -> Self {
        Self { listing, session: Session::default() }
    }

    /// Every level's map, if it is of a kind that holds them all.
    #[cfg(feature = "world")]
    pub(crate) fn loaded_maps(&self) -> &[Map] {
        if let Source::Loaded(maps) = &self.listing.source { maps } else { &[] }
    }

    #[cfg(feature = "save")]
    pub(crate) fn parts(&self) -> (&Source, &Session) {
        (&self.listing.source, &self.session)
    }

    /// Its worlds. There is at least one, and only LDtk makes more.
    pub fn worlds(&self) -> &[World] {
        &self.listing.worlds
    }

    /// The levels of all its worlds, in the order of the file. There is at least one.
    pub fn levels(&self) -> &[Level] {
        &self.listing.levels
    }

    /// The index of the first level with exactly this name.
    pub fn find_level(&self, name: &str) -> Option<usize> {
        self.levels().iter().position(|level| level.name() == name)
    }

    /// The index of the level with this id, as a [`Reference`](tilewright_core::Reference) gives it.
    pub fn find_level_by_id(&self, id: &Id) -> Option<usize> {
        self.levels().iter().position(|level| level.metadata().id() == Some(id))
    }

    /// What the files read so far hold that is left out or drawn differently. Loading a level may add more.
    pub fn warnings(&self) -> impl ExactSizeIterator<Item = &Warning> {
        self.session.warnings.iter()
    }

    /// The files asked for so far, which are those to watch for changes.
    pub fn files(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.session.paths.iter().map(AsRef::as_ref)
    }
}

/// The file of a level of a Tiled world, from whose folder the level's file properties lead.
#[cfg(feature = "export")]
pub fn level_path(project: &Project, level: usize) -> Option<std::path::PathBuf> {
    if let Source::Tiled(maps) = &project.listing.source { maps.paths().nth(level) } else { None }
}

/// A project of one level, with no name.
impl From<Map> for Project {
    fn from(map: Map) -> Self {
        Self { listing: Listing::of_whole_map(Path::new(""), map), session: Session::default() }
    }
}

impl std::fmt::Debug for Project {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Project").field("levels", &self.levels()).finish_non_exhaustive()
    }
}
