//! Writing a property into a field, by reflection.

use std::path::PathBuf;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::reflect::enums::{DynamicEnum, DynamicVariant, EnumInfo, VariantInfo};
use bevy::reflect::tuple::DynamicTuple;
use bevy::reflect::{ReflectMut, ReflectRef, TypeInfo, TypeRegistry};
use tilewright::{Property, Reference};

use super::blank::blank;

pub(super) struct Assigner<'a> {
    pub registry: &'a TypeRegistry,
    pub targets: &'a HashMap<Reference, Option<Entity>>,
    /// The path of each value that did not fit, and why.
    pub faults: &'a mut Vec<(String, String)>,
}

impl Assigner<'_> {
    /// Gives whether `field` took the value. `path` is for messages.
    pub fn assign(&mut self, field: &mut dyn PartialReflect, value: &Property, path: &str) -> bool {
        let outcome = self.try_assign(field, value, path);
        if outcome.is_none() {
            let (value, kind) = (value.to_string(), field.reflect_short_type_path());
            let shown = &value[..value.floor_char_boundary(80)];
            self.faults.push((path.into(), format!("{shown:?} does not fit the type {kind}")));
        }
        outcome == Some(true)
    }

    /// Nothing is a mismatch that is still to be reported.
    fn try_assign(&mut self, field: &mut dyn PartialReflect, value: &Property, path: &str) -> Option<bool> {
        let info = field.get_represented_type_info()?;
        if let Some(inner) = option_payload(info) {
            return self.assign_option(field, inner, value, path);
        }
        if *value == Property::Null {
            return Some(false);
        }
        if let Some(entity) = field.try_downcast_mut::<Entity>() {
            let Property::Object(reference) = value else { return None };
            *entity = self.targets.get(reference).copied().flatten().unwrap_or(Entity::PLACEHOLDER);
            return Some(*entity != Entity::PLACEHOLDER);
        }
        let is_color = info.is::<Color>();
        match (info, value) {
            _ if is_color || matches!(info, TypeInfo::Opaque(_)) => assign_plain(field, value),
            (TypeInfo::Enum(info), _) => {
                field.try_apply(&DynamicEnum::new(variant(info, value)?, DynamicVariant::Unit)).ok()
            }
            (TypeInfo::List(info), _) => self.assign_list(field, info.item_info()?, value, path),
            (TypeInfo::Array(_), Property::List(items)) => {
                let array = field.reflect_mut().as_array().ok().filter(|array| array.len() == items.len())?;
                for (at, item) in items.iter().enumerate() {
                    self.assign(array.get_mut(at)?, item, &format!("{path}[{at}]"));
                }
                Some(())
            }
            (TypeInfo::TupleStruct(info), _) if info.field_len() == 1 => {
                let inner = field.reflect_mut().as_tuple_struct().ok()?.field_mut(0)?;
                return Some(self.assign(inner, value, path));
            }
            (TypeInfo::Struct(_) | TypeInfo::TupleStruct(_), Property::Class { members, .. }) => {
                self.assign_members(field, members.iter(), path)
            }
            (TypeInfo::Struct(_), Property::Point(cell)) => {
                let [x, y] = [cell.x, cell.y].map(|it| Property::Int(it.into()));
                self.assign_members(field, [("x", &x), ("y", &y)].into_iter(), path)
            }
            (_, &Property::Tile { origin, size, .. }) => {
                let min = UVec2::from(origin);
                field.try_downcast_mut().map(|it| *it = URect { min, max: min.saturating_add(size.into()) })
            }
            _ => None,
        }
        .map(|()| true)
    }

    fn assign_option(
        &mut self,
        field: &mut dyn PartialReflect,
        inner: &'static TypeInfo,
        value: &Property,
        path: &str,
    ) -> Option<bool> {
        // Tiled has no other way to leave a string or an enum unset.
        if *value != Property::Null && value.as_str() != Some("") {
            let mut payload = DynamicTuple::default();
            payload.insert_boxed(blank(inner, self.registry)?);
            field.try_apply(&DynamicEnum::new("Some", payload)).ok()?;
            if self.assign(field.reflect_mut().as_enum().ok()?.field_at_mut(0)?, value, path) {
                return Some(true);
            }
        }
        field.try_apply(&DynamicEnum::new("None", DynamicVariant::Unit)).ok().map(|()| true)
    }

    fn assign_list(
        &mut self,
        field: &mut dyn PartialReflect,
        item: &'static TypeInfo,
        value: &Property,
        path: &str,
    ) -> Option<()> {
        let flags;
        let items = match (value, item) {
            (Property::List(items), _) => items,
            (_, TypeInfo::Enum(_)) => {
                flags = flags_in(value)?;
                &flags
            }
            _ => return None,
        };
        let list = field.reflect_mut().as_list().ok()?;
        list.drain();
        for (at, value) in items.iter().enumerate() {
            list.push(blank(item, self.registry)?);
            if !self.assign(list.get_mut(list.len() - 1)?, value, &format!("{path}[{at}]")) {
                list.pop();
            }
        }
        Some(())
    }

    fn assign_members<'a>(
        &mut self,
        field: &mut dyn PartialReflect,
        members: impl Iterator<Item = (&'a str, &'a Property)>,
        path: &str,
    ) -> Option<()> {
        for (name, value) in members {
            let path = format!("{path}.{name}");
            match field_of(field, name) {
                Some(member) => _ = self.assign(member, value, &path),
                None => {
                    self.faults.push((path, format!("{} has no such field", field.reflect_short_type_path())))
                }
            }
        }
        Some(())
    }
}

fn assign_plain(field: &mut dyn PartialReflect, value: &Property) -> Option<()> {
    fn put<T: 'static>(field: &mut dyn PartialReflect, value: Option<T>) -> Option<()> {
        *field.try_downcast_mut()? = value?;
        Some(())
    }
    let is_whole = |it: &f64| it.fract() == 0.0 && it.abs() < i64::MAX as f64;
    let int = value.as_int().or_else(|| value.as_float().filter(is_whole).map(|it| it as i64));
    macro_rules! put_int {
        ($($int:ty),*) => { None$(.or_else(|| put(field, <$int>::try_from(int?).ok())))* };
    }
    put_int!(u8, u16, u32, u64, usize, i8, i16, i32, isize)
        .or_else(|| put(field, int))
        .or_else(|| put(field, value.as_bool()))
        .or_else(|| put(field, value.as_float()))
        .or_else(|| put(field, value.as_float().map(|it| it as f32)))
        .or_else(|| put(field, value.as_str().map(String::from)))
        .or_else(|| put(field, value.as_str().map(PathBuf::from)))
        .or_else(|| match *value {
            Property::Color(color) => put(field, Some(crate::image::to_bevy_color(color))),
            _ => None,
        })
}

/// The name of the variant with no data that `value` names or numbers.
fn variant(info: &EnumInfo, value: &Property) -> Option<&'static str> {
    let found = match value {
        Property::Int(index) => info.variant_at(usize::try_from(*index).ok()?),
        _ => value.as_str().and_then(|name| info.iter().find(|it| is_same_name(it.name(), name))),
    };
    found.filter(|it| matches!(it, VariantInfo::Unit(_))).map(VariantInfo::name)
}

/// Tiled saves flags as names between commas, or as the bits of a number.
fn flags_in(value: &Property) -> Option<Vec<Property>> {
    Some(match value {
        Property::Int(bits) => (0..64).filter(|bit| bits >> bit & 1 == 1).map(Property::Int).collect(),
        _ => value
            .as_str()?
            .split(',')
            .filter(|it| !it.is_empty())
            .map(|it| Property::Text(it.into()))
            .collect(),
    })
}

/// The `T` of an `Option<T>`.
pub(super) fn option_payload(info: &TypeInfo) -> Option<&'static TypeInfo> {
    let is_option = info.ty().module_path() == Some("core::option");
    info.as_enum()
        .ok()
        .filter(|_| is_option)?
        .variant("Some")?
        .as_tuple_variant()
        .ok()?
        .field_at(0)?
        .type_info()
}

/// Whether it has no fields.
pub(super) fn is_marker(component: &dyn PartialReflect) -> bool {
    matches!(component.reflect_ref(), ReflectRef::Struct(it) if it.field_len() == 0)
}

/// Whether it is one value, which goes by the name of its type, and not several fields.
pub(super) fn is_one_value(value: &dyn PartialReflect) -> bool {
    match value.reflect_ref() {
        ReflectRef::Struct(_) => false,
        ReflectRef::TupleStruct(it) => it.field_len() == 1,
        _ => true,
    }
}

/// The part of `whole` that takes the property `name`.
pub(super) fn field_of<'a>(
    whole: &'a mut dyn PartialReflect,
    name: &str,
) -> Option<&'a mut dyn PartialReflect> {
    if is_one_value(whole) {
        return is_same_name(whole.reflect_type_ident()?, name).then_some(whole);
    }
    match whole.reflect_mut() {
        ReflectMut::Struct(fields) => {
            let find = |fits: &dyn Fn(&str) -> bool| {
                (0..fields.field_len()).find(|&at| fields.name_at(at).is_some_and(fits))
            };
            let at = find(&|it| it == name).or_else(|| find(&|it| is_same_name(it, name)))?;
            fields.field_at_mut(at)
        }
        ReflectMut::TupleStruct(fields) => fields.field_mut(name.parse().ok()?),
        _ => None,
    }
}

/// Editors have `maxHealth` and `Max health` where Rust has `max_health`.
pub(super) fn is_same_name(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.trim_start_matches("r#").chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    letters(one).eq(letters(other))
}
