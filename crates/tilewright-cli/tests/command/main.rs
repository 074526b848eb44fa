//! Tests of the `tilewright` command.

mod import;
mod levels;
mod render;
mod viewer;
