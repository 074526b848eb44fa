//! The shaders, put together from their parts: with light or without, and around a game's materials.

use std::fmt::Write;

use tilewright_core::plan::{MAX_PARAMETERS, MaterialSet, NO_MATERIAL, SPRITE_SLOT, SURFACE_WGSL};

pub const BLEND_SHADER: &str = include_str!("blend.wgsl");
pub const LIGHT_MAP_SHADER: &str = include_str!("light_map.wgsl");
/// The binding of the first slot's texture.
const FIRST_TEXTURE: usize = 8;

/// A module with the entry points of some passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shader {
    Grid,
    Colors,
    Overview,
    Quads,
    Fused,
}

impl Shader {
    /// Its WGSL. With `materials` it has the entry points that call them.
    pub fn source(self, is_lit: bool, materials: Option<&MaterialSet>) -> String {
        let (lookup, pages) = (include_str!("material_lookup.wgsl"), include_str!("material_pages.wgsl"));
        let (own, for_materials): (_, &[_]) = match self {
            Self::Grid => (include_str!("grid.wgsl"), &[lookup, pages, include_str!("material_grid.wgsl")]),
            Self::Colors => {
                (include_str!("colors.wgsl"), &[lookup, pages, include_str!("material_colors.wgsl")])
            }
            Self::Overview => {
                (include_str!("overview.wgsl"), &[lookup, include_str!("material_overview.wgsl")])
            }
            Self::Quads => (include_str!("quads.wgsl"), &[include_str!("material_quads.wgsl")]),
            Self::Fused => (include_str!("fused.wgsl"), &[]),
        };
        let light = if is_lit { include_str!("lit.wgsl") } else { include_str!("unlit.wgsl") };
        let rest = match materials {
            Some(set) => {
                [SURFACE_WGSL, include_str!("material.wgsl"), &for_materials.concat(), &choosing(set)]
                    .concat()
            }
            None => "fn page_texel(at: vec2i) -> vec2i { return at; }".into(),
        };
        [include_str!("layer.wgsl"), include_str!("sampling.wgsl"), light, own, &rest].concat()
    }
}

/// The materials' own code, and the functions that call the one in a slot.
fn choosing(set: &MaterialSet) -> String {
    let [mut sources, mut parameters, mut displace, mut shade] = [const { String::new() }; 4];
    let mut shading_slots = 0;
    for (slot, material) in set.slots() {
        let (program, prefix) = (material.program, format!("material{slot}_"));
        let (binding, surface) =
            (FIRST_TEXTURE + slot, format!("numbered(place.surface, place.numbers[{slot}])"));
        _ = writeln!(sources, "@group(3) @binding({binding}) var {prefix}material_texture: texture_2d<f32>;");
        sources += &program.wgsl(&prefix);
        for (index, parameter) in program.parameters.iter().enumerate() {
            let value =
                format!("materials.values[{}].{}", slot * MAX_PARAMETERS + index, &"xyzw"[..parameter.count]);
            let (name, type_name) = (&parameter.name, &parameter.type_name);
            let is_set = format!("(materials.is_set[{slot}] & {}u) != 0u", 1 << index);
            _ = writeln!(
                parameters,
                "{prefix}{name} = select({prefix}{name}, bitcast<{type_name}>({value}), {is_set});"
            );
        }
        if program.displaces {
            _ = writeln!(displace, "if slot == {slot}u {{ return {prefix}displace({surface}); }}");
        }
        if let Some(channels) = program.shaded_channels {
            let alpha = if channels == 3 { ", place.surface.color.a" } else { "" };
            _ = writeln!(shade, "if slot == {slot}u {{ return vec4({prefix}shade({surface}){alpha}); }}");
            shading_slots |= 1 << slot;
        }
    }
    let first_slot = if set.slots().any(|(slot, _)| slot != SPRITE_SLOT) { 0 } else { NO_MATERIAL };
    format!(
        "{sources}
        const CHOOSES = {};
        const STAGGERED = {};
        const FIRST_SLOT = {first_slot}u;
        const SHADING_SLOTS = {shading_slots}u;
        fn set_parameters() {{ {parameters} }}
        fn displace(slot: u32, place: Place) -> vec2f {{ {displace} return vec2(0.0); }}
        fn shade(slot: u32, place: Place) -> vec4f {{ {shade} return place.surface.color; }}",
        set.chooses(),
        set.is_staggered(),
    )
}
