// Reading an image's mipmaps from an atlas. A level is its corner and then its size, in texels.

// The level after `level`, counted from the corner of an image that is `width` wide. `mips.rs` in core has the layout.
fn next_mip(level: vec4f, width: f32) -> vec4f {
    return vec4(width, select(level.y + level.w, 0.0, level.x == 0.0), ceil(level.zw * 0.5));
}

// Where to take a bilinear sample of `level` at `texel`, so that it never reads a neighbour.
fn clamped_uv(level: vec4f, texel: vec2f) -> vec2f {
    return level.xy + clamp(texel, vec2(0.5), level.zw - 0.5);
}

// As `clamped_uv`, at `within`, from 0 to 1, for a pixel that is `width` texels across. If that is less than one, two
// texels blend only where the pixel lies over their edge. `sharp_bilinear` in core gives the same.
fn sharp_bilinear_uv(level: vec4f, within: vec2f, width: vec2f) -> vec2f {
    let texel = within * level.zw;
    let edge = floor(texel + 0.5);
    return clamped_uv(level, edge + clamp((texel - edge) / min(width, vec2(1.0)), vec2(-0.5), vec2(0.5)));
}
