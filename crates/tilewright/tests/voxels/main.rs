//! Blocks. Picture tests run on Vulkan and on GL, under WebGL2's limits.

mod changes;
mod meshing;
mod pictures;
#[allow(dead_code, unused_imports, reason = "the `library` tests use the rest")]
#[path = "../library/support/mod.rs"]
mod support;
mod world;
