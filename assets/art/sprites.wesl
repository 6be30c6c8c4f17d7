// The bots: an arrowhead for an attacker and a disc for a defender, each with eyes that face its heading.
//
// They are drawn as signed distance fields, so they are sharp at any zoom.

import bevy_sprite_render::mesh2d::view_bindings::view;

struct SpriteStyle {
    min_radius: f32,
    // The colour of outlines and eyes, the two teams, and bots' own colours, all linear.
    colours: array<vec4<f32>, 12>,
}

@group(constants::MATERIAL_BIND_GROUP) @binding(0) var<uniform> style: SpriteStyle;

struct Sprite {
    @builtin(position) clip: vec4<f32>,
    // The bot spans -1 to 1 on both axes, and faces along x.
    @location(0) local: vec2<f32>,
    @location(1) @interpolate(flat) team: u32,
    @location(2) @interpolate(flat) fill: vec4<f32>,
}

fn pixels_per_cell() -> f32 {
    return view.clip_from_view[0][0] * view.viewport.z / 2.0;
}

// Half a bot's width in pixels. At low zoom, a bot is enlarged so that it stays visible.
fn radius() -> f32 {
    return max(pixels_per_cell() / 2.0, style.min_radius);
}

// A bot is one triangle. Each vertex holds its centre in the world, and then
// 64 × colour + 32 × whether it is dimmed + 16 × team + 4 × heading + which corner of the triangle this is.
@vertex
fn vertex(@location(0) bot: vec3<f32>) -> Sprite {
    var corners = array(vec2(2.5, 0.0), vec2(-1.15, 2.0), vec2(-1.15, -2.0));
    var headings = array(vec2(-1.0, 0.0), vec2(1.0, 0.0), vec2(0.0, 1.0), vec2(0.0, -1.0));
    let code = u32(bot.z);
    let local = corners[code & 3u];
    let ahead = headings[(code >> 2u) & 3u];
    let turned = local.x * ahead + local.y * vec2(-ahead.y, ahead.x);
    let clip = (view.clip_from_world * vec4(bot.xy + turned * radius() / pixels_per_cell(), 0.0, 1.0)).xy;
    let fill = vec4(style.colours[code >> 6u].rgb, select(1.0, 0.1, (code & 32u) > 0u));
    return Sprite(vec4(clip, 0.6, 1.0), local, (code >> 4u) & 1u, fill);
}

fn distance_to_segment(point: vec2<f32>, start: vec2<f32>, end: vec2<f32>) -> f32 {
    let along = saturate(dot(point - start, end - start) / dot(end - start, end - start));
    return distance(point, mix(start, end, along));
}

// The distance to the edge of the arrowhead; negative inside. `half` has been folded onto y >= 0.
fn distance_to_arrowhead(half: vec2<f32>) -> f32 {
    let nose = vec2(0.8, 0.0);
    let wing = vec2(-0.74, 0.72);
    let tail = vec2(-0.44, 0.0);
    let edge = min(distance_to_segment(half, nose, wing), distance_to_segment(half, wing, tail));
    let height = half.y / wing.y;
    let is_inside = half.x < mix(nose.x, wing.x, height) && half.x > mix(tail.x, wing.x, height);
    return select(edge, -edge, is_inside) - 0.2;
}

@fragment
fn fragment(sprite: Sprite) -> @location(0) vec4<f32> {
    let pixels = radius();
    let half = vec2(sprite.local.x, abs(sprite.local.y));
    let fill = sprite.fill.rgb;
    let dark = style.colours[0].rgb;
    let detail = smoothstep(2.5, 6.0, pixels);

    var body: f32;
    var colour = fill * (1.0 - 0.22 * detail * saturate(0.3 - sprite.local.x));
    if sprite.team == 0u {
        body = distance_to_arrowhead(half);
        let eye = distance_to_segment(half, vec2(0.16, 0.15), vec2(-0.12, 0.29)) - 0.085;
        colour = mix(colour, dark, detail * saturate(0.5 - eye * pixels));
    } else {
        body = length(half) - 0.92;
        let white = distance(half, vec2(0.3, 0.33)) - 0.28;
        let pupil = distance(half, vec2(0.41, 0.31)) - 0.15;
        colour = mix(colour, vec3(1.0), detail * saturate(0.5 - white * pixels));
        colour = mix(colour, dark, detail * saturate(0.5 - pupil * pixels));
    }
    colour = mix(colour, dark, detail * saturate((body + 0.05) * pixels + 0.2));
    return vec4(colour, sprite.fill.a * saturate(0.5 - body * pixels));
}
