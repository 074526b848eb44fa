// What the grid and colour passes share for `material_lookup.wgsl`.

fn step_position(in: Fragment) -> vec2f {
    return tile_position(in.screen, in.tile_from_screen, in.tile_at_screen_corner);
}

fn finish(in: Fragment, color: vec4f, at: vec2f, moved: vec2f) -> vec4f {
    return color * in.tint * owns(in.tiles, at);
}

fn words_at(in: Fragment, at: vec2f) -> vec2u {
    return textureLoad(pages, page_texel(vec2i(floor(at) + in.page_offset)), 0).xy;
}
