// Palette swap: each colour in the texture's top row becomes the one below it.

// The row that has the new colours. The cell's number is added to it.
var<private> row: i32 = 1;

fn shade(surface: Surface) -> vec3f {
    var nearest = 0;
    var least = 4.0;
    for (var column = 0; column < texture_size().x; column++) {
        let apart = distance(texture_texel(vec2(column, 0)).rgb, surface.color.rgb);
        nearest = select(nearest, column, apart < least);
        least = min(least, apart);
    }
    // From afar a pixel is a mean of colours, and takes the change of the nearest.
    let tolerance = select(0.01, 0.25, surface.footprint > 1.0);
    let change = texture_texel(vec2(nearest, row + i32(surface.number))) - texture_texel(vec2(nearest, 0));
    return surface.color.rgb + change.rgb * step(least, tolerance);
}
