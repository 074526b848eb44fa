//! A value of a type that is known only by reflection, for a new item of a list or the inside of an `Option`.

use bevy::prelude::*;
use bevy::reflect::array::DynamicArray;
use bevy::reflect::enums::{DynamicEnum, DynamicVariant, VariantInfo};
use bevy::reflect::list::DynamicList;
use bevy::reflect::structs::DynamicStruct;
use bevy::reflect::tuple_struct::DynamicTupleStruct;
use bevy::reflect::{TypeInfo, TypeRegistry};

/// The type's default if that is reflected, and otherwise one made of its fields' defaults.
pub(super) fn blank(info: &TypeInfo, registry: &TypeRegistry) -> Option<Box<dyn PartialReflect>> {
    if let Some(default) = registry.get_type_data::<ReflectDefault>(info.type_id()) {
        return Some(default.default());
    }
    let part = |info: Option<&TypeInfo>| blank(info?, registry);
    Some(match info {
        _ if info.is::<Entity>() => Box::new(Entity::PLACEHOLDER),
        TypeInfo::Struct(info) => {
            let fields = info.iter().map(|field| Some((field.name(), part(field.type_info())?)));
            Box::new(fields.collect::<Option<DynamicStruct>>()?)
        }
        TypeInfo::TupleStruct(info) => Box::new(
            info.iter().map(|field| part(field.type_info())).collect::<Option<DynamicTupleStruct>>()?,
        ),
        TypeInfo::Array(info) => {
            Box::new((0..info.capacity()).map(|_| part(info.item_info())).collect::<Option<DynamicArray>>()?)
        }
        TypeInfo::List(_) => Box::new(DynamicList::default()),
        TypeInfo::Enum(info) => {
            let variant = info.iter().find(|it| matches!(it, VariantInfo::Unit(_)))?;
            Box::new(DynamicEnum::new(variant.name(), DynamicVariant::Unit))
        }
        _ => return None,
    })
}
