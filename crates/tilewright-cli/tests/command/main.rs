//! Tests of the `tilewright` command.

mod viewer;
