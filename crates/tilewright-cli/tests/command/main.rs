//! Tests of the `tilewright` command.

mod import;
mod render;
mod viewer;
