// Materials in the passes in which each pixel looks its colour up. Each gives the four functions that this calls.

fn place_in_step(in: Fragment, at: vec2f) -> Place {
    let point = floor(pixel_of(at)) + 0.5;
    var place = place_at(point, point);
    let part = terrain_at(in, at);
    place.surface.id = select(place.surface.id, part, part != 0u);
    return place;
}

@fragment
fn material_fragment(in: Fragment) -> @location(0) vec4f {
    set_parameters();
    let at = step_position(in);
    let here = place_in_step(in, at);
    let slot = slot_of(here.surface.id);
    var moved = at + displacement(slot, here);
    var there = place_in_step(in, moved);
    // Chosen tiles move within their own outline, so that a shore does not ripple with its water.
    if CHOOSES && slot_of(there.surface.id) != slot {
        moved = at;
        there = here;
    }
    let art = art_at(in, moved);
    let color = shaded(select(NO_MATERIAL, slot, art.exists), there, art.color);
    return lit(finish(in, color, at, moved) * unclipped(in.screen), light_position(in.screen));
}

// A colour, and whether the layer has anything there for a material to paint on.
struct Art {
    color: vec4f,
    exists: bool,
}
