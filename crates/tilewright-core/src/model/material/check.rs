//! Compiling a material on its own, so that a mistake is found in its own lines and never reaches a renderer.
//!
//! It uses the naga that a wgpu in the build has already. Without any, nothing can run a material.

use std::error::Error;

use naga::valid::{Capabilities, ValidationFlags, Validator};
#[cfg(all(feature = "naga29", not(feature = "naga30")))]
use naga29 as naga;
#[cfg(feature = "naga30")]
use naga30 as naga;
#[cfg(not(any(feature = "naga29", feature = "naga30")))]
use naga31 as naga;

use super::program::{Mistake, Program, SURFACE_WGSL, TEXTURE_WGSL};

const BINDINGS: &str = "@group(0) @binding(0) var material_texture: texture_2d<f32>;
    @group(0) @binding(1) var material_sampler: sampler;";

/// `starts` has the bytes at which `displace` and `shade` are declared.
pub(super) fn check(program: &Program, starts: [Option<usize>; 2]) -> Result<(), Mistake> {
    let source = &program.source;
    compile(source, "")?;
    let channels = [2, program.shaded_channels.unwrap_or(4)];
    let wanted = [("displace", "vec2f"), ("shade", "vec4f` or `-> vec3f")];
    for ((start, channels), (name, result)) in starts.into_iter().zip(channels).zip(wanted) {
        let Some(start) = start else { continue };
        // A vertex shader has no `discard` and no derivatives, which would not work where the renderer calls it.
        let caller = format!(
            "@vertex fn tilewright_check() -> @builtin(position) vec4f {{
                let result: vec{channels}f = {name}(Surface());
                return result.xxxx;
            }}"
        );
        compile(source, &caller).map_err(|_| {
            let rule = "and use no `discard`, `textureSample` or derivatives";
            (start, format!("it must be `fn {name}(surface: Surface) -> {result}`, {rule}"))
        })?;
    }
    Ok(())
}

fn compile(source: &str, caller: &str) -> Result<(), Mistake> {
    let whole = [source, SURFACE_WGSL, TEXTURE_WGSL, BINDINGS, caller].join("\n");
    let own =
        |span: naga::Span| span.to_range().map(|bytes| bytes.start).filter(|&start| start < source.len());
    let end = source.trim_end().len();
    let module = naga::front::wgsl::parse_str(&whole).map_err(|error| {
        (error.labels().find_map(|(span, _)| own(span)).unwrap_or(end), error.message().to_owned())
    })?;
    let checked = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module);
    checked.map(drop).map_err(|error| {
        let first: &dyn Error = error.as_inner();
        let cause = std::iter::successors(Some(first), |&error| error.source()).last().unwrap_or(first);
        (error.spans().filter_map(|&(span, _)| own(span)).last().unwrap_or(end), cause.to_string())
    })
}
