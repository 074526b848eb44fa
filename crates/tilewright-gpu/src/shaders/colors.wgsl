// Colour layers. A quad covers part of a page of nodes, and each pixel looks up those around it.
// `Shading::color` in core follows the same steps.

override SMOOTH: bool;
override DIAGONAL: bool;

@group(2) @binding(0) var pages: texture_2d<u32>;

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) screen: vec2f,
    @location(1) @interpolate(flat, either) tiles: vec4f,
    @location(2) @interpolate(flat, either) tile_from_screen: vec4f,
    @location(3) @interpolate(flat, either) tile_at_screen_corner: vec2f,
    @location(4) @interpolate(flat, either) page_offset: vec2f,
    @location(5) @interpolate(flat, either) tint: vec4f,
    @location(6) @interpolate(flat, either) edge_normal_and_parity: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, @location(0) tiles: vec4f, @location(1) to_texture: vec3f) -> Fragment {
    let screen = screen_corner(corner, tiles);
    return Fragment(
        clip_position(screen),
        screen,
        tiles,
        layer.tile_from_screen,
        layer.tile_at_screen_corner,
        to_texture.xy,
        layer.tint,
        vec3(layer.edge_normal, layer.parity),
    );
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let at = tile_position(in.screen, in.tile_from_screen, in.tile_at_screen_corner);
    let tile = clamp(floor(at), floor(in.tiles.xy), ceil(in.tiles.zw) - 1.0);
    return lit(nodes_color(in, tile, at) * in.tint * owns(in.tiles, at) * unclipped(in.screen), light_position(in.screen));
}

fn nodes_color(in: Fragment, tile: vec2f, at: vec2f) -> vec4f {
    let within = at - tile;
    let first = vec2i(tile + in.page_offset);
    if SMOOTH {
        let upper = mix(color_of(node(first)), color_of(node(first + vec2(1, 0))), within.x);
        let lower = mix(color_of(node(first + vec2(0, 1))), color_of(node(first + vec2(1, 1))), within.x);
        return mix(upper, lower, within.y);
    }
    var far = within >= vec2(0.5);
    if DIAGONAL {
        let falling = fract((tile.x + tile.y + in.edge_normal_and_parity.z) / 2.0) == 0.0;
        let off = (within - 0.5) * vec2(select(-1.0, 1.0, falling), 1.0);
        let lower = dot(off, in.edge_normal_and_parity.xy) >= 0.0;
        far = vec2(lower == falling, lower);
    }
    let words = node(first + vec2i(far));
    return color_of(words) * f32(words.y == 0u);
}

// A colour, and whether it is past the layer's edge.
fn node(at: vec2i) -> vec2u {
    return textureLoad(pages, page_texel(at), 0).xy;
}

fn color_of(node: vec2u) -> vec4f {
    return premultiplied(node.x);
}
