//! What a draw with materials binds: their record, their table, their textures and what they are told of each cell.

use std::hash::{BuildHasher, Hash};

use glam::{DAffine2, UVec2};
use rustc_hash::{FxBuildHasher, FxHashMap};
use tilewright_core::LayerId;
use tilewright_core::area::Area;
use tilewright_core::plan::{CellSamples, MaterialSet, PAGE_SHIFT, SPRITE_SLOT, SampleSource, Stamp};
use wgpu::TextureFormat::{R32Uint, Rgba8Unorm, Rgba32Uint};
use wgpu::util::DeviceExt;

use super::cell_window::CellWindow;
use super::frame::Frame;
use super::texture::{Texture, bind};
use super::wgpu;
use crate::atlas_layout::MAX_SIDE;
use crate::material_record::MaterialRecord;

/// From afar, a sample of the cells stands for about this many screen pixels at least.
const PIXELS_PER_SAMPLE: u64 = 4;
/// A view of up to this many cells has a sample for each, however small it is.
const LEAST_SAMPLES: u64 = 1 << 16;
/// The squares of samples that one draw may ask of a generator, unless the frame waits.
const MOST_GENERATED: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum WindowKind {
    /// The display tiles of this depth, and their tints.
    Tiles(usize),
    /// Ids and numbers, with samples of `1 << shift` cells a side. Draws with sprites have one more number.
    Samples { source: SampleSource, shift: u32, has_sprites: bool },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum TextureKey {
    Table(u64),
    Image(Stamp),
    /// One texel, for a binding that has nothing else.
    Zero,
    White,
}

/// What this frame has used, and what the last one did and this one may yet.
struct Generations<K, V>([FxHashMap<K, V>; 2]);

impl<K, V> Default for Generations<K, V> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<K: Eq + Hash, V> Generations<K, V> {
    fn end_frame(&mut self) {
        self.0[1] = std::mem::take(&mut self.0[0]);
    }

    /// Takes a value out, and says whether this frame has not used it yet.
    fn take(&mut self, key: &K) -> (Option<V>, bool) {
        self.0[0].remove(key).map_or_else(|| (self.0[1].remove(key), true), |value| (Some(value), false))
    }

    fn values(&self) -> impl Iterator<Item = &V> {
        self.0.iter().flat_map(FxHashMap::values)
    }
}

/// What one view keeps for its materials.
#[derive(Default)]
pub(super) struct ViewMaterials {
    windows: Generations<(LayerId, WindowKind), CellWindow>,
    textures: Generations<TextureKey, Texture>,
}

impl ViewMaterials {
    /// Frees what this frame has not used.
    pub fn end(&mut self) {
        self.windows.end_frame();
        self.textures.end_frame();
    }

    pub fn bytes(&self) -> u64 {
        self.windows.values().map(CellWindow::bytes).chain(self.textures.values().map(Texture::bytes)).sum()
    }

    /// Lends a window, and says whether this is its first use in the frame.
    pub fn take_window(&mut self, key: (LayerId, WindowKind)) -> (CellWindow, bool) {
        let (window, is_first) = self.windows.take(&key);
        (window.unwrap_or_default(), is_first)
    }

    pub fn keep_window(&mut self, key: (LayerId, WindowKind), window: CellWindow) {
        self.windows.0[0].insert(key, window);
    }
}

/// The materials of one draw, ready to use.
pub(super) struct MaterialBinding<'a> {
    pub set: MaterialSet<'a>,
    pub bind_group: wgpu::BindGroup,
}

impl<'a> MaterialBinding<'a> {
    /// `pixel_from_step` leads from the positions in the draw's shader to layer pixels.
    pub fn new(
        frame: &mut Frame,
        set: MaterialSet<'a>,
        pixel_from_step: DAffine2,
        source: SampleSource,
        page_window: UVec2,
    ) -> Self {
        let local = set.frame(frame.camera, pixel_from_step);
        let mut record = MaterialRecord::new(&set, &local, frame.clock.time(), page_window);
        let zero = texture(frame, TextureKey::Zero, R32Uint, || (1, vec![0]));
        let white = texture(frame, TextureKey::White, Rgba8Unorm, || (1, vec![u32::MAX]));
        let (shift, mut planes) = (sample_shift(frame, local.cells), [None, None]);
        let samples = CellSamples::new(set, source, shift);
        if samples.needs().contains(&true) && !local.cells.is_empty() {
            let has_sprites = set.slots().any(|(slot, _)| slot == SPRITE_SLOT);
            let (key, area) = (
                (set.layer.id(), WindowKind::Samples { source, shift, has_sprites }),
                local.cells.blocks(shift),
            );
            let window = load_samples(frame, key, &samples, area);
            (record, planes) =
                (record.with_samples(&local, area, shift, window.size()), window.planes.clone());
            frame.materials.keep_window(key, window);
        }
        let table = texture(frame, TextureKey::Table(set.table_key()), R32Uint, || {
            let mut table = set.table();
            table.resize(table.len().next_multiple_of(MAX_SIDE as usize).min(MAX_SIDE.pow(2) as usize), 0);
            (MAX_SIDE, table)
        });
        let mut own = [const { None }; SPRITE_SLOT + 1];
        for (slot, (image, stamp)) in
            set.slots().filter_map(|(slot, material)| Some((slot, material.texture?)))
        {
            let texels = || (image.size()[0], bytemuck::pod_collect_to_vec(image.rgba()));
            own[slot] = Some(texture(frame, TextureKey::Image(stamp), Rgba8Unorm, texels));
        }

        frame.budget.stats.parameter_bytes += size_of::<MaterialRecord>() as u64;
        let record = frame.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("tilewright materials"),
            contents: bytemuck::bytes_of(&record),
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let sampler = wgpu::BindingResource::Sampler(&frame.pipelines.repeating);
        let unlit = || [record.as_entire_binding(), white.binding(), sampler.clone()];
        let resources = (frame.light.as_ref().map_or_else(unlit, |light| light.resources()).into_iter())
            .chain([record.as_entire_binding(), table.binding()])
            .chain(planes.iter().map(|plane| plane.as_ref().unwrap_or(&zero).binding()))
            .chain([sampler.clone()])
            .chain(own.iter().map(|texture| texture.as_ref().unwrap_or(&white).binding()));
        Self { set, bind_group: bind(frame.device, &frame.pipelines.material_layout, resources) }
    }
}

/// A texture that never changes. `texels` gives its width and its rows.
fn texture(
    frame: &mut Frame,
    key: TextureKey,
    format: wgpu::TextureFormat,
    texels: impl FnOnce() -> (u32, Vec<u32>),
) -> Texture {
    let texture = frame.materials.textures.take(&key).0.unwrap_or_else(|| {
        let (width, texels) = texels();
        let size = UVec2::new(width, texels.len() as u32 / width);
        let texture = Texture::new(frame.device, "tilewright material", format, size, 1);
        texture.write(frame.queue, UVec2::ZERO, 0, width, &texels);
        frame.budget.stats.bytes_uploaded += texture.bytes();
        texture
    });
    frame.materials.textures.0[0].insert(key, texture.clone());
    texture
}

fn sample_shift(frame: &Frame, cells: Area) -> u32 {
    let pixels: u64 = frame.camera.viewport().map(u64::from).iter().product();
    let (most, longest) =
        ((pixels / PIXELS_PER_SAMPLE).max(LEAST_SAMPLES), CellWindow::longest(frame.device) as usize);
    let fits = |samples: Area| samples.count() <= most && samples.width().max(samples.height()) <= longest;
    (0..31).find(|&shift| fits(cells.blocks(shift))).unwrap_or(31)
}

fn load_samples(
    frame: &mut Frame,
    key: (LayerId, WindowKind),
    samples: &CellSamples,
    area: Area,
) -> CellWindow {
    let ((mut window, is_first), [ids, numbers]) = (frame.materials.take_window(key), samples.needs());
    window.fit(frame, area, [ids.then_some(R32Uint), numbers.then_some(Rgba32Uint)], is_first);
    let mut allowed = if samples.are_generated() && !frame.wait { MOST_GENERATED } else { usize::MAX };
    for (x, y) in area.blocks(PAGE_SHIFT).points() {
        let (square, held) = (Area::block(x, y, PAGE_SHIFT), *window.held(x, y));
        let version = FxBuildHasher.hash_one((x, y, samples.signature(square)));
        if held == Some((version, square)) {
            continue;
        }
        if let Some(left) = allowed.checked_sub(1) {
            allowed = left;
            window.write(frame, 0, square, || samples.ids(square));
            window.write(frame, 1, square, || samples.numbers(square));
            *window.held(x, y) = Some((version, square));
            continue;
        }
        frame.budget.stats.pages_pending += 1;
        // An older version of the same square is better than nothing, and another square is not.
        if held.is_some_and(|(_, other)| other != square) {
            window.write(frame, 0, square, || vec![0u32; square.count() as usize]);
            window.write(frame, 1, square, || vec![[0u32; 4]; square.count() as usize]);
            *window.held(x, y) = None;
        }
    }
    window
}
