// Materials in the quad pass. A quad grows by its material's reach, and each of its pixels looks up its own image.

// The id of a tile's image. It is 0 for a sprite, and for a Wang tile that is drawn as terrain.
fn id_of_image(image: u32, is_sprite: bool) -> u32 {
    let has_ids = !is_sprite && (materials.flags & (HAS_TILES | HAS_OBJECTS | HAS_TERRAIN)) != 0u;
    return table_entry((materials.table_starts.x + image) * u32(has_ids)) * u32(has_ids);
}

@vertex
fn material_vertex(@builtin(vertex_index) index: u32) -> Fragment {
    var quad = pull(index);
    let id = id_of_image(quad.image, quad.is_sprite);
    if quad.is_sprite {
        quad.reach = materials.reach.w;
    } else if id == 0u || slot_of(id) != NO_MATERIAL {
        quad.reach = max(max(materials.reach.x, materials.reach.y), materials.reach.z);
    }
    // A material may paint on what is clear.
    quad.trim *= f32(SHADING_SLOTS == 0u);
    return general(quad, index);
}

fn place_in_quad(in: Fragment, at: vec2f, id: u32) -> Place {
    let snapped = snapped_position(in, at);
    let point = floor(pixel_of(snapped)) + 0.5;
    let is_sprite = in.footprint_coarser_and_kind.w < 0.0;
    if !is_sprite && (materials.flags & HAS_TERRAIN) != 0u {
        var place = place_at(point, point);
        place.surface.id = select(place.surface.id, id, id != 0u);
        return place;
    }

    let matrix = in.to_texels;
    let from_texels = vec4(matrix.w, -matrix.y, -matrix.z, matrix.x) / (matrix.x * matrix.w - matrix.y * matrix.z);
    let size = times(abs(from_texels), in.full.zw);
    let center = pixel_of(in.at_screen_corner_and_center.zw);
    var anchor = point;
    if is_sprite || (materials.flags & HAS_OBJECTS) != 0u {
        anchor = center + vec2(0.0, size.y / 2.0 - 0.5);
    } else if (materials.flags & HAS_TILES) != 0u {
        let offset = vec2f((vec2(table_entry(id)) >> vec2(4u, 18u)) & vec2(0x3fffu)) - 8192.0;
        anchor = center + size * vec2(-0.5, 0.5) - offset + materials.center_from_foot;
    }
    var place = place_at(point, anchor);
    place.surface.uv = times(from_texels, floor(texel_at(in, snapped)) + 0.5 - in.full.zw / 2.0) / size + 0.5;
    place.surface.size = size;
    place.surface.id = id;
    return place;
}

@fragment
fn material_fragment(in: Fragment) -> @location(0) vec4f {
    set_parameters();
    let at = tile_position(in.screen, in.from_screen, in.at_screen_corner_and_center.xy);
    let kind = in.footprint_coarser_and_kind.w;
    let id = id_of_image(in.image, kind < 0.0);
    let here = place_in_quad(in, at, id);
    let slot = select(slot_of(here.surface.id), SPRITE_SLOT, kind < 0.0);
    let moved = at + displacement(slot, here);
    let art = quad_color(in, moved);
    var color = shaded(slot, place_in_quad(in, moved, id), art.color) * art.coverage;
    // A chosen tile that fills its cell would open a gap as it moved away from a still one.
    if CHOOSES && kind > 0.0 && color.a < 1.0 {
        let still = quad_color(in, at);
        color = select(color, shaded(slot, here, still.color) * still.coverage, art.color.a * art.coverage == 0.0);
    }
    return finish(in, color);
}
