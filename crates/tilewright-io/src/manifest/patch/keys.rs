//! Choosing the colour that stands for a terrain in a picture of cells.

use tilewright_core::Image;

/// The mean colour of a terrain's art, or the next that is free. It is never a grey, which would be read as a number.
pub fn key_color(art: &Image, is_taken: impl Fn([u8; 3]) -> bool) -> [u8; 3] {
    let pixels = art.rgba().as_chunks::<4>().0;
    let weight = pixels.iter().map(|pixel| u64::from(pixel[3])).sum::<u64>().max(1);
    let [r, g, b] = [0, 1, 2].map(|channel| {
        (pixels.iter().map(|pixel| u64::from(pixel[channel]) * u64::from(pixel[3])).sum::<u64>() / weight)
            as u8
    });
    // An odd step visits every colour, and this one is large enough to be seen.
    let candidates = (0..1u32 << 24).map(|nth| {
        let [_, r, g, b] =
            u32::from_be_bytes([0, r, g, b]).wrapping_add(nth.wrapping_mul(0x0d_0015)).to_be_bytes();
        [r, g, b]
    });
    candidates.into_iter().find(|&[r, g, b]| (r, g) != (b, b) && !is_taken([r, g, b])).unwrap_or([r, g, b])
}
