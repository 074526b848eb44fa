//! A test that every variant of every shader translates for Metal, Direct3D and WebGL2.

use naga::back::pipeline_constants::process_overrides;
use naga::back::{PipelineConstants, glsl, hlsl, msl};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{EntryPoint, Module};
use rayon::prelude::*;

use crate::records::{BLEND_SHADER, COLORS_SHADER, FUSED_SHADER, GRID_SHADER, OVERVIEW_SHADER, QUADS_SHADER};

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

fn translate(module: &Module, info: &naga::valid::ModuleInfo, constants: &PipelineConstants) {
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

#[test]
fn every_shader_variant_translates_to_msl_hlsl_and_glsl_es() {
    for source in [GRID_SHADER, COLORS_SHADER, QUADS_SHADER, OVERVIEW_SHADER, FUSED_SHADER, BLEND_SHADER] {
        let module = naga::front::wgsl::parse_str(source).unwrap();
        let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
        let variants = variants(&module);
        assert!(variants.len() >= 9);
        variants.par_iter().for_each(|constants| translate(&module, &info, constants));
    }
}
