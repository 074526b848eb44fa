//! The handle that a game saves and loads through.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use tilewright_core::{CellRect, GeneratorId, Map};

use super::attachments::ImageLinks;
use super::contents::Contents;
use super::database::Database;
use super::description::Description;
use super::draft::Draft;
use super::error::{Fault, Result as Outcome, blame};
use super::notes::{self, ProjectNote};
use super::options::Data;
use super::record::{Key, Kind, Store};
use super::save::{Baseline, Subject, save};
use super::{SaveOptions, WorldError, load, rebuild};
use crate::Project;
use crate::project::Listing;

/// A `.tilewright` file, and what was last saved to it or loaded from it.
///
/// Calls wait for the disk. To keep a game running, send the handle and a clone of the map to another thread.
/// The file is open only during a call.
///
/// In a file of several levels, the calls that take or give one map mean the first, and keep the others.
pub struct WorldFile {
    /// As given, for messages.
    path: PathBuf,
    /// Absolute, so that a change of the working folder does not matter.
    location: PathBuf,
    contents: Contents,
    /// `None` until it has been loaded.
    baseline: Option<Baseline>,
    /// The file's time of change when it was last known to be sound.
    sound_at: Option<SystemTime>,
}

impl WorldFile {
    /// Saves all of `map` as a new file, which appears whole or not at all.
    ///
    /// # Errors
    /// If the file exists and may not be [replaced](SaveOptions::replace), or cannot be written.
    pub fn create(path: impl AsRef<Path>, map: &Map, options: &SaveOptions) -> Result<Self, WorldError> {
        Self::write_new(path.as_ref(), Subject { maps: std::slice::from_ref(map), project: None, options })
    }

    /// As [`create`](Self::create), for a whole project. `maps` has one for each of its levels, in order.
    ///
    /// # Errors
    /// As [`create`](Self::create), and if the number of maps is wrong.
    pub fn create_project(
        path: impl AsRef<Path>,
        project: &Project,
        maps: &[Map],
        options: &SaveOptions,
    ) -> Result<Self, WorldError> {
        Self::write_new(path.as_ref(), Subject { maps, project: Some(project), options })
    }

    fn write_new(path: &Path, subject: Subject) -> Result<Self, WorldError> {
        blame(path, || {
            let (levels, maps) = (subject.project.map_or(1, |it| it.levels().len()), subject.maps.len());
            if levels != maps {
                return Err(Fault::invalid(format!(
                    "the project has {levels} levels, but there are {maps} maps"
                )));
            }
            let draft = Draft::new(path, subject.options.replace)?;
            let (location, empty) = (draft.destination().to_owned(), Baseline::default());
            let (contents, baseline) =
                draft.write(|database| save(database, &Contents::default(), &empty, subject, &location))?;
            let sound_at = changed_at(&location);
            Ok(Self { path: path.into(), location, contents, baseline: Some(baseline), sound_at })
        })
    }

    /// Opens a file and checks all of it. If a save was cut short, the file goes back to the save before.
    ///
    /// # Errors
    /// If the file is missing, damaged, not a world file or from a later release.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, WorldError> {
        let path = path.as_ref();
        blame(path, || {
            let location = path.canonicalize()?;
            let sound_at = changed_at(&location);
            let contents = Database::read(&location)?.check()?;
            Ok(Self { path: path.into(), location, contents, baseline: None, sound_at })
        })
    }

    /// The path that it was opened or created with.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The generator that the saved edits were made on, if any. It tells a game which seed to build the map
    /// for [`load_into`](Self::load_into) with.
    pub fn generator_id(&self) -> Option<&GeneratorId> {
        self.contents.generator.as_ref()
    }

    /// The saved map, with the saved art. A generated map comes with its edits and its generator's id, but on
    /// empty land; it can be edited and saved without loss.
    ///
    /// # Errors
    /// As [`open`](Self::open), and if a linked image cannot be read or lacks a tile that is in use.
    pub fn load(&mut self) -> Result<Map, WorldError> {
        self.load_first(|database, description, location| {
            let (mut maps, links) = rebuild::empty_maps(database, &[description], Some(location))?;
            Ok((maps.remove(0), links))
        })
    }

    /// As [`load`](Self::load), for every level. A file that was saved from one map is a project of one level.
    ///
    /// # Errors
    /// As [`load`](Self::load).
    pub fn load_project(&mut self) -> Result<Project, WorldError> {
        let (project, contents, baseline) = self.read_project()?;
        (self.contents, self.baseline) = (contents, Some(baseline));
        Ok(project)
    }

    fn read_project(&self) -> Result<(Project, Contents, Baseline), WorldError> {
        blame(&self.path, || {
            let database = Database::read(&self.location)?;
            let mut contents = Contents::head(&database)?;
            let later = contents.later_levels(&database)?;
            let all: Vec<&Description> = [&contents.description].into_iter().chain(&later).collect();
            let (mut maps, links) = rebuild::empty_maps(&database, &all, Some(&self.location))?;
            let baseline = load::cells(&database, &mut contents, &later, &mut maps)?;
            let listing = match &contents.description.project {
                Some(name) => notes::read::<ProjectNote>(&database, Some(name))?.listing(maps)?,
                None => Listing::of_whole_map(&self.path, maps.remove(0)),
            };
            Ok((Project::of_listing(listing), contents, Baseline { links, ..baseline }))
        })
    }

    /// Loads the saved cells into a map that the game has built with today's art, layers and generator.
    ///
    /// Layers, tilesets and terrains are matched by name. Each saved layer replaces the cells and the look of
    /// its match, and the background and start are restored. Generated land is unloaded.
    ///
    /// # Errors
    /// As [`open`](Self::open), if the generators differ, and if a saved cell has no place in `map`: its
    /// layer, tile or terrain is missing, or it lies outside the bounds.
    pub fn load_into(&mut self, map: &mut Map) -> Result<(), WorldError> {
        *map = self.load_first(|_, _, _| Ok((map.clone(), ImageLinks::default())))?;
        Ok(())
    }

    fn load_first(
        &mut self,
        start: impl FnOnce(&Database, &Description, &Path) -> Outcome<(Map, ImageLinks)>,
    ) -> Result<Map, WorldError> {
        let (map, contents, baseline) = blame(&self.path, || {
            let database = Database::read(&self.location)?;
            let mut contents = Contents::head(&database)?;
            let (mut map, links) = start(&database, &contents.description, &self.location)?;
            let baseline = load::cells(&database, &mut contents, &[], std::slice::from_mut(&mut map))?;
            Ok((map, contents, Baseline { links, ..baseline }))
        })?;
        (self.contents, self.baseline) = (contents, Some(baseline));
        Ok(map)
    }

    /// Makes `map` the saved world, by writing what differs from the last save or load in one transaction.
    /// It is on the disk when this returns.
    ///
    /// # Errors
    /// If the file has not been loaded, if something else has saved to it since, or if it cannot be written.
    pub fn save(&mut self, map: &Map, options: &SaveOptions) -> Result<(), WorldError> {
        let (contents, baseline) = blame(&self.path, || {
            // Else a game that ignored a failed load would save a new world over the player's.
            let unloaded = || Fault::invalid("the world must be loaded before it is saved over");
            let baseline = self.baseline.as_ref().ok_or_else(unloaded)?;
            let mut database = Database::write(&self.location)?;
            database.check_current(&self.contents)?;
            // Checking all of it at every save would cost more than the save.
            if changed_at(&self.location) != self.sound_at {
                database.check()?;
            }
            let subject = Subject { maps: std::slice::from_ref(map), project: None, options };
            let saved = save(&mut database, &self.contents, baseline, subject, &self.location)?;
            database.commit()?;
            Ok(saved)
        })?;
        (self.contents, self.baseline) = (contents, Some(baseline));
        self.sound_at = changed_at(&self.location);
        Ok(())
    }

    /// As [`create`](Self::create), but the new file also gets this one's game data, and the handle moves to
    /// it. Images are embedded unless `options` links them.
    ///
    /// # Errors
    /// As [`create`](Self::create) and [`data`](Self::data). If this file has become unreadable, `create` still saves
    /// the map.
    pub fn save_as(
        &mut self,
        path: impl AsRef<Path>,
        map: &Map,
        options: &SaveOptions,
    ) -> Result<(), WorldError> {
        if self.contents.description.project.is_none() {
            *self = Self::create(path, map, &self.with_own_data(options)?)?;
            return Ok(());
        }
        let (project, ..) = self.read_project()?;
        let later = project.loaded_maps().iter().skip(1);
        let maps: Vec<Map> = [map].into_iter().chain(later).cloned().collect();
        self.save_project_as(path, &project, &maps, options)
    }

    /// As [`save_as`](Self::save_as), for a whole project.
    ///
    /// # Errors
    /// As [`create_project`](Self::create_project) and [`data`](Self::data).
    pub fn save_project_as(
        &mut self,
        path: impl AsRef<Path>,
        project: &Project,
        maps: &[Map],
        options: &SaveOptions,
    ) -> Result<(), WorldError> {
        *self = Self::create_project(path, project, maps, &self.with_own_data(options)?)?;
        Ok(())
    }

    fn with_own_data(&self, options: &SaveOptions) -> Result<SaveOptions, WorldError> {
        let mut all = options.clone();
        let kept =
            self.read_data(self.contents.data.keys().filter(|&key| !options.data.contains_key(key)))?;
        all.data.extend(kept.into_iter().map(|(key, data)| (key, Some(data))));
        Ok(all)
    }

    /// The game's bytes under `key`.
    ///
    /// # Errors
    /// If they cannot be read, or something else has saved to the file since this handle last used it.
    pub fn data(&self, key: &str) -> Result<Option<Vec<u8>>, WorldError> {
        let found = self.read_data(self.contents.data.get_key_value(key).map(|(key, _)| key))?.pop();
        Ok(found.map(|(_, data)| data.bytes))
    }

    /// The keys and bytes of the game's data whose area overlaps `area`, in the order of the keys.
    ///
    /// # Errors
    /// As [`data`](Self::data).
    pub fn data_in(&self, area: CellRect) -> Result<Vec<(String, Vec<u8>)>, WorldError> {
        let keys = self.contents.keys_in(area);
        Ok(self.read_data(keys)?.into_iter().map(|(key, data)| (key, data.bytes)).collect())
    }

    fn read_data<'a>(
        &self,
        keys: impl IntoIterator<Item = &'a String>,
    ) -> Result<Vec<(String, Data)>, WorldError> {
        let mut keys = keys.into_iter().peekable();
        if keys.peek().is_none() {
            return Ok(Vec::new());
        }
        blame(&self.path, || {
            let database = Database::read(&self.location)?;
            database.check_current(&self.contents)?;
            let read = |key| Data::decode(&database.get(Key::named(Kind::Data, key))?.bytes);
            keys.map(|key| Ok((key.clone(), read(key)?))).collect()
        })
    }
}

fn changed_at(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}

impl std::fmt::Debug for WorldFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("WorldFile").field("path", &self.path).finish_non_exhaustive()
    }
}
