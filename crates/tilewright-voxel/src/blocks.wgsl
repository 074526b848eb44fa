// Expands a column's packed quads, and repeats a tile of the atlas over each.

// 0 is opaque, 1 cut out and 2 translucent.
override OPACITY: u32;
override LINEAR: bool;
// The atlas, as `atlas_layout.rs` in the GPU crate lays it out.
override TILE_WIDTH: f32;
override TILE_HEIGHT: f32;
override LAST_LEVEL: i32;
override SLOT_WIDTH: u32;
override SLOT_HEIGHT: u32;
override COLUMNS: u32;
override ROWS: u32;

struct Eye {
    clip_from_offset: mat4x4f,
    // The fog's colour, premultiplied.
    sky: vec4f,
    // The eye's position within its block.
    fraction: vec4f,
    dilation_and_radius: vec4f,
}

@group(0) @binding(0) var<uniform> eye: Eye;
@group(1) @binding(0) var atlas: texture_2d_array<f32>;
@group(1) @binding(1) var bilinear: sampler;
@group(1) @binding(2) var frames: texture_2d<u32>;
@group(2) @binding(0) var quads: texture_2d<u32>;

const IS_ANIMATED = 1u << 28u;
const FRAMES_PER_ROW = 2048u;
// How many texels of the chosen mip level a pixel may span. With more, texels would sparkle.
const WIDEST_PIXEL = 1.1;
const EAST = 0u;
const TOP = 2u;
const NORTH = 4u;

struct Fragment {
    @builtin(position) position: vec4f,
    // In tiles from the quad's top left corner, and then over the ground from the eye, in radii.
    @location(0) tiles_and_ground: vec4f,
    @location(1) @interpolate(flat, either) slot_and_light: vec4f,
    @location(2) @interpolate(flat, either) sky: vec4f,
    @location(3) @interpolate(flat, either) size: vec2f,
}

// `column` is its corner, in whole blocks from the eye's, and the width of its samples. `run` is the draw's first
// quad, and the shift that gives a quad's row.
@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) column: vec4f, @location(1) run: vec2u) -> Fragment {
    let number = run.x + (index >> 2u);
    let quad = textureLoad(quads, vec2i(vec2(number & ((1u << run.y) - 1u), number >> run.y)), 0).xy;
    let block = vec3f((vec3(quad.x) >> vec3(0u, 5u, 10u)) & vec3(31u, 31u, 255u));
    let face = quad.y >> 29u;
    let is_positive = face < 3u;
    let axis = select(face - 3u, face, is_positive);
    let normal = vec3f(vec3(axis) == vec3(0u, 1u, 2u));
    let across = select(vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0), axis == 0u);
    let up = select(vec3(0.0, 0.0, 1.0), vec3(0.0, 1.0, 0.0), axis == 2u);
    let scale = vec3(column.ww, 1.0);
    let samples = vec2f(((vec2(quad.x) >> vec2(18u, 23u)) & vec2(31u, 255u)) + 1u);
    let size = samples * vec2(column.w, dot(up, scale));

    // Corners are numbered as seen from outside, so every tile is upright and every quad winds alike.
    let seen = vec2f((vec2(index) >> vec2(0u, 1u)) & vec2(1u));
    let corner = select(seen, 1.0 - seen, vec2(face == EAST || face == NORTH, face != TOP));
    // Whole numbers until the last step, so that quads which share a corner agree on it exactly.
    let start = column.xyz + (block + normal * f32(is_positive)) * scale;
    var offset = start + across * (corner.x * size.x) + up * (corner.y * size.y) - eye.fraction.xyz;
    if OPACITY != 2u {
        let outward = (2.0 * corner - 1.0) * (eye.dilation_and_radius.x * length(offset));
        offset += across * outward.x + up * outward.y;
    }

    var slot = quad.y & (IS_ANIMATED - 1u);
    if (quad.y & IS_ANIMATED) != 0u {
        slot = textureLoad(frames, vec2i(vec2(slot % FRAMES_PER_ROW, slot / FRAMES_PER_ROW)), 0).x;
    }
    let slot_corner = vec3(slot % COLUMNS * SLOT_WIDTH, slot / COLUMNS % ROWS * SLOT_HEIGHT, slot / (COLUMNS * ROWS));
    // The sun is high in the south-west.
    var light = dot(normal, select(vec3(0.78, 0.62, 0.5), vec3(0.68, 0.86, 1.0), is_positive));
    if LINEAR {
        light = pow(light, 2.2);
    }
    return Fragment(
        eye.clip_from_offset * vec4(offset, 1.0),
        vec4(seen * size, offset.xy / eye.dilation_and_radius.y),
        vec4(vec3f(slot_corner), light),
        eye.sky,
        size,
    );
}

// `within` runs from 0 to 1 over the tile, and `footprint` is the size of a pixel in the same measure.
//
// It reads one mip level, because a second sample makes the whole frame a third slower on a software driver.
fn sample_tile(slot: vec3f, within: vec2f, footprint: vec2f) -> vec4f {
    var mip = vec4(0.0, 0.0, TILE_WIDTH, TILE_HEIGHT);
    for (var level = 0; level < LAST_LEVEL; level++) {
        mip = select(mip, next_mip(mip, TILE_WIDTH), any(footprint * mip.zw > vec2(WIDEST_PIXEL)));
    }
    let at = slot.xy + sharp_bilinear_uv(mip, within, select(vec2(1.0), footprint * mip.zw, mip.x == 0.0));
    let layer_texel = 1.0 / vec2(f32(SLOT_WIDTH * COLUMNS), f32(SLOT_HEIGHT * ROWS));
    return textureSampleLevel(atlas, bilinear, at * layer_texel, i32(slot.z), 0.0);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let tiles = in.tiles_and_ground.xy;
    let footprint = max(max(abs(dpdx(tiles)), abs(dpdy(tiles))), vec2(1e-6));
    // With multisampling, a pixel's centre can lie outside the quad.
    let within = fract(clamp(tiles, vec2(0.0), in.size - 1e-3));
    var color = sample_tile(in.slot_and_light.xyz, within, footprint);
    if OPACITY == 1u {
        if color.a < 0.5 {
            discard;
        }
        color /= color.a;
    }
    let alpha = select(1.0, color.a, OPACITY == 2u);
    let squared = min(dot(in.tiles_and_ground.zw, in.tiles_and_ground.zw), 1.0);
    let fog = squared * squared * (3.0 - 2.0 * squared);
    return mix(vec4(color.rgb * in.slot_and_light.w, alpha), in.sky * alpha, fog);
}
