//! Opening the `MAP` of a command, and reporting its warnings.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tilewright::world::{WorldErrorKind, WorldFile};
use tilewright::{LoadError, Map, Project};

use super::args::LoadArgs;
use super::console::{self, Message};
use super::{files, internals, output, progress};

/// The `MAP` of a command, whose levels are yet to be loaded.
pub struct OpenProject {
    /// As given on the command line.
    pub path: PathBuf,
    pub project: Project,
    /// The handle of the world file that the project came from, if it came from one.
    pub file: Option<WorldFile>,
    /// The world file and the images that it links to, which the project does not know of.
    world_files: Vec<PathBuf>,
    /// The warnings and hints that have been printed.
    pub warnings: Vec<String>,
    /// How many of the project's own warnings have been printed.
    relayed: usize,
    /// How many of the printed warnings are only hints.
    hints: usize,
    runs_rules: bool,
}

impl OpenProject {
    pub fn open(path: &Path, load: LoadArgs) -> Result<Self> {
        let spinner = progress::spinner(format!("Loading {}", path.display()));
        let mut world_files = Vec::new();
        let (project, file, warnings) = if path.as_os_str() == "demo" {
            (tilewright_demo::map().into(), None, Vec::new())
        } else if files::names_a_world(path) {
            let file = WorldFile::open(path)?;
            world_files = [vec![path.into()], internals::linked_images(path)?].concat();
            let outside = world_files.iter().find_map(|file| files::outside(file, path));
            if let Some(outside) = outside.filter(|_| load.no_outside_files) {
                bail!("{}: it uses {}, which is outside its folder", path.display(), outside.display());
            }
            let (project, file, warnings) = load_world(file)?;
            (project, Some(file), warnings)
        } else if path.join("map.toml").is_file() {
            bail!("{}: this is a folder; its map is {}", path.display(), path.join("map.toml").display());
        } else {
            (Project::open_blocking_with(path, &load.options(path)).map_err(whole_message)?, None, Vec::new())
        };
        drop(spinner);
        let mut opened = Self {
            path: path.into(),
            project,
            file,
            world_files,
            warnings: Vec::new(),
            relayed: 0,
            hints: 0,
            runs_rules: load.run_rules,
        };
        warnings.into_iter().for_each(|warning| opened.warn(warning));
        opened.relay_warnings();
        Ok(opened)
    }

    /// Loads the levels at these indices.
    pub fn load(&mut self, levels: impl IntoIterator<Item = usize>) -> Result<Vec<Map>> {
        let spinner = progress::spinner("Loading levels".into());
        let maps: Result<_> = levels.into_iter().map(|level| self.load_level(level)).collect();
        drop(spinner);
        let maps = maps?;
        self.relay_warnings();
        Ok(maps)
    }

    fn load_level(&mut self, level: usize) -> Result<Map> {
        let mut map = self.project.load_blocking(level).map_err(whole_message)?;
        if self.runs_rules {
            let name = self.project.levels()[level].name();
            map.run_rules().with_context(|| format!("{}: level \"{name}\"", self.path.display()))?;
        }
        Ok(map)
    }

    /// The files that have been read so far.
    pub fn files_read(&self) -> Vec<PathBuf> {
        self.existing(self.project.files().map(Into::into))
    }

    /// The files of every level, loaded or not.
    pub fn all_files(&mut self) -> Vec<PathBuf> {
        let named = internals::all_files(&mut self.project);
        self.existing(named.into_iter())
    }

    /// The files of a world file and then `named`, leaving out repeats and missing files.
    fn existing(&self, named: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
        let mut seen = HashSet::new();
        let all = self.world_files.iter().cloned().chain(named);
        all.filter(|file| file.is_file() && seen.insert(file.clone())).collect()
    }

    /// Lists the files read from outside the map's folder, for a command that passes their contents on.
    pub fn note_outside_files(&self) {
        let describe = |file: &PathBuf| {
            let real = files::outside(file, &self.path)?;
            Some(if real == *file {
                real.display().to_string()
            } else {
                format!("{} ({})", file.display(), real.display())
            })
        };
        let outside: Vec<String> = self.files_read().iter().filter_map(describe).collect();
        if !outside.is_empty() {
            let summary =
                "the map reads files from outside its folder, which --no-outside-files would refuse:";
            console::note(&Message::new(format!("{}: {summary}", self.path.display()), outside));
        }
    }

    /// Refuses to write over a file of the project, whichever levels have been loaded.
    pub fn check_output(&mut self, output: &Path) -> Result<()> {
        output::refuse_input(output, || self.all_files())
    }

    /// Fails if a warning other than a hint has been printed, as `--strict` asks.
    pub fn refuse_warnings(&self) -> Result<()> {
        let map = self.path.display();
        ensure!(
            self.warnings.len() == self.hints,
            "{map}: nothing was drawn, because --strict makes a warning an error"
        );
        Ok(())
    }

    pub fn warn(&mut self, warning: String) {
        console::warning(&warning);
        self.warnings.push(warning);
    }

    /// Warns of what is only a guess, and so never fails `--strict`.
    pub fn hint(&mut self, hint: &str) {
        self.warn(format!("{}: {hint}", self.path.display()));
        self.hints += 1;
    }

    /// Hints at each terrain whose image does not seem to have its layout.
    pub fn check_terrain_art<'a>(&mut self, maps: impl Iterator<Item = &'a Map>) {
        let mut seen = HashSet::new();
        for map in maps {
            let unseen = map.terrains().filter(|&(_, name)| seen.insert(name));
            unseen
                .filter_map(|(terrain, _)| internals::misfit(map, terrain))
                .for_each(|hint| self.hint(&hint));
        }
    }

    fn relay_warnings(&mut self) {
        let new: Vec<String> = self.project.warnings().skip(self.relayed).map(ToString::to_string).collect();
        self.relayed += new.len();
        new.into_iter().for_each(|warning| self.warn(warning));
    }
}

/// A load error's own text is complete, so its causes are left out.
fn whole_message(error: LoadError) -> anyhow::Error {
    anyhow::Error::msg(error)
}

/// Gives `map` an empty layer for each that was added to `saved`, as the viewer can.
fn add_missing_layers(saved: &Map, map: &mut Map) -> Result<()> {
    for (position, layer) in saved.layers().iter().enumerate() {
        if map.find_layer_of_kind(layer.name(), layer.kind()).is_none() {
            map.insert_layer(position.min(map.layers().len()), layer.name(), layer.kind())?;
        }
    }
    Ok(())
}

fn load_world(mut file: WorldFile) -> Result<(Project, WorldFile, Vec<String>)> {
    let mut warnings = Vec::new();
    if let Some(id) = file.generator_id().cloned() {
        // The command has no generator but the demo's, so it tries that one.
        let mut demo = tilewright_demo::map();
        if demo.generator_id() == Some(&id) {
            add_missing_layers(&file.load()?, &mut demo)?;
        }
        match file.load_into(&mut demo) {
            Ok(()) => return Ok((demo.into(), file, warnings)),
            Err(error) if error.kind() != WorldErrorKind::Mismatch => return Err(error.into()),
            Err(error) if demo.generator_id() == Some(&id) => warnings.push(error.to_string()),
            Err(_) => {}
        }
        warnings.push(format!(
            "{}: the land is missing, and only the edits are there: it is made by generator {:?} (version {}, \
             seed {})",
            file.path().display(),
            id.name(),
            id.version(),
            id.seed()
        ));
    }
    Ok((file.load_project()?, file, warnings))
}
