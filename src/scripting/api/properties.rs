//! The properties of positions, bots and `me`, and their equality operators.

use rhai::{Dynamic, Engine, FLOAT, INT};

use crate::{
    map::{Point, Speed},
    scripting::{
        query::context::DecisionContext,
        values::{convert::direction_to_dynamic, me::Me},
    },
    sim::Sighting,
};

/// The name and the getter of a read-only property of `T`.
type Property<T> = (&'static str, fn(&T) -> Dynamic);

/// The properties of positions, bots and `me`.
const POSITION_PROPERTIES: [Property<Point>; 5] = [
    ("cell", |position| Dynamic::from(position.cell().centre())),
    ("x", |position| INT::from(position.x).into()),
    ("y", |position| INT::from(position.y).into()),
    ("column", |position| INT::from(position.cell().x).into()),
    ("row", |position| INT::from(position.cell().y).into()),
];

/// The properties of bots and `me`.
const BOT_PROPERTIES: [Property<Sighting>; 8] = [
    ("id", |sighting| INT::from(sighting.bot.id.0).into()),
    ("team", |sighting| <&str>::from(sighting.bot.team).into()),
    ("heading", |sighting| direction_to_dynamic(sighting.bot.heading)),
    ("speed", |sighting| speed_to_dynamic(sighting.bot.speed)),
    ("place", |sighting| Dynamic::from(sighting.bot.position)),
    ("sight", |sighting| sighting.sight.range.cells().map_or(Dynamic::UNIT, |range| INT::from(range).into())),
    ("cone", |sighting| INT::from(sighting.sight.cone.degrees()).into()),
    ("seen_at", |sighting| (sighting.tick as INT).into()),
];

/// The properties of `me` only.
const DECISION_PROPERTIES: [Property<DecisionContext>; 6] = [
    ("is_first", |decision| (decision.bot_index == 0).into()),
    ("tick", |decision| (decision.world.tick() as INT).into()),
    ("loot_left", |decision| (decision.world.goals().loot().len() as INT).into()),
    ("opponents_left", |decision| (decision.world.team_size(decision.bot.team.opponent()) as INT).into()),
    ("columns", |decision| INT::from(decision.world.map().size().width()).into()),
    ("rows", |decision| INT::from(decision.world.map().size().height()).into()),
];

pub(super) fn register_properties(engine: &mut Engine) {
    for (name, getter) in POSITION_PROPERTIES {
        engine.register_get(name, move |position: &mut Point| getter(position));
        engine.register_get(name, move |sighting: &mut Sighting| getter(&sighting.bot.position));
        engine.register_get(name, move |me: &mut Me| getter(&me.lock().bot.position));
    }
    for (name, getter) in BOT_PROPERTIES {
        engine.register_get(name, move |sighting: &mut Sighting| getter(sighting));
        engine.register_get(name, move |me: &mut Me| getter(&me.lock().to_sighting()));
    }
    for (name, getter) in DECISION_PROPERTIES {
        engine.register_get(name, move |me: &mut Me| getter(&me.lock()));
    }

    register_equality(engine, |left: Point, right: Point| left == right);
    register_equality(engine, |left: Sighting, right: Sighting| left.bot.id == right.bot.id);
    register_equality(engine, |me: Me, sighting: Sighting| me.lock().bot.id == sighting.bot.id);
    register_equality(engine, |sighting: Sighting, me: Me| me.lock().bot.id == sighting.bot.id);
    register_equality(engine, |_: Me, _: Me| true);
}

/// Registers `is_equal` as `==`, and its negation as `!=`.
fn register_equality<L, R>(engine: &mut Engine, is_equal: fn(L, R) -> bool)
where
    L: Clone + Send + Sync + 'static,
    R: Clone + Send + Sync + 'static,
{
    engine.register_fn("==", move |left: L, right: R| is_equal(left, right));
    engine.register_fn("!=", move |left: L, right: R| !is_equal(left, right));
}

/// Converts `speed` to an integer if it has no fractional part, and otherwise to a float.
fn speed_to_dynamic(speed: Speed) -> Dynamic {
    match speed.tenths() {
        tenths if tenths % 10 == 0 => INT::from(tenths / 10).into(),
        _ => FLOAT::from(speed).into(),
    }
}
