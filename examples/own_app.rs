//! The simulation as a plugin in your own Bevy app, with your own rendering and input.
//!
//! Space switches the first attacker's strategy, a click spawns a defender, and the arrow keys
//! steer the blue defender.

use bevy::prelude::*;
use chaselab::{prelude::*, sim::Terrain};

const PIXELS_PER_POINT: f32 = 3.0;

/// Marks the bot that the arrow keys steer.
#[derive(Component)]
struct PlayerBot;

fn main() -> anyhow::Result<()> {
    let scenario = Scenario { ticks: u64::MAX, ..Scenario::open("pack-hunt")? };
    App::new()
        .add_plugins((DefaultPlugins, SimPlugin(scenario.setup(&Registry::builtin())?)))
        .add_systems(Startup, (spawn_map_sprites, select_player_bot))
        .add_systems(Update, (switch_strategy, spawn_on_click, add_bot_sprites, sync_transforms).chain())
        .add_systems(Tick, steer_player_bot.in_set(TickSet::Steer))
        .add_observer(spawn_capture_marker)
        .run();
    Ok(())
}

fn switch_strategy(
    keys: Res<ButtonInput<KeyCode>>,
    registry: Res<Registry>,
    mut bots: Query<(&BotId, &Team, &mut AiKind)>,
) -> Result {
    if !keys.just_pressed(KeyCode::Space) {
        return Ok(());
    }
    let attackers = bots.iter_mut().filter(|(_, team, _)| **team == Team::Attacker);
    if let Some((id, _, mut kind)) = attackers.min_by_key(|(id, ..)| **id) {
        let name = if registry[*kind].name == "pack" { "null" } else { "pack" };
        *kind = registry.find(name, Team::Attacker)?;
        info!("attacker {id} now plays {name}");
    }
    Ok(())
}

fn spawn_on_click(
    mouse: Res<ButtonInput<MouseButton>>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    map: Res<Terrain>,
    registry: Res<Registry>,
    mut commands: Commands,
) -> Result {
    if mouse.just_pressed(MouseButton::Left)
        && let Some(cursor) = window.cursor_position()
    {
        let (camera, camera_transform) = *camera;
        let clicked = camera.viewport_to_world_2d(camera_transform, cursor)? / PIXELS_PER_POINT;
        let cell = Point::new(clicked.x as i32, -clicked.y as i32).cell();
        if map.is_floor(cell) {
            commands.spawn((
                Team::Defender,
                Position(cell.centre()),
                registry.find("evader", Team::Defender)?,
            ));
        }
    }
    Ok(())
}

fn select_player_bot(mut commands: Commands, bots: Query<(Entity, &Team)>) {
    if let Some((bot, _)) = bots.iter().find(|(_, team)| **team == Team::Defender) {
        commands.entity(bot).insert((PlayerBot, create_rectangle(Color::srgb(0.1, 0.35, 0.9), 0.8, 0.8)));
    }
}

/// Overrides the player bot's strategy while an arrow key is held.
fn steer_player_bot(keys: Res<ButtonInput<KeyCode>>, mut intent: Single<&mut MoveIntent, With<PlayerBot>>) {
    let arrow_keys = [KeyCode::ArrowLeft, KeyCode::ArrowRight, KeyCode::ArrowUp, KeyCode::ArrowDown];
    if let Some(index) = arrow_keys.iter().position(|&key| keys.pressed(key)) {
        intent.0 = Some(Direction::ALL[index]);
    }
}

/// The map's y axis points down, and Bevy's points up.
fn to_transform(point: Point, layer: f32) -> Transform {
    Transform::from_xyz(point.x as f32 * PIXELS_PER_POINT, -point.y as f32 * PIXELS_PER_POINT, layer)
}

/// `width` and `height` are in cells.
fn create_rectangle(colour: Color, width: f32, height: f32) -> Sprite {
    Sprite::from_color(colour, Vec2::new(width, height) * CELL as f32 * PIXELS_PER_POINT)
}

fn spawn_map_sprites(mut commands: Commands, map: Res<Terrain>) {
    let size = map.size();
    commands.spawn((Camera2d, to_transform(Cell::new(size.width() / 2, size.height() / 2).centre(), 0.0)));
    for cell in size.cells() {
        if map.is_floor(cell) {
            let tile = create_rectangle(Color::srgb(0.9, 0.86, 0.78), 0.95, 0.95);
            commands.spawn((tile, to_transform(cell.centre(), 0.0)));
        }
    }
}

fn add_bot_sprites(mut commands: Commands, bots: Query<(Entity, &Team), Without<Sprite>>) {
    for (bot, team) in &bots {
        let colour = match team {
            Team::Attacker => Color::srgb(0.85, 0.55, 0.0),
            Team::Defender => Color::srgb(0.1, 0.55, 0.25),
        };
        commands.entity(bot).insert(create_rectangle(colour, 0.8, 0.8));
    }
}

fn sync_transforms(mut bots: Query<(&Position, &mut Transform)>) {
    for (position, mut transform) in &mut bots {
        *transform = to_transform(position.0, 2.0);
    }
}

/// Draws a cross where a defender was caught.
fn spawn_capture_marker(caught: On<Caught>, mut commands: Commands) {
    info!("defender {} was caught", caught.bot);
    for (width, height) in [(0.7, 0.2), (0.2, 0.7)] {
        let bar = create_rectangle(Color::srgb(0.7, 0.1, 0.1), width, height);
        commands.spawn((bar, to_transform(caught.position, 1.0)));
    }
}
