// What every pass needs to call materials. `shaders.rs` writes the code that chooses among them.
//
// Pixels and cells here are local: `MaterialFrame` in core says from where they count.

struct Materials {
    pixel_from_step: vec4f,
    step_from_pixel: vec4f,
    pixel_from_node: vec4f,
    node_from_pixel: vec4f,
    stagger: vec4f,
    // The first sample that the windows of ids and numbers hold, and the end.
    samples: vec4f,
    reach: vec4f,
    // For each slot, a bit for each parameter that has been set.
    is_set: vec4u,
    pixel_at_step_origin: vec2f,
    first_center: vec2f,
    cell_size: vec2f,
    center_from_foot: vec2f,
    origin_position: vec2f,
    origin_pixel: vec2i,
    origin_cell: vec2i,
    sample_offset: vec2f,
    first_sample_texel: vec2i,
    sample_window: vec2i,
    page_window: vec2i,
    table_starts: vec2u,
    sample_scale: f32,
    time: f32,
    footprint: f32,
    flags: u32,
    values: array<vec4u, 64>,
}

const STAGGERED_COLUMNS = 1u;
const HAS_TILES = 2u;
const HAS_OBJECTS = 4u;
const HAS_TERRAIN = 8u;
const SPRITE_SLOT = 3u;
const NO_MATERIAL = 4u;

@group(3) @binding(3) var<uniform> materials: Materials;
@group(3) @binding(4) var material_table: texture_2d<u32>;
@group(3) @binding(5) var cell_ids: texture_2d<u32>;
@group(3) @binding(6) var cell_numbers: texture_2d<u32>;
@group(3) @binding(7) var material_sampler: sampler;

// A surface, with the number for each slot.
struct Place {
    surface: Surface,
    numbers: vec4u,
}

fn times(matrix: vec4f, vector: vec2f) -> vec2f {
    return matrix.xy * vector.x + matrix.zw * vector.y;
}

// The pages are one texture that wraps around, so a pixel can look past the edge of any.
fn page_texel(at: vec2i) -> vec2i {
    return wrapped_once(at, materials.page_window);
}

// WebGL2 cannot `select` among integers by a vector.
fn wrapped_once(at: vec2i, size: vec2i) -> vec2i {
    return at - size * vec2i(at >= size);
}

// `MaterialSet::table` in core has the layout.
fn table_entry(index: u32) -> u32 {
    return textureLoad(material_table, vec2i(vec2(index & 2047u, index >> 11u)), 0).x;
}

fn slot_of(id: u32) -> u32 {
    if CHOOSES {
        return table_entry(id) & 7u;
    }
    return FIRST_SLOT;
}

fn pixel_of(at: vec2f) -> vec2f {
    return times(materials.pixel_from_step, at) + materials.pixel_at_step_origin;
}

// The cell under a point, and then its node. `staggered.rs` in core follows the same steps.
fn cell_under(point: vec2f) -> vec4f {
    if !STAGGERED {
        return floor(times(materials.node_from_pixel, point - materials.first_center) + 0.5).xyxy;
    }
    let swaps = (materials.flags & STAGGERED_COLUMNS) != 0u;
    let at = select(point, point.yx, swaps);
    var row = floor(at.y / materials.stagger.z);
    let from_tip = abs(fract((at.x / materials.stagger.x - row - materials.stagger.w) / 2.0) * 2.0 - 1.0);
    row -= f32(at.y - row * materials.stagger.z < from_tip * materials.stagger.y);
    let shift = fract((row + materials.stagger.w) / 2.0) * 2.0;
    let column = floor((at.x / materials.stagger.x - shift) / 2.0);
    let found = vec4(column, row, 2.0 * column + shift, row);
    return select(found, found.yxwz, swaps);
}

// The pixel at `point`, in the cell under `anchor`.
fn place_at(point: vec2f, anchor: vec2f) -> Place {
    let pixel = floor(point);
    let cell = cell_under(anchor);
    let center = times(materials.pixel_from_node, cell.zw) + materials.first_center;
    let index = floor((cell.xy + materials.sample_offset) * materials.sample_scale);
    let is_known = u32(owns(materials.samples, index));
    var texel = vec2i(index - materials.samples.xy) * i32(is_known) + materials.first_sample_texel;
    texel = wrapped_once(texel, materials.sample_window);
    let surface = Surface(
        vec4(0.0),
        vec2i(pixel) + materials.origin_pixel,
        pixel + 0.5 + materials.origin_position,
        vec2i(cell.xy) + materials.origin_cell,
        (pixel + 0.5 - center) / materials.cell_size + 0.5,
        materials.cell_size,
        textureLoad(cell_ids, min(texel, vec2i(textureDimensions(cell_ids)) - 1), 0).x * is_known,
        0u,
        materials.time,
        materials.footprint,
    );
    return Place(surface, textureLoad(cell_numbers, min(texel, vec2i(textureDimensions(cell_numbers)) - 1), 0) * is_known);
}

fn numbered(surface: Surface, number: u32) -> Surface {
    var with_number = surface;
    with_number.number = number;
    return with_number;
}

// How far from `place` to look the art up, in the step's own units.
fn displacement(slot: u32, place: Place) -> vec2f {
    let reach = vec2(materials.reach[min(slot, SPRITE_SLOT)]);
    return times(materials.step_from_pixel, clamp(floor(displace(slot, place) + 0.5), -reach, reach));
}

// What the material in `slot` makes of a premultiplied colour.
fn shaded(slot: u32, place: Place, color: vec4f) -> vec4f {
    if ((SHADING_SLOTS >> slot) & 1u) == 0u {
        return color;
    }
    var straight = color.rgb / max(color.a, 1e-6);
    if LINEAR {
        straight = select(1.055 * pow(straight, vec3(1.0 / 2.4)) - 0.055, straight * 12.92, straight <= vec3(0.0031308));
    }
    var colored = place;
    colored.surface.color = vec4(straight, color.a);
    return premultiplied_floats(saturate(shade(slot, colored)));
}
