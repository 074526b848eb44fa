//! Reading map files through the asset server, which then watches every file that they name.

use std::hash::BuildHasher;
use std::io;
use std::path::Path;

use bevy::asset::io::{AssetReaderError, AssetSourceId, ErasedAssetReader, Reader};
use bevy::asset::{
    AssetLoader, AssetPath, AssetServerMode, LoadContext, ReadAssetBytesError, UnapprovedPathMode,
};
use bevy::platform::hash::FixedHasher;
use bevy::prelude::*;
use bevy::tasks::futures_lite::StreamExt;
use tilewright::{Contents, Files, LoadError, LoadOptions, Map, Project};

use crate::{TilemapAsset, TilemapProject};

/// The extensions of the files that say what is where. A change to any other file is one to the art.
const DOCUMENTS: [&str; 16] = [
    "csv", "json", "ldtk", "ldtkl", "map", "tj", "tmj", "tmx", "toml", "tsj", "tsv", "tsx", "tx", "txt",
    "world", "xml",
];

#[derive(TypePath, Clone)]
pub(crate) struct TilemapLoader {
    /// A load's own context cannot list a folder.
    server: AssetServer,
    allows_outside_files: bool,
    options: LoadOptions,
}

/// Lists a project's levels, and leaves them to be loaded later.
#[derive(TypePath)]
pub(crate) struct ProjectLoader(TilemapLoader);

impl From<TilemapLoader> for ProjectLoader {
    fn from(loader: TilemapLoader) -> Self {
        // A player must not walk into the empty stand-in for a level that could not be read.
        Self(TilemapLoader { options: loader.options.whole_levels(true), ..loader })
    }
}

impl TilemapLoader {
    pub fn new(app: &App, options: LoadOptions) -> Self {
        let server = app.world().get_resource::<AssetServer>();
        let allows = |plugin: &&AssetPlugin| matches!(plugin.unapproved_path_mode, UnapprovedPathMode::Allow);
        Self {
            server: server.expect("add TilewrightPlugin after DefaultPlugins, or after AssetPlugin").clone(),
            allows_outside_files: app.get_added_plugins::<AssetPlugin>().iter().any(allows),
            options,
        }
    }

    async fn open<'a, 'context>(
        &self,
        reader: &mut dyn Reader,
        context: &'a mut LoadContext<'context>,
    ) -> Result<(Project, WatchedFiles<'a, 'context>)> {
        let (mut bytes, path) = (Vec::new(), context.path().path().to_owned());
        reader.read_to_end(&mut bytes).await?;
        let (server, id) = (self.server.clone(), context.path().source().clone_owned());
        let source = SourceFiles { server, id, allows_outside_files: self.allows_outside_files };
        let mut files =
            WatchedFiles { source, context, documents: FixedHasher.hash_one(&bytes), own: bytes.into() };
        Ok((Project::open_with(&mut files, path, &self.options).await?, files))
    }
}

impl AssetLoader for TilemapLoader {
    type Asset = TilemapAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<TilemapAsset> {
        let (mut project, mut files) = self.open(reader, context).await?;
        project.warnings().for_each(|warning| warn!("{warning}"));
        let mut maps = Vec::new();
        for level in 0..project.levels().len() {
            maps.push(load_level(&mut project, &mut files, level).await?);
        }
        Ok(TilemapAsset {
            levels: project.levels().to_vec(),
            maps: maps.into(),
            documents: Some(files.documents),
        })
    }

    /// Other plugins may want `toml` and `json`. Bevy still brings those here when the handle's type is ours.
    fn extensions(&self) -> &[&str] {
        &["ldtk", "tmj", "tmx", "world"]
    }
}

impl AssetLoader for ProjectLoader {
    type Asset = TilemapProject;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<TilemapProject> {
        let (mut project, mut files) = self.0.open(reader, context).await?;
        project.warnings().for_each(|warning| warn!("{warning}"));
        // Bevy watches only the files that are read now. A level's fault is told when the level is wanted.
        for level in (0..project.levels().len()).filter(|_| self.0.server.watching_for_changes()) {
            _ = load_level(&mut project, &mut files, level).await;
        }
        Ok(TilemapProject::new(project, Some(files.source)))
    }
}

pub(crate) async fn load_level(
    project: &mut Project,
    files: &mut impl Files,
    level: usize,
) -> Result<Map, LoadError> {
    let told = project.warnings().len();
    let mut map = project.load(files, level).await?;
    project.warnings().skip(told).for_each(|warning| warn!("{warning}"));
    let listed = &project.levels()[level];
    // A world file of format 1 says in its list of levels, and not in the map, that it is clipped.
    if listed.is_clipped() && map.clip().is_none() {
        map.set_clip(listed.bounds());
    }
    Ok(map)
}

/// The files of one of the asset server's sources.
#[derive(Clone)]
pub(crate) struct SourceFiles {
    server: AssetServer,
    id: AssetSourceId<'static>,
    allows_outside_files: bool,
}

impl SourceFiles {
    fn reader(&self) -> io::Result<&dyn ErasedAssetReader> {
        let source = self.server.get_source(&self.id).map_err(io::Error::other)?;
        match self.server.mode() {
            AssetServerMode::Unprocessed => Ok(source.reader()),
            AssetServerMode::Processed => source.processed_reader().map_err(io::Error::other),
        }
    }

    fn asset_path(&self, path: &Path) -> io::Result<AssetPath<'static>> {
        let path = AssetPath::from_path_buf(path.into()).with_source(self.id.clone());
        if path.is_unapproved() && !self.allows_outside_files {
            return Err(io::Error::other("it lies outside the asset folder"));
        }
        Ok(path)
    }
}

impl Files for SourceFiles {
    async fn read(&mut self, path: &Path) -> io::Result<Contents> {
        let (path, mut bytes) = (self.asset_path(path)?, Vec::new());
        self.reader()?.read(path.path()).await.map_err(io_error)?.read_to_end(&mut bytes).await?;
        Ok(bytes.into())
    }

    async fn list(&mut self, folder: &Path) -> io::Result<Vec<String>> {
        // A web server lists no folders, and Bevy logs an error when it is asked to.
        if cfg!(target_family = "wasm") && self.id == AssetSourceId::Default {
            return Err(io::ErrorKind::Unsupported.into());
        }
        let folder = self.asset_path(folder)?;
        let paths = self.reader()?.read_directory(folder.path()).await.map_err(io::Error::other)?;
        Ok(paths.filter_map(|path| Some(path.file_name()?.to_string_lossy().into_owned())).collect().await)
    }
}

/// The same files, as the dependencies of an asset that is being loaded.
struct WatchedFiles<'a, 'context> {
    source: SourceFiles,
    context: &'a mut LoadContext<'context>,
    /// The file being loaded. Asking for it again would make it depend on itself.
    own: Contents,
    /// A hash of the documents read so far.
    documents: u64,
}

impl Files for WatchedFiles<'_, '_> {
    async fn read(&mut self, path: &Path) -> io::Result<Contents> {
        if path == self.context.path().path() {
            return Ok(self.own.clone());
        }
        let bytes =
            self.context.read_asset_bytes(self.source.asset_path(path)?).await.map_err(
                |error| match error {
                    ReadAssetBytesError::AssetReaderError(error) => io_error(error),
                    ReadAssetBytesError::Io { source, .. } => source,
                    error => io::Error::other(error),
                },
            )?;
        if path.extension().is_some_and(|own| DOCUMENTS.iter().any(|it| own.eq_ignore_ascii_case(it))) {
            self.documents = FixedHasher.hash_one((self.documents, &bytes));
        }
        Ok(bytes.into())
    }

    async fn list(&mut self, folder: &Path) -> io::Result<Vec<String>> {
        self.source.list(folder).await
    }
}

fn io_error(error: AssetReaderError) -> io::Error {
    match error {
        AssetReaderError::NotFound(_) => io::ErrorKind::NotFound.into(),
        error => io::Error::other(error),
    }
}
