@group(0) @binding(0) var filtering: sampler;
@group(0) @binding(1) var atlas: texture_2d<f32>;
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
    return textureSample(atlas, filtering, in.uv);
}

@vertex
fn terrain_vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4(vec2f(vec2(corner & 1u, corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

// The atlas has 16x16 parts of 16 px.
fn part(slot: u32, within: vec2f, dx: vec2f, dy: vec2f) -> vec4f {
    return textureSampleGrad(atlas, filtering, (vec2f(vec2(slot & 15u, slot >> 4u)) + within) / 16.0, dx, dy);
}

@fragment
fn terrain_fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let at = position.xy / 16.0 + 0.5;
    let slots = textureLoad(parts, vec2i(at), 0);
    let within = clamp(fract(at), vec2(0.5 / 16.0), vec2(15.5 / 16.0));
    let dx = dpdx(at) / 16.0;
    let dy = dpdy(at) / 16.0;
    var color = part(slots.x, within, dx, dy);
    color += part(slots.y, within, dx, dy) * (1.0 - color.a);
    color += part(slots.z, within, dx, dy) * (1.0 - color.a);
    return color + part(slots.w, within, dx, dy) * (1.0 - color.a);
}
