// The batchers differ only in how a vertex gets its numbers.

const SCREEN = vec2(1920.0, 1080.0);

@group(0) @binding(0) var atlas: texture_2d<f32>;
@group(0) @binding(1) var records: texture_2d<u32>;

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) texel: vec2f,
    @location(1) @interpolate(flat, either) tint: vec4f,
}

fn placed(position: vec2f, texel: vec2f, tint: vec4f) -> Fragment {
    return Fragment(vec4((position / SCREEN - 0.5) * vec2(2.0, -2.0), 0.0, 1.0), texel, tint);
}

fn corner_of(vertex: u32, shape: vec4u, rest: vec4u) -> Fragment {
    let far = (vec2(vertex) & vec2(1u, 2u)) != vec2(0u);
    let off = select(vec2(-1.0), vec2(1.0), far) * bitcast<vec2f>(shape.zw);
    let turn = vec2(cos(bitcast<f32>(rest.z)), sin(bitcast<f32>(rest.z)));
    let position = bitcast<vec2f>(shape.xy) + turn * off.x + vec2(-turn.y, turn.x) * off.y;
    let texel = select(vec2(rest.x & 0xffffu, rest.x >> 16u), vec2(rest.y & 0xffffu, rest.y >> 16u), far);
    return placed(position, vec2f(texel), unpack4x8unorm(rest.w));
}

@vertex
fn expanded(@location(0) position: vec2f, @location(1) texel: vec2f, @location(2) tint: vec4f) -> Fragment {
    return placed(position, texel, tint);
}

@vertex
fn instanced(@builtin(vertex_index) vertex: u32, @location(0) shape: vec4u, @location(1) rest: vec4u) -> Fragment {
    return corner_of(vertex, shape, rest);
}

@vertex
fn pulled(@builtin(vertex_index) vertex: u32) -> Fragment {
    let at = vec2i(vec2(vertex / 4u % 512u * 2u, vertex / 2048u));
    return corner_of(vertex, textureLoad(records, at, 0), textureLoad(records, at + vec2(1, 0), 0));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return textureLoad(atlas, vec2i(in.texel), 0) * in.tint;
}
