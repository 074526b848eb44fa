//! A material as a save holds it.

use crate::{Image, LayerId, Material, Value};

/// All that a material was made from.
pub struct MaterialRecipe<'a> {
    /// Its WGSL.
    pub source: &'a str,
    /// The parameters that have been set.
    pub parameters: Vec<(&'a str, Vec<f64>)>,
    /// Its texture.
    pub texture: Option<&'a Image>,
    /// Its number layer.
    pub numbers: Option<LayerId>,
    /// The tiles and terrains that take it, unless all do.
    pub chosen: Option<&'a [Value]>,
}

/// The recipe of `material`.
pub fn material_recipe(material: &Material) -> MaterialRecipe<'_> {
    let Material { program, values, texture, numbers, chosen } = material;
    let parameters = program.parameters.iter().zip(values).filter_map(|(parameter, bits)| {
        let number = |&bits: &u32| {
            if parameter.is_float { f32::from_bits(bits).into() } else { bits.cast_signed().into() }
        };
        Some((&parameter.name[..], bits.as_ref()?[..parameter.count].iter().map(number).collect()))
    });
    MaterialRecipe {
        source: &program.source,
        parameters: parameters.collect(),
        texture: texture.as_ref(),
        numbers: *numbers,
        chosen: chosen.as_deref(),
    }
}
