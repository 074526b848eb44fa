// Adding lights to a light map. A quad covers one wedge with a little to spare, and the fragment decides whether the
// wedge has it, so that none falls between two. `shine.rs` in core follows the same steps.

// In texels. It is more than any rasteriser rounds by.
const SPARE = 1.0 / 16.0;

struct Wedge {
    @location(0) center_and_axis: vec4f,
    @location(1) slopes_and_far_edge: vec4f,
    @location(2) depths_and_texel: vec4f,
    @location(3) color: vec3f,
    @location(4) radial: vec2f,
    @location(5) cone: vec3f,
}

struct Fragment {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat, either) center_and_axis: vec4f,
    @location(1) @interpolate(flat, either) slopes_and_far_edge: vec4f,
    @location(2) @interpolate(flat, either) color: vec3f,
    @location(3) @interpolate(flat, either) radial: vec2f,
    @location(4) @interpolate(flat, either) cone: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, wedge: Wedge) -> Fragment {
    let slopes = wedge.slopes_and_far_edge.xy;
    var depths = wedge.depths_and_texel.xy;
    // Widening the wedge would cut into an edge that runs away from the light.
    let is_steep = abs(wedge.slopes_and_far_edge.w) > wedge.slopes_and_far_edge.z;
    depths = select(depths, vec2(max(depths.x, depths.y)), is_steep) + 8.0 * SPARE;
    let is_second = (corner & 1u) != 0u;
    let depth = select(-SPARE / 2.0, select(depths.x, depths.y, is_second), corner > 1u);
    let side = select(slopes.x * depth - SPARE, slopes.y * depth + SPARE, is_second);
    let axis = wedge.center_and_axis.zw;
    let at = wedge.center_and_axis.xy + axis * depth + vec2(-axis.y, axis.x) * side;
    let position = vec4((at * wedge.depths_and_texel.zw - 0.5) * vec2(2.0, -2.0), 0.0, 1.0);
    return Fragment(position, wedge.center_and_axis, wedge.slopes_and_far_edge, wedge.color, wedge.radial, wedge.cone);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let offset = in.position.xy - in.center_and_axis.xy;
    let axis = in.center_and_axis.zw;
    let at = vec2(dot(axis, offset), axis.x * offset.y - axis.y * offset.x);
    let sides = in.slopes_and_far_edge.xy * at.x;
    let is_inside = (at.y >= sides.x) & (at.y < sides.y) & (dot(in.slopes_and_far_edge.zw, at) < 1.0);
    let square = dot(offset, offset);
    let inverse = inverseSqrt(square);
    let share = saturate(in.radial.x - square * inverse * in.radial.y) * saturate(dot(in.cone.xy, offset) * inverse + in.cone.z);
    return vec4(in.color * select(0.0, share * share * (3.0 - 2.0 * share), is_inside), 0.0);
}

@vertex
fn clear_vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4(vec2f(vec2(corner & 1u, corner >> 1u)) * 2.0 - 1.0, 0.0, 1.0);
}

@fragment
fn clear_fragment() -> @location(0) vec4f {
    return vec4(0.0);
}
