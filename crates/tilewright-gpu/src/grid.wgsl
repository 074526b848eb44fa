// The grid pass. A quad covers part of a page, and each pixel looks up its display tile and then its texel.
//
// Quads overlap by a pixel and the fragment decides which one owns it, from a position that every quad works
// out alike. So no rounding in the rasteriser, and no multisampling, can open a seam or draw a pixel twice.
//
// `sample.rs` in the CPU back end follows the same steps.

override TERRAIN: bool;
override ANIMATED: bool;
override FILTERED: bool;
override TWO_LEVELS: bool;
override ACROSS_TILES: bool;

// Matrices are vectors because WebGL pads the columns of a 2x2.
struct Layer {
    tile_from_screen: vec4f,
    screen_from_tile: vec4f,
    tile_at_screen_corner: vec2f,
    screen_at_origin: vec2f,
    viewport: vec2f,
    footprint: vec2f,
    clip: vec4f,
    tint: vec4f,
    // The corner and size, within a slot, of two mip levels.
    fine: vec4f,
    coarse: vec4f,
    slot_size: vec2i,
    atlas_texel: vec2f,
    column_shift: u32,
    layer_shift: u32,
    margin: vec2f,
    coarser: f32,
}

@group(0) @binding(0) var<uniform> layer: Layer;
@group(1) @binding(0) var atlas: texture_2d_array<f32>;
@group(1) @binding(1) var bilinear: sampler;
@group(1) @binding(2) var frames: texture_2d<u32>;
@group(2) @binding(0) var shelf: texture_2d<u32>;

const FLIP_HORIZONTAL = 1u << 31u;
const FLIP_VERTICAL = 1u << 30u;
const FLIP_DIAGONAL = 1u << 29u;
const IS_ANIMATED = 1u << 28u;

struct Fragment {
    @builtin(position) position: vec4f,
    // Unlike `position`, counted from the corner of the host's viewport.
    @location(0) screen: vec2f,
    @location(1) @interpolate(flat, either) tiles: vec4f,
    @location(2) @interpolate(flat, either) shelf_offset: vec2i,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, @location(0) tiles: vec4f, @location(1) shelf_offset: vec2i) -> Fragment {
    let far = (vec2(corner) & vec2(1u, 2u)) != vec2(0u);
    let at = select(tiles.xy - layer.margin, tiles.zw + layer.margin, far);
    let screen = layer.screen_from_tile.xy * at.x + layer.screen_from_tile.zw * at.y + layer.screen_at_origin;
    let position = (screen / layer.viewport - 0.5) * vec2(2.0, -2.0);
    return Fragment(vec4(position, 0.0, 1.0), screen, tiles, shelf_offset);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let pixel = floor(in.screen) + 0.5;
    let at = layer.tile_from_screen.xy * pixel.x + layer.tile_from_screen.zw * pixel.y + layer.tile_at_screen_corner;
    var anchor = at;
    if ACROSS_TILES {
        anchor = max(at - layer.footprint / 2.0, layer.clip.xy);
    }
    if any(anchor < in.tiles.xy) || any(anchor >= in.tiles.zw) {
        return vec4(0.0);
    }
    let first = floor(anchor);
    if !ACROSS_TILES {
        return in_tile(vec2i(first) + in.shelf_offset, at - first) * layer.tint;
    }

    let most = min(at + layer.footprint / 2.0, layer.clip.zw);
    let near = max(min(most, first + 1.0) - anchor, vec2(0.0)) / layer.footprint;
    let far = max(most - first - 1.0, vec2(0.0)) / layer.footprint;
    let last = vec2i(far > vec2(0.0));
    var color = vec4(0.0);
    var step = vec2(0);
    loop {
        let share = select(near, far, step > vec2(0));
        color += in_tile(vec2i(first) + step + in.shelf_offset, at - first - vec2f(step)) * (share.x * share.y);
        continuing {
            step = select(vec2(0, step.y + 1), vec2(1, step.y), step.x < last.x);
            break if step.y > last.y;
        }
    }
    return color * layer.tint;
}

// The colour of a display tile at `within`, which runs from 0 to 1 across it.
fn in_tile(shelf_texel: vec2i, within: vec2f) -> vec4f {
    var words = textureLoad(shelf, shelf_texel, 0).xy;
    if TERRAIN {
        // Front to back, so that most pixels stop after one part.
        var color = vec4(0.0);
        loop {
            color += in_slot(words.x & 0xffffu, within, layer.footprint) * (1.0 - color.a);
            words = vec2((words.x >> 16u) | (words.y << 16u), words.y >> 16u);
            continuing {
                break if words.x == 0u || color.a >= 1.0;
            }
        }
        return color;
    }

    var slot = words.x & (IS_ANIMATED - 1u);
    if ANIMATED && (words.x & IS_ANIMATED) != 0u {
        slot = textureLoad(frames, vec2i(vec2(slot & 2047u, slot >> 11u)), 0).x;
    }
    let mirrored = select(within, 1.0 - within, (words.xx & vec2(FLIP_HORIZONTAL, FLIP_VERTICAL)) != vec2(0u));
    let swap = (words.x & FLIP_DIAGONAL) != 0u;
    return in_slot(slot, select(mirrored, mirrored.yx, swap), select(layer.footprint, layer.footprint.yx, swap));
}

fn in_slot(slot: u32, within: vec2f, footprint: vec2f) -> vec4f {
    let array_layer = slot >> layer.layer_shift;
    let place = slot - (array_layer << layer.layer_shift);
    let row = place >> layer.column_shift;
    let corner = vec2i(vec2(place - (row << layer.column_shift), row)) * layer.slot_size;
    if !FILTERED {
        let texel = min(within * layer.fine.zw, layer.fine.zw - 0.5) + layer.fine.xy;
        return textureLoad(atlas, corner + vec2i(texel), i32(array_layer), 0);
    }
    let fine = mean(vec2f(corner), i32(array_layer), layer.fine, within, footprint);
    if !TWO_LEVELS {
        return fine;
    }
    return mix(fine, mean(vec2f(corner), i32(array_layer), layer.coarse, within, footprint), layer.coarser);
}

// Steers one bilinear sample so that it gives the mean over the footprint and stays within the tile.
fn mean(corner: vec2f, array_layer: i32, level: vec4f, within: vec2f, footprint: vec2f) -> vec4f {
    let at = within * level.zw;
    let edge = floor(at + 0.5);
    let past_edge = clamp((at - edge) / min(footprint * level.zw, vec2(1.0)), vec2(-0.5), vec2(0.5));
    let texel = clamp(edge + past_edge, vec2(0.5), level.zw - 0.5);
    return textureSampleLevel(atlas, bilinear, (corner + level.xy + texel) * layer.atlas_texel, array_layer, 0.0);
}
