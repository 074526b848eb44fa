// Cut-out: a round hole, to show the player through a roof.

// The map pixel in the middle of the hole.
var<private> center: vec2i;
var<private> radius: f32 = 32.0;
// The pixels over which the rim fades.
var<private> softness: f32 = 8.0;
// How much of the art is left in the hole.
var<private> opacity: f32 = 0.0;

fn shade(surface: Surface) -> vec4f {
    let outside = saturate((length(vec2f(surface.pixel - center)) - radius) / max(softness, 0.001) + 1.0);
    return vec4(surface.color.rgb, surface.color.a * mix(opacity, 1.0, outside));
}
