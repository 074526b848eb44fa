//! `[[layer.material]]` tables into materials.

use tilewright_core::{Color, LayerId, LayerKind, Map, Material, Value};
use toml::Spanned;

use super::schema::{Chosen, LayerTable, MaterialTable, ParameterValue};
use super::tilesets::Tilesets;
use crate::cells::legend::{Legend, TileLegend};
use crate::{LoadError, limits};

/// Gives each layer its materials. The map must have one layer for each table, in their order.
pub(super) fn add_all(
    tables: &[LayerTable],
    tilesets: &mut Tilesets<'_>,
    map: &mut Map,
) -> Result<(), LoadError> {
    for (place, layer) in tables.iter().enumerate() {
        let id = map.layers()[place].id();
        let materials = layer.materials.iter().map(|table| read(table, (layer, id), tilesets, map));
        let materials: Vec<_> = materials.collect::<Result<_, _>>()?;
        map.layer_mut(id)
            .set_materials(materials)
            .map_err(|error| tilesets.source.error(&layer.name, error))?;
    }
    Ok(())
}

fn read(
    spanned: &Spanned<MaterialTable>,
    (layer, id): (&LayerTable, LayerId),
    tilesets: &mut Tilesets<'_>,
    map: &mut Map,
) -> Result<Material, LoadError> {
    let (source, table) = (tilesets.source, spanned.get_ref());
    let mut material = match (&table.wgsl, &table.built_in) {
        (Some(name), None) => {
            let wgsl = source.with_file(name, |file| file.text(limits::MANIFEST_BYTES))?;
            Material::new(name.get_ref(), &wgsl).map_err(|error| source.error(name, error))?
        }
        (None, Some(name)) => {
            Material::built_in(name.get_ref()).map_err(|error| source.error(name, error))?
        }
        _ => return Err(source.error(spanned, "a material needs either `wgsl` or `built_in`")),
    };
    for (name, value) in &table.parameters {
        let set = match value.get_ref() {
            ParameterValue::One(number) => material.set(name, &[*number]).map(drop),
            ParameterValue::Several(numbers) => material.set(name, numbers).map(drop),
            ParameterValue::Text(text) => set_from_text(&mut material, name, text),
        };
        set.map_err(|error| source.error(value, error))?;
    }
    if let Some(name) = &table.texture {
        material = source.blame_file(name, material.with_texture(&tilesets.image(name)?))?;
    }
    if let Some(name) = &table.numbers {
        let found =
            map.layers().iter().find(|it| it.kind() == LayerKind::Numbers && it.name() == name.get_ref());
        let unknown = || source.error(name, format!("no layer of numbers is named \"{name}\""));
        material = material.with_numbers(found.ok_or_else(unknown)?.id());
    }
    let Some(only) = &table.only else { return Ok(material) };
    let first = layer.first.as_ref().map_or(1, |first| *first.get_ref());
    let legend = layer.tileset.as_ref().map(|_| tilesets.of_layer(layer, map)).transpose()?;
    let (legend, kind) = (legend.map(|tilesets| TileLegend { tilesets, first }), map.layer(id).kind());
    let value = |chosen: &Spanned<Chosen>| {
        let found =
            match (chosen.get_ref(), &legend) {
                (Chosen::Name(name), _) if kind == LayerKind::Terrain => map
                    .find_terrain(name)
                    .map(Value::from)
                    .ok_or_else(|| format!("no [[terrain]] is named \"{name}\"")),
                (&Chosen::Number(number), Some(legend)) => legend
                    .cell_for(number)
                    .flatten()
                    .map(Value::from)
                    .ok_or_else(|| format!("the layer's tileset has no tile {number}")),
                _ => Err("`only` takes names in a layer of terrain, and numbers in a layer with a `tileset`"
                    .into()),
            };
        found.map_err(|cause| source.error(chosen, cause))
    };
    Ok(material.only(only.iter().map(value).collect::<Result<Vec<_>, _>>()?))
}

/// Takes a number in quotes, or a colour for a `vec4f` or a `vec3f`.
fn set_from_text(material: &mut Material, name: &str, text: &str) -> Result<(), tilewright_core::Error> {
    if let Ok(number) = text.trim().parse() {
        return material.set(name, &[number]).map(drop);
    }
    let Color { r, g, b, a } = text.parse()?;
    let channels = [r, g, b, a].map(|channel| f64::from(channel) / 255.0);
    material.set(name, &channels).map(drop).or_else(|_| material.set(name, &channels[..3]).map(drop))
}
