//! The registered classes as the custom types of Tiled's project file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use bevy::prelude::*;
use bevy::reflect::enums::{EnumInfo, VariantInfo};
use bevy::reflect::{ReflectRef, TypeInfo, TypeRegistry};
use serde_json::{Value, json};

use super::Classes;
use super::assign::{is_one_value, is_same_name, option_payload};
use super::blank::blank;

pub(super) fn export(classes: &Classes, registry: &TypeRegistry, path: &Path) -> io::Result<()> {
    let old: Option<Value> = match fs::read_to_string(path) {
        Ok(text) => Some(serde_json::from_str(text.trim_start_matches('\u{feff}'))?),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let mut project = old.clone().unwrap_or_else(|| json!({ "folders": ["."] }));
    let listed =
        project.as_object_mut().and_then(|it| it.entry("propertyTypes").or_insert(json!([])).as_array_mut());
    let listed = listed.ok_or_else(|| io::Error::other("it is not a Tiled project"))?;
    for (name, ours) in Types::of(classes, registry) {
        merge(listed, &name, ours);
    }
    if old.as_ref() == Some(&project) {
        return Ok(());
    }
    // Through a link, the file that it leads to is replaced.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let draft = path.with_added_extension("new");
    fs::write(&draft, serde_json::to_string_pretty(&project)? + "\n")?;
    fs::rename(draft, path)
}

/// A type that the project has already keeps its id, its colour, its uses, and the members that only it has.
fn merge(listed: &mut Vec<Value>, name: &str, mut ours: Value) {
    let next_id = listed.iter().filter_map(|it| it["id"].as_u64()).max().map_or(1, |id| id.saturating_add(1));
    let Some(theirs) = listed.iter_mut().find(|it| it["name"] == name && it["type"] == ours["type"]) else {
        (ours["id"], ours["name"]) = (next_id.into(), name.into());
        return listed.push(ours);
    };
    if let Some(members) = ours.get_mut("members").and_then(Value::as_array_mut) {
        for old in theirs["members"].as_array().into_iter().flatten() {
            // The maps use the project's spelling, and a second one would fill the same field with its default.
            match members.iter_mut().find(|it| is_same_name(name_of(it), name_of(old))) {
                Some(member) => member["name"] = old["name"].clone(),
                None => members.push(old.clone()),
            }
        }
        members.sort_by(|a, b| name_of(a).cmp(name_of(b)));
    }
    for key in ["members", "values", "valuesAsFlags"] {
        if let Some(value) = ours.get_mut(key) {
            theirs[key] = value.take();
        }
    }
}

fn name_of(member: &Value) -> &str {
    member["name"].as_str().unwrap_or_default()
}

struct Types<'a> {
    classes: &'a Classes,
    registry: &'a TypeRegistry,
    by_name: BTreeMap<String, Value>,
}

impl Types<'_> {
    fn of(classes: &Classes, registry: &TypeRegistry) -> BTreeMap<String, Value> {
        let mut types = Types { classes, registry, by_name: BTreeMap::new() };
        for (name, components) in classes.0.iter().collect::<BTreeMap<_, _>>() {
            let members = components.iter().flat_map(|it| types.members(&*(it.new)())).collect();
            types
                .by_name
                .insert(name.clone(), class(members, &["property", "map", "layer", "object", "tile"]));
        }
        types.by_name
    }

    /// The fields that Tiled can show.
    fn members(&mut self, whole: &dyn PartialReflect) -> Vec<Value> {
        let fields: Vec<(String, &dyn PartialReflect)> = match whole.reflect_ref() {
            _ if is_one_value(whole) => vec![(whole.reflect_type_ident().unwrap_or_default().into(), whole)],
            ReflectRef::Struct(it) => (0..it.field_len())
                .filter_map(|at| Some((it.name_at(at)?.into(), it.field_at(at)?)))
                .collect(),
            ReflectRef::TupleStruct(it) => {
                (0..).map(|at: u32| at.to_string()).zip(it.iter_fields()).collect()
            }
            _ => Vec::new(),
        };
        let member = |(name, field): (String, _)| {
            let mut member = self.typed(field)?;
            member["name"] = name.into();
            Some(member)
        };
        fields.into_iter().filter_map(member).collect()
    }

    /// A field's type and value, as a member has them.
    fn typed(&mut self, field: &dyn PartialReflect) -> Option<Value> {
        let info = field.get_represented_type_info()?;
        if let Some(plain) = plain(field) {
            return Some(plain);
        }
        if let Some(inner) = option_payload(info) {
            return match field.reflect_ref().as_enum().ok()?.field_at(0) {
                Some(payload) => self.typed(payload),
                None => self.unset(inner),
            };
        }
        match field.reflect_ref() {
            ReflectRef::Enum(it) => Some(self.enumeration(info.as_enum().ok()?, it.variant_name(), false)),
            ReflectRef::List(list) => match info.as_list().ok()?.item_info()? {
                item @ TypeInfo::Enum(flags) if !item.is::<Color>() && option_payload(item).is_none() => {
                    let names =
                        list.iter().filter_map(|it| Some(it.reflect_ref().as_enum().ok()?.variant_name()));
                    Some(self.enumeration(flags, &names.collect::<Vec<_>>().join(","), true))
                }
                item => {
                    self.declare(item);
                    Some(self.list(list.iter()))
                }
            },
            ReflectRef::Array(array) => Some(self.list(array.iter())),
            ReflectRef::TupleStruct(it) if it.field_len() == 1 => self.typed(it.field(0)?),
            ReflectRef::Struct(_) | ReflectRef::TupleStruct(_) => {
                let name = info.type_path_table().short_path();
                // A struct may hold a list of its own kind.
                let is_new = !self.by_name.contains_key(name);
                self.by_name.entry(name.into()).or_default();
                let members = self.members(field);
                let values =
                    members.iter().filter_map(|it| Some((it["name"].as_str()?, it["value"].clone())));
                let typed =
                    json!({ "type": "class", "propertyType": name, "value": Value::from_iter(values) });
                if is_new {
                    self.by_name.insert(name.into(), class(members, &["property"]));
                }
                Some(typed)
            }
            _ => None,
        }
    }

    /// Tiled cannot leave a number, a bool or a class unset, and a default there would turn every `None` into `Some`.
    fn unset(&mut self, inner: &'static TypeInfo) -> Option<Value> {
        self.declare(inner);
        match inner {
            _ if inner.is::<Entity>() => plain(&Entity::PLACEHOLDER),
            _ if inner.is::<Color>() => Some(json!({ "type": "color", "value": "" })),
            _ if inner.is::<String>() => plain(&String::new()),
            _ if inner.is::<PathBuf>() => plain(&PathBuf::new()),
            TypeInfo::Enum(info) => Some(self.enumeration(info, "", false)),
            _ => None,
        }
    }

    /// Lists a struct of which no default holds a value, so that the designer can add one.
    fn declare(&mut self, info: &TypeInfo) {
        let convert = self.registry.get_type_data::<ReflectFromReflect>(info.type_id());
        let value = blank(info, self.registry).and_then(|it| convert?.from_reflect(&*it));
        if let Some(value) = value.filter(|_| !self.by_name.contains_key(info.type_path_table().short_path()))
        {
            self.typed(value.as_partial_reflect());
        }
    }

    fn list<'a>(&mut self, items: impl Iterator<Item = &'a dyn PartialReflect>) -> Value {
        // Outside a class's members, Tiled spells this key without its capital.
        let item = |mut item: Value| {
            if let Some(name) = item.as_object_mut().and_then(|it| it.remove("propertyType")) {
                item["propertytype"] = name;
            }
            item
        };
        json!({ "type": "list", "value": items.filter_map(|it| self.typed(it)).map(item).collect::<Value>() })
    }

    fn enumeration(&mut self, info: &EnumInfo, value: &str, as_flags: bool) -> Value {
        let own = info.type_path_table().short_path();
        // Tiled's enums and classes share their names.
        let name = own.to_owned()
            + if as_flags {
                "Flags"
            } else if self.classes.has(own) {
                "Kind"
            } else {
                ""
            };
        let values: Value =
            info.iter().filter(|it| matches!(it, VariantInfo::Unit(_))).map(|it| it.name()).collect();
        let listed =
            json!({ "type": "enum", "storageType": "string", "values": values, "valuesAsFlags": as_flags });
        self.by_name.insert(name.clone(), listed);
        json!({ "type": "string", "propertyType": name, "value": value })
    }
}

fn class(mut members: Vec<Value>, uses: &[&str]) -> Value {
    members.sort_by(|a, b| name_of(a).cmp(name_of(b)));
    members.dedup_by(|a, b| a["name"] == b["name"]);
    json!({ "type": "class", "color": "#ffa0a0a4", "drawFill": true, "members": members, "useAs": uses })
}

fn plain(field: &dyn PartialReflect) -> Option<Value> {
    fn get<T: 'static>(field: &dyn PartialReflect, kind: &str, value: fn(&T) -> Value) -> Option<Value> {
        Some(json!({ "type": kind, "value": value(field.try_downcast_ref()?) }))
    }
    macro_rules! get_int {
        ($($int:ty),*) => { None$(.or_else(|| get(field, "int", |it: &$int| json!(it))))* };
    }
    let hex = |color: &Color| {
        let [r, g, b, a] = color.to_srgba().to_u8_array();
        format!("#{a:02x}{r:02x}{g:02x}{b:02x}").into()
    };
    get_int!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize)
        .or_else(|| get(field, "bool", |it: &bool| json!(it)))
        .or_else(|| get(field, "float", |it: &f64| json!(it)))
        // As text, 0.1 does not become 0.10000000149.
        .or_else(|| get(field, "float", |it: &f32| it.to_string().parse::<f64>().ok().into()))
        .or_else(|| get(field, "string", |it: &String| json!(it)))
        .or_else(|| get(field, "file", |it: &PathBuf| it.to_string_lossy().into()))
        .or_else(|| get(field, "color", hex))
        .or_else(|| get(field, "object", |_: &Entity| 0.into()))
}
