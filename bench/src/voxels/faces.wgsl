// The same light and fog as ours, over one hardware sample.

struct Eye {
    clip_from_offset: mat4x4f,
    sky: vec3f,
    radius: f32,
}

@group(0) @binding(0) var<uniform> eye: Eye;
@group(0) @binding(1) var tiles: texture_2d_array<f32>;
@group(0) @binding(2) var trilinear: sampler;

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) uv_and_ground: vec4f,
    @location(1) @interpolate(flat, either) sky_and_light: vec4f,
    @location(2) @interpolate(flat, either) layer: u32,
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) normal: vec3f, @location(2) uv: vec2f, @location(3) layer: u32) -> Fragment {
    let light = dot(normal, select(-vec3(0.78, 0.62, 0.5), vec3(0.68, 0.86, 1.0), normal > vec3(0.0)));
    return Fragment(eye.clip_from_offset * vec4(position, 1.0), vec4(uv, position.xy / eye.radius), vec4(eye.sky, light), layer);
}

fn texel(in: Fragment) -> vec4f {
    return textureSample(tiles, trilinear, in.uv_and_ground.xy, in.layer);
}

fn shaded(in: Fragment, color: vec4f) -> vec4f {
    let squared = min(dot(in.uv_and_ground.zw, in.uv_and_ground.zw), 1.0);
    let fog = squared * squared * (3.0 - 2.0 * squared);
    return vec4(mix(color.rgb * in.sky_and_light.w, in.sky_and_light.rgb * color.a, fog), color.a);
}

@fragment
fn opaque(in: Fragment) -> @location(0) vec4f {
    return shaded(in, vec4(texel(in).rgb, 1.0));
}

@fragment
fn cut_out(in: Fragment) -> @location(0) vec4f {
    let color = texel(in);
    if color.a < 0.5 {
        discard;
    }
    return shaded(in, color / color.a);
}

@fragment
fn translucent(in: Fragment) -> @location(0) vec4f {
    return shaded(in, texel(in));
}
