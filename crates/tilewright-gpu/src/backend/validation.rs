//! Refusing what wgpu would otherwise report by panicking, or what no pass could show.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use tilewright_core::{ColorSpace, Error};

use super::target::is_srgb;
use super::{Target, texture_2d, wgpu};

/// The longest side of a viewport that every device accepts here, whatever limits the host asked it for.
const VIEWPORT_SIDE: u32 = 16384;

pub(super) fn check_viewport(device: &wgpu::Device, [width, height]: [u32; 2]) -> Result<(), Error> {
    let most = device.limits().max_texture_dimension_2d.max(VIEWPORT_SIDE);
    if width.max(height) <= most {
        return Ok(());
    }
    Err(Error::TooLarge(format!(
        "the camera's viewport is {width}x{height}, and {most} pixels a side is the most"
    )))
}

pub(super) fn check_target(device: &wgpu::Device, target: Target) -> Result<(), Error> {
    let Target { format, samples, depth, color_space, .. } = target;
    let features = format.guaranteed_format_features(device.features());
    let can_blend = features.allowed_usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT)
        && features.flags.contains(wgpu::TextureFormatFeatureFlags::BLENDABLE);
    let fault = if !can_blend {
        format!("{format:?} cannot be blended into")
    } else if is_srgb(format) && color_space != ColorSpace::Linear {
        format!("{format:?} always blends in linear light, so use a format that is not sRGB for gamma")
    } else if !samples.is_power_of_two() || samples > 16 {
        format!("a pixel has 1, 2, 4, 8 or 16 samples, not {samples}")
    } else if let Some(depth) = depth.filter(|depth| !depth.is_depth_stencil_format()) {
        format!("{depth:?} is not a depth format")
    } else if target.depth_test != wgpu::CompareFunction::Always
        && !depth.is_some_and(|it| it.has_depth_aspect())
    {
        "a depth test needs a depth attachment".into()
    } else if let Some(format) =
        [format].into_iter().chain(depth).find(|&it| !has_samples(device, it, samples))
    {
        format!("this device cannot give {format:?} {samples} samples to a pixel")
    } else {
        return Ok(());
    };
    Err(Error::Invalid(format!("the view's target is not valid: {fault}")))
}

/// Whether the device supports a sample count. Beyond WebGPU's guarantee only the adapter knows, and that is not at
/// hand, so this tries to make a texture.
fn has_samples(device: &wgpu::Device, format: wgpu::TextureFormat, samples: u32) -> bool {
    if format.guaranteed_format_features(device.features()).flags.sample_count_supported(samples) {
        return true;
    }
    let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
    texture_2d(device, "tilewright trial", wgpu::Extent3d::default(), format, usage, samples);
    // Only a browser's WebGPU answers later, and it has no more than the guarantee.
    matches!(pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())), Poll::Ready(None))
}
