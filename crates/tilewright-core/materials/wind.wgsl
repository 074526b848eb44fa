// Wind: each tile's top sways and its foot stays, as gusts cross the map.

const REACH = 8;

// How far the top of a tile moves, in pixels.
var<private> strength: f32 = 1.5;
var<private> speed: f32 = 1.0;

fn displace(surface: Surface) -> vec2f {
    let cell = vec2f(surface.cell & vec2(63));
    let turns = vec2(dot(cell, vec2(5.0, 2.0)), dot(cell, vec2(19.0, 27.0))) / 64.0 - surface.time * speed * vec2(0.2, 0.65);
    let waves = sin(fract(turns) * 6.2831853);
    let height = saturate(1.0 - surface.uv.y);
    return vec2(-strength * height * height * (0.7 * waves.x + 0.3 * waves.y), 0.0);
}
