// The fused pass. A quad covers part of a run's cached picture, and each pixel takes one sample of it, or two if it is shrunk.
// `plan/fused.rs` in core says why.
// `fused.rs` in the CPU back end follows the same steps.

// An upright quad has its corners on whole pixels. It needs no test of ownership, and so can be drawn with no blending.
override UPRIGHT: bool;
override SHRUNK: bool;

@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var filtering: sampler;
// The next level, while that fades in.
@group(2) @binding(0) var coarse_picture: texture_2d<f32>;
@group(2) @binding(1) var repeating: sampler;

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) screen: vec2f,
    @location(1) @interpolate(flat, either) texel_from_screen: vec4f,
    @location(2) @interpolate(flat, either) at_screen_corner_and_offset: vec4f,
    // The centres of the first and the last texel that it may read.
    @location(3) @interpolate(flat, either) readable: vec4f,
    @location(4) @interpolate(flat, either) half_footprint_and_inverse: vec4f,
    @location(5) @interpolate(flat, either) texture_texel: vec2f,
    @location(6) @interpolate(flat, either) bounds: vec4f,
    @location(7) @interpolate(flat, either) coarse_readable: vec4f,
    @location(8) @interpolate(flat, either) coarse_shift_and_offset: vec4f,
    @location(9) @interpolate(flat, either) coarse_texel_and_weight: vec3f,
}

// `first` and `last` are the readable texels. Their third numbers lead from a position in the view to the texture.
@vertex
fn vertex(@builtin(vertex_index) corner: u32, @location(0) bounds: vec4f, @location(1) first: vec3f, @location(2) last: vec3f) -> Fragment {
    var screen = screen_corner(corner, bounds);
    if UPRIGHT {
        screen = ceil(screen - 0.5);
    }
    return Fragment(
        clip_position(screen),
        screen,
        layer.tile_from_screen,
        vec4(layer.tile_at_screen_corner, first.z, last.z),
        vec4(first.xy, last.xy),
        vec4(layer.footprint / 2.0, 1.0 / layer.footprint),
        layer.texture_texel,
        bounds,
        ceil(vec4(first.xy - 0.5, last.xy + 0.5) / 2.0 + layer.coarse.xyxy - 0.5) + vec4(0.5, 0.5, -0.5, -0.5),
        layer.coarse,
        vec3(layer.fine.xy, layer.coarser),
    );
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return lit(picture_color(in), light_position(in.screen));
}

fn picture_color(in: Fragment) -> vec4f {
    var at: vec2f;
    var weight = 1.0;
    if UPRIGHT {
        at = (floor(in.screen) + 0.5) * in.texel_from_screen.xw + in.at_screen_corner_and_offset.xy;
    } else {
        at = tile_position(in.screen, in.texel_from_screen, in.at_screen_corner_and_offset.xy);
        weight = owns(in.bounds, at) * unclipped(in.screen);
    }
    if !FILTERED {
        let texel = floor(clamp(at, in.readable.xy, in.readable.zw));
        return textureLoad(picture, vec2i(texel + in.at_screen_corner_and_offset.zw), 0) * weight;
    }
    // The footprint starts in the texel before `middle`, and may end in the one after. These are their shares of it.
    let start = at - in.half_footprint_and_inverse.xy;
    let middle = floor(start) + 1.5;
    let before = min((middle - 0.5 - start) * in.half_footprint_and_inverse.zw, vec2(1.0));
    if !SHRUNK {
        return bilinear(in, middle - before) * weight;
    }
    let after = max(1.0 - before - in.half_footprint_and_inverse.zw, vec2(0.0));
    let center = middle - before + after;
    let apart = min(before + after, 3.0 * min(before, after));
    let fine = (bilinear(in, center - apart) + bilinear(in, center + apart)) * 0.5;
    if !TWO_LEVELS {
        return fine * weight;
    }
    let coarse_start = start / 2.0 + in.coarse_shift_and_offset.xy;
    let coarse_before = min((floor(coarse_start) + 1.0 - coarse_start) * 2.0 * in.half_footprint_and_inverse.zw, vec2(1.0));
    let texel = rounded(floor(coarse_start) + 1.5 - coarse_before, in.coarse_readable) + in.coarse_shift_and_offset.zw;
    let coarse = textureSampleLevel(coarse_picture, repeating, texel * in.coarse_texel_and_weight.xy, 0.0);
    return mix(fine, coarse, in.coarse_texel_and_weight.z) * weight;
}

// A position on the 256ths by which GPUs filter, so that a sample is the same wherever its texels lie in the texture.
fn rounded(at: vec2f, readable: vec4f) -> vec2f {
    return round(min(max(at, readable.xy), readable.zw) * 256.0) / 256.0;
}

fn bilinear(in: Fragment, at: vec2f) -> vec4f {
    let texel = rounded(at, in.readable) + in.at_screen_corner_and_offset.zw;
    return textureSampleLevel(picture, filtering, texel * in.texture_texel, 0.0);
}

struct WholeFragment {
    @builtin(position) position: vec4f,
    @location(0) texel: vec2f,
    @location(1) light: vec2f,
}

// At a whole zoom no pixel's centre is near a texel's edge, so the rasteriser can find the texel.
@vertex
fn whole_vertex(@builtin(vertex_index) corner: u32, @location(0) bounds: vec4f, @location(1) first: vec3f, @location(2) last: vec3f) -> WholeFragment {
    let screen = ceil(screen_corner(corner, bounds) - 0.5);
    let texel = screen * layer.tile_from_screen.xw + layer.tile_at_screen_corner + vec2(first.z, last.z);
    return WholeFragment(clip_position(screen), texel, light_position(screen));
}

@fragment
fn whole_fragment(in: WholeFragment) -> @location(0) vec4f {
    return lit(textureLoad(picture, vec2i(in.texel), 0), in.light);
}

@vertex
fn clear_vertex(@builtin(vertex_index) corner: u32, @location(0) pixels: vec4f) -> @builtin(position) vec4f {
    return clip_position(screen_corner(corner, pixels));
}

@fragment
fn clear_fragment() -> @location(0) vec4f {
    return vec4(0.0);
}
