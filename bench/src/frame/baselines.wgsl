@group(0) @binding(0) var atlas: texture_2d<f32>;
@group(0) @binding(1) var nearest: sampler;
@group(0) @binding(2) var parts: texture_2d<u32>;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn quad_vertex(@location(0) position: vec2f, @location(1) uv: vec2f) -> Corner {
    return Corner(vec4(position, 0.0, 1.0), uv);
}

@fragment
fn quad_fragment(in: Corner) -> @location(0) vec4f {
    return textureSample(atlas, nearest, in.uv);
}

@vertex
fn terrain_vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4(vec2f(vec2(corner & 1u, corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

// The atlas has 16x16 parts of 16 px.
fn part(slot: u32, within: vec2u) -> vec4f {
    return textureLoad(atlas, vec2(slot & 15u, slot >> 4u) * 16u + within, 0);
}

@fragment
fn terrain_fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let at = vec2u(position.xy) + 8u;
    let slots = textureLoad(parts, at >> vec2(4u), 0);
    let within = at & vec2(15u);
    var color = part(slots.x, within);
    color += part(slots.y, within) * (1.0 - color.a);
    color += part(slots.z, within) * (1.0 - color.a);
    return color + part(slots.w, within) * (1.0 - color.a);
}
