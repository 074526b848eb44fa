// The width and height of the material's texture. Without one, that is a white texel.
fn texture_size() -> vec2i {
    return vec2i(textureDimensions(material_texture));
}

// One of its texels, in sRGB with straight alpha. Past the edge it is the nearest.
fn texture_texel(at: vec2i) -> vec4f {
    return textureLoad(material_texture, clamp(at, vec2(0), texture_size() - 1), 0);
}

// A bilinear sample. The texture lies from 0 to 1, and repeats.
fn texture_sample(uv: vec2f) -> vec4f {
    return textureSampleLevel(material_texture, material_sampler, uv, 0.0);
}
