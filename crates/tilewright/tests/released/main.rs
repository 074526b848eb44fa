//! Every signature that a release has exported. Nothing runs: if this stops compiling, so does somebody's game.
//!
//! A release adds lines here, and none is ever changed or removed. Each function is cast to a pointer of its exact
//! type. One that is generic, `const` or `async`, or returns `impl Trait`, is called by one with the same signature.

#![allow(dead_code, clippy::type_complexity, reason = "it spells out types, and only has to compile")]
#![allow(clippy::duplicate_mod, reason = "one list serves every version of wgpu")]

#[macro_use]
mod implements;

mod art;
mod barriers;
mod color;
mod coordinates;
mod cpu;
mod differences;
mod editing;
mod export;
mod layers;
mod light;
mod load_options;
mod loading;
mod map;
mod materials;
mod objects;
mod path;
mod query;
mod rules;
mod sprites;
mod streaming;
mod voxel;
mod world;

use implements::AutoTraits;

#[path = "."]
mod v29 {
    use tilewright::voxel::wgpu29::Renderer as VoxelRenderer;
    use tilewright::wgpu29 as module;
    use wgpu29 as wgpu;
    mod gpu;
}

#[path = "."]
mod v30 {
    use tilewright::voxel::wgpu30::Renderer as VoxelRenderer;
    use tilewright::wgpu30 as module;
    use wgpu30 as wgpu;
    mod gpu;
}

#[path = "."]
mod v31 {
    use tilewright::voxel::wgpu31::Renderer as VoxelRenderer;
    use tilewright::wgpu31 as module;
    use wgpu31 as wgpu;
    mod gpu;
}
