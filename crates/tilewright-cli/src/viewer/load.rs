//! Reading what the window shows, at the start and for each reload.

use anyhow::Result;

use super::args::ViewArgs;
use super::levels::Levels;
use super::save::Saver;
use crate::shared::project::OpenProject;

pub fn load(args: &ViewArgs) -> Result<(Levels, Saver)> {
    let mut opened = OpenProject::open(&args.map, args.load)?;
    let levels = Levels::load(&mut opened, args)?;
    let saver = Saver::new(opened, &levels);
    Ok((levels, saver))
}
