// The quad pass. Four vertices pull one record, and a static index buffer makes two triangles of them. In a fused run,
// each instance names a record and the pixels of it to draw.
//
// Here the layer's "tiles" are the map pixels of the quads' frame. The first program is for anything, and `QuadSampler`
// in core follows the same steps. The second is for quads that need no filtering, and leaves all that it can to the
// rasteriser.

override SMOOTH: bool;
// Whether the pixels along a sprite's outline count by how much of them it covers.
override SOFT_EDGES: bool;
override SOLIDS: bool;
// Whether any image is spread over several layers of the atlas.
override SPREAD: bool;

@group(1) @binding(0) var atlas: texture_2d_array<f32>;
@group(1) @binding(1) var bilinear: sampler;
@group(1) @binding(2) var image_rects: texture_2d<u32>;
@group(2) @binding(0) var tile_records: texture_2d<u32>;
@group(2) @binding(1) var sprite_records: texture_2d<u32>;
@group(2) @binding(2) var sprite_image_rects: texture_2d<u32>;
@group(2) @binding(3) var order: texture_2d<u32>;

const ADDITIVE = 1u << 31u;
const SPRITE_ENTRY = 1u << 31u;
const IS_ORDERED = 1u;
const ONLY_SPRITES = 2u;
const UNFILTERED_TILES = 4u;
const QUADS_PER_ROW = 512u;
const RECTS_PER_ROW = 2048u;
const SPREAD_STEP = 2047.0;
const ONE_TO_ONE = 1.0001;

struct Quad {
    center: vec2f,
    half_size: vec2f,
    turn: vec2f,
    tint: vec4f,
    // Its image's rectangle in the atlas.
    corner: vec2f,
    size: vec2f,
    // How many columns and rows are clear at the image's left, top, right and bottom.
    trim: vec4f,
    array_layer: u32,
    layers_per_row: u32,
    is_solid: bool,
    is_sprite: bool,
    // The screen pixels that it may draw on.
    scissor: vec4f,
    image: u32,
    // The map pixels by which a material may move it.
    reach: f32,
}

fn in_rows(index: u32, per_row: u32) -> vec2i {
    return vec2i(vec2(index % per_row, index / per_row));
}

// The quad that a vertex belongs to.
fn pull(vertex: u32) -> Quad {
    var entry = vertex / 4u;
    if (layer.quad_flags & IS_ORDERED) != 0u {
        entry = textureLoad(order, in_rows(entry, QUADS_PER_ROW), 0).x;
    }
    if entry >= SPRITE_ENTRY || (layer.quad_flags & ONLY_SPRITES) != 0u {
        return sprite(entry & ~SPRITE_ENTRY);
    }
    return tile(entry, layer.scissor);
}

fn tile(slot: u32, scissor: vec4f) -> Quad {
    let at = in_rows(slot, QUADS_PER_ROW) * vec2(2, 1);
    let rest = textureLoad(tile_records, at + vec2(1, 0), 0);
    var quad = unpacked(textureLoad(tile_records, at, 0), rest, textureLoad(image_rects, in_rows(rest.z, RECTS_PER_ROW), 0));
    quad.center -= layer.wrapped_origin;
    quad.center -= round(quad.center / layer.period) * layer.period;
    quad.tint *= layer.tint;
    quad.scissor = scissor;
    return quad;
}

fn sprite(slot: u32) -> Quad {
    let at = in_rows(slot, QUADS_PER_ROW) * vec2(2, 1);
    let rest = textureLoad(sprite_records, at + vec2(1, 0), 0);
    let rect = textureLoad(sprite_image_rects, in_rows(rest.z & ~ADDITIVE, RECTS_PER_ROW), 0);
    var quad = unpacked(textureLoad(sprite_records, at, 0), rest, rect);
    quad.center += layer.sprite_shift;
    // Premultiplied colour with no alpha is added to what is under it, so one blend state serves both.
    quad.tint.a *= f32(rest.z < ADDITIVE);
    quad.is_sprite = true;
    return quad;
}

fn unpacked(first: vec4u, rest: vec4u, rect: vec4u) -> Quad {
    let shape = bitcast<vec4f>(first);
    let corner = vec2f(vec2(rect.x & 0xffffu, rect.x >> 16u));
    let size = vec2f(vec2(rect.y & 0xffffu, rect.y >> 16u));
    let trim = floor(vec4f((vec4(rect.w) >> vec4(0u, 7u, 14u, 21u)) & vec4(127u)) * size.xyxy / 128.0);
    let whole_screen = vec4(vec2(0.0), layer.viewport);
    return Quad(shape.xy, shape.zw, bitcast<vec2f>(rest.xy), premultiplied(rest.w), corner, size, trim, rect.z & 0xffffu, rect.z >> 16u, (rect.w >> 28u) != 0u, false, whole_screen, rest.z, 0.0);
}

// Whether a vertex is at the far end of its quad, along each axis.
fn is_far(vertex: u32) -> vec2<bool> {
    return (vec2(vertex) & vec2(1u, 2u)) != vec2(0u);
}

// The screen position of a corner of the quad, moved inwards by the texels of `inset`. With none it is exact, so that
// neighbours agree on their edge.
fn corner_on_screen(quad: Quad, far: vec2<bool>, inset: vec4f, nudge: f32) -> vec2f {
    let texel = 2.0 * quad.half_size / quad.size;
    let off_center = select(inset.xy * texel - quad.half_size, quad.half_size - inset.zw * texel, far);
    let at = quad.center + quad.turn * off_center.x + vec2(-quad.turn.y, quad.turn.x) * off_center.y - nudge;
    return layer.screen_from_tile.xy * at.x + layer.screen_from_tile.zw * at.y + layer.screen_at_origin;
}

// The columns of the matrix that leads from map pixels to the quad's texels.
fn to_texels(quad: Quad) -> vec4f {
    let scale = quad.size / 2.0 / quad.half_size;
    return vec4(vec2(quad.turn.x, -quad.turn.y) * scale, quad.turn.yx * scale);
}

// The texels from a screen pixel to the next on its right, and to the next below.
fn texel_steps(matrix: vec4f) -> vec4f {
    return matrix.xyxy * layer.tile_from_screen.xxzz + matrix.zwzw * layer.tile_from_screen.yyww;
}

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) screen: vec2f,
    @location(1) @interpolate(flat, either) from_screen: vec4f,
    @location(2) @interpolate(flat, either) at_screen_corner_and_center: vec4f,
    @location(3) @interpolate(flat, either) to_texels: vec4f,
    @location(4) @interpolate(flat, either) tint: vec4f,
    // The corner and size in the atlas of the image and of two of its levels.
    @location(5) @interpolate(flat, either) full: vec4f,
    @location(6) @interpolate(flat, either) fine: vec4f,
    @location(7) @interpolate(flat, either) coarse: vec4f,
    // The kind is 1 for a solid tile, -1 for a sprite, and else 0.
    @location(8) @interpolate(flat, either) footprint_coarser_and_kind: vec4f,
    @location(9) @interpolate(flat, either) quantum_texel_and_layers: vec4f,
    @location(10) @interpolate(flat, either) image: u32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Fragment {
    return general(pull(index), index);
}

@vertex
fn cut_vertex(@builtin(vertex_index) index: u32, @location(0) pixels: vec4f, @location(1) slot: vec3f) -> Fragment {
    return general(tile(u32(slot.x), pixels), index);
}

fn general(quad: Quad, index: u32) -> Fragment {
    let matrix = to_texels(quad);
    let steps = texel_steps(matrix);
    let across = steps.xy;
    let down = steps.zw;
    let footprint = sqrt(across * across + down * down);
    let widest = max(footprint.x, footprint.y);
    let may_average = quad.is_sprite || (layer.quad_flags & UNFILTERED_TILES) == 0u;
    let is_filtered = SMOOTH || (may_average && widest > ONE_TO_ONE);

    let margin = (abs(across) + abs(down)) * (layer.margin + 0.5 * f32(SOFT_EDGES && quad.is_sprite)) + (abs(matrix.xy) + abs(matrix.zw)) * quad.reach;
    // The coarser of two levels spreads a texel over a few footprints.
    let trim = max(quad.trim - f32(FILTERED) * (6.0 * widest + 1.0), vec4(0.0));
    let screen = cut_to_scissor(corner_on_screen(quad, is_far(index), trim - margin.xyxy, 0.0), quad.scissor, steps);

    let last_level = ceil(log2(max(quad.size.x, quad.size.y) - 0.25));
    let detail = clamp(log2(widest), 0.0, last_level * f32(is_filtered));
    var level = floor(detail);
    var coarser = saturate((detail - level) * 2.0 - 0.5);
    if coarser >= 1.0 {
        level += 1.0;
        coarser = 0.0;
    }
    return Fragment(
        clip_position(screen),
        screen,
        layer.tile_from_screen,
        vec4(layer.tile_at_screen_corner, quad.center),
        matrix,
        quad.tint,
        vec4(quad.corner, quad.size),
        mip(quad, level),
        mip(quad, level + ceil(coarser)),
        // A footprint of nothing makes a bilinear sample the nearest texel.
        vec4(select(vec2(1e-9), footprint, is_filtered), coarser, f32(quad.is_solid) - f32(quad.is_sprite)),
        vec4(layer.quantum, layer.texture_texel.x, f32(quad.array_layer), f32(quad.layers_per_row)),
        quad.image,
    );
}

// One of the levels of the quad's image, in the atlas.
fn mip(quad: Quad, level: f32) -> vec4f {
    var rect = vec4(vec2(0.0), quad.size);
    for (var step = 0.0; FILTERED && step < level; step += 1.0) {
        rect = next_mip(rect, quad.size.x);
    }
    return vec4(quad.corner + rect.xy, rect.zw);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let art = quad_color(in, tile_position(in.screen, in.from_screen, in.at_screen_corner_and_center.xy));
    return finish(in, art.color * art.coverage);
}

fn finish(in: Fragment, color: vec4f) -> vec4f {
    let is_sprite = in.footprint_coarser_and_kind.w < 0.0;
    return lit(color * in.tint * select(unclipped(in.screen), 1.0, CLIPPED && is_sprite), light_position(in.screen));
}

fn snapped_position(in: Fragment, position: vec2f) -> vec2f {
    let quantum = in.quantum_texel_and_layers.x;
    return (floor(position / quantum + 0.25) + 0.5) * quantum;
}

struct Covered {
    color: vec4f,
    coverage: f32,
}

fn quad_color(in: Fragment, position: vec2f) -> Covered {
    let snapped = texel_at(in, snapped_position(in, position));
    var coverage = owns(vec4(vec2(0.0), in.full.zw), snapped);
    let is_sprite = in.footprint_coarser_and_kind.w < 0.0;
    var nearest = vec4(0.0);
    if !FILTERED || SOLIDS {
        let in_atlas = in_layer(in, in.full.xy + floor(clamp(snapped, vec2(0.0), in.full.zw - 0.5)) + 0.5);
        nearest = textureLoad(atlas, vec2i(in_atlas.xy), i32(in_atlas.z), 0);
    }
    if !FILTERED {
        return Covered(nearest, coverage);
    }

    let at = texel_at(in, position);
    let footprint = in.footprint_coarser_and_kind.xy;
    if SOFT_EDGES {
        let covered = max(min(at + footprint / 2.0, in.full.zw) - max(at - footprint / 2.0, vec2(0.0)), vec2(0.0)) / footprint;
        coverage = select(coverage, covered.x * covered.y, is_sprite);
    }
    var color = sample_level(in, in.fine, at / in.full.zw);
    if TWO_LEVELS {
        color = mix(color, sample_level(in, in.coarse, at / in.full.zw), in.footprint_coarser_and_kind.z);
    }
    if SOLIDS {
        let solid = select(nearest, color * (nearest.a / color.a), color.a > 0.0);
        color = select(color, solid, in.footprint_coarser_and_kind.w > 0.0);
    }
    return Covered(color, coverage);
}

fn texel_at(in: Fragment, position: vec2f) -> vec2f {
    let off = position - in.at_screen_corner_and_center.zw;
    return in.to_texels.xy * off.x + in.to_texels.zw * off.y + in.full.zw / 2.0;
}

fn sample_level(in: Fragment, level: vec4f, within: vec2f) -> vec4f {
    let in_atlas = in_layer(in, sharp_bilinear_uv(level, within, in.footprint_coarser_and_kind.xy));
    return textureSampleLevel(atlas, bilinear, in_atlas.xy * in.quantum_texel_and_layers.y, i32(in_atlas.z), 0.0);
}

// The position in an array layer, and that layer.
fn in_layer(in: Fragment, at: vec2f) -> vec3f {
    let layers = in.quantum_texel_and_layers.zw;
    if !SPREAD {
        return vec3(at, layers.x);
    }
    let piece = floor((at - 0.5) / SPREAD_STEP) * min(layers.y, 1.0);
    return vec3(at - piece * SPREAD_STEP, layers.x + piece.y * layers.y + piece.x);
}

struct PlainFragment {
    @builtin(position) position: vec4f,
    @location(0) texel: vec2f,
    @location(1) @interpolate(flat, either) tint: vec4f,
    @location(2) @interpolate(flat, either) array_layer: i32,
    @location(3) light: vec2f,
}

@vertex
fn plain_vertex(@builtin(vertex_index) index: u32) -> PlainFragment {
    return plain(pull(index), index);
}

@vertex
fn plain_cut_vertex(@builtin(vertex_index) index: u32, @location(0) pixels: vec4f, @location(1) slot: vec3f) -> PlainFragment {
    return plain(tile(u32(slot.x), pixels), index);
}

// Pixels read texels a little inside the image, whatever the rasteriser rounds, which spares each of them a clamp.
fn plain(quad: Quad, index: u32) -> PlainFragment {
    let matrix = to_texels(quad);
    let steps = texel_steps(matrix);
    let far = is_far(index);
    var screen: vec2f;
    var texel: vec2f;
    if is_upright(steps) {
        // Its corners lie on whole pixels, so no seam opens between two quads, with multisampling either.
        let nudge = layer.quantum / 4.0;
        let one = corner_on_screen(quad, vec2(false), quad.trim, nudge);
        let other = corner_on_screen(quad, vec2(true), quad.trim, nudge);
        screen = clamp(ceil(select(min(one, other), max(one, other), far) - 0.5), quad.scissor.xy, quad.scissor.zw);
        let outwards = select(vec2(-0.5), vec2(0.5), far);
        let off = tile_position(screen - outwards, layer.tile_from_screen, layer.tile_at_screen_corner) + nudge - quad.center;
        let outermost = matrix.xy * off.x + matrix.zw * off.y + quad.size / 2.0;
        texel = clamp(outermost, vec2(1.0 / 256.0), quad.size - 1.0 / 256.0) + steps.xy * outwards.x + steps.zw * outwards.y;
    } else {
        screen = corner_on_screen(quad, far, quad.trim, 0.0);
        let inset = max((abs(steps.xy) + abs(steps.zw)) / 256.0, vec2(1.0 / 1024.0));
        texel = select(quad.trim.xy + inset, quad.size - quad.trim.zw - inset, far);
    }
    return PlainFragment(clip_position(screen), quad.corner + texel, quad.tint, i32(quad.array_layer), light_position(screen));
}

@fragment
fn plain_fragment(in: PlainFragment) -> @location(0) vec4f {
    return lit(textureLoad(atlas, vec2i(in.texel), in.array_layer, 0) * in.tint, in.light);
}
