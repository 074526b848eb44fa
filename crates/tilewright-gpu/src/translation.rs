//! A test that every variant of every shader translates for Metal, Direct3D and WebGL2.

use naga30::back::pipeline_constants::process_overrides;
use naga30::back::{PipelineConstants, glsl, hlsl, msl};
use naga30::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga30::{EntryPoint, Expression, Module, ScalarKind, TypeInner};
use rayon::prelude::*;
use tilewright_core::plan::MaterialSet;
use tilewright_core::{GridKind, LayerKind, Map, Material, Stagger, Value};

use crate::shaders::{BLEND_SHADER, LIGHT_MAP_SHADER, Shader};

/// Every setting of a module's switches, and each blend mode.
fn variants(module: &Module) -> Vec<PipelineConstants> {
    let names = module.overrides.iter().filter_map(|(_, switch)| switch.name.clone());
    names.fold(vec![PipelineConstants::default()], |variants, name| {
        let values = 0..if name == "MODE" { 9 } else { 2 };
        let with = |(variant, value): (&PipelineConstants, u8)| {
            variant.clone().into_iter().chain([(name.clone(), value.into())]).collect()
        };
        variants
            .iter()
            .flat_map(|variant| values.clone().map(move |value| (variant, value)))
            .map(with)
            .collect()
    })
}

fn translate(module: &Module, info: &ModuleInfo, constants: &PipelineConstants) {
    let (module, info) = process_overrides(module, info, None, constants).unwrap();
    let metal = msl::Options { lang_version: (2, 0), ..Default::default() };
    let (_, written) = msl::write_string(&module, &info, &metal, &Default::default()).unwrap();
    assert!(written.entry_point_names.iter().all(Result::is_ok), "{constants:?}");

    let (direct3d, pipeline) = (hlsl::Options::default(), hlsl::PipelineOptions::default());
    let written = hlsl::Writer::new(String::new(), &direct3d, &pipeline).write(&module, &info, None).unwrap();
    assert!(written.entry_point_names.iter().all(Result::is_ok), "{constants:?}");

    let version = glsl::Version::Embedded { version: 300, is_webgl: true };
    let web = glsl::Options { version, ..Default::default() };
    for EntryPoint { name, stage, .. } in &module.entry_points {
        let entry =
            glsl::PipelineOptions { shader_stage: *stage, entry_point: name.clone(), multiview: None };
        let writer = glsl::Writer::new(String::new(), &module, &info, &web, &entry, Default::default());
        writer
            .and_then(|mut writer| writer.write())
            .unwrap_or_else(|error| panic!("{name}, {constants:?}: {error}"));
    }
}

/// naga writes a `select` by a vector as `mix`, which WebGL2 has only for floats. Mesa's GL takes it all the same.
fn assert_selects_only_floats(module: &Module, info: &ModuleInfo) {
    let functions = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
    let entries =
        module.entry_points.iter().enumerate().map(|(at, it)| (&it.function, info.get_entry_point(at)));
    for (function, info) in functions.chain(entries) {
        for (handle, expression) in function.expressions.iter() {
            let Expression::Select { condition, .. } = *expression else { continue };
            let [condition, result] = [condition, handle].map(|it| info[it].ty.inner_with(&module.types));
            let is_vector = matches!(condition, TypeInner::Vector { .. });
            assert!(!is_vector || result.scalar_kind() == Some(ScalarKind::Float), "in {:?}", function.name);
        }
    }
}

/// Translates every `step`th variant, and the last.
fn translate_variants(source: &str, step: usize) {
    let module =
        naga30::front::wgsl::parse_str(source).unwrap_or_else(|it| panic!("{}", it.emit_to_string(source)));
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
    assert_selects_only_floats(&module, &info);
    let variants = variants(&module);
    variants.par_iter().step_by(step).chain(variants.last()).for_each(|it| translate(&module, &info, it));
}

const SHADERS: [Shader; 5] = [Shader::Grid, Shader::Colors, Shader::Quads, Shader::Overview, Shader::Fused];

#[test]
fn every_shader_variant_translates_to_msl_hlsl_and_glsl_es() {
    SHADERS.into_iter().for_each(|shader| translate_variants(&shader.source(false, None), 1));
    [BLEND_SHADER, LIGHT_MAP_SHADER].into_iter().for_each(|source| translate_variants(source, 1));
}

#[test]
fn light_and_the_built_in_materials_translate_too() {
    let [water, wind, swap, cut_out] =
        ["water", "wind", "palette_swap", "cut_out"].map(|it| Material::built_in(it).unwrap());
    let mut map = Map::new([16, 16]).unwrap();
    map.set_grid(GridKind::Staggered(Stagger::OddRows)).unwrap();
    let layer = map.add_layer("", LayerKind::Tiles);
    map.layer_mut(layer).set_materials([water.only([Value::Empty]), wind, swap]).unwrap();
    let set = MaterialSet::new(&map, map.layer(layer), Some(&cut_out));
    for shader in SHADERS {
        translate_variants(&shader.source(true, set.as_ref().filter(|_| shader != Shader::Fused)), 61);
    }
}
