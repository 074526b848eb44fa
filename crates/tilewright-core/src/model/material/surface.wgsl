// What a material knows of one map pixel.
struct Surface {
    // The art's colour, in sRGB with straight alpha. It is clear in `displace`.
    color: vec4f,
    // The map pixel. It is exact, and wraps around as an i32 does.
    pixel: vec2i,
    // The middle of that pixel. Far from the origin it is rounded, and `repeat` is not.
    position: vec2f,
    // The cell under the pixel, or the one on which its tall tile, object or sprite stands.
    cell: vec2i,
    // From 0,0 at the top left of the tile to 1,1 at its bottom right, and the tile's size in map pixels.
    uv: vec2f,
    size: vec2f,
    // Which tile or terrain it is. Anything else has 0.
    id: u32,
    // What the material's number layer holds in the cell.
    number: u32,
    // Seconds. They start again from 0 after an hour.
    time: f32,
    // The map pixels that one screen pixel covers, and at least 1. Fade fine patterns out as it grows.
    footprint: f32,
}

// The position modulo `period` pixels. It is exact anywhere in the world.
fn repeat(surface: Surface, period: u32) -> vec2f {
    let shifted = (bitcast<vec2u>(surface.pixel) ^ vec2(0x80000000u)) % period;
    return vec2f((shifted + period - 0x80000000u % period) % period) + 0.5;
}
