//! Finding a level again in another version of its project.

use std::mem::discriminant;

use tilewright_core::Id;

use crate::{Level, Project};

#[derive(Clone, Debug, PartialEq)]
pub(in crate::world) struct LevelName {
    pub name: String,
    /// How many earlier levels have that name, as maps in different folders of a Tiled world may.
    pub nth: usize,
    pub id: Option<Id>,
}

impl LevelName {
    pub fn of(project: &Project, index: usize) -> Self {
        let level = &project.levels()[index];
        let nth = project.levels()[..index].iter().filter(|it| it.name() == level.name()).count();
        Self { name: level.name().into(), nth, id: level.metadata().id().cloned() }
    }

    /// The index of the level that it stands for.
    pub fn find(&self, project: &Project) -> Option<usize> {
        // LDtk hands a deleted level's name to the next, so a name counts only if the ids do not tell them apart. An old
        // project's numbers cannot be compared with the texts that it gets when it is saved again.
        let is_other = |level: &Level| {
            self.id
                .as_ref()
                .zip(level.metadata().id())
                .is_some_and(|(a, b)| discriminant(a) == discriminant(b) && a != b)
        };
        let namesake =
            project.levels().iter().enumerate().filter(|(_, it)| it.name() == self.name).nth(self.nth);
        let namesake = namesake.filter(|(_, level)| !is_other(level)).map(|(index, _)| index);
        namesake.or_else(|| project.find_level_by_id(self.id.as_ref()?))
    }

    /// Whether [`find`](Self::find) can give this level, which is quick to tell.
    pub fn may_be(&self, level: &Level) -> bool {
        self.name == level.name() || self.id.is_some() && self.id.as_ref() == level.metadata().id()
    }
}
