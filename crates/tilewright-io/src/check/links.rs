//! The properties that lead somewhere: to a file, or to an object.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use tilewright_core::{Id, Map, Object, Properties, Property, Reference};

use super::spelling::ExactCase;
use crate::error::{ProblemKind, excerpt};
use crate::reader::Reader;
use crate::{Level, LoadError, World, files};

#[derive(Default)]
pub(super) struct Links {
    /// The name of each file property, and the error that it gives if its file is not there.
    files: Vec<(String, LoadError)>,
    /// Each reference, with the index of its own level, and its error.
    references: Vec<(usize, Reference, LoadError)>,
    /// The ids of each level's objects, unless some could not be read.
    objects: Vec<Option<HashSet<Id>>>,
    levels: HashMap<Id, usize>,
}

/// What holds some properties.
struct Owner<'a> {
    file: &'a Path,
    /// Such as `layer "things", `.
    words: &'a dyn Fn() -> String,
    /// The index of the level in which its references are looked for. Those of a tileset mean nothing in any one map.
    level: Option<usize>,
}

impl Links {
    pub fn add_world(&mut self, world: &World, file: &Path) {
        self.add(world.metadata().properties(), &Owner { file, words: &String::new, level: None });
    }

    /// Takes the levels in order. `place` starts each message.
    pub fn add_level(
        &mut self,
        listed: &Level,
        map: Option<&Map>,
        lacks_objects: bool,
        file: &Path,
        place: &str,
    ) {
        let level = self.objects.len();
        self.levels.extend(listed.metadata().id().map(|id| (id.clone(), level)));
        let ids =
            |map: &Map| map.layers().iter().flat_map(|it| it.objects()).map(Object::id).cloned().collect();
        self.objects.push(map.filter(|_| !lacks_objects).map(ids));
        let Some(map) = map else { return };

        let mut add = |properties: &Properties, words: &dyn Fn() -> String| {
            self.add(
                properties,
                &Owner { file, words: &|| format!("{place}{}", words()), level: Some(level) },
            );
        };
        add(map.metadata().properties(), &String::new);
        for layer in map.layers() {
            for group in layer.groups() {
                add(group.metadata().properties(), &|| named("group", group.name()));
            }
            add(layer.metadata().properties(), &|| named("layer", layer.name()));
            for object in layer.objects() {
                let name = if object.name().is_empty() {
                    String::new()
                } else {
                    format!(" \"{}\"", excerpt(object.name()))
                };
                add(object.properties(), &|| {
                    format!("{}object {}{name}, ", named("layer", layer.name()), object.id())
                });
            }
        }
        for tileset in map.tilesets() {
            let words = || named("tileset", tileset.name());
            self.add(tileset.metadata().properties(), &Owner { file, words: &words, level: None });
            for (index, tile) in tileset.tiles().filter_map(|(at, _)| Some((at, tileset.tile_metadata(at)?)))
            {
                let owner = Owner { file, words: &|| format!("{}tile {index}, ", words()), level: None };
                let shapes = tile.collision().iter().map(Object::properties);
                [tile.properties()].into_iter().chain(shapes).for_each(|it| self.add(it, &owner));
            }
        }
    }

    fn add(&mut self, properties: &Properties, owner: &Owner<'_>) {
        properties.iter().for_each(|(name, value)| self.add_value(&|| excerpt(name), value, owner));
    }

    fn add_value(&mut self, name: &dyn Fn() -> String, value: &Property, owner: &Owner<'_>) {
        let subject = || format!("{}property \"{}\": ", (owner.words)(), name());
        match (value, owner.level) {
            (Property::File(path), _) if !(path.is_empty() || is_url(path)) => {
                let missing = LoadError::not_found(&files::beside(owner.file, path));
                self.files.push((name(), missing.named_by(owner.file).about(subject())));
            }
            (Property::Object(reference), Some(level)) => {
                let error = LoadError::new(
                    owner.file,
                    format!("{}there is no object {}", subject(), reference.object()),
                );
                self.references.push((level, reference.clone(), error.of_kind(ProblemKind::BrokenReference)));
            }
            (Property::List(items), _) => {
                for (index, item) in items.iter().enumerate() {
                    self.add_value(&|| format!("{}[{index}]", name()), item, owner);
                }
            }
            (Property::Class { members, .. }, _) => {
                for (member, value) in members.iter() {
                    self.add_value(&|| format!("{}.{}", name(), excerpt(member)), value, owner);
                }
            }
            _ => {}
        }
    }

    /// Leaves the file properties so far unchecked.
    pub fn forget_files(&mut self) {
        self.files.clear();
    }

    /// Puts the file properties of tilesets and templates in place of the copies that the maps have of them.
    fn trace_to_lenders(&mut self, lent: &[(PathBuf, String, Properties)]) {
        let of_maps = std::mem::take(&mut self.files);
        for (file, words, properties) in lent {
            self.add(properties, &Owner { file, words: &|| words.clone(), level: None });
        }
        let key = |(name, missing): &(String, LoadError)| (name.clone(), missing.path().to_owned());
        let traced = HashSet::<_>::from_iter(self.files.iter().map(key));
        self.files.extend(of_maps.into_iter().filter(|it| !traced.contains(&key(it))));
    }

    /// Notes each that leads nowhere.
    pub fn follow(mut self, reader: &mut Reader<'_, ExactCase>) {
        self.trace_to_lenders(&reader.session.lent_properties);
        for (_, missing) in self.files {
            match reader.session.check_place(missing.path()) {
                Err(outside) => reader.session.note(outside),
                Ok(()) if !reader.files.exists(missing.path()) => reader.session.note(missing),
                Ok(()) => {}
            }
        }
        for (own, reference, error) in self.references {
            let level = reference.level().map_or(Some(&own), |id| self.levels.get(id));
            let lacks = |&level: &usize| {
                self.objects[level].as_ref().is_some_and(|it| !it.contains(reference.object()))
            };
            if level.is_none_or(lacks) {
                reader.session.note(error);
            }
        }
    }
}

fn named(thing: &str, name: &str) -> String {
    format!("{thing} \"{}\", ", excerpt(name))
}

/// A scheme has two letters or more, and a drive one.
fn is_url(path: &str) -> bool {
    let is_scheme = |it: &str| {
        it.len() > 1 && it.chars().all(|char| char.is_ascii_alphanumeric() || "+-.".contains(char))
    };
    path.split_once(':').is_some_and(|(scheme, _)| is_scheme(scheme))
}
