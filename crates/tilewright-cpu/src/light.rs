//! Drawing a light map, and multiplying by it. `lit.wgsl` in the GPU back end follows the same steps.

use glam::{DVec2, Vec4};
use rayon::prelude::*;
use tilewright_core::area::Area;
use tilewright_core::light::{BLOCK_SHIFT, LightPlan};

use crate::Pixel;

pub struct LightMap {
    plan: LightPlan,
    texels: Vec<Pixel>,
}

impl LightMap {
    pub fn new(plan: LightPlan) -> Self {
        let (area, mut texels) = (plan.texels, vec![[0; 4]; plan.texels.count() as usize]);
        texels.par_chunks_mut(area.width() << BLOCK_SHIFT).enumerate().for_each(|(nth, texels)| {
            let y0 = area.y0 + ((nth as i64) << BLOCK_SHIFT);
            let strip = Area { y0, y1: y0 + (1 << BLOCK_SHIFT), ..area };
            let reaching = plan.lights.iter().filter(|light| !light.texels.intersection(strip).is_empty());
            reaching.for_each(|light| light.add_to(strip, texels));
        });
        Self { plan, texels }
    }

    /// Multiplies the `pixels` of the screen's `area` by their light.
    pub fn multiply(&self, area: Area, pixels: &mut [Pixel]) {
        let LightPlan { texels, texel_from_screen, filtered, ambient, .. } = self.plan;
        let floats = |pixel: Pixel| Vec4::from_array(pixel.map(f32::from));
        let texel = |at: DVec2| {
            let (x, y) = ((at.x as usize).min(texels.width() - 1), (at.y as usize).min(texels.height() - 1));
            floats(self.texels[y * texels.width() + x])
        };
        for (pixel, (x, y)) in pixels.iter_mut().zip(area.points()).filter(|(pixel, _)| **pixel != [0; 4]) {
            let at = texel_from_screen.transform_point2(DVec2::new(x as f64, y as f64) + 0.5);
            let light = if filtered {
                let (first, share) = (at - 0.5, (at - 0.5).fract_gl().as_vec2());
                let row = |first: DVec2| texel(first).lerp(texel(first + DVec2::X), share.x);
                row(first).lerp(row(first + DVec2::Y), share.y)
            } else {
                texel(at)
            };
            let light = (light / 255.0 + ambient.extend(1.0)).min(Vec4::ONE);
            *pixel = (floats(*pixel) * light + 0.5).to_array().map(|channel| channel as u8);
        }
    }
}
