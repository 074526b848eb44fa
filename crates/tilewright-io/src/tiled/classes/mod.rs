//! The classes in Tiled's project file, which give properties their defaults and JSON's members their types.

mod project_file;

use std::collections::HashMap;
use std::path::Path;

use indexmap::IndexMap;
use tilewright_core::{Properties, Property};

pub(super) use self::project_file::find;
use super::markup::{Budget, Fault};
use super::read::scalar;
use super::relocate::relocated;
use crate::limits;

/// What a class is given to. Only a class that the project allows there has defaults.
#[derive(Clone, Copy)]
pub(super) enum Usage {
    Property,
    Map,
    Layer,
    Object,
    Tile,
    Tileset,
}

impl Usage {
    fn word(self) -> &'static str {
        match self {
            Self::Property => "property",
            Self::Map => "map",
            Self::Layer => "layer",
            Self::Object => "object",
            Self::Tile => "tile",
            Self::Tileset => "tileset",
        }
    }
}

/// By name. Classes for different uses may share one.
#[derive(Default)]
pub(super) struct Classes(HashMap<String, Vec<Class>>);

struct Class {
    /// None allows every use.
    uses: Option<Vec<String>>,
    members: IndexMap<String, Member>,
}

#[derive(Clone)]
struct Member {
    kind: String,
    /// The name of its enum or class.
    custom_type: Option<String>,
    default: Property,
}

impl Classes {
    fn get(&self, name: &str, usage: Usage) -> Option<&Class> {
        let allows = |uses: &Vec<String>| uses.iter().any(|word| word == usage.word());
        self.0.get(name)?.iter().find(|class| class.uses.as_ref().is_none_or(allows))
    }

    /// Properties from the file at `from`, with members of their declared types, and paths that lead from `map`.
    pub fn adopt(&self, properties: &Properties, from: &Path, map: &Path) -> Properties {
        properties.iter().map(|(name, value)| (name, self.adopted(value, None, from, map))).collect()
    }

    fn adopted(&self, value: &Property, declared: Option<&Member>, from: &Path, map: &Path) -> Property {
        match value {
            Property::List(items) => {
                Property::List(items.iter().map(|item| self.adopted(item, None, from, map)).collect())
            }
            Property::Class { name, members } => {
                let declared_name = declared.and_then(|member| member.custom_type.as_ref());
                let name = declared_name.filter(|_| name.is_empty()).unwrap_or(name).clone();
                let class = self.get(&name, Usage::Property);
                let members = members.iter().map(|(key, value)| {
                    (key, self.adopted(value, class.and_then(|class| class.members.get(key)), from, map))
                });
                Property::Class { name, members: members.collect() }
            }
            _ => match declared.and_then(|member| member.typed(value)).unwrap_or_else(|| value.clone()) {
                Property::File(name) => Property::File(relocated(&name, from, map)),
                value => value,
            },
        }
    }

    /// `own` over the defaults of `class`, with the unset members of classes among them filled in too.
    pub fn complete(
        &self,
        class: &str,
        usage: Usage,
        own: Properties,
        budget: &mut Budget,
        line: usize,
    ) -> Result<Properties, Fault> {
        if self.0.is_empty() {
            return Ok(own);
        }
        Filler { classes: self, budget, line, around: Vec::new() }.members(self.get(class, usage), &own)
    }
}

impl Member {
    /// A value that JSON gave no type, as the type of this member.
    fn typed(&self, value: &Property) -> Option<Property> {
        let is_plain = matches!(value, Property::Text(_) | Property::Int(_) | Property::Float(_));
        is_plain.then(|| scalar(&self.kind, self.custom_type.as_deref(), &value.to_string())).flatten()
    }
}

struct Filler<'a> {
    classes: &'a Classes,
    budget: &'a mut Budget,
    line: usize,
    /// The classes whose defaults are being copied.
    around: Vec<&'a Class>,
}

impl<'a> Filler<'a> {
    fn members(&mut self, class: Option<&'a Class>, own: &Properties) -> Result<Properties, Fault> {
        let mut all = Properties::default();
        // Like Tiled, this gives up on a class that holds itself.
        let is_new = |class: &&Class| !self.around.iter().any(|outer| std::ptr::eq(*outer, *class));
        if let Some(class) = class.filter(is_new) {
            if self.around.len() == limits::NESTING {
                return Err(Fault::too_deep(self.line));
            }
            self.around.push(class);
            for (name, Member { default, .. }) in &class.members {
                // An own value takes this one's place below, which keeps the class's order.
                let default = if own.get(name).is_some() { &Property::Null } else { default };
                self.budget.spend(bytes_of(name, default), self.line)?;
                all.insert(name, self.value(default)?);
            }
            self.around.pop();
        }
        for (name, value) in own.iter() {
            all.insert(name, self.value(value)?);
        }
        Ok(all)
    }

    fn value(&mut self, value: &Property) -> Result<Property, Fault> {
        Ok(match value {
            Property::List(items) => {
                Property::List(items.iter().map(|item| self.value(item)).collect::<Result<_, _>>()?)
            }
            Property::Class { name, members } => {
                let members = self.members(self.classes.get(name, Usage::Property), members)?;
                Property::Class { name: name.clone(), members }
            }
            _ => value.clone(),
        })
    }
}

/// About what a copy of a property takes in memory.
pub(super) fn bytes_of(name: &str, value: &Property) -> u64 {
    const ENTRY: usize = 128;
    let (text, inside) = match value {
        Property::List(items) => (0, items.iter().map(|item| bytes_of("", item)).sum()),
        Property::Class { name, members } => {
            (name.len(), members.iter().map(|(name, value)| bytes_of(name, value)).sum())
        }
        Property::Enum { name, value } => (name.len() + value.len(), 0),
        _ => (value.as_str().map_or(0, str::len), 0),
    };
    (ENTRY + name.len() + text) as u64 + inside
}
