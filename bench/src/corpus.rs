//! The real maps, which are others' work and not part of this repository.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::report::MissingInput;

/// A file or folder of a public repository.
pub struct Source {
    /// Where the corpus keeps its copy of the repository.
    folder: &'static str,
    repository: &'static str,
    commit: &'static str,
    path: &'static str,
}

pub const MANA_WORLD_TOWN: Source = Source {
    folder: "tiled/themanaworld",
    repository: "github.com/themanaworld/tmwa-client-data",
    commit: "3e63a6f033b6406fe855dba14dbead3db28671fd",
    path: "maps/009-1.tmx",
};
pub const MANA_WORLD_LARGE: Source = Source { path: "maps/099-8.tmx", ..MANA_WORLD_TOWN };
pub const FLARE_PLAINS: Source = Source {
    folder: "tiled/flare",
    repository: "github.com/clintbellanger/flare",
    commit: "b3344302fd201bae58f2f53f7f9e746555c3ff99",
    path: "tiled/frontier/frontier_plains.tmx",
};
pub const LDTK_TOP_DOWN: Source = Source {
    folder: "ldtk/ldtk",
    repository: "github.com/deepnight/ldtk",
    commit: "d4425cdc6f3f3090207c183464df794e463078de",
    path: "app/extraFiles/samples/Typical_TopDown_example.ldtk",
};
pub const LDTK_PLATFORMER: Source =
    Source { path: "app/extraFiles/samples/Typical_2D_platformer_example.ldtk", ..LDTK_TOP_DOWN };
/// Each `.map` file has its `.map.scen` beside it.
pub const MOVING_AI: Source = Source {
    folder: "movingai",
    repository: "github.com/nathansttt/hog2",
    commit: "70842df4bb970ebba86c2c252c7fe7f7212fe909",
    path: "",
};

impl Source {
    /// Looks under `corpus` in the folder that `TILEWRIGHT_SHARED` names.
    pub fn find(&self) -> Result<PathBuf> {
        let Self { folder, repository, commit, path } = self;
        let found = std::env::var_os("TILEWRIGHT_SHARED")
            .map(|it| Path::new(&it).join("corpus").join(folder).join(path));
        match found {
            Some(found) if found.exists() => Ok(found),
            _ => bail!(MissingInput(format!(
                "$TILEWRIGHT_SHARED/corpus/{folder}/{path}, from {repository} at commit {commit} \
                 (see docs/performance.md)"
            ))),
        }
    }
}
