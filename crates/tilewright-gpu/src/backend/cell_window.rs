//! Textures with a texel for each cell in and around a view.
//!
//! They wrap around, so a pan writes only the squares that are new. Unlike in a pool of pages, a shader can read any
//! cell from any other.

use glam::{I64Vec2, UVec2};
use tilewright_core::area::Area;
use tilewright_core::plan::PAGE_SHIFT;

use super::frame::Frame;
use super::texture::Texture;
use super::wgpu;

/// The squares to spare along each axis, so that areas which differ by a few cells fit together.
const SPARE: u32 = 2;

/// Up to two planes with the same cells.
#[derive(Default)]
pub(super) struct CellWindow {
    /// Its columns and rows of squares.
    grid: UVec2,
    pub planes: [Option<Texture>; 2],
    /// For each square, a hash of what it holds, and the box around the cells that show anything.
    squares: Vec<Option<(u64, Area)>>,
}

impl CellWindow {
    /// The most cells along a side that fit on a device.
    pub fn longest(device: &wgpu::Device) -> u32 {
        device.limits().max_texture_dimension_2d - ((SPARE + 3) << PAGE_SHIFT)
    }

    /// Its width and height in texels.
    pub fn size(&self) -> UVec2 {
        self.grid << PAGE_SHIFT
    }

    pub fn bytes(&self) -> u64 {
        self.planes.iter().flatten().map(Texture::bytes).sum()
    }

    /// Makes room for `cells`, in planes of these formats. It gives up room only if it `may_shrink`.
    pub fn fit(
        &mut self,
        frame: &Frame,
        cells: Area,
        formats: [Option<wgpu::TextureFormat>; 2],
        may_shrink: bool,
    ) {
        let squares = cells.blocks(PAGE_SHIFT);
        let needed = UVec2::new(squares.width() as u32, squares.height() as u32) + SPARE;
        let is_wasteful = may_shrink && self.grid.element_product() > 4 * needed.element_product();
        let lacks_plane =
            formats.iter().zip(&self.planes).any(|(format, plane)| format.is_some() && plane.is_none());
        if is_wasteful || lacks_plane || self.grid.cmplt(needed).any() {
            self.grid = needed + 1;
            self.planes =
                formats.map(|it| Some(Texture::new(frame.device, "tilewright cells", it?, self.size(), 1)));
            self.squares = vec![None; self.grid.element_product() as usize];
        }
    }

    /// What the square numbered `x`, `y` holds. Whoever writes it sets this.
    pub fn held(&mut self, x: i64, y: i64) -> &mut Option<(u64, Area)> {
        let at = I64Vec2::new(x, y).rem_euclid(self.grid.as_i64vec2()).as_uvec2();
        &mut self.squares[(at.y * self.grid.x + at.x) as usize]
    }

    /// Writes a square's texels to a plane, if it has that.
    pub fn write<T: bytemuck::Pod>(
        &self,
        frame: &mut Frame,
        plane: usize,
        square: Area,
        texels: impl FnOnce() -> Vec<T>,
    ) {
        let Some(texture) = &self.planes[plane] else { return };
        let (corner, texels) =
            (I64Vec2::new(square.x0, square.y0).rem_euclid(self.size().as_i64vec2()), texels());
        texture.write(frame.queue, corner.as_uvec2(), 0, 1 << PAGE_SHIFT, &texels);
        frame.budget.count_upload(size_of_val(&texels[..]) as u64);
    }
}
