//! Every pipeline that a map can need under one kind of camera, at any zoom.

use std::ops::Range;

use tilewright_core::plan::{LayerOrder, LayerUsage, MaterialSet, Usage, largest_image, sheet_size};
use tilewright_core::{Blend, Camera, Filter, Layer, Map, MapPoint, ScreenPoint, Sprites};

use super::fused_pass::cache_target;
use super::pipelines::Effects;
use super::variant::{Pass, Variant};
use super::{Target, View};
use crate::atlas_layout::MAX_SIDE;

/// What the variants depend on, other than the layer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Setting {
    smooth: bool,
    upright: bool,
    /// Whether the camera magnifies one axis while it shrinks the other, at some zoom.
    stretched: bool,
    /// Whether the image atlas may have an image that is spread over several layers.
    spread: bool,
    /// Whether they draw into a fused run.
    fused: bool,
    has_materials: bool,
}

/// `false`, and then `true` if it is `possible`.
fn settings(possible: bool) -> impl Iterator<Item = bool> + Clone {
    [false, true].into_iter().take(1 + usize::from(possible))
}

/// All that decides which pipelines a view can need.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Needs {
    target: Target,
    setting: Setting,
    has_clip: bool,
    usages: Vec<LayerUsage>,
    /// The positions of the layers that are lit.
    lit: Range<usize>,
    /// The key of each layer's materials, with its sprites'.
    materials: Vec<Option<u64>>,
}

impl Needs {
    /// `has_spread` tells whether the image atlas, which other maps share, has such an image already.
    pub fn of(view: &View, map: &Map, sprites: &Sprites, camera: &Camera, has_spread: bool) -> Self {
        let centered = *{ *camera }.set_viewport([0, 0]).set_center(MapPoint::new(0.0, 0.0));
        let [across, down] =
            [(1.0, 0.0), (0.0, 1.0)].map(|(x, y)| centered.screen_to_map(ScreenPoint::new(x, y)));
        let setting = Setting {
            smooth: camera.filter() == Filter::Smooth,
            upright: across.y == 0.0 && down.x == 0.0,
            stretched: (across.x.hypot(down.x) / across.y.hypot(down.y) - 1.0).abs() > 1e-6,
            spread: has_spread || sheet_size(largest_image(map, sprites)).max_element() > MAX_SIDE,
            fused: false,
            has_materials: false,
        };
        let key =
            |layer: &Layer| Some(MaterialSet::new(map, layer, sprites.material(layer.id()))?.shader_key());
        Self {
            target: view.target,
            setting,
            has_clip: map.clip().is_some(),
            usages: LayerUsage::all(map),
            lit: view.lighting.as_ref().map_or(0..0, |lighting| LayerOrder::of(map).lit(lighting)),
            materials: map.layers().iter().map(key).collect(),
        }
    }

    /// The pipelines for the map and the sprites that it was made of. Some may be listed twice.
    pub fn pipelines<'a>(
        &self,
        map: &'a Map,
        sprites: &'a Sprites,
    ) -> Vec<(Target, Variant, Blend, Effects<'a>)> {
        let (&Self { target, setting, has_clip, .. }, mut all) = (self, Vec::new());
        let mut add = |target, variants: Vec<Variant>, may_clip: bool, blend, effects: Effects<'a>| {
            let effects = Effects { is_lit: effects.is_lit && Effects::takes_light(blend), ..effects };
            let each = |variant| {
                settings(may_clip)
                    .map(move |clipped| (target, Variant { clipped, ..variant }, blend, effects))
            };
            all.extend(variants.into_iter().flat_map(each));
        };
        let setting_for =
            |effects: Effects| Setting { has_materials: effects.materials.is_some(), ..setting };
        let no_effects = Effects { is_lit: false, materials: None };
        add(target, quads(setting, false, true), false, Blend::Normal, no_effects);
        for (position, layer) in map.layers().iter().enumerate() {
            let plain = Effects { is_lit: self.lit.contains(&position), materials: None };
            let own = Effects { materials: MaterialSet::new(map, layer, None), ..plain };
            let both =
                Effects { materials: MaterialSet::new(map, layer, sprites.material(layer.id())), ..plain };
            let of_sprites = if sprites.material(layer.id()).is_some() { both } else { plain };
            add(target, quads(setting_for(of_sprites), false, true), false, Blend::Normal, of_sprites);

            for &LayerUsage { usage, blend, fused, .. } in
                self.usages.iter().filter(|it| it.layer == layer.id())
            {
                let is_quads = matches!(usage, Usage::Quads { .. });
                let may_clip = has_clip && (!setting.upright || (is_quads && !fused));
                if is_quads {
                    add(target, variants(usage, setting_for(both)), may_clip, blend, both);
                }
                if is_quads && own.materials.is_some() {
                    continue;
                }
                add(target, variants(usage, setting_for(own)), may_clip, blend, own);
                if fused && usage != Usage::Overview {
                    let setting =
                        Setting { smooth: false, upright: true, stretched: false, fused, ..setting_for(own) };
                    let (target, unlit) = (cache_target(target), Effects { is_lit: false, ..own });
                    add(target, variants(usage, setting), false, blend, unlit);
                    add(target, vec![Variant::plain(Pass::Clear)], false, blend, no_effects);
                } else if fused {
                    add(target, fused_run(setting), may_clip, blend, plain);
                }
            }
        }
        all
    }
}

fn variants(usage: Usage, setting: Setting) -> Vec<Variant> {
    match usage {
        Usage::Grid { terrain, animated, tinted } => grid(setting, [terrain, animated, tinted]),
        Usage::Quads { solids } => {
            [quads(setting, solids, false), quads(setting, solids, !setting.fused)].concat()
        }
        Usage::Colors { smooth, diagonal } => vec![Variant::plain(Pass::Colors { smooth, diagonal })],
        Usage::Overview => overview(setting),
    }
}

fn overview(Setting { upright, has_materials, .. }: Setting) -> Vec<Variant> {
    let upright = upright && !has_materials;
    let general = settings(true).flat_map(|fading| samplings(Pass::Overview { fading }, true));
    let lean = [(false, false), (false, true), (true, false)]
        .into_iter()
        .flat_map(|(fading, opaque)| samplings(Pass::UprightOverview { fading, opaque }, true).skip(1));
    general.filter(|variant| !(upright && variant.filtered)).chain(lean.filter(|_| upright)).collect()
}

/// `pass` with one texel, with one level filtered, and with two if they are `possible`.
fn samplings(pass: Pass, possible: bool) -> impl Iterator<Item = Variant> {
    let filtered = settings(possible).map(move |two_levels| Variant {
        filtered: true,
        two_levels,
        ..Variant::plain(pass)
    });
    [Variant::plain(pass)].into_iter().chain(filtered)
}

fn grid(
    Setting { smooth, stretched, fused, has_materials, .. }: Setting,
    [terrain, animated, tinted]: [bool; 3],
) -> Vec<Variant> {
    let mut all = Vec::new();
    for stacked in settings(terrain).filter(|&stacked| stacked == terrain || !has_materials) {
        let animations =
            if has_materials { vec![!stacked] } else { settings(animated && !stacked).collect() };
        for (animated, tinted) in
            animations.into_iter().flat_map(|it| settings(tinted).map(move |tinted| (it, tinted)))
        {
            let pass = |sharp, across_tiles| Pass::Grid { stacked, animated, sharp, across_tiles, tinted };
            all.push(Variant::plain(pass(false, false)));
            all.extend(samplings(pass(false, smooth), !fused).skip(1));
            all.extend(samplings(pass(true, smooth), stretched).skip(1).filter(|_| smooth || stretched));
        }
    }
    all
}

fn quads(
    Setting { smooth, spread, fused: cut, has_materials, .. }: Setting,
    solids: bool,
    has_sprites: bool,
) -> Vec<Variant> {
    let mut all = vec![Variant::plain(Pass::PlainQuads { cut }); usize::from(!smooth && !has_materials)];
    for spread in settings(spread) {
        let pass = |solids| Pass::Quads { smooth, soft_edges: smooth && has_sprites, solids, spread, cut };
        all.extend(samplings(pass(false), true).skip(smooth.into()));
        all.extend(samplings(pass(true), true).skip(1).filter(|_| solids));
    }
    all
}

fn fused_run(Setting { upright, .. }: Setting) -> Vec<Variant> {
    let of = |opaque| {
        let pass = move |shrunk| Pass::Fused { upright, shrunk, opaque };
        let whole = upright.then_some(Variant::plain(Pass::WholeFused { opaque }));
        samplings(pass(false), false).chain(samplings(pass(true), true).skip(1)).chain(whole)
    };
    settings(upright).flat_map(of).collect()
}
