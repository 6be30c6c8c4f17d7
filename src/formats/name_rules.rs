//! Keyword rules that classify layers, tiles and objects by their names.

use heck::ToSnakeCase;

use crate::map::{Goal, Team};

const WALL_KEYWORDS: &[&str] = &[
    "wall",
    "collision",
    "collide",
    "collider",
    "colliding",
    "collidable",
    "obstacle",
    "solid",
    "block",
    "blocked",
    "blocking",
    "blocker",
    "barrier",
    "boundary",
    "boundaries",
    "impassable",
    "unwalkable",
];

/// Keywords that cancel a wall keyword in the same name, as in `Wall decor`.
const DECORATION_KEYWORDS: &[&str] =
    &["no", "non", "not", "decor", "decoration", "deco", "shadow", "background", "bg", "behind", "top"];

const FLOOR_KEYWORDS: &[&str] = &["floor", "walkable", "passable", "ladder", "door", "path", "empty", "air"];
const ROUTE_KEYWORDS: &[&str] = &["path", "route", "patrol", "waypoint"];

/// Words that may follow the route keyword in a property name, as in `path_id`.
const REFERENCE_SUFFIXES: &[&str] = &["id", "name", "ref", "object"];

/// The keywords of each role, in order of precedence, so that `enemy spawn` is an attacker.
const ROLE_KEYWORDS: [(ObjectRole, &[&str]); 5] = [
    (
        ObjectRole::Bot(Team::Attacker),
        &["enemy", "enemies", "guard", "attacker", "ghost", "monster", "mob", "zombie", "hunter"],
    ),
    (ObjectRole::Goal(Goal::Exit), &["exit", "goal", "finish"]),
    (
        ObjectRole::Goal(Goal::Loot),
        &[
            "coin",
            "loot",
            "gem",
            "treasure",
            "chest",
            "pellet",
            "gold",
            "diamond",
            "money",
            "collectible",
            "collectable",
        ],
    ),
    (ObjectRole::Bot(Team::Defender), &["player", "hero", "thief", "defender"]),
    (ObjectRole::FallbackDefender, &["start", "spawn", "spawnpoint"]),
];

/// What a level object is imported as.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ObjectRole {
    Bot(Team),
    Goal(Goal),
    /// A defender if the level has no object that is named as a defender, and ignored otherwise.
    FallbackDefender,
}

pub(super) fn is_wall_name(name: &str) -> bool {
    has_keyword(name, WALL_KEYWORDS) && !has_keyword(name, DECORATION_KEYWORDS)
}

pub(super) fn is_floor_name(name: &str) -> bool {
    has_keyword(name, FLOOR_KEYWORDS)
}

pub(super) fn is_route_name(name: &str) -> bool {
    has_keyword(name, ROUTE_KEYWORDS)
}

/// Whether the last word of `property_name`, ignoring [`REFERENCE_SUFFIXES`], is a route keyword.
///
/// True for `patrolPath` and `path_id`, and false for `patrolSpeed`.
pub(super) fn is_route_property(property_name: &str) -> bool {
    let snake_case_name = property_name.to_snake_case();
    split_words(&snake_case_name).rfind(|word| !REFERENCE_SUFFIXES.contains(word)).is_some_and(is_route_name)
}

/// Returns the first role in [`ROLE_KEYWORDS`] that has a keyword in `name`.
pub(super) fn infer_role(name: &str) -> Option<ObjectRole> {
    let (role, _) = ROLE_KEYWORDS.into_iter().find(|(_, keywords)| has_keyword(name, keywords))?;
    Some(role)
}

/// Whether any word of `name` is in `keywords`, ignoring letter case, digits and a plural `s`.
fn has_keyword(name: &str, keywords: &[&str]) -> bool {
    split_words(&name.to_snake_case()).any(|word| {
        keywords.contains(&word)
            || word.strip_suffix('s').is_some_and(|singular| keywords.contains(&singular))
    })
}

/// Iterates over the runs of letters in `text`.
fn split_words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|character: char| !character.is_alphabetic()).filter(|word| !word.is_empty())
}
