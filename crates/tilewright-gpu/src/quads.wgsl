// The quad pass. Four vertices pull one record, and a static index buffer makes two triangles of them.
//
// Here the layer's "tiles" are the map pixels of the quads' frame. The first program is for anything, and `QuadSampler`
// in core follows the same steps. The second is for sprites that need no filtering, and leaves all that it can
// to the rasteriser.

override SMOOTH: bool;
override SOFT_EDGES: bool;
override SOLIDS: bool;
// Whether any image is spread over several layers of the atlas.
override SPREAD: bool;

@group(1) @binding(0) var atlas: texture_2d_array<f32>;
@group(1) @binding(1) var bilinear: sampler;
@group(1) @binding(2) var image_rects: texture_2d<u32>;
@group(2) @binding(0) var records: texture_2d<u32>;

const ADDITIVE = 1u << 31u;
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
    array_layer: u32,
    layers_per_row: u32,
    solid: u32,
}

fn pull(vertex: u32) -> Quad {
    let index = vertex / 4u;
    let at = vec2i(vec2(index % QUADS_PER_ROW * 2u, index / QUADS_PER_ROW));
    let shape = bitcast<vec4f>(textureLoad(records, at, 0));
    let rest = textureLoad(records, at + vec2(1, 0), 0);
    let image = rest.z & ~ADDITIVE;
    let rect = textureLoad(image_rects, vec2i(vec2(image % RECTS_PER_ROW, image / RECTS_PER_ROW)), 0);
    // Premultiplied colour with no alpha is added to what is under it, so one blend state serves both.
    let tint = premultiplied(rest.w) * layer.tint * vec4(vec3(1.0), f32(rest.z < ADDITIVE));
    let corner = vec2f(vec2(rect.x & 0xffffu, rect.x >> 16u));
    let size = vec2f(vec2(rect.y & 0xffffu, rect.y >> 16u));
    return Quad(shape.xy, shape.zw, bitcast<vec2f>(rest.xy), tint, corner, size, rect.z & 0xffffu, rect.z >> 16u, rect.w);
}

// Which corner of its quad a vertex is: -1 or 1 along each axis.
fn side_of(vertex: u32) -> vec2f {
    return select(vec2(-1.0), vec2(1.0), (vec2(vertex) & vec2(1u, 2u)) != vec2(0u));
}

// The screen position of a point of the quad. `off_center` runs along the quad's own sides.
fn on_screen(quad: Quad, off_center: vec2f) -> vec2f {
    let at = quad.center + quad.turn * off_center.x + vec2(-quad.turn.y, quad.turn.x) * off_center.y;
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
    @location(8) @interpolate(flat, either) footprint_coarser_and_solid: vec4f,
    @location(9) @interpolate(flat, either) quantum_texel_and_layers: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Fragment {
    let quad = pull(index);
    let scale = quad.size / 2.0 / quad.half_size;
    let steps = texel_steps(to_texels(quad));
    let across = steps.xy;
    let down = steps.zw;
    let footprint = sqrt(across * across + down * down);
    let margin = (abs(across) + abs(down)) * layer.margin / scale;
    let screen = cut_to_scissor(on_screen(quad, side_of(index) * (quad.half_size + margin)), across, down);

    let widest = max(footprint.x, footprint.y);
    let detail = clamp(log2(widest), 0.0, ceil(log2(max(quad.size.x, quad.size.y) - 0.25)));
    var level = floor(detail);
    var coarser = saturate((detail - level) * 2.0 - 0.5);
    if coarser >= 1.0 {
        level += 1.0;
        coarser = 0.0;
    }
    // A footprint of nothing makes a bilinear sample the nearest texel.
    let is_filtered = SMOOTH || widest > ONE_TO_ONE;
    return Fragment(
        clip_position(screen),
        screen,
        layer.tile_from_screen,
        vec4(layer.tile_at_screen_corner, quad.center),
        to_texels(quad),
        quad.tint,
        vec4(quad.corner, quad.size),
        mip(quad, level),
        mip(quad, level + ceil(coarser)),
        vec4(select(vec2(1e-9), footprint, is_filtered), coarser, f32(quad.solid)),
        vec4(layer.quantum, layer.texture_texel.x, f32(quad.array_layer), f32(quad.layers_per_row)),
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
    let position = tile_position(in.screen, in.from_screen, in.at_screen_corner_and_center.xy);
    let quantum = in.quantum_texel_and_layers.x;
    let snapped = texel_at(in, (floor(position / quantum + 0.25) + 0.5) * quantum);
    var coverage = owns(vec4(vec2(0.0), in.full.zw), snapped);
    let tint = in.tint * unclipped(in.screen);
    var nearest = vec4(0.0);
    if !FILTERED || SOLIDS {
        let in_atlas = in_layer(in, in.full.xy + floor(clamp(snapped, vec2(0.0), in.full.zw - 0.5)) + 0.5);
        nearest = textureLoad(atlas, vec2i(in_atlas.xy), i32(in_atlas.z), 0);
    }
    if !FILTERED {
        return nearest * tint * coverage;
    }

    let at = texel_at(in, position);
    let footprint = in.footprint_coarser_and_solid.xy;
    if SOFT_EDGES {
        let covered = max(min(at + footprint / 2.0, in.full.zw) - max(at - footprint / 2.0, vec2(0.0)), vec2(0.0)) / footprint;
        coverage = covered.x * covered.y;
    }
    var color = sample_level(in, in.fine, at / in.full.zw);
    if TWO_LEVELS {
        color = mix(color, sample_level(in, in.coarse, at / in.full.zw), in.footprint_coarser_and_solid.z);
    }
    if SOLIDS {
        let solid = select(nearest, color * (nearest.a / color.a), color.a > 0.0);
        color = select(color, solid, in.footprint_coarser_and_solid.w > 0.0);
    }
    return color * tint * coverage;
}

fn texel_at(in: Fragment, position: vec2f) -> vec2f {
    let off = position - in.at_screen_corner_and_center.zw;
    return in.to_texels.xy * off.x + in.to_texels.zw * off.y + in.full.zw / 2.0;
}

fn sample_level(in: Fragment, level: vec4f, within: vec2f) -> vec4f {
    let in_atlas = in_layer(in, sharp_bilinear_uv(level, within, in.footprint_coarser_and_solid.xy));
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
}

@vertex
fn plain_vertex(@builtin(vertex_index) index: u32) -> PlainFragment {
    let quad = pull(index);
    let side = side_of(index);
    let steps = texel_steps(to_texels(quad));
    let screen = on_screen(quad, side * quad.half_size);
    let cut = cut_to_scissor(screen, steps.xy, steps.zw);
    // Corners lie a little inside the image, which spares each pixel a clamp.
    let inset = max((abs(steps.xy) + abs(steps.zw)) / 256.0, vec2(1.0 / 1024.0));
    let texel = side * (quad.size / 2.0 - inset) + steps.xy * (cut.x - screen.x) + steps.zw * (cut.y - screen.y);
    return PlainFragment(clip_position(cut), quad.corner + quad.size / 2.0 + texel, quad.tint, i32(quad.array_layer));
}

@fragment
fn plain_fragment(in: PlainFragment) -> @location(0) vec4f {
    return textureLoad(atlas, vec2i(in.texel), in.array_layer, 0) * in.tint;
}
