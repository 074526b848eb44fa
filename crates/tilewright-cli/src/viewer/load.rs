//! Reading what the window shows, at the start and for each reload.

use anyhow::Result;

use super::args::ViewArgs;
use super::levels::Levels;
use super::save::Saver;
use crate::shared::project::OpenProject;

/// The saver keeps the project, so that it can also save the levels that are not shown.
pub fn load(args: &ViewArgs) -> Result<(Levels, Saver)> {
    let mut opened = OpenProject::open(&args.map, args.load)?;
    let levels = Levels::load(&mut opened, args)?;
    Ok((levels, Saver::new(&args.map.to_string_lossy(), opened.project, opened.file)))
}
