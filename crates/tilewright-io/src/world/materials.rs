//! Saving and restoring layers' materials. They are art, so a map that is loaded into keeps its own.

use tilewright_core::store::{self, MaterialRecipe};
use tilewright_core::{Image, Layer, LayerId, LayerKind, Map, Material, Value};

use super::attachments::Attachments;
use super::codes::{Decoder, Encoder};
use super::description::{ImageSource, MaterialEntry, not_valid};
use super::error::{Fault, Result};

/// The kind of value among which a layer's materials choose.
fn chosen_kind(layer: &Layer) -> LayerKind {
    if layer.kind() == LayerKind::Terrain { LayerKind::Terrain } else { LayerKind::Tiles }
}

pub(super) fn describe(
    map: &Map,
    layer: &Layer,
    encoder: &Encoder,
    attachments: &mut Attachments,
) -> Result<Vec<MaterialEntry>> {
    let kind = chosen_kind(layer);
    let has_effect = |value: &&Value| match value {
        Value::Terrain(_) => kind == LayerKind::Terrain,
        Value::Tile(_) => kind == LayerKind::Tiles,
        _ => false,
    };
    let codes = |values: &[Value]| {
        values.iter().filter(has_effect).map(|&it| encoder.code(kind, store::word_of(it))).collect()
    };
    let entry = |material: &Material| {
        let MaterialRecipe { source, parameters, texture, numbers, chosen } =
            store::material_recipe(material);
        Ok(MaterialEntry {
            name: material.name().into(),
            wgsl: source.into(),
            parameters: parameters.into_iter().map(|(name, numbers)| (name.into(), numbers)).collect(),
            texture: texture.map(|image| attachments.image(image)),
            numbers: numbers.and_then(|id| map.layers().iter().position(|it| it.id() == id)),
            only: chosen.map(codes).transpose()?,
        })
    };
    layer.materials().iter().map(entry).collect()
}

/// Gives a layer its saved materials. The map must have all the saved layers, and no others.
pub(super) fn restore(
    entries: &[MaterialEntry],
    (map, id): (&mut Map, LayerId),
    decoder: &Decoder,
    mut image: impl FnMut(&ImageSource) -> Result<Image>,
) -> Result<()> {
    let (kind, mut materials) = (chosen_kind(map.layer(id)), Vec::new());
    for entry in entries {
        let mut material = Material::new(&entry.name, &entry.wgsl).map_err(Fault::mismatch)?;
        for (name, numbers) in &entry.parameters {
            material.set(name, numbers).map_err(Fault::damaged)?;
        }
        if let Some(source) = &entry.texture {
            material = material.with_texture(&image(source)?).map_err(Fault::damaged)?;
        }
        if let Some(place) = entry.numbers {
            material = material.with_numbers(map.layers().get(place).ok_or_else(not_valid)?.id());
        }
        if let Some(codes) = &entry.only {
            let values = codes.iter().map(|&code| Ok(store::value_of(kind, decoder.word(kind, code)?)));
            material = material.only(values.collect::<Result<Vec<_>>>()?);
        }
        materials.push(material);
    }
    map.layer_mut(id).set_materials(materials).map(drop).map_err(Fault::damaged)
}
