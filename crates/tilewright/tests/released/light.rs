//! Light.

use std::fmt::Debug;
use std::ops::RangeBounds;

use tilewright::cpu::Renderer;
use tilewright::{Barriers, Color, LayerId, Light, Lighting, MapPoint};

use crate::AutoTraits;

fn light() {
    implements!(Light: Copy + Debug + PartialEq + AutoTraits);
    let _: fn(MapPoint, Color, f64) -> Light = Light::new;
    let _: fn(&Light) -> MapPoint = Light::position;
    let _: fn(&mut Light, MapPoint) -> &mut Light = Light::set_position;
    let _: fn(Light, f32) -> Light = Light::with_intensity;
    let _: fn(Light, f32) -> Light = Light::with_softness;
    let _: fn(Light, f32, f32) -> Light = Light::with_cone;
    let _: fn(Light, bool) -> Light = Light::with_shadows;
}

fn lighting() {
    implements!(Lighting: Clone + Debug + Send + Sync + Unpin);
    let _: fn(Color) -> Lighting = Lighting::new;
    let _: fn(Lighting, &Barriers) -> Lighting = Lighting::shadows;
    let _: fn(&mut Lighting, Color) -> &mut Lighting = Lighting::set_ambient;
    let _: fn(&Lighting) -> &[Light] = Lighting::lights;
    let _: fn(&mut Lighting) -> &mut Vec<Light> = Lighting::lights_mut;

    fn layers(it: Lighting, layers: impl RangeBounds<LayerId>) -> Lighting {
        Lighting::layers(it, layers)
    }
}

fn renderer() {
    let _: fn(&mut Renderer) -> Option<&mut Lighting> = Renderer::lighting_mut;

    fn set_lighting(it: &mut Renderer, lighting: impl Into<Option<Lighting>>) {
        Renderer::set_lighting(it, lighting)
    }
}
