//! Mipmaps: their sizes, how they are averaged, and where they lie in an atlas.
//!
//! Each level has half the sides of the one before, rounded up. An image and its smaller levels form a *sheet*, with
//! those stacked to its right, in a texture of one level: hardware mipmaps would mix neighbouring images, and cannot
//! halve a side of 24 pixels to the end. `next_mip` in the GPU crate's `sampling.wgsl` follows the same layout.

use glam::{UVec2, Vec4};

use super::float_image::FloatImage;

/// Where one level lies in its sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MipRect {
    /// Its top left texel.
    pub corner: UVec2,
    /// Its width and height.
    pub size: UVec2,
}

/// The levels of an image of `size`, from its own size down to one texel.
pub fn mip_rects(size: UVec2) -> impl Iterator<Item = MipRect> {
    std::iter::successors(Some(MipRect { corner: UVec2::ZERO, size }), move |above| {
        let top = if above.corner.x == 0 { 0 } else { above.corner.y + above.size.y };
        (above.size != UVec2::ONE)
            .then(|| MipRect { corner: UVec2::new(size.x, top), size: (above.size + 1) / 2 })
    })
}

/// The size of the sheet of an image of `size`.
pub fn sheet_size(size: UVec2) -> UVec2 {
    mip_rects(size).fold(size, |most, level| most.max(level.corner + level.size))
}

/// Copies the part `window` of a sheet to rows of `out` that are `stride` apart. `levels` are the texels of each level of
/// an image of `size`.
pub fn copy_sheet(
    size: UVec2,
    levels: impl Iterator<Item = impl AsRef<[[u8; 4]]>>,
    window: MipRect,
    out: &mut [[u8; 4]],
    stride: u32,
) {
    for (texels, MipRect { corner, size }) in levels.zip(mip_rects(size)) {
        let (least, end) = (corner.max(window.corner), (corner + size).min(window.corner + window.size));
        for y in (least.y..end.y).filter(|_| least.x < end.x) {
            let row = &texels.as_ref()[((y - corner.y) * size.x + least.x - corner.x) as usize..];
            let (start, length) =
                ((y - window.corner.y) * stride + least.x - window.corner.x, end.x - least.x);
            out[start as usize..][..length as usize].copy_from_slice(&row[..length as usize]);
        }
    }
}

/// The levels after the first of an image of `size`. They stay floats, so that each texel is rounded only once.
pub(super) fn smaller_levels(
    size: UVec2,
    color_at: impl Fn(UVec2) -> Vec4 + Sync,
) -> impl Iterator<Item = FloatImage> {
    let mut sizes = mip_rects(size).skip(1).map(|level| level.size);
    let first = sizes.next().map(|smaller| FloatImage::averaged(size, smaller, color_at));
    std::iter::successors(first, move |above| Some(above.shrunk(sizes.next()?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn levels_share_no_texel() {
        for size in
            [1, 2, 3, 17, 24, 255, 1025].into_iter().flat_map(|x| [1, 5, 16, 999].map(|y| UVec2::new(x, y)))
        {
            let levels: Vec<_> = mip_rects(size).collect();
            let overlap = |a: &MipRect, b: &MipRect| {
                (a.corner.cmplt(b.corner + b.size) & b.corner.cmplt(a.corner + a.size)).all()
            };
            assert!(
                (0..levels.len()).all(|at| !levels[..at].iter().any(|other| overlap(&levels[at], other))),
                "{size}"
            );
        }
        assert_eq!(sheet_size(UVec2::splat(16)), UVec2::new(24, 16));
    }
}
