//! Reading map files through the asset server, which then watches every file that they name.

use std::io;
use std::path::Path;

use bevy::asset::io::{AssetReaderError, Reader};
use bevy::asset::{AssetLoader, AssetPath, LoadContext, ReadAssetBytesError, UnapprovedPathMode};
use bevy::prelude::*;
use bevy::tasks::futures_lite::StreamExt;
use tilewright::{Contents, Files, LoadOptions, Project};

use crate::TilemapAsset;

#[derive(TypePath)]
pub(crate) struct TilemapLoader {
    /// A load's own context cannot list a folder.
    server: AssetServer,
    allows_outside_files: bool,
    options: LoadOptions,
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
        let (mut bytes, path) = (Vec::new(), context.path().path().to_owned());
        reader.read_to_end(&mut bytes).await?;
        let mut files = AssetFiles { loader: self, context, own: bytes.into() };
        let mut project = Project::open_with(&mut files, path, &self.options).await?;
        let mut maps = Vec::new();
        for level in 0..project.levels().len() {
            let mut map = project.load(&mut files, level).await?;
            let listed = &project.levels()[level];
            // A world file of format 1 says in its list of levels, and not in the map, that it is clipped.
            if listed.is_clipped() && map.clip().is_none() {
                map.set_clip(listed.bounds());
            }
            maps.push(map);
        }
        project.warnings().for_each(|warning| warn!("{warning}"));
        Ok(TilemapAsset { levels: project.levels().to_vec(), maps: maps.into() })
    }

    /// Other plugins may want `toml` and `json`. Bevy still brings those here when the handle's type is ours.
    fn extensions(&self) -> &[&str] {
        &["ldtk", "tmj", "tmx", "world"]
    }
}

struct AssetFiles<'a, 'context> {
    loader: &'a TilemapLoader,
    context: &'a mut LoadContext<'context>,
    /// The file being loaded. Asking for it again would make it depend on itself.
    own: Contents,
}

impl AssetFiles<'_, '_> {
    fn asset_path(&self, path: &Path) -> io::Result<AssetPath<'static>> {
        let source = self.context.path().source().clone_owned();
        let path = AssetPath::from_path_buf(path.into()).with_source(source);
        if path.is_unapproved() && !self.loader.allows_outside_files {
            return Err(io::Error::other("it lies outside the asset folder"));
        }
        Ok(path)
    }
}

impl Files for AssetFiles<'_, '_> {
    async fn read(&mut self, path: &Path) -> io::Result<Contents> {
        if path == self.context.path().path() {
            return Ok(self.own.clone());
        }
        match self.context.read_asset_bytes(self.asset_path(path)?).await {
            Ok(bytes) => Ok(bytes.into()),
            Err(ReadAssetBytesError::AssetReaderError(AssetReaderError::NotFound(_))) => {
                Err(io::ErrorKind::NotFound.into())
            }
            Err(ReadAssetBytesError::Io { source, .. }) => Err(source),
            Err(error) => Err(io::Error::other(error)),
        }
    }

    async fn list(&mut self, folder: &Path) -> io::Result<Vec<String>> {
        let folder = self.asset_path(folder)?;
        let source = self.loader.server.get_source(folder.source()).map_err(io::Error::other)?;
        let paths = source.reader().read_directory(folder.path()).await.map_err(io::Error::other)?;
        Ok(paths.filter_map(|path| Some(path.file_name()?.to_string_lossy().into_owned())).collect().await)
    }
}
