//! The frame model: how each bot and goal looks on one tick, independently of the renderer.
//!
//! The exports read a whole [`Frame`]. The window runs its own queries, because it interpolates and culls the
//! bots, and passes their components to the same [`Appearances`]. Neither type allocates per bot.

use bevy::prelude::*;
use fnv::FnvHashMap;

use super::palette::{self, Rgb};
use crate::{
    map::{Direction, Goal, Goals, Map, Sight, Team},
    sim::{ActiveStrategies, Alertness, Badge, Bot, BotId, Colour, GoalsLeft, Roster, Simulation},
};

/// If there are more vision cones than this, they would obscure the map, so none is drawn.
pub(crate) const MAX_CONE_COUNT: usize = 300;

/// If a map has more loot than this, the loot is drawn as pellets instead of gems.
const MAX_GEM_COUNT: usize = 40;

/// Resolves each bot's colour and label from its components and its strategy's memory.
pub(crate) struct Appearances<'w> {
    strategies: &'w ActiveStrategies,
    badges: FnvHashMap<BotId, &'w Badge>,
}

impl<'w> Appearances<'w> {
    pub(crate) fn new(strategies: &'w ActiveStrategies) -> Self {
        Self { strategies, badges: strategies.badges().collect() }
    }

    /// Returns the colour that replaces the team's: that of the bot's badge, or else `colour_component`.
    #[inline]
    pub(crate) fn find_custom_colour(&self, id: BotId, colour_component: Option<Colour>) -> Option<Colour> {
        self.badges.get(&id).and_then(|badge| badge.colour).or(colour_component)
    }

    /// Returns the label of the bot's badge, unless the label is empty.
    pub(crate) fn find_label(&self, id: BotId) -> Option<&'w str> {
        let label = self.badges.get(&id)?.label.as_str();
        (!label.is_empty()).then_some(label)
    }

    /// The ids of the bots that have a label, sorted by strategy and then by id.
    #[cfg(feature = "gui")]
    pub(crate) fn labelled_ids(&self) -> impl Iterator<Item = BotId> {
        self.strategies.badges().filter(|(_, badge)| !badge.label.is_empty()).map(|(id, _)| id)
    }
}

/// The field of view of a bot with limited sight.
#[derive(Clone, Copy)]
pub(crate) struct VisionCone {
    pub(crate) sight: Sight,
    pub(crate) alertness: Alertness,
    team: Team,
}

impl VisionCone {
    /// Returns the vision cone of the bot `id`, or `None` if `sight` is unlimited.
    pub(crate) fn new(id: BotId, team: Team, sight: Sight, strategies: &ActiveStrategies) -> Option<Self> {
        if !sight.is_limited() {
            return None;
        }
        Some(Self { sight, team, alertness: strategies.get_alertness(id).unwrap_or_default() })
    }

    pub(crate) fn colour(&self) -> Rgb {
        palette::get_alertness_colour(self.team, self.alertness)
    }

    /// Casts at most `max_ray_count` rays, and at most two per degree, and returns their end points in order.
    /// `origin` and the end points are in cells, with y pointing down.
    pub(crate) fn cast_rays(
        self,
        map: &Map,
        origin: Vec2,
        heading: Direction,
        max_ray_count: usize,
    ) -> impl Iterator<Item = Vec2> {
        let ray_count = max_ray_count.min(2 * self.sight.cone.degrees() as usize);
        map.cast_vision_cone(origin, to_unit_vector(heading), self.sight, ray_count)
    }
}

/// The living bots of the current frame, which the window caches for lookups by id and by team.
#[cfg(feature = "gui")]
#[derive(Resource, Default, Deref)]
pub(crate) struct FrameBots(Roster);

/// Refills [`FrameBots`] from the bots' components, reusing its buffers.
#[cfg(feature = "gui")]
pub(crate) fn update_frame_bots(
    bots: Query<crate::sim::BotData, crate::sim::IsBot>,
    mut frame_bots: ResMut<FrameBots>,
) {
    frame_bots.0.replace_bots(bots.iter().map(Bot::of), &[]);
}

/// The living bots of a world, with their appearances.
pub(super) struct Frame<'w> {
    roster: Roster,
    appearances: Appearances<'w>,
    colours: FnvHashMap<BotId, Colour>,
    sights: FnvHashMap<BotId, Sight>,
}

/// One bot of a [`Frame`].
pub(super) struct BotSprite<'w> {
    pub(super) bot: Bot,
    pub(super) colour: Rgb,
    pub(super) label: Option<&'w str>,
    /// Always `None` for a defender.
    pub(super) cone: Option<VisionCone>,
}

impl<'w> Frame<'w> {
    pub(super) fn from_world(world: &'w World) -> Self {
        Self {
            roster: world.roster(),
            appearances: Appearances::new(world.resource()),
            colours: collect_components(world),
            sights: collect_components(world),
        }
    }

    pub(super) fn roster(&self) -> &Roster {
        &self.roster
    }

    /// The sprites of the attackers and then the defenders, each sorted by id.
    pub(super) fn sprites(&self) -> impl DoubleEndedIterator<Item = BotSprite<'w>> {
        self.roster.all().iter().map(|&bot| self.build_sprite(bot))
    }

    fn build_sprite(&self, bot: Bot) -> BotSprite<'w> {
        let custom_colour = self.appearances.find_custom_colour(bot.id, self.colours.get(&bot.id).copied());
        let shows_cone = bot.team == Team::Attacker && self.roster.team(bot.team).len() <= MAX_CONE_COUNT;
        let cone = match self.sights.get(&bot.id) {
            Some(&sight) if shows_cone => {
                VisionCone::new(bot.id, bot.team, sight, self.appearances.strategies)
            }
            _ => None,
        };
        BotSprite {
            bot,
            colour: palette::get_bot_colour(bot.team, custom_colour),
            label: self.appearances.find_label(bot.id),
            cone,
        }
    }
}

/// A defender that has been caught or has escaped.
#[derive(Clone, Copy)]
pub(super) struct Removal {
    pub(super) bot: Bot,
    pub(super) is_capture: bool,
}

impl Removal {
    /// The removals of the last tick that the bots of `roster` played.
    pub(super) fn list_from_roster(roster: &Roster) -> impl Iterator<Item = Self> {
        let escapes = roster.just_escaped().iter().map(|&bot| Self { bot, is_capture: false });
        escapes.chain(roster.just_caught().iter().map(|&bot| Self { bot, is_capture: true }))
    }
}

/// Copies the component `C` of every bot that has the component.
fn collect_components<C: Component + Copy>(world: &World) -> FnvHashMap<BotId, C> {
    let Some(mut query) = world.try_query::<(&BotId, &C)>() else {
        return FnvHashMap::default();
    };
    query.iter(world).map(|(&id, &component)| (id, component)).collect()
}

/// How a goal is drawn. The discriminants are the tile codes in `assets/art/tiles.wesl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GoalShape {
    Gem = 1,
    Pellet = 2,
    ClosedExit = 3,
    OpenExit = 4,
}

impl GoalShape {
    pub(crate) fn new(goal: Goal, goals: &GoalsLeft) -> Self {
        match goal {
            Goal::Loot if has_pellets(goals.at_start()) => Self::Pellet,
            Goal::Loot => Self::Gem,
            Goal::Exit if goals.wanted() == Goal::Exit => Self::OpenExit,
            Goal::Exit => Self::ClosedExit,
        }
    }
}

/// Whether the loot of `goals` is drawn as pellets.
pub(super) fn has_pellets(goals: &Goals) -> bool {
    goals.loot().len() > MAX_GEM_COUNT
}

/// Returns the minimum radius of a bot, in pixels. The radius shrinks as `bot_count` grows, so that a few bots
/// on a large map are visible, and many bots do not cover the map.
pub(crate) fn compute_min_bot_radius(bot_count: usize) -> f32 {
    (150.0 / (bot_count as f32).sqrt()).clamp(0.9, 4.0)
}

/// Converts `direction` to a vector of length 1, with y pointing down.
pub(crate) fn to_unit_vector(direction: Direction) -> Vec2 {
    let (dx, dy) = direction.delta();
    Vec2::new(dx as f32, dy as f32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prelude::{Match, MatchOptions, Registry, Scenario, SightRange};

    const LIMITED_RANGE: SightRange = SightRange::Cells(3);

    /// Starts a match in which both teams have limited sight.
    fn start_match(map: &str) -> Match {
        let options =
            MatchOptions { attackers: Some("null".into()), defenders: Some("null".into()), ..default() };
        let mut scenario = Scenario::parse(map).unwrap().with(&options);
        for team in &mut scenario.teams {
            team.sight.range = LIMITED_RANGE;
        }
        Match::new(scenario.setup(&Registry::builtin()).unwrap())
    }

    #[test]
    fn only_attackers_have_cones() {
        let game = start_match("A....D");
        let frame = Frame::from_world(&game);
        let ranges: Vec<_> = frame.sprites().map(|sprite| sprite.cone.map(|cone| cone.sight.range)).collect();
        assert_eq!(ranges, [Some(LIMITED_RANGE), None]);
    }

    #[test]
    fn cones_are_omitted_above_the_limit() {
        let count_cones = |attacker_count: usize| {
            let game = start_match(&format!("{}..D", "A".repeat(attacker_count)));
            Frame::from_world(&game).sprites().filter_map(|sprite| sprite.cone).count()
        };
        assert_eq!(count_cones(MAX_CONE_COUNT), MAX_CONE_COUNT);
        assert_eq!(count_cones(MAX_CONE_COUNT + 1), 0);
    }

    #[test]
    fn badge_colour_overrides_colour_component() {
        let game = start_match("A....D");
        let coloured_badge = Badge { colour: Some(Colour::Red), label: String::new() };
        let labelled_badge = Badge { colour: None, label: "scout".to_owned() };
        let mut appearances = Appearances::new(game.resource());
        appearances.badges.extend([(BotId(0), &coloured_badge), (BotId(1), &labelled_badge)]);

        assert_eq!(appearances.find_custom_colour(BotId(0), Some(Colour::Pink)), Some(Colour::Red));
        assert_eq!(appearances.find_custom_colour(BotId(1), Some(Colour::Pink)), Some(Colour::Pink));
        assert_eq!(appearances.find_custom_colour(BotId(1), None), None);
    }
}
