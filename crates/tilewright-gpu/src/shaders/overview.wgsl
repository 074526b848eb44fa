// The overview pass. A quad covers part of a page, and each pixel blends that page and the one above it.
// `far.rs` in the CPU back end follows the same steps.

override FADING: bool;

@group(1) @binding(0) var fine_pages: texture_2d<f32>;
@group(1) @binding(1) var bilinear: sampler;
@group(2) @binding(0) var coarse_pages: texture_2d<f32>;

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) screen: vec2f,
    @location(1) @interpolate(flat, either) texels: vec4f,
    @location(2) @interpolate(flat, either) texel_from_screen: vec4f,
    @location(3) @interpolate(flat, either) texel_at_screen_corner: vec2f,
    // The scale and then the offset that lead from a position in the view to one in a texture of pages.
    @location(4) @interpolate(flat, either) fine: vec4f,
    @location(5) @interpolate(flat, either) coarse: vec4f,
    @location(6) @interpolate(flat, either) coarser_and_weight: vec2f,
}

// The two lowest bits of a page's scale tell along which axes it applies. Across a map's edge it is 0.
fn page_scale(page: vec3f) -> vec2f {
    let bits = bitcast<u32>(page.z);
    return bitcast<f32>(bits & ~3u) * vec2f((vec2(bits) >> vec2(0u, 1u)) & vec2(1u));
}

// `fine` and `coarse` are an offset and a scale that lead to texels in a texture of pages.
@vertex
fn vertex(
    @builtin(vertex_index) corner: u32,
    @location(0) texels: vec4f,
    @location(1) fine: vec3f,
    @location(2) coarse: vec3f,
) -> Fragment {
    let screen = screen_corner(corner, texels);
    let unit = select(vec4(1.0), layer.texture_texel.xyxy, FILTERED);
    return Fragment(
        clip_position(screen),
        screen,
        texels,
        layer.tile_from_screen,
        layer.tile_at_screen_corner,
        vec4(page_scale(fine), fine.xy) * unit,
        vec4(page_scale(coarse), coarse.xy) * unit,
        vec2(layer.coarser, layer.tint.a),
    );
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let at = tile_position(in.screen, in.texel_from_screen, in.texel_at_screen_corner);
    let weight = owns(in.texels, at) * unclipped(in.screen);
    return lit(faded(pages_color(in, at), in.coarser_and_weight.y) * weight, light_position(in.screen));
}

fn pages_color(in: Fragment, at: vec2f) -> vec4f {
    var color: vec4f;
    if FILTERED {
        color = textureSampleLevel(fine_pages, bilinear, at * in.fine.xy + in.fine.zw, 0.0);
    } else {
        color = textureLoad(fine_pages, vec2i(at * in.fine.xy + in.fine.zw), 0);
    }
    return with_coarser(color, at * in.coarse.xy + in.coarse.zw, in.coarser_and_weight.x);
}

struct UprightFragment {
    @builtin(position) position: vec4f,
    @location(0) fine_and_coarse: vec4f,
    @location(1) @interpolate(flat, either) coarser_and_weight: vec2f,
    @location(2) light: vec2f,
}

// An upright quad has its corners on whole pixels. It needs no test of ownership, and so can be drawn with no blending.
@vertex
fn upright_vertex(
    @builtin(vertex_index) corner: u32,
    @location(0) texels: vec4f,
    @location(1) fine: vec3f,
    @location(2) coarse: vec3f,
) -> UprightFragment {
    let screen = ceil(screen_corner(corner, texels) - 0.5);
    let at = screen * layer.tile_from_screen.xw + layer.tile_at_screen_corner;
    let in_pages = vec4(at * page_scale(fine) + fine.xy, at * page_scale(coarse) + coarse.xy) * layer.texture_texel.xyxy;
    return UprightFragment(clip_position(screen), in_pages, vec2(layer.coarser, layer.tint.a), light_position(screen));
}

@fragment
fn upright_fragment(in: UprightFragment) -> @location(0) vec4f {
    let fine = textureSampleLevel(fine_pages, bilinear, in.fine_and_coarse.xy, 0.0);
    return lit(faded(with_coarser(fine, in.fine_and_coarse.zw, in.coarser_and_weight.x), in.coarser_and_weight.y), in.light);
}

// Blends in the coarser page, which is read at `coarse`.
fn with_coarser(fine: vec4f, coarse: vec2f, weight: f32) -> vec4f {
    if !TWO_LEVELS {
        return fine;
    }
    return mix(fine, textureSampleLevel(coarse_pages, bilinear, coarse, 0.0), weight);
}

fn faded(color: vec4f, weight: f32) -> vec4f {
    return select(color, color * (weight * max(color.a * 16.0 - 15.0, 0.0)), FADING);
}
