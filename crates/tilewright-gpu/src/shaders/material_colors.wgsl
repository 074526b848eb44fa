// The colour pass's part of `material_lookup.wgsl`.

fn art_at(in: Fragment, at: vec2f) -> Art {
    let color = nodes_color(in, floor(at), at) * owns(layer.clip, at);
    return Art(color, color.a > 0.0);
}

fn terrain_at(in: Fragment, at: vec2f) -> u32 {
    return 0u;
}
