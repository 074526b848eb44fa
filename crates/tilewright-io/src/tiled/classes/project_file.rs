//! Finding and reading the `.tiled-project` file of a map, which the map itself does not name.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tilewright_core::Property;

use super::{Class, Classes, Member};
use crate::files::{self, beside};
use crate::reader::Reader;
use crate::tiled::markup::{self, Budget, Element};
use crate::tiled::read::scalar;
use crate::{Files, LoadError, limits};

/// How many folders above the map's are searched.
const MOST_LEVELS_UP: usize = 8;
const MOST_BYTES: u64 = 16 * limits::MIB;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ProjectFile {
    folders: Vec<String>,
    property_types: Vec<TypeEntry>,
    /// Before Tiled 1.9 the classes of objects and tiles had a file of their own.
    object_types_file: String,
}

/// A class or an enum.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct TypeEntry {
    name: String,
    use_as: Option<Vec<String>>,
    #[serde(alias = "properties")]
    members: Vec<MemberEntry>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct MemberEntry {
    name: String,
    #[serde(rename = "type")]
    kind: Option<String>,
    #[serde(rename = "propertyType", alias = "propertytype")]
    custom_type: Option<String>,
    value: Value,
}

/// The classes of the nearest project at or above the map at `map`. One that cannot be read is a warning.
pub(in crate::tiled) async fn find(reader: &mut Reader<'_, impl Files>, map: &Path) -> Classes {
    let mut classes = Classes::default();
    let candidates = nearest(reader, map).await;
    if let Err(error) = read(reader, &candidates, map, &mut classes).await {
        reader.session.warn_of_loss(&error, "so its class defaults are left out");
    }
    classes
}

/// The project files in the nearest folder that has any.
async fn nearest(reader: &mut Reader<'_, impl Files>, map: &Path) -> Vec<PathBuf> {
    for levels_up in 0..=MOST_LEVELS_UP {
        let folder = beside(map, &"../".repeat(levels_up));
        let Ok(names) = reader.list(&folder).await else { break };
        // macOS leaves a hidden twin of each file in archives and on other systems' disks.
        let paths = names.iter().filter(|name| !name.starts_with("._")).map(|name| folder.join(name));
        let projects: Vec<_> = paths.filter(|path| files::extension(path) == "tiled-project").collect();
        if !projects.is_empty() || (folder.has_root() && folder.parent().is_none()) {
            return projects;
        }
    }
    Vec::new()
}

/// Reads the first of `candidates` whose folders hold the map, or else the first.
async fn read(
    reader: &mut Reader<'_, impl Files>,
    candidates: &[PathBuf],
    map: &Path,
    classes: &mut Classes,
) -> Result<(), LoadError> {
    let mut chosen = None;
    for path in candidates {
        let project: ProjectFile = json(path, &reader.file(path).await?.text(MOST_BYTES)?)?;
        if project.folders.iter().any(|folder| beside(map, "").starts_with(beside(path, folder))) {
            chosen = Some((path, project));
            break;
        }
        chosen.get_or_insert((path, project));
    }
    let Some((path, project)) = chosen else { return Ok(()) };
    classes.add(project.property_types, path, map);
    if project.object_types_file.is_empty() {
        return Ok(());
    }
    let types_path = beside(path, &project.object_types_file);
    let text = match reader.file(&types_path).await {
        // Tiled names this file in every project of that age, whether or not it was ever written.
        Err(error) if error.is_not_found() => return Ok(()),
        file => file?.text(MOST_BYTES)?,
    };
    let mut types: Vec<TypeEntry> = match text.trim_start().starts_with('[') {
        true => json(&types_path, &text)?,
        false => {
            let root = markup::parse(&text, "objecttypes", &mut Budget::default());
            root.map_err(|fault| fault.in_file(&types_path))?.all(&["objecttype"]).map(object_type).collect()
        }
    };
    types.iter_mut().for_each(|entry| entry.use_as = Some(vec!["object".into(), "tile".into()]));
    classes.add(types, &types_path, map);
    Ok(())
}

fn json<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, LoadError> {
    serde_json::from_str(text)
        .map_err(|error| LoadError::new(path, format!("this cannot be read as Tiled's classes: {error}")))
}

fn object_type(element: &Element<'_>) -> TypeEntry {
    let member = |property: &Element<'_>| MemberEntry {
        name: property.string("name"),
        kind: property.get("type").map(String::from),
        custom_type: property.get("propertytype").map(String::from),
        value: property.string("default").into(),
    };
    let members = element.all(&["property"]).map(member).collect();
    TypeEntry { name: element.string("name"), use_as: None, members }
}

impl Classes {
    /// Adds the classes among `types`, from the file at `from`.
    fn add(&mut self, types: Vec<TypeEntry>, from: &Path, map: &Path) {
        let mut added = Vec::new();
        for TypeEntry { name, use_as, members } in types.into_iter().filter(|it| !it.members.is_empty()) {
            let members = members.into_iter().map(|entry| {
                let (default, kind) = (untyped(&entry.value), entry.kind.unwrap_or("string".into()));
                (entry.name, Member { kind, custom_type: entry.custom_type, default })
            });
            let namesakes = self.0.entry(name.clone()).or_default();
            added.push((name, namesakes.len()));
            namesakes.push(Class { uses: use_as, members: members.collect() });
        }
        // A default can be of a class that comes later in the file.
        for (name, index) in added {
            let mut members = self.0[&name][index].members.clone();
            for member in members.values_mut() {
                member.default = self.adopted(&member.default, Some(member), from, map);
            }
            self.0.entry(name).or_default()[index].members = members;
        }
    }
}

/// With the type that JSON alone tells.
fn untyped(value: &Value) -> Property {
    match value {
        Value::Null => Property::Text(String::new()),
        Value::Bool(value) => Property::Bool(*value),
        Value::Number(number) => number
            .as_i64()
            .map_or_else(|| Property::Float(number.as_f64().unwrap_or_default()), Property::Int),
        Value::String(text) => Property::Text(text.clone()),
        Value::Array(items) => Property::List(items.iter().map(list_item).collect()),
        Value::Object(members) => Property::Class {
            name: String::new(),
            members: members.iter().map(|(name, value)| (name, untyped(value))).collect(),
        },
    }
}

/// Tiled writes each with its type.
fn list_item(item: &Value) -> Property {
    let (Some(kind), Some(value)) = (item["type"].as_str(), item.get("value")) else { return untyped(item) };
    let custom_type = item["propertyType"].as_str().or(item["propertytype"].as_str());
    match untyped(value) {
        Property::Class { members, .. } => {
            Property::Class { name: custom_type.unwrap_or_default().into(), members }
        }
        value => scalar(kind, custom_type, &value.to_string()).unwrap_or(value),
    }
}
