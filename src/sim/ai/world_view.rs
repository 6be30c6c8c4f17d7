//! The read-only view of the match that strategies receive.

use std::sync::Arc;

use crate::{
    map::{CELL, Cell, Direction, Directions, Goals, Grid, Map, Point, Sight, Team, Viewpoint},
    pathfinding::{Arrivals, DangerModel, Field},
    platform::CancellationToken,
    sim::{
        Bot, DangerMap, MatchStatus, Perception, Roster, Sighting, Terrain, bot_iteration::should_parallelize,
    },
};

/// How far the id of an imagined bot may exceed the known ids. It allows for a hidden bot on every cell.
const MAX_IMAGINED_ID_GAP: usize = 1 << 24;

/// Everything that a strategy may know. It contains no bot's intent, memory or random numbers.
///
/// An opponent that the team does not detect is absent from [`WorldView::bots`]. The distance fields
/// and the danger map are derived from that list, so they cannot reveal the opponent.
#[derive(Clone)]
pub struct WorldView {
    terrain: Terrain,
    roster: Roster,
    danger: DangerMap,
    goals: Goals,
    perception: Perception,
    /// The team to whose knowledge the view is restricted, or `None` for the full view.
    viewer: Option<Team>,
    team_sizes: [usize; 2],
    tick: u64,
    pub(crate) seed: u64,
    pub(crate) cancellation: Option<CancellationToken>,
    /// Whether a strategy's work may run on other threads.
    pub(crate) allows_parallelism: bool,
}

impl WorldView {
    #[inline]
    pub(in crate::sim) fn new(
        terrain: &Terrain,
        roster: Roster,
        danger: DangerMap,
        goals: &Goals,
        perception: &Perception,
        status: &MatchStatus,
    ) -> Self {
        Self {
            terrain: terrain.clone(),
            team_sizes: Team::BOTH.map(|team| roster.team(team).len()),
            roster,
            danger,
            goals: goals.clone(),
            perception: perception.clone(),
            viewer: None,
            tick: status.tick,
            seed: status.seed,
            cancellation: None,
            allows_parallelism: true,
        }
    }

    /// This view, restricted to what `team` detects. `None` if the team's sight is unlimited.
    pub fn of_team(&self, team: Team) -> Option<Self> {
        self.restrict_to_team(team, None)
    }

    /// [`WorldView::of_team`], reusing the allocations of `previous_view`.
    #[inline]
    pub(super) fn restrict_to_team(&self, team: Team, previous_view: Option<Self>) -> Option<Self> {
        let sightings = self.get_limited_sightings(team)?;
        let detected_opponents =
            sightings.iter().filter(|sighting| sighting.tick == self.tick).map(|sighting| sighting.bot);
        Some(Self { viewer: Some(team), ..self.imagine(team, detected_opponents, previous_view) })
    }

    /// A hypothetical view in which the opponents of `team` are replaced by `opponents`, such as
    /// predicted positions. Their ids must be distinct. Pass an earlier result as `previous_view` to
    /// reuse its allocations.
    ///
    /// # Panics
    ///
    /// If an id exceeds the ids in this view by over 2²⁴, since the view has a table that is indexed by id.
    /// In a strategy, the panic fails the match.
    pub fn imagine(
        &self,
        team: Team,
        opponents: impl Iterator<Item = Bot> + Clone,
        previous_view: Option<Self>,
    ) -> Self {
        let (mut roster, mut danger) = previous_view.map_or_default(|view| (view.roster, view.danger));
        let opponents = opponents.filter(move |bot| bot.team != team && self.map().fits(bot.position));
        let id_limit = self.roster.get_id_limit() + MAX_IMAGINED_ID_GAP;
        if let Some(bot) = opponents.clone().find(|bot| bot.id.index() >= id_limit) {
            panic!("`imagine` got an opponent with id {}, but ids must be below {id_limit}", bot.id.0);
        }
        roster
            .replace_bots(self.roster.team(team).iter().copied().chain(opponents), self.roster.just_caught());
        danger.reset(self.danger.model);
        Self { roster, danger, ..self.clone() }
    }

    /// Whether `team` can fail to detect an opponent.
    #[inline]
    pub fn has_limited_sight(&self, team: Team) -> bool {
        self.get_limited_sightings(team).is_some()
    }

    /// The sightings of `team`, if its sight is limited. `None` in the opponents' view, so that a team
    /// cannot learn which of its bots have been detected.
    #[inline]
    fn get_limited_sightings(&self, team: Team) -> Option<&[Sighting]> {
        if self.viewer == Some(team.opponent()) {
            return None;
        }
        self.perception.sightings(team)
    }

    /// The last sighting by `team` of each living opponent that the team has ever detected, sorted by id.
    pub fn sightings(&self, team: Team) -> impl Iterator<Item = Sighting> + Clone {
        // Exactly one of the two slices is used, so that both cases have the same iterator type.
        let (recorded_sightings, visible_opponents): (&[Sighting], &[Bot]) =
            match self.get_limited_sightings(team) {
                Some(sightings) => (sightings, &[]),
                None => (&[], self.roster.team(team.opponent())),
            };
        recorded_sightings.iter().copied().chain(visible_opponents.iter().map(|bot| self.sighting_of(bot)))
    }

    /// A sighting of `bot` on the current tick.
    pub fn sighting_of(&self, bot: &Bot) -> Sighting {
        Sighting { bot: *bot, sight: self.find_sight(bot).unwrap_or_default(), tick: self.tick }
    }

    /// The position, heading and sight of `bot`, which determine what the bot can detect.
    pub fn viewpoint(&self, bot: &Bot) -> Viewpoint {
        self.sighting_of(bot).viewpoint()
    }

    fn find_sight(&self, bot: &Bot) -> Option<Sight> {
        let viewer = bot.team.opponent();
        if self.viewer == Some(viewer) {
            Some(self.perception.find_last_sighting(viewer, bot.id)?.sight)
        } else {
            Some(self.perception.find_member(bot)?.sight)
        }
    }

    /// The patrol waypoints of the teammate `bot`, in order. An edit may have turned some into walls.
    pub fn patrol_of(&self, bot: &Bot) -> &[Cell] {
        if self.viewer != Some(bot.team.opponent())
            && let Some(member) = self.perception.find_member(bot)
            && let Some(patrol) = &member.patrol
        {
            return patrol;
        }
        &[]
    }

    /// The number of living bots in `team`, including undetected bots.
    pub fn team_size(&self, team: Team) -> usize {
        self.team_sizes[team]
    }

    /// The exits, and the remaining loot.
    pub fn goals(&self) -> &Goals {
        &self.goals
    }

    /// The walls and floor.
    #[inline]
    pub fn map(&self) -> &Map {
        &self.terrain
    }

    /// The map as an `Arc`, which a strategy can clone and keep.
    pub fn shared_map(&self) -> &Arc<Map> {
        &self.terrain
    }

    /// The team's own living bots, and the opponents that the team detects.
    #[inline]
    pub fn bots(&self) -> &Roster {
        &self.roster
    }

    /// The number of ticks that have been played.
    #[inline]
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The directions in which no wall blocks `bot`.
    #[inline]
    pub fn open(&self, bot: &Bot) -> Directions {
        self.map().open(bot.position)
    }

    /// The opponent with the smallest Euclidean distance to `bot`. On a tie, the highest id wins.
    #[inline]
    pub fn nearest_opponent(&self, bot: &Bot) -> Option<&Bot> {
        self.roster.nearest::<1>(bot.team.opponent(), bot.position).next()
    }

    /// The BFS distance field whose sources are the bots of `team`, indexed as in [`Roster::team`].
    /// It is computed at most once per tick, and shared by all callers.
    pub fn field_from(&self, team: Team) -> &Field {
        self.roster.get_distance_field(self.map(), team)
    }

    /// The earliest arrival time of `team` at each cell, at each bot's own speed. It is computed at most
    /// once per tick, and shared by all callers.
    pub fn arrivals(&self, team: Team) -> &Arrivals {
        self.roster.get_arrival_times(self.map(), team)
    }

    /// Fork-join for two tasks that each search the map. They run in parallel if the map is large enough.
    pub fn side_by_side(&self, first_task: impl FnOnce() + Send, second_task: impl FnOnce() + Send) {
        if self.allows_parallelism && should_parallelize(self.map().floor_cells()) {
            rayon::join(first_task, second_task);
        } else {
            first_task();
            second_task();
        }
    }

    /// The falloff model of the danger map.
    #[inline]
    pub fn danger_model(&self) -> DangerModel {
        self.danger.model
    }

    /// The danger at each cell's centre.
    #[inline]
    pub fn danger(&self) -> &Grid<u32> {
        let attacker_positions = || self.roster.team(Team::Attacker).iter().map(|bot| bot.position);
        self.danger.get_or_compute(attacker_positions, &self.terrain)
    }

    /// The danger at the position of `bot` after one tick in the open `direction`, multiplied by the
    /// area of a cell in points (144).
    ///
    /// [`DangerModel::Smooth`] interpolates bilinearly between the cells that the bot covers. The other
    /// models sample the cell at the middle of the bot's leading edge.
    #[inline]
    pub fn danger_ahead(&self, bot: &Bot, direction: Direction) -> u64 {
        let danger = self.danger();
        let next_position = bot.after(direction);
        if self.danger_model() == DangerModel::Smooth {
            return next_position
                .covered()
                .map(|cell| u64::from(danger[cell]) * compute_overlap_area(next_position, cell))
                .sum();
        }

        // An edge that lies on a cell border belongs to the cell that the bot is in.
        let edge_offset = match direction {
            Direction::Left | Direction::Up => CELL / 2,
            Direction::Right | Direction::Down => CELL / 2 - 1,
        };
        let leading_cell = next_position.moved(direction, edge_offset).cell();
        u64::from(danger[leading_cell]) * (CELL * CELL) as u64
    }
}

/// The area of `cell` that a bot at `position` covers, in square points. The two must overlap.
#[inline]
fn compute_overlap_area(position: Point, cell: Cell) -> u64 {
    let centre = cell.centre();
    let width = CELL as u32 - position.x.abs_diff(centre.x);
    let height = CELL as u32 - position.y.abs_diff(centre.y);
    u64::from(width) * u64::from(height)
}
