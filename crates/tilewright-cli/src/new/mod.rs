//! The `new` command: a folder with a manifest that is ready to paint.

mod args;
mod contents;

use std::collections::HashSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use tilewright::{Contents, Files, Project};

pub use self::args::NewArgs;
use self::contents::{CELLS, MANIFEST, Texture};
use crate::shared::{console, output};

/// A size is easy to mistype, and a larger map takes long to save.
const MAX_CELLS: u64 = 1 << 28;

/// The files of the new map, in the order of writing.
struct Draft(Vec<(PathBuf, Vec<u8>)>);

impl Files for Draft {
    async fn read(&mut self, path: &Path) -> io::Result<Contents> {
        let file = self.0.iter().find(|(name, _)| name == path).ok_or(io::ErrorKind::NotFound)?;
        Ok(file.1.clone().into())
    }
}

pub fn run(args: &NewArgs) -> Result<()> {
    let (folder, [width, height]) = (&args.folder, args.size);
    ensure!(
        u64::from(width) * u64::from(height) <= MAX_CELLS,
        "{width}x{height} cells are too many for a new map: {MAX_CELLS} (16384x16384) is the most"
    );
    ensure!(
        !folder.is_file(),
        "{}: this is a file; name the map's folder before its textures",
        folder.display()
    );
    let textures =
        args.textures.iter().map(|path| Texture::read(path, folder)).collect::<Result<Vec<_>>>()?;
    let mut names = HashSet::new();
    for (texture, path) in textures.iter().zip(&args.textures) {
        let (name, path) = (&texture.name, path.display());
        ensure!(
            names.insert(name.to_lowercase()),
            "{path}: another texture is named \"{name}\" too, so rename one"
        );
        ensure!(
            !texture.file.eq_ignore_ascii_case(CELLS),
            "{path}: the map's cells take this name, so rename it"
        );
    }
    let tile_size = args.tile_size.map_or_else(|| contents::tile_size(&textures), Ok)?;
    let keys = contents::keys(&textures);
    let own = [
        (CELLS.into(), contents::cells(args.size, keys[0])?),
        (MANIFEST.into(), contents::manifest(tile_size, &textures, &keys).into_bytes()),
    ];
    let mut draft = Draft(textures.into_iter().map(|it| (it.file.into(), it.bytes)).chain(own).collect());
    pollster::block_on(Project::open(&mut draft, MANIFEST)).map_err(|error| {
        // Its other lines point into a manifest that is never written.
        let cause = error.to_string().lines().next().unwrap_or_default().to_owned();
        if [MANIFEST, CELLS].map(Path::new).contains(&error.path()) {
            return anyhow!(cause);
        }
        anyhow!("{cause}\n  hint: a cell is {tile_size} pixels wide, and --tile-size changes that")
    })?;

    // A texture that is there already needs no copy.
    let mut files: Vec<_> = draft.0.into_iter().map(|(name, bytes)| (folder.join(name), bytes)).collect();
    files.retain(|(path, bytes)| {
        path.ends_with(MANIFEST) || !(path.is_file() && fs::read(path).is_ok_and(|old| old == *bytes))
    });
    for (path, _) in files.iter().rev() {
        ensure!(
            path.symlink_metadata().is_err(),
            "{}: the file exists already, so choose another folder",
            path.display()
        );
    }
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    for (path, bytes) in &files {
        output::write(path, |mut file| {
            file.write_all(bytes).with_context(|| format!("cannot write {}", path.display()))
        })?;
    }
    console::print_lines(files.iter().map(|(path, _)| path.display()))
}
