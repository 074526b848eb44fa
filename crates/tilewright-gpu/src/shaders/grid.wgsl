// The grid pass. A quad covers part of a page, and each pixel looks up its display tile and then its texel.
// `sample.rs` in the CPU back end follows the same steps.

override STACKED: bool;
override ANIMATED: bool;
override SHARP: bool;
override ACROSS_TILES: bool;
override TINTED: bool;

@group(1) @binding(0) var atlas: texture_2d_array<f32>;
@group(1) @binding(1) var bilinear: sampler;
@group(1) @binding(2) var frames: texture_2d<u32>;
@group(2) @binding(0) var pages: texture_2d<u32>;
@group(2) @binding(1) var tint_pages: texture_2d<u32>;

const FLIP_HORIZONTAL = 1u << 31u;
const FLIP_VERTICAL = 1u << 30u;
const FLIP_DIAGONAL = 1u << 29u;
const IS_ANIMATED = 1u << 28u;

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) screen: vec2f,
    @location(1) @interpolate(flat, either) tiles: vec4f,
    @location(2) @interpolate(flat, either) tile_from_screen: vec4f,
    @location(3) @interpolate(flat, either) tile_at_screen_corner: vec2f,
    @location(4) @interpolate(flat, either) page_offset: vec2f,
    @location(5) @interpolate(flat, either) tint: vec4f,
    @location(6) @interpolate(flat, either) fine: vec4f,
    @location(7) @interpolate(flat, either) coarse: vec4f,
    @location(8) @interpolate(flat, either) clip: vec4f,
    @location(9) @interpolate(flat, either) footprint_and_coarser: vec3f,
    @location(10) @interpolate(flat, either) slot_size_and_atlas_texel: vec4f,
    @location(11) @interpolate(flat, either) column_and_layer_shift: vec2u,
    // What leads from a position to a texel of the page of tints.
    @location(12) @interpolate(flat, either) tint_offset: vec2f,
}

@vertex
fn vertex(
    @builtin(vertex_index) corner: u32,
    @location(0) tiles: vec4f,
    @location(1) to_texture: vec3f,
    @location(2) to_tints: vec3f,
) -> Fragment {
    let screen = screen_corner(corner, tiles);
    return Fragment(
        clip_position(screen),
        screen,
        tiles,
        layer.tile_from_screen,
        layer.tile_at_screen_corner,
        to_texture.xy,
        layer.tint,
        layer.fine,
        layer.coarse,
        layer.clip,
        vec3(layer.footprint, layer.coarser),
        vec4(vec2f(layer.slot_size), layer.texture_texel),
        vec2(layer.column_shift, layer.layer_shift),
        to_tints.xy,
    );
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let at = tile_position(in.screen, in.tile_from_screen, in.tile_at_screen_corner);
    return lit(tiles_color(in, at) * in.tint * unclipped(in.screen), light_position(in.screen));
}

fn tiles_color(in: Fragment, at: vec2f) -> vec4f {
    let footprint = in.footprint_and_coarser.xy;
    var anchor = at;
    if ACROSS_TILES {
        anchor = max(at - footprint / 2.0, in.clip.xy);
    }
    // Pixels in the margin read a tile of the quad and count for nothing, which is quicker than a branch.
    let weight = owns(in.tiles, anchor);
    let first = clamp(floor(anchor), floor(in.tiles.xy), ceil(in.tiles.zw) - 1.0);
    if !ACROSS_TILES {
        return in_tile(in, first, at) * cell_tint(in, first, at) * weight;
    }

    let most = min(at + footprint / 2.0, in.clip.zw);
    let near = max(min(most, first + 1.0) - anchor, vec2(0.0)) / footprint;
    let far = max(most - first - 1.0, vec2(0.0)) / footprint;
    let last = vec2f(far > vec2(0.0));
    var color = vec4(0.0);
    var step = vec2(0.0);
    loop {
        let share = select(near, far, step > vec2(0.0));
        color += in_tile(in, first + step, at) * cell_tint(in, first + step, at) * (share.x * share.y);
        continuing {
            step = select(vec2(0.0, step.y + 1.0), vec2(1.0, step.y), step.x < last.x);
            break if step.y > last.y;
        }
    }
    return color * weight;
}

// A point on the edge between two cells takes the later one's tint, however the rasterizer rounds.
const TIE_BIAS = 1.0 / 4096.0;

// The tint of the cell under the point of the display tile at `corner` that is nearest to `at`.
fn cell_tint(in: Fragment, corner: vec2f, at: vec2f) -> vec4f {
    if !TINTED {
        return vec4(1.0);
    }
    let nearest = max(min(at, min(corner + 1.0, in.clip.zw) - 0.25), max(corner, in.clip.xy));
    // Halves are exact wherever the page lies in its texture, and a sum with `nearest` itself would round.
    return premultiplied(~textureLoad(tint_pages, page_texel(vec2i(floor((nearest + TIE_BIAS) * 2.0) / 2.0 + in.tint_offset)), 0).x);
}

// The colour of the display tile at `corner`, as near to `at` as the tile reaches.
fn in_tile(in: Fragment, corner: vec2f, at: vec2f) -> vec4f {
    var words = textureLoad(pages, page_texel(vec2i(corner + in.page_offset)), 0).xy;
    let within = at - corner;
    let footprint = in.footprint_and_coarser.xy;
    if STACKED {
        // Front to back, so that most pixels stop after one part.
        var color = vec4(0.0);
        loop {
            // Sixteen bits cannot name every slot of a shared atlas, so even a still part has a row of the frame table.
            color += in_slot(in, frame_of(words.x & 0xffffu), within, footprint) * (1.0 - color.a);
            words = vec2((words.x >> 16u) | (words.y << 16u), words.y >> 16u);
            continuing {
                break if words.x == 0u || color.a >= 1.0;
            }
        }
        return color;
    }

    var slot = words.x & (IS_ANIMATED - 1u);
    if ANIMATED && (words.x & IS_ANIMATED) != 0u {
        slot = frame_of(slot);
    }
    let mirrored = select(within, 1.0 - within, (words.xx & vec2(FLIP_HORIZONTAL, FLIP_VERTICAL)) != vec2(0u));
    let swap = (words.x & FLIP_DIAGONAL) != 0u;
    return in_slot(in, slot, select(mirrored, mirrored.yx, swap), select(footprint, footprint.yx, swap));
}

fn frame_of(animation: u32) -> u32 {
    return textureLoad(frames, vec2i(vec2(animation & 2047u, animation >> 11u)), 0).x;
}

fn in_slot(in: Fragment, slot: u32, within: vec2f, footprint: vec2f) -> vec4f {
    let shift = in.column_and_layer_shift;
    let array_layer = slot >> shift.y;
    let index_in_layer = slot - (array_layer << shift.y);
    let row = index_in_layer >> shift.x;
    let corner = vec2f(vec2i(vec2(index_in_layer - (row << shift.x), row))) * in.slot_size_and_atlas_texel.xy;
    if !FILTERED {
        let texel = floor(clamp(within * in.fine.zw, vec2(0.0), in.fine.zw - 0.5)) + in.fine.xy;
        return textureLoad(atlas, vec2i(corner + texel), i32(array_layer), 0);
    }
    let scale = in.slot_size_and_atlas_texel.zw;
    let fine = textureSampleLevel(atlas, bilinear, (corner + level_uv(in.fine, within, footprint)) * scale, array_layer, 0.0);
    if !TWO_LEVELS {
        return fine;
    }
    let coarse = textureSampleLevel(atlas, bilinear, (corner + level_uv(in.coarse, within, footprint)) * scale, array_layer, 0.0);
    return mix(fine, coarse, in.footprint_and_coarser.z);
}

// Where in a slot to take a bilinear sample of one level.
fn level_uv(level: vec4f, within: vec2f, footprint: vec2f) -> vec2f {
    if SHARP {
        return sharp_bilinear_uv(level, within, footprint * level.zw);
    }
    return clamped_uv(level, within * level.zw);
}
