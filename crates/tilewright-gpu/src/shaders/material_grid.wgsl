// The grid pass's part of `material_lookup.wgsl`.

fn art_at(in: Fragment, at: vec2f) -> Art {
    var whole = in;
    whole.tiles = in.clip;
    return Art(tiles_color(whole, at), (words_at(in, at).x != 0u) & (owns(in.clip, at) > 0.0));
}

// The terrain of the topmost part that is at least half opaque, or 0.
fn terrain_at(in: Fragment, at: vec2f) -> u32 {
    var words = words_at(in, at);
    if !STACKED || words.x == 0u {
        return 0u;
    }
    while words.x > 0xffffu && in_slot(in, frame_of(words.x & 0xffffu), fract(at), in.footprint_and_coarser.xy).a < 0.5 {
        words = vec2((words.x >> 16u) | (words.y << 16u), words.y >> 16u);
    }
    return table_entry(materials.table_starts.y + (words.x & 0xffffu) * 9u);
}
