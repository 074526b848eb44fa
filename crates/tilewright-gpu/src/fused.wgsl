// The fused pass. A quad covers part of a run's cached picture, and each pixel takes one sample of it.
// `fused.rs` in the CPU back end follows the same steps.

// An upright quad has its corners on whole pixels. It needs no test of ownership, and so can be drawn with no blending.
override UPRIGHT: bool;
override SHARP: bool;

@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var repeating: sampler;

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) screen: vec2f,
    @location(1) @interpolate(flat, either) texel_from_screen: vec4f,
    @location(2) @interpolate(flat, either) at_screen_corner_and_offset: vec4f,
    // The centres of the first and the last texel that it may read.
    @location(3) @interpolate(flat, either) readable: vec4f,
    @location(4) @interpolate(flat, either) sharpness_and_texel: vec4f,
    @location(5) @interpolate(flat, either) bounds: vec4f,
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
        vec4(1.0 / layer.footprint, layer.texture_texel),
        bounds,
    );
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    var at: vec2f;
    var weight = 1.0;
    if UPRIGHT {
        at = (floor(in.screen) + 0.5) * in.texel_from_screen.xw + in.at_screen_corner_and_offset.xy;
    } else {
        at = tile_position(in.screen, in.texel_from_screen, in.at_screen_corner_and_offset.xy);
        weight = owns(in.bounds, at) * unclipped(in.screen);
    }
    if SHARP {
        let edge = floor(at + 0.5);
        at = edge + clamp((at - edge) * in.sharpness_and_texel.xy, vec2(-0.5), vec2(0.5));
    }
    at = clamp(at, in.readable.xy, in.readable.zw);
    let offset = in.at_screen_corner_and_offset.zw;
    if !FILTERED {
        return textureLoad(picture, vec2i(floor(at) + offset), 0) * weight;
    }
    return textureSampleLevel(picture, repeating, (at + offset) * in.sharpness_and_texel.zw, 0.0) * weight;
}

@vertex
fn clear_vertex(@builtin(vertex_index) corner: u32, @location(0) pixels: vec4f) -> @builtin(position) vec4f {
    return clip_position(screen_corner(corner, pixels));
}

@fragment
fn clear_fragment() -> @location(0) vec4f {
    return vec4(0.0);
}
