// The overview pass's part of `material_lookup.wgsl`. A patch has only its own page, so it draws the pixels that look
// into that.

fn step_position(in: Fragment) -> vec2f {
    return tile_position(in.screen, in.texel_from_screen, in.texel_at_screen_corner);
}

fn art_at(in: Fragment, at: vec2f) -> Art {
    let color = pages_color(in, at);
    return Art(color, color.a > 0.0);
}

fn terrain_at(in: Fragment, at: vec2f) -> u32 {
    return 0u;
}

fn finish(in: Fragment, color: vec4f, at: vec2f, moved: vec2f) -> vec4f {
    return faded(color, in.coarser_and_weight.y) * owns(in.texels, moved);
}
