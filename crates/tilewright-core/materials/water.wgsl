// Water: the picture ripples, and light runs over the crests.

const REACH = 4;

// How far the picture moves, in pixels.
var<private> strength: f32 = 1.2;
var<private> speed: f32 = 1.0;
// How much lighter a crest is.
var<private> glint: f32 = 0.12;

// From -1 to 1. `crests` counts them along x and y in 512 pixels, so a whole number leaves no seam.
fn wave(surface: Surface, crests: vec2f, hertz: f32) -> f32 {
    let turn = fract(dot(repeat(surface, 512u), crests / 512.0) + surface.time * speed * hertz) * 2.0 - 1.0;
    return 4.0 * turn * (1.0 - abs(turn));
}

fn displace(surface: Surface) -> vec2f {
    return strength * vec2(wave(surface, vec2(3.0, 37.0), 0.45), 0.6 * wave(surface, vec2(17.0, -5.0), 0.3));
}

fn shade(surface: Surface) -> vec3f {
    let height = wave(surface, vec2(3.0, 37.0), 0.45) + wave(surface, vec2(-11.0, 23.0), -0.35) + wave(surface, vec2(7.0, 4.0), 0.1);
    return surface.color.rgb + glint * step(2.45, height) / surface.footprint;
}
