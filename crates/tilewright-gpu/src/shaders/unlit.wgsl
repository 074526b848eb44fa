// What stands in for `lit.wgsl` where there is no light.

fn light_position(screen: vec2f) -> vec2f {
    return vec2(0.0);
}

fn lit(color: vec4f, at: vec2f) -> vec4f {
    return color;
}
