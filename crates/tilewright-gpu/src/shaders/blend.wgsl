// The blend modes that read the picture so far, as `blended` in core has them. One triangle covers the target.

// The mode's index in `MODES` in `compositor.rs`.
override MODE: u32;

@group(0) @binding(0) var below_texture: texture_2d<f32>;
@group(0) @binding(1) var above_texture: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4(select(vec2(-1.0), vec2(3.0), vec2(corner) == vec2(1u, 2u)), 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let below = textureLoad(below_texture, vec2i(position.xy), 0);
    let above = textureLoad(above_texture, vec2i(position.xy), 0);
    let apart = above * (1.0 - below.a) + below * (1.0 - above.a);
    return apart + vec4(mixed(straight(below), straight(above)), 1.0) * (below.a * above.a);
}

fn straight(color: vec4f) -> vec3f {
    return saturate(color.rgb / max(color.a, 1e-6));
}

fn mixed(below: vec3f, above: vec3f) -> vec3f {
    switch MODE {
        case 0u: { return hard_light(above, below); }
        case 1u: { return min(below, above); }
        case 2u: { return max(below, above); }
        case 3u: { return dodge(below, above); }
        case 4u: { return 1.0 - dodge(1.0 - below, 1.0 - above); }
        case 5u: { return hard_light(below, above); }
        case 6u: { return soft_light(below, above); }
        case 7u: { return abs(below - above); }
        default: { return below + above - 2.0 * below * above; }
    }
}

fn dodge(below: vec3f, above: vec3f) -> vec3f {
    // Division may leave what should be 0 a little over it, which the divisor would make 1.
    return saturate((below - 1e-5) / max(1.0 - above, vec3(1e-5)));
}

fn hard_light(below: vec3f, above: vec3f) -> vec3f {
    return select(1.0 - 2.0 * (1.0 - below) * (1.0 - above), 2.0 * below * above, above <= vec3(0.5));
}

fn soft_light(below: vec3f, above: vec3f) -> vec3f {
    let lit = select(sqrt(below), ((16.0 * below - 12.0) * below + 4.0) * below, below <= vec3(0.25));
    return below + (2.0 * above - 1.0) * select(lit - below, below * (1.0 - below), above <= vec3(0.5));
}
