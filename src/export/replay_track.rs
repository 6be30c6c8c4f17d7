//! One bot's part of a replay, in the JSON format that `assets/web/player.js` reads.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{
    frame::BotSprite,
    palette::{self, to_css},
};
use crate::{
    map::{Direction, Point, Team},
    sim::{Bot, Drawing, Explanation, Figure},
};

/// The maximum number of debug drawings that are stored for one bot on one tick.
const MAX_DRAWING_COUNT: usize = 64;

/// The longest move that [`encode_move`] can represent, in points.
const MAX_MOVE_DISTANCE: u8 = 6;

/// How a defender left the match.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum RemovalReason {
    Caught,
    Escaped,
}

/// A bot's move on every tick, and the keyframes of its appearance and explanation.
#[derive(Serialize)]
pub(super) struct Track {
    pub(super) id: u32,
    pub(super) team: Team,
    strategy: String,
    start: [i32; 2],
    /// One character for the initial heading, and then one per tick. See [`encode_move`].
    moves: String,
    #[serde(rename = "fate")]
    removal_reason: Option<RemovalReason>,
    #[serde(rename = "changes")]
    properties: BTreeMap<&'static str, Keyframes>,
    #[serde(skip)]
    pub(super) position: Point,
    #[serde(skip)]
    records_explanations: bool,
}

/// The ticks on which a property changed, and its value from each of those ticks on.
#[derive(Default)]
struct Keyframes {
    ticks: Vec<u64>,
    values: Vec<Value>,
}

impl Serialize for Keyframes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.ticks, &self.values).serialize(serializer)
    }
}

impl Track {
    pub(super) fn new(bot: &Bot, strategy: String, records_explanations: bool) -> Self {
        Self {
            id: bot.id.0,
            team: bot.team,
            strategy,
            start: to_array(bot.position),
            moves: encode_move(bot.heading, 0).into(),
            removal_reason: None,
            properties: BTreeMap::new(),
            position: bot.position,
            records_explanations,
        }
    }

    /// Whether the bot is alive and its explanations are recorded.
    pub(super) fn needs_explanation(&self) -> bool {
        self.records_explanations && self.removal_reason.is_none()
    }

    pub(super) fn record_move(&mut self, bot: &Bot, removal_reason: Option<RemovalReason>) {
        let distance = self.position.manhattan(bot.position).min(MAX_MOVE_DISTANCE.into());
        self.moves.push(encode_move(bot.heading, distance as u8));
        self.position = bot.position;
        self.removal_reason = removal_reason;
    }

    pub(super) fn record_appearance(&mut self, tick: u64, sprite: &BotSprite) {
        let cone = sprite
            .cone
            .map(|cone| json!([cone.sight.range.cells(), cone.sight.cone.degrees(), to_css(cone.colour())]));
        self.record_property(tick, "colour", to_css(sprite.colour).into());
        self.record_property(tick, "label", sprite.label.unwrap_or_default().into());
        self.record_property(tick, "cone", cone.into());
    }

    /// Returns the number of bytes of JSON in the values that changed.
    pub(super) fn record_explanation(&mut self, tick: u64, explanation: &Explanation) -> usize {
        let round_to_tenths = |score: f64| (10.0 * score).round() / 10.0;
        let properties = [
            ("reason", explanation.reason.as_str().into()),
            ("memory", explanation.memory.as_str().into()),
            ("score_label", explanation.score_label.as_str().into()),
            ("scores", explanation.scores.iter().map(|score| score.map(round_to_tenths)).collect()),
            ("target", json!(explanation.target.map(to_array))),
            ("route", json!(simplify_route(&explanation.route, self.position))),
            ("drawings", encode_drawings(&explanation.drawings)),
        ];
        let mut byte_count = 0;
        for (name, value) in properties {
            byte_count += self.record_property(tick, name, value);
        }
        byte_count
    }

    /// Adds a keyframe if `value` differs from the previous value. Returns the length of the JSON added.
    fn record_property(&mut self, tick: u64, name: &'static str, value: Value) -> usize {
        let keyframes = self.properties.entry(name).or_default();
        if keyframes.values.last() == Some(&value) {
            return 0;
        }
        let byte_count = value.to_string().len();
        keyframes.ticks.push(tick);
        keyframes.values.push(value);
        byte_count
    }
}

/// Encodes a move of `distance` points as the character `'A' + 7 * heading + distance`.
fn encode_move(heading: Direction, distance: u8) -> char {
    char::from(b'A' + (MAX_MOVE_DISTANCE + 1) * heading as u8 + distance)
}

/// Returns the turning points and the end of `route`, without the bot's `position`. These rarely change while
/// the bot follows the route, so few keyframes are needed.
fn simplify_route(route: &[Point], position: Point) -> Vec<[i32; 2]> {
    let mut waypoints: Vec<_> = route.iter().copied().skip_while(|&waypoint| waypoint == position).collect();
    waypoints.dedup();

    let mut turning_points = Vec::new();
    let mut previous = position;
    for (index, &waypoint) in waypoints.iter().enumerate() {
        if waypoints.get(index + 1).is_none_or(|next| previous.x != next.x && previous.y != next.y) {
            turning_points.push(to_array(waypoint));
        }
        previous = waypoint;
    }
    turning_points
}

/// Encodes at most [`MAX_DRAWING_COUNT`] drawings. If there are more, all filled cells are omitted, so that the
/// cells visited by a search are never shown in part.
fn encode_drawings(drawings: &[Drawing]) -> Value {
    let includes_cells = drawings.len() <= MAX_DRAWING_COUNT;
    drawings
        .iter()
        .filter(|drawing| includes_cells || !matches!(drawing.figure, Figure::Cell(_)))
        .take(MAX_DRAWING_COUNT)
        .map(encode_drawing)
        .collect()
}

fn encode_drawing(drawing: &Drawing) -> Value {
    let colour = to_css(drawing.colour.map_or(palette::ACCENT, palette::to_rgb));
    match drawing.figure {
        Figure::Cell(cell) => json!(["cell", colour, cell.x, cell.y]),
        Figure::Line(start, end) => json!(["line", colour, start.x, start.y, end.x, end.y]),
        Figure::Mark(position) => json!(["mark", colour, position.x, position.y]),
    }
}

fn to_array(point: Point) -> [i32; 2] {
    [point.x, point.y]
}
