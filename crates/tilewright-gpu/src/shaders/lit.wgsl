// Multiplying by the view's light. `light.rs` in the CPU back end follows the same steps.

struct Lighting {
    uv_from_screen: vec4f,
    uv_at_screen_corner: vec2f,
    ambient: vec3f,
}

@group(3) @binding(0) var<uniform> lighting: Lighting;
@group(3) @binding(1) var light_map: texture_2d<f32>;
@group(3) @binding(2) var light_sampler: sampler;

fn light_position(screen: vec2f) -> vec2f {
    return lighting.uv_from_screen.xy * screen.x + lighting.uv_from_screen.zw * screen.y + lighting.uv_at_screen_corner;
}

fn lit(color: vec4f, at: vec2f) -> vec4f {
    var light = min(textureSampleLevel(light_map, light_sampler, at, 0.0).rgb + lighting.ambient, vec3(1.0));
    if LINEAR {
        // This is close to the power of 2.2, so that a night looks the same in both colour spaces.
        light *= light * (0.8 + 0.2 * light);
    }
    return vec4(color.rgb * light, color.a);
}
