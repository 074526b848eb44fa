//! What games keep in resources or hand to workers must stay able to cross threads. The compiler is the judge.

use tilewright::{Error, LoadError, Map, Project, Sprites, Streamer, cpu, path, voxel, wgpu30, world};

const fn sent<T: Send + 'static>() {}
const fn shared<T: Send + Sync + 'static>() {}

const _: () = {
    shared::<(Map, Sprites, Streamer, Project, voxel::Blocks)>();
    shared::<(Error, LoadError, world::WorldError)>();
    shared::<(path::Searcher, path::Ground, path::DistanceField)>();
    shared::<(cpu::Renderer, wgpu30::Renderer, wgpu30::View, voxel::wgpu30::Renderer)>();
    sent::<(world::WorldFile, world::WorldBytes)>();
};
