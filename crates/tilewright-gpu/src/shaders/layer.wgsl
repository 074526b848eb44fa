// What all passes share: the layer, and how a quad over a page finds its pixels.
//
// Quads overlap a little and the fragment decides which one owns it, from a position that every quad works
// out alike. So no rounding in the rasteriser, and no multisampling, can open a seam or draw a pixel twice.
//
// Fragments get the layer through flat varyings and never from the uniform buffer. That is all the same to a
// GPU, and a third quicker on Mesa's software drivers, which load a uniform again for every eight pixels.

override FILTERED: bool;
override TWO_LEVELS: bool;
override LINEAR: bool;
// Whether fragments test the map's clip rectangle. An upright quad is cut to it by its corners instead.
override CLIPPED: bool;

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
    texture_texel: vec2f,
    column_shift: u32,
    layer_shift: u32,
    margin: vec2f,
    coarser: f32,
    quantum: f32,
    // For the colours of a staggered grid. The parity is 0 if the origin is a cell.
    edge_normal: vec2f,
    parity: f32,
    // The box of screen pixels that may be drawn on, and a transform under which they lie from 0 to 1.
    scissor: vec4f,
    clip_from_screen: vec4f,
    clip_at_screen_corner: vec2f,
    // For quads. Tiles' centres are kept modulo the period, and sprites' are in a frame of their own.
    wrapped_origin: vec2f,
    sprite_shift: vec2f,
    period: f32,
    quad_flags: u32,
}

@group(0) @binding(0) var<uniform> layer: Layer;

// Where one of the four corners of the quad around `tiles` lies, counted from the corner of the host's viewport.
fn screen_corner(corner: u32, tiles: vec4f) -> vec2f {
    let far = (vec2(corner) & vec2(1u, 2u)) != vec2(0u);
    let at = select(tiles.xy - layer.margin, tiles.zw + layer.margin, far);
    let screen = layer.screen_from_tile.xy * at.x + layer.screen_from_tile.zw * at.y + layer.screen_at_origin;
    return cut_to_scissor(screen, layer.scissor, layer.screen_from_tile);
}

// Whether a transform, given as its columns, keeps to the axes.
fn is_upright(matrix: vec4f) -> bool {
    return all(matrix.xz * matrix.yw == vec2(0.0));
}

// Moves the corner of an upright quad into the `scissor` box. Left to the GPU, the two triangles are clipped apart, and
// pixels on the diagonal between them can fall to neither. `matrix` is the quad's transform, or its inverse.
fn cut_to_scissor(screen: vec2f, scissor: vec4f, matrix: vec4f) -> vec2f {
    return select(screen, clamp(screen, scissor.xy, scissor.zw), is_upright(matrix));
}

fn clip_position(screen: vec2f) -> vec4f {
    return vec4((screen / layer.viewport - 0.5) * vec2(2.0, -2.0), 0.0, 1.0);
}

fn tile_position(screen: vec2f, tile_from_screen: vec4f, tile_at_screen_corner: vec2f) -> vec2f {
    let pixel = floor(screen) + 0.5;
    return tile_from_screen.xy * pixel.x + tile_from_screen.zw * pixel.y + tile_at_screen_corner;
}

// Unpacks and premultiplies an sRGB colour with straight alpha.
fn premultiplied(word: u32) -> vec4f {
    return premultiplied_floats(vec4f((vec4(word) >> vec4(0u, 8u, 16u, 24u)) & vec4(0xffu)) / 255.0);
}

fn premultiplied_floats(straight: vec4f) -> vec4f {
    var color = straight;
    if LINEAR {
        let curved = pow((color.rgb + 0.055) / 1.055, vec3(2.4));
        color = vec4(select(curved, color.rgb / 12.92, color.rgb <= vec3(0.04045)), color.a);
    }
    return vec4(color.rgb * color.a, color.a);
}

// 1 if the quad around `tiles` owns this position, and else 0.
fn owns(tiles: vec4f, at: vec2f) -> f32 {
    return f32(all(at >= tiles.xy) & all(at < tiles.zw));
}

// 1 if the map's clip rectangle has this pixel, and else 0.
fn unclipped(screen: vec2f) -> f32 {
    if !CLIPPED {
        return 1.0;
    }
    let at = tile_position(screen, layer.clip_from_screen, layer.clip_at_screen_corner);
    return owns(layer.scissor, screen) * owns(vec4(0.0, 0.0, 1.0, 1.0), at);
}
