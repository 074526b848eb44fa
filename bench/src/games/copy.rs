//! The least that a pass can do to fill the screen with a picture: one triangle, one load a pixel and no blending.

use tilewright::wgpu30::wgpu::{self, util::DeviceExt};

use crate::host::{FORMAT, Host, SCREEN, descriptor};

pub struct FullScreenCopy {
    pipeline: wgpu::RenderPipeline,
    bind_group: wgpu::BindGroup,
}

impl FullScreenCopy {
    pub fn new(Host { device, queue, .. }: &Host) -> Self {
        let module = &device.create_shader_module(wgpu::include_wgsl!("copy.wgsl"));
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("copy"),
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(FORMAT.into())],
            }),
            multiview_mask: None,
            cache: None,
        });
        let mut texels = vec![0; (4 * SCREEN[0] * SCREEN[1]) as usize];
        fastrand::Rng::with_seed(1).fill(&mut texels);
        let descriptor = descriptor(FORMAT, SCREEN, 1, wgpu::TextureUsages::TEXTURE_BINDING);
        let source = device.create_texture_with_data(queue, &descriptor, Default::default(), &texels);
        let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry {
                binding: 0,
                resource: wgpu::BindingResource::TextureView(&source.create_view(&Default::default())),
            }],
        });
        Self { pipeline, bind_group }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        pass.draw(0..3, 0..1);
    }
}
