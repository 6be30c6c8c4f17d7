// The floor and wall tiles, the goals, and the overlay on the floor.
//
// They are drawn as signed distance fields, so they are sharp at any zoom. One triangle
// covers the window, so the cost does not depend on the size of the map.

import bevy_sprite_render::mesh2d::view_bindings::view;

struct TileStyle {
    show_grid: u32,
    // 0 for no overlay, 1 for a flat colour per cell, 2 for interpolated colours.
    overlay_style: u32,
    background: vec4<f32>,
    floor: vec4<f32>,
    wall: vec4<f32>,
    // Exits, and loot.
    goals: array<vec4<f32>, 2>,
    ramp: array<vec4<f32>, 5>,
}

@group(constants::MATERIAL_BIND_GROUP) @binding(0) var<uniform> style: TileStyle;
@group(constants::MATERIAL_BIND_GROUP) @binding(1) var tiles: texture_2d<f32>;
@group(constants::MATERIAL_BIND_GROUP) @binding(2) var ramp_indices: texture_2d<f32>;

const CORNER_RADIUS = 0.22;

// The codes of the floor tiles that hold a goal.
const GEM = 1u;
const PELLET = 2u;
const CLOSED_EXIT = 3u;
const OPEN_EXIT = 4u;

@vertex
fn vertex(@location(0) corner: vec3<f32>) -> @builtin(position) vec4<f32> {
    return vec4(corner.xy, 0.5, 1.0);
}

fn is_inside(cell: vec2<i32>) -> bool {
    return all(vec2<u32>(cell) < textureDimensions(tiles));
}

// 1 for floor, 0 for wall.
fn floor_at(cell: vec2<i32>) -> f32 {
    let tile = textureLoad(tiles, clamp(cell, vec2(0), vec2<i32>(textureDimensions(tiles)) - 1), 0).r;
    return f32(is_inside(cell) && tile > 0.0);
}

fn ramp_index_at(cell: vec2<i32>) -> f32 {
    return textureLoad(ramp_indices, clamp(cell, vec2(0), vec2<i32>(textureDimensions(ramp_indices)) - 1), 0).r;
}

fn ramp_colour(ramp_index: f32) -> vec4<f32> {
    let along = max(ramp_index * 255.0 - 1.0, 0.0) / 254.0 * 4.0;
    let stop = min(u32(along), 3u);
    return mix(style.ramp[stop], style.ramp[stop + 1u], along - f32(stop)) * vec4(1.0, 1.0, 1.0, f32(ramp_index > 0.0));
}

// A quadratic spline through the ramp indices of the nearby floor cells, which is round where a plain
// blend would show diamonds. Walls take no part, so nothing bleeds through them.
fn blend_ramp_indices(cell: vec2<i32>, within: vec2<f32>) -> f32 {
    let before = 0.5 * (1.0 - within) * (1.0 - within);
    let after = 0.5 * within * within;
    var weights = array(before, 1.0 - before - after, after);
    var sum = vec2(0.0, 1e-6);
    for (var y = -1; y <= 1; y++) {
        for (var x = -1; x <= 1; x++) {
            let near = cell + vec2(x, y);
            let is_joined = floor_at(near) * max(floor_at(cell + vec2(x, 0)), floor_at(cell + vec2(0, y)));
            sum += vec2(ramp_index_at(near), 1.0) * weights[x + 1].x * weights[y + 1].y * is_joined;
        }
    }
    return sum.x / sum.y;
}

// For a point in a wall cell: how far inside the wall it lies, in cells and up to a half, and then
// the nearest point on the floor.
fn measure_wall_depth(point: vec2<f32>) -> vec3<f32> {
    let cell = vec2<i32>(floor(point));
    let from_centre = fract(point) - 0.5;
    let side = 2 * vec2<i32>(from_centre > vec2(0.0)) - 1;
    let to_edge = 0.5 - abs(from_centre);
    let is_open = vec2(floor_at(cell + vec2(side.x, 0)), floor_at(cell + vec2(0, side.y))) > vec2(0.0);
    let corner_is_open = floor_at(cell + side) > 0.0;

    let to_floor = select(vec2(0.5), to_edge, is_open);
    var depth = min(min(to_floor.x, to_floor.y), select(0.5, length(to_edge), corner_is_open));
    // A wall's outer corners are rounded off. Where two walls meet corner to corner they stay
    // square, because no bot can pass between them.
    if all(is_open) && corner_is_open && all(to_edge < vec2(CORNER_RADIUS)) {
        depth = CORNER_RADIUS - length(CORNER_RADIUS - to_edge);
    }
    let axis = select(vec2(0.0, 1.0), vec2(1.0, 0.0), to_floor.x < to_floor.y);
    return vec3(depth, point + axis * vec2<f32>(side) * (to_edge + 0.01));
}

fn floor_tile(point: vec2<f32>, detail: f32) -> vec3<f32> {
    let cell = vec2<i32>(floor(point));
    var colour = style.floor.rgb * (1.0 + 0.09 * detail * f32((cell.x + cell.y) & 1));
    if style.overlay_style > 0u {
        var ramp_index = ramp_index_at(cell);
        if style.overlay_style == 2u && detail > 0.0 && floor_at(cell) > 0.0 {
            ramp_index = blend_ramp_indices(cell, fract(point));
        }
        let overlay = ramp_colour(ramp_index);
        colour = mix(colour, overlay.rgb, overlay.a);
    }
    return colour;
}

// `colour` with the cell's goal, if it has one, painted over it.
fn with_goal(colour: vec3<f32>, point: vec2<f32>, zoom: f32) -> vec3<f32> {
    let cell = vec2<i32>(floor(point));
    let code = u32(textureLoad(tiles, clamp(cell, vec2(0), vec2<i32>(textureDimensions(tiles)) - 1), 0).r * 255.0 + 0.5);
    if !is_inside(cell) || code < GEM || code > OPEN_EXIT {
        return colour;
    }
    let local = fract(point) - 0.5;
    var fill = style.goals[u32(code < CLOSED_EXIT)].rgb;
    // The distance to the shape's edge, in cells; negative inside.
    var edge = length(local) - 0.12;
    if code == GEM {
        edge = (abs(local.x) * 1.25 + abs(local.y) - 0.38) * 0.62;
        fill *= 0.86 + 0.09 * sign(-local.y) + 0.05 * sign(-local.x);
    } else if code >= CLOSED_EXIT {
        // A door frame, with bars while it is closed and a light once it is open.
        let frame = length(max(abs(local) - 0.33, vec2(0.0))) - 0.11;
        let bars = abs(fract(local.x / 0.26) - 0.5) * 0.26 - 0.03;
        let metal = saturate(0.5 - select(-frame - 0.07, min(-frame - 0.07, bars), code == CLOSED_EXIT) * zoom);
        fill = select(mix(fill * 0.55, vec3(1.0), 0.7 * saturate(1.0 - length(local) * 2.6)), colour, code == CLOSED_EXIT);
        fill = mix(fill, style.goals[0].rgb * select(1.0, 0.8, code == CLOSED_EXIT), metal);
        edge = frame;
    }
    // At low zoom, the whole cell takes the colour.
    let far = vec4(style.goals[u32(code < CLOSED_EXIT)].rgb, select(1.0, 0.3, code == PELLET));
    let shape = mix(far, vec4(fill, saturate(0.5 - edge * zoom)), smoothstep(3.0, 7.0, zoom));
    return mix(colour, shape.rgb, shape.a);
}

fn to_linear(colour: vec3<f32>) -> vec3<f32> {
    return select(pow((colour + 0.055) / 1.055, vec3(2.4)), colour / 12.92, colour <= vec3(0.04045));
}

@fragment
fn fragment(@builtin(position) pixel: vec4<f32>) -> @location(0) vec4<f32> {
    // Pixels per cell, and the point on the map in cells, where y grows downward.
    let zoom = view.clip_from_view[0][0] * view.viewport.z / 2.0;
    let clip = (pixel.xy / view.viewport.zw * 2.0 - 1.0) * vec2(1.0, -1.0);
    let point = (view.world_from_clip * vec4(clip, 0.5, 1.0)).xy * vec2(1.0, -1.0);

    // The map sits in a frame of wall, because everything outside it is wall.
    let half_size = vec2<f32>(textureDimensions(tiles)) / 2.0;
    let outside = length(max(abs(point - half_size) - half_size, vec2(0.0))) * zoom;
    let on_board = saturate(clamp(0.3 * zoom, 3.0, 14.0) - outside + 0.5);
    if on_board == 0.0 {
        return vec4(to_linear(style.background.rgb), 1.0);
    }

    // Fine features fade out before they are small enough to shimmer.
    let detail = smoothstep(3.0, 9.0, zoom);
    var cover = 0.0;
    var rim = 0.0;
    var floor_point = point;
    if zoom < 3.0 {
        for (var tap = 0; tap < 4; tap++) {
            let offset = (vec2(f32(tap & 1), f32(tap >> 1u)) - 0.5) * 0.5 / zoom;
            cover += (1.0 - floor_at(vec2<i32>(floor(point + offset)))) / 4.0;
        }
    } else if floor_at(vec2<i32>(floor(point))) == 0.0 {
        let wall_depth = measure_wall_depth(point);
        cover = saturate(wall_depth.x * zoom + 0.25);
        rim = saturate(max(0.07 * zoom, 1.0) - wall_depth.x * zoom + 0.5);
        floor_point = wall_depth.yz;
    }
    var colour = mix(floor_tile(floor_point, detail), style.wall.rgb * (1.0 + 0.42 * detail * rim), cover);
    colour = with_goal(colour, point, zoom);
    if style.show_grid == 1u && outside == 0.0 {
        let to_line = (0.5 - abs(fract(point) - 0.5)) * zoom;
        colour += 0.11 * detail * saturate(1.0 - min(to_line.x, to_line.y));
    }
    return vec4(to_linear(mix(style.background.rgb, colour, on_board)), 1.0);
}
