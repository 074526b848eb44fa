//! Drawing a view in passes of our own, where every blend mode can be exact.
//!
//! What must read the picture so far is drawn alone on a clear texture. The target is copied, and one triangle
//! then writes the blend of the two back to it.

use glam::UVec2;
use rustc_hash::FxHashMap;
use tilewright_core::area::Area;
use tilewright_core::{Blend, Error};

use super::draws::Part;
use super::quad_pass::index_buffer;
use super::texture::bind;
use super::variant::is_fixed_function;
use super::{View, texture_2d, wgpu};
use crate::shaders::BLEND_SHADER;

/// The modes that need a shader, in the order of their numbers in `blend.wgsl`.
const MODES: [Blend; 9] = {
    use Blend::*;
    [Overlay, Darken, Lighten, ColorDodge, ColorBurn, HardLight, SoftLight, Difference, Exclusion]
};

/// The most groups of tiles that a view blends by shader. wgpu takes five command buffers for each, and two more if
/// sprites follow it, and Metal loses the device past 4,096.
const MAX_GROUPS: usize = 512;

#[derive(Default)]
pub(super) struct Compositor {
    /// How many pipelines this frame has compiled.
    pub compiled: usize,
    pipelines: FxHashMap<(wgpu::TextureFormat, Blend), wgpu::RenderPipeline>,
    /// The target's copy and the texture to draw on alone, as large as the last target that needed them.
    spares: Option<[wgpu::TextureView; 2]>,
}

impl Compositor {
    pub fn draw(
        &mut self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        view: &View,
        texture: &wgpu::Texture,
    ) -> Result<(), Error> {
        if view.all_draws().next().is_none() || view.viewport.contains(&0) {
            return Ok(());
        }
        check(view, texture)?;
        let (target, [width, height]) = (texture.create_view(&Default::default()), view.viewport);
        let viewport = Area::new(0, 0, width.into(), height.into());
        let by_shader = view.all_draws().filter(|draw| !is_fixed_function(draw.blend)).count();
        let most =
            |blend| if is_fixed_function(blend) { usize::MAX } else { (MAX_GROUPS / by_shader).max(1) };
        let mut indices = Vec::new();
        let parts: Vec<Part> =
            view.all_draws().flat_map(|draw| draw.parts(viewport, most(draw.blend), &mut indices)).collect();
        let indices = (!indices.is_empty()).then(|| index_buffer(device, &indices));
        let draw = |encoder: &mut wgpu::CommandEncoder, target: &wgpu::TextureView, load, parts: &[Part]| {
            let mut pass = begin_pass(encoder, target, load);
            pass.set_viewport(0.0, 0.0, width as f32, height as f32, 0.0, 1.0);
            view.record_parts(parts, indices.as_ref(), &mut pass);
        };
        for parts in parts.chunk_by(|a, b| is_fixed_function(a.blend) && is_fixed_function(b.blend)) {
            let Some(pipeline) = &self.pipeline(device, texture.format(), parts[0].blend) else {
                draw(encoder, &target, wgpu::LoadOp::Load, parts);
                continue;
            };
            let ([below, above], pixels) = (self.spares(device, texture), parts[0].pixels);
            let [corner, size] = [[pixels.x0, pixels.y0], [pixels.x1 - pixels.x0, pixels.y1 - pixels.y0]]
                .map(|pair| UVec2::from(pair.map(|number| number as u32)));
            draw(encoder, &above, wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT), parts);
            let origin = wgpu::Origin3d { x: corner.x, y: corner.y, z: 0 };
            encoder.copy_texture_to_texture(
                wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
                wgpu::TexelCopyTextureInfo { origin, ..below.texture().as_image_copy() },
                wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            );
            let textures = [&below, &above].map(wgpu::BindingResource::TextureView);
            let mut pass = begin_pass(encoder, &target, wgpu::LoadOp::Load);
            pass.set_scissor_rect(corner.x, corner.y, size.x, size.y);
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &bind(device, &pipeline.get_bind_group_layout(0), textures), &[]);
            pass.draw(0..3, 0..1);
        }
        Ok(())
    }

    /// The pipeline for a blend mode, if that needs a shader.
    pub fn pipeline(
        &mut self,
        device: &wgpu::Device,
        format: wgpu::TextureFormat,
        blend: Blend,
    ) -> Option<wgpu::RenderPipeline> {
        let mode = MODES.iter().position(|&mode| mode == blend)?;
        let pipeline = self.pipelines.entry((format, blend)).or_insert_with(|| {
            self.compiled += 1;
            blend_pipeline(device, format, mode)
        });
        Some(pipeline.clone())
    }

    pub fn bytes(&self) -> u64 {
        let textures = self.spares.iter().flatten().map(wgpu::TextureView::texture);
        textures.map(|texture| texture.format().theoretical_memory_footprint(texture.size())).sum()
    }

    fn spares(&mut self, device: &wgpu::Device, like: &wgpu::Texture) -> [wgpu::TextureView; 2] {
        self.spares
            .take_if(|[it, _]| (it.texture().size(), it.texture().format()) != (like.size(), like.format()));
        let make = |usage| {
            let usage = usage | wgpu::TextureUsages::TEXTURE_BINDING;
            texture_2d(device, "tilewright blending", like.size(), like.format(), usage, 1)
                .create_view(&Default::default())
        };
        let usages = [wgpu::TextureUsages::COPY_DST, wgpu::TextureUsages::RENDER_ATTACHMENT];
        self.spares.get_or_insert_with(|| usages.map(make)).clone()
    }
}

/// Refuses what wgpu would otherwise report by panicking.
fn check(view: &View, texture: &wgpu::Texture) -> Result<(), Error> {
    let (format, [width, height]) = (texture.format(), view.viewport);
    let is_plain = texture.dimension() == wgpu::TextureDimension::D2
        && [texture.sample_count(), texture.mip_level_count(), texture.depth_or_array_layers()] == [1; 3];
    let fault = if view.target.samples != 1 || view.target.depth.is_some() {
        "the view's target must have one sample to a pixel and no depth".into()
    } else if format != view.target.format {
        format!("it is {format:?}, and the view's target {:?}", view.target.format)
    } else if format.components() < 4 || format == wgpu::TextureFormat::Rgb10a2Unorm {
        format!("{format:?} has less than eight bits of alpha")
    } else if !is_plain {
        "it must be 2D, with one layer, one level and one sample to a pixel".into()
    } else if !texture
        .usage()
        .contains(wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC)
    {
        "it needs the usages RENDER_ATTACHMENT and COPY_SRC".into()
    } else if texture.width() < width || texture.height() < height {
        format!("it is {}x{}, and the camera's viewport {width}x{height}", texture.width(), texture.height())
    } else {
        return Ok(());
    };
    Err(Error::Invalid(format!("cannot draw to the texture: {fault}")))
}

pub(super) fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    let color = wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("tilewright"),
        color_attachments: &[Some(color)],
        ..Default::default()
    })
}

fn blend_pipeline(device: &wgpu::Device, format: wgpu::TextureFormat, mode: usize) -> wgpu::RenderPipeline {
    let label = Some("tilewright blending");
    let source = wgpu::ShaderSource::Wgsl(BLEND_SHADER.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
    let constants = [("MODE", mode as f64)];
    let compilation_options =
        wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: compilation_options.clone(),
            buffers: &[],
        },
        primitive: wgpu::PrimitiveState::default(),
        depth_stencil: None,
        multisample: wgpu::MultisampleState::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options,
            targets: &[Some(format.into())],
        }),
        multiview_mask: None,
        cache: None,
    })
}
