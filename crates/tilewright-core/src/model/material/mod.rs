//! Materials: a game's own WGSL on a layer or on sprites.

#[cfg(any(feature = "naga29", feature = "naga30", feature = "naga31"))]
mod check;
pub(crate) mod program;
mod tokens;

use std::sync::Arc;

use self::program::Program;
use crate::model::value::TILE_NUMBER;
use crate::{Error, Image, Layer, LayerId, LayerKind, LayerMut, Map, Sprites, Value};

/// The most materials that a layer may have.
pub const MAX_LAYER_MATERIALS: usize = 3;
const MAX_TEXTURE_SIDE: u32 = 2048;

const BUILT_IN: [(&str, &str); 4] = [
    ("water", include_str!("../../../materials/water.wgsl")),
    ("wind", include_str!("../../../materials/wind.wgsl")),
    ("palette_swap", include_str!("../../../materials/palette_swap.wgsl")),
    ("cut_out", include_str!("../../../materials/cut_out.wgsl")),
];

/// WGSL that moves or colours the pixels of a layer or of sprites, and what it is given. Only a GPU draws it.
///
/// The source has `fn displace(surface: Surface) -> vec2f`, `fn shade(surface: Surface) -> vec4f`, or both. The manual's
/// page on materials has the rest. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Material {
    pub(crate) program: Arc<Program>,
    /// The bits of each parameter that has been set.
    pub(crate) values: Vec<Option<[u32; 4]>>,
    pub(crate) texture: Option<Image>,
    pub(crate) numbers: Option<LayerId>,
    /// The tiles and terrains that take it, unless all do.
    pub(crate) chosen: Option<Arc<[Value]>>,
}

impl Material {
    /// A material from WGSL. Errors call the source by `name`, which is usually its file's.
    ///
    /// # Errors
    /// For a mistake in the source, with its line and column. In a build with no `wgpu` feature it is not compiled, so
    /// few are found.
    pub fn new(name: &str, wgsl: &str) -> Result<Self, Error> {
        let program = Program::new(name, wgsl.trim_start_matches('\u{feff}'))?;
        let values = vec![None; program.parameters.len()];
        Ok(Self { program: Arc::new(program), values, texture: None, numbers: None, chosen: None })
    }

    /// One of `water`, `wind`, `palette_swap` and `cut_out`.
    ///
    /// # Errors
    /// For any other name.
    pub fn built_in(name: &str) -> Result<Self, Error> {
        let (_, source) = BUILT_IN.iter().find(|(known, _)| *known == name).ok_or_else(|| {
            let known = BUILT_IN.map(|(name, _)| name).join(", ");
            Error::Invalid(format!("there is no built-in material {name:?}: there are {known}"))
        })?;
        Self::new(name, source)
    }

    /// The name that it was made with.
    pub fn name(&self) -> &str {
        &self.program.name
    }

    /// Sets a parameter, which is a `var<private>` with a type of one to four numbers. Integers are rounded down, and
    /// wrap around at 32 bits as a surface's pixel does.
    ///
    /// # Errors
    /// If it has no such parameter, that takes another count of numbers, or one is not finite.
    pub fn set(&mut self, name: &str, numbers: &[f64]) -> Result<&mut Self, Error> {
        let Program { name: own, parameters, .. } = &*self.program;
        let index = parameters.iter().position(|it| it.name == name).ok_or_else(|| {
            let known: Vec<_> = parameters.iter().map(|it| &it.name[..]).collect();
            let known = if known.is_empty() { "none".into() } else { known.join(", ") };
            Error::Invalid(format!("{own} has no parameter {name:?}: it has {known}"))
        })?;
        let parameter = &parameters[index];
        if numbers.len() != parameter.count || !numbers.iter().all(|&number| (number as f32).is_finite()) {
            let type_name = &parameter.type_name;
            return Err(Error::Invalid(format!(
                "{name} in {own} is of type {type_name}, and cannot be {numbers:?}"
            )));
        }
        let bits = |&number: &f64| match parameter.is_float {
            true => (number as f32).to_bits(),
            false => number.floor() as i64 as u32,
        };
        self.values[index] = Some(std::array::from_fn(|at| numbers.get(at).map_or(0, bits)));
        Ok(self)
    }

    /// Gives it a texture.
    ///
    /// # Errors
    /// If a side is not from 1 to 2,048 pixels.
    pub fn with_texture(self, image: &Image) -> Result<Self, Error> {
        let [width, height] = image.size();
        if !image.size().iter().all(|side| (1..=MAX_TEXTURE_SIDE).contains(side)) {
            return Err(Error::OutOfRange(format!(
                "a material's texture cannot be {width}x{height} pixels: each side is from 1 to {MAX_TEXTURE_SIDE}"
            )));
        }
        Ok(Self { texture: Some(image.clone()), ..self })
    }

    /// Gives it, in each cell, what a number layer holds in the cell of the same column and row.
    #[must_use]
    pub fn with_numbers(self, layer: LayerId) -> Self {
        Self { numbers: Some(layer), ..self }
    }

    /// Keeps it to these tiles or terrains of a layer. Sprites take it regardless.
    #[must_use]
    pub fn only<V: Into<Value>>(self, values: impl IntoIterator<Item = V>) -> Self {
        Self { chosen: Some(values.into_iter().map(Into::into).collect()), ..self }
    }

    /// The `id` that a material is given on a tile or terrain, to compare with a parameter. It is 0 for anything else.
    pub fn id_of(value: impl Into<Value>) -> u32 {
        value.into().to_word().map_or(0, |(kind, word)| id_of_word(kind, word))
    }

    /// The most map pixels by which it moves the picture of `layer`.
    pub(crate) fn reach(&self, layer: &Layer) -> u32 {
        if self.program.displaces {
            self.program.reach.unwrap_or(layer.geometry.size.max_element())
        } else {
            0
        }
    }
}

#[inline]
pub(crate) fn id_of_word(kind: LayerKind, word: u32) -> u32 {
    match kind {
        LayerKind::Tiles => word & TILE_NUMBER,
        LayerKind::Terrain => word,
        _ => 0,
    }
}

impl Layer {
    /// Its materials. A pixel takes the first that has [chosen](Material::only) its tile or terrain, or else the first
    /// that chooses none.
    pub fn materials(&self) -> &[Material] {
        self.materials.as_deref().map_or(&[], Vec::as_slice)
    }

    /// The most map pixels by which its materials move its picture.
    pub(crate) fn material_reach(&self) -> u32 {
        self.materials().iter().map(|material| material.reach(self)).max().unwrap_or(0)
    }
}

impl LayerMut<'_> {
    /// Replaces its [materials](Layer::materials).
    ///
    /// # Errors
    /// If there are more than three.
    pub fn set_materials(
        &mut self,
        materials: impl IntoIterator<Item = Material>,
    ) -> Result<&mut Self, Error> {
        let materials: Vec<_> = materials.into_iter().collect();
        if materials.len() > MAX_LAYER_MATERIALS {
            let name = self.name();
            return Err(Error::TooLarge(format!(
                "layer {name:?} may have {MAX_LAYER_MATERIALS} materials at most"
            )));
        }
        self.layer.materials = (!materials.is_empty()).then(|| Arc::new(materials));
        Ok(self)
    }

    /// Its materials, to [set](Material::set) their parameters.
    pub fn materials_mut(&mut self) -> &mut [Material] {
        self.layer.materials.as_mut().map_or(&mut [], |all| &mut Arc::make_mut(all)[..])
    }
}

/// Whether a visible layer of `map` has a material, for itself or for its sprites.
pub fn has_materials(map: &Map, sprites: &Sprites) -> bool {
    let has_any = |layer: &Layer| !layer.materials().is_empty() || sprites.material(layer.id()).is_some();
    map.layers().iter().any(|layer| layer.visible() && has_any(layer))
}
