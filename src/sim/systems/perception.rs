//! Perception: the opponents that each team detects, and where it last detected them.

use std::sync::Arc;

use bevy::{ecs::query::QueryItem, prelude::*};
use tracing::debug_span;

use crate::{
    map::{Map, Sight, Team, Viewpoint, detect_targets},
    sim::{Bot, BotData, BotId, IsBot, MatchStatus, Metrics, Patrol, Terrain},
};

/// Each team records the opponents that any of its members sees or hears.
pub(in crate::sim) fn update_perception(
    bots: Query<TeamMemberData, IsBot>,
    terrain: Res<Terrain>,
    status: Res<MatchStatus>,
    mut perception: ResMut<Perception>,
    mut metrics: ResMut<Metrics>,
) {
    let _span = debug_span!("update_perception").entered();
    let current = perception.compute_next(&terrain, status.tick, bots.iter().map(TeamMember::from_query));
    record_detections(&perception, &current, status.tick, &mut metrics);
    *perception = current;
}

/// Counts the defenders that the attackers newly detect on `tick`, and those that they do not detect.
fn record_detections(previous: &Perception, current: &Perception, tick: u64, metrics: &mut Metrics) {
    let Some(sightings) = current.sightings(Team::Attacker) else {
        return;
    };
    let mut undetected_count = current.get_members(Team::Defender).len() as u64;
    let detection_count = metrics.detection_count.get_or_insert(0);
    for sighting in sightings {
        if sighting.tick != tick {
            continue;
        }
        undetected_count -= 1;
        let previous_sighting = previous.find_last_sighting(Team::Attacker, sighting.bot.id);
        let was_detected = previous_sighting.is_some_and(|previous| previous.tick + 1 >= tick);
        if !was_detected {
            *detection_count += 1;
        }
    }
    metrics.undetected_ticks += undetected_count;
}

/// The state of a bot on the tick when it was last detected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sighting {
    /// The bot's id, position and other components.
    pub bot: Bot,
    /// The bot's sight range and cone.
    pub sight: Sight,
    /// The number of ticks that had been played.
    pub tick: u64,
}

impl Sighting {
    /// The bot's position, heading and sight at that time.
    pub fn viewpoint(&self) -> Viewpoint {
        Viewpoint { position: self.bot.position, heading: self.bot.heading, sight: self.sight }
    }
}

/// Each team's sightings of its opponents, and the sight and patrol of its own members. Cloning it is cheap.
#[derive(Resource, Clone, Default)]
pub struct Perception(Option<Arc<[TeamKnowledge; 2]>>);

struct TeamKnowledge {
    /// Sorted by id.
    members: Vec<TeamMember>,
    /// See [`Perception::sightings`].
    sightings: Option<Vec<Sighting>>,
}

/// A bot with the components that only its own team can read.
#[derive(Clone)]
pub(in crate::sim) struct TeamMember {
    pub(in crate::sim) bot: Bot,
    pub(in crate::sim) sight: Sight,
    pub(in crate::sim) patrol: Option<Patrol>,
}

/// The query data from which a [`TeamMember`] is built.
pub(in crate::sim) type TeamMemberData = (BotData, Option<&'static Sight>, Option<&'static Patrol>);

impl TeamMember {
    pub(in crate::sim) fn from_query((bot, sight, patrol): QueryItem<TeamMemberData>) -> Self {
        Self { bot: Bot::of(bot), sight: sight.copied().unwrap_or_default(), patrol: patrol.cloned() }
    }

    fn to_sighting(&self, tick: u64) -> Sighting {
        Sighting { bot: self.bot, sight: self.sight, tick }
    }
}

impl Perception {
    /// The last sighting of each living opponent that `team` has ever detected, sorted by id.
    /// `None` if the team sees everything, which is the case if any member has unlimited sight.
    #[inline]
    pub fn sightings(&self, team: Team) -> Option<&[Sighting]> {
        self.0.as_ref()?[team].sightings.as_deref()
    }

    fn get_members(&self, team: Team) -> &[TeamMember] {
        match &self.0 {
            Some(teams) => &teams[team].members,
            None => &[],
        }
    }

    pub(in crate::sim) fn find_member(&self, bot: &Bot) -> Option<&TeamMember> {
        let members = self.get_members(bot.team);
        let index = members.binary_search_by_key(&bot.id, |member| member.bot.id).ok()?;
        Some(&members[index])
    }

    pub(in crate::sim) fn find_last_sighting(&self, team: Team, opponent: BotId) -> Option<&Sighting> {
        let sightings = self.sightings(team)?;
        let index = sightings.binary_search_by_key(&opponent, |sighting| sighting.bot.id).ok()?;
        Some(&sightings[index])
    }

    /// The perception after `bots` have detected each other on `tick`.
    pub(in crate::sim) fn compute_next(
        &self,
        map: &Map,
        tick: u64,
        bots: impl Iterator<Item = TeamMember>,
    ) -> Self {
        let mut attackers = Vec::new();
        let mut defenders = Vec::new();
        for member in bots {
            match member.bot.team {
                Team::Attacker => attackers.push(member),
                Team::Defender => defenders.push(member),
            }
        }
        attackers.sort_by_key(|member| member.bot.id);
        defenders.sort_by_key(|member| member.bot.id);

        let attacker_sightings = self.compute_sightings(&attackers, &defenders, map, tick);
        let defender_sightings = self.compute_sightings(&defenders, &attackers, map, tick);
        Self(Some(Arc::new([
            TeamKnowledge { members: attackers, sightings: attacker_sightings },
            TeamKnowledge { members: defenders, sightings: defender_sightings },
        ])))
    }

    /// A new sighting of each of `opponents` that `members` detect, and the last sighting of each other
    /// opponent that has one. `None` if `members` is empty, or one of them has unlimited sight.
    fn compute_sightings(
        &self,
        members: &[TeamMember],
        opponents: &[TeamMember],
        map: &Map,
        tick: u64,
    ) -> Option<Vec<Sighting>> {
        let team = members.first()?.bot.team;
        if !members.iter().all(|member| member.sight.is_limited()) {
            return None;
        }

        let viewpoints = members.iter().map(|member| member.to_sighting(tick).viewpoint());
        let detections =
            detect_targets(map, viewpoints, opponents.iter().map(|opponent| opponent.bot.position));
        let mut sightings = Vec::new();
        for (opponent, is_detected) in opponents.iter().zip(detections) {
            if is_detected {
                sightings.push(opponent.to_sighting(tick));
            } else if let Some(&last_sighting) = self.find_last_sighting(team, opponent.bot.id) {
                sightings.push(last_sighting);
            }
        }
        Some(sightings)
    }

    pub(in crate::sim) fn heap_bytes(&self) -> usize {
        let mut byte_count = 0;
        for team in Team::BOTH {
            byte_count += size_of_val(self.get_members(team)) + self.sightings(team).map_or(0, size_of_val);
        }
        byte_count
    }
}
