//! Records a match for the HTML player in `assets/web/player.js`.

use std::{collections::BTreeMap, io::Write, sync::Arc};

use base64::{Engine, engine::general_purpose::STANDARD};
use bevy::prelude::World;
use flate2::{Compression, write::GzEncoder};
use maud::{Html, html};
use serde_json::{Value, json};

use super::{
    frame::{Frame, has_pellets},
    html::PageKind,
    palette::{self, to_css},
    replay_track::{RemovalReason, Track},
};
use crate::{
    map::{Cell, Goals, Map, Team},
    scenario::shorten_strategy_name,
    sim::{
        ActiveStrategies, BotId, GoalsLeft, Intent, MatchStatus, Outcome, Registry, Roster, Simulation,
        TICKS_PER_SECOND, Terrain, WorldState,
    },
    solver::{BotPositions, Mistake, MistakeDetector, Solution},
};

/// Explanations are recorded for at most this number of bots per team: those with the lowest ids.
const MAX_EXPLAINED_BOTS_PER_TEAM: usize = 16;
const MAX_MISTAKE_COUNT: usize = 300;

/// Explanations are skipped while their total size exceeds this budget plus [`EXPLANATION_BYTES_PER_TICK`] for
/// each recorded tick.
const INITIAL_EXPLANATION_BYTES: usize = 200_000;
const EXPLANATION_BYTES_PER_TICK: usize = 250;

/// Explaining one move can run a BFS over the whole map. Explanations are sampled at the interval that limits
/// the mean number of cells visited per tick to this budget.
const BFS_CELLS_PER_TICK: usize = 50_000;

/// A recording of a match, which can be exported as an HTML page.
pub struct Replay {
    title: String,
    /// The map, the initial goals and the colours, as JSON.
    map_json: Value,
    tracks: BTreeMap<BotId, Track>,
    remaining_goals: Goals,
    /// The cell of each item of loot that was taken, and the tick on which it was taken.
    taken_loot: Vec<(Cell, u64)>,
    tick_count: u64,
    remaining_move_count: usize,
    explanation_byte_count: usize,
    last_explained_tick: u64,
    /// The ticks on which explanations were recorded, delta-encoded.
    explained_tick_deltas: Vec<u64>,
    outcome_text: String,
    analysis: Option<MoveAnalysis>,
}

/// Compares each recorded move with the solver's optimal move.
struct MoveAnalysis {
    solution: Arc<Solution>,
    previous_positions: BotPositions,
    detector: MistakeDetector,
}

impl Replay {
    /// The maximum number of bots in a replay.
    pub const MAX_BOT_COUNT: usize = 10_000;

    /// The maximum number of moves, summed over all bots. Recording stops at this limit.
    pub const MAX_MOVE_COUNT: usize = 5_000_000;

    /// Starts a recording at the current state of `world`. From then on, only the simulation's rules may change
    /// the map and the bots.
    ///
    /// # Errors
    /// Fails if the match has more than [`Self::MAX_BOT_COUNT`] bots.
    pub fn starting_from(world: &World, title: &str) -> Result<Self, String> {
        let frame = Frame::from_world(world);
        let bot_count = frame.roster().all().len();
        if bot_count > Self::MAX_BOT_COUNT {
            return Err(format!(
                "a replay holds at most {} bots, and this match has {bot_count}",
                Self::MAX_BOT_COUNT
            ));
        }
        let goals = Goals::clone(world.resource::<GoalsLeft>());
        let mut replay = Self {
            title: title.to_owned(),
            map_json: encode_map(world.resource::<Terrain>(), &goals),
            tracks: create_tracks(frame.roster(), world.resource()),
            remaining_goals: goals,
            taken_loot: Vec::new(),
            tick_count: 0,
            remaining_move_count: Self::MAX_MOVE_COUNT,
            explanation_byte_count: 0,
            last_explained_tick: 0,
            explained_tick_deltas: Vec::new(),
            outcome_text: describe_outcome(world),
            analysis: None,
        };
        replay.record_appearances(&frame);
        replay.record_explanations(world);
        Ok(replay)
    }

    /// Stops the recording after `max_move_count` moves instead of [`Self::MAX_MOVE_COUNT`].
    pub(crate) fn with_max_move_count(self, max_move_count: usize) -> Self {
        Self { remaining_move_count: max_move_count, ..self }
    }

    /// Enables mistake detection if `solution` is `Some`. The solution must be for this match's map and
    /// speeds. Call this method before [`Self::record`].
    pub fn with_solution(self, solution: Option<Arc<Solution>>) -> Self {
        let analysis = solution.zip(self.find_bot_positions()).map(|(solution, previous_positions)| {
            MoveAnalysis { solution, previous_positions, detector: MistakeDetector::default() }
        });
        Self { analysis, ..self }
    }

    /// Returns the positions of the first and last attackers and the first defender.
    fn find_bot_positions(&self) -> Option<BotPositions> {
        let first_attacker = self.iter_team_tracks(Team::Attacker).next()?;
        let last_attacker = self.iter_team_tracks(Team::Attacker).next_back()?;
        let defender = self.iter_team_tracks(Team::Defender).next()?;
        Some(BotPositions::new([first_attacker.position, last_attacker.position], defender.position))
    }

    fn iter_team_tracks(&self, team: Team) -> impl DoubleEndedIterator<Item = &Track> {
        self.tracks.values().filter(move |track| track.team == team)
    }

    /// Whether the limit on moves has been reached, after which [`Self::record`] adds no ticks.
    pub fn is_full(&self) -> bool {
        self.remaining_move_count == 0
    }

    /// Records the tick that `world` has just played.
    pub fn record(&mut self, world: &World) {
        if world.resource::<MatchStatus>().failure.is_some() {
            self.outcome_text = describe_outcome(world);
            return;
        }
        if self.is_full() {
            return;
        }
        self.tick_count += 1;
        self.outcome_text = describe_outcome(world);

        let frame = Frame::from_world(world);
        self.record_moves(frame.roster());
        self.detect_mistakes(frame.roster());
        self.record_taken_loot(world.resource::<GoalsLeft>());
        self.record_appearances(&frame);
        self.record_explanations(world);
    }

    fn record_moves(&mut self, roster: &Roster) {
        let groups = [
            (roster.all(), None),
            (roster.just_caught(), Some(RemovalReason::Caught)),
            (roster.just_escaped(), Some(RemovalReason::Escaped)),
        ];
        for (bots, removal_reason) in groups {
            for bot in bots {
                if let Some(track) = self.tracks.get_mut(&bot.id) {
                    track.record_move(bot, removal_reason);
                }
            }
        }
        self.remaining_move_count = self.remaining_move_count.saturating_sub(roster.all().len().max(1));
    }

    fn detect_mistakes(&mut self, roster: &Roster) {
        if let Some(analysis) = &mut self.analysis
            && let Some(positions) = BotPositions::from_roster(roster)
        {
            let decision_tick = self.tick_count - 1;
            analysis.detector.record_tick(
                &analysis.solution,
                decision_tick,
                &analysis.previous_positions,
                &positions,
            );
            analysis.previous_positions = positions;
        }
    }

    fn record_taken_loot(&mut self, goals: &Goals) {
        if goals.loot().len() == self.remaining_goals.loot().len() {
            return;
        }
        for &cell in self.remaining_goals.loot() {
            if goals.at(cell).is_none() {
                self.taken_loot.push((cell, self.tick_count));
            }
        }
        self.remaining_goals = goals.clone();
    }

    fn record_appearances(&mut self, frame: &Frame) {
        for sprite in frame.sprites() {
            if let Some(track) = self.tracks.get_mut(&sprite.bot.id) {
                track.record_appearance(self.tick_count, &sprite);
            }
        }
    }

    /// Records the explanations of the bots' next moves, if the budgets allow it on this tick.
    fn record_explanations(&mut self, world: &World) {
        if !self.is_explanation_due(world) {
            return;
        }
        let id_ranges = Team::BOTH.map(|team| {
            let last_track = self.iter_team_tracks(team).rfind(|track| track.needs_explanation())?;
            Some(BotId(0)..=BotId(last_track.id))
        });
        let view = WorldState::from_world(world).to_view();
        let strategies = world.resource::<ActiveStrategies>();
        for (id, explanation) in strategies.explain_decisions(id_ranges, &view, world.resource(), false) {
            if let Some(track) = self.tracks.get_mut(&id) {
                self.explanation_byte_count += track.record_explanation(self.tick_count, &explanation);
            }
        }
        self.explained_tick_deltas.push(self.tick_count - self.last_explained_tick);
        self.last_explained_tick = self.tick_count;
    }

    fn is_explanation_due(&self, world: &World) -> bool {
        let explained_bot_count = self.tracks.values().filter(|track| track.needs_explanation()).count();
        let bfs_cell_count = explained_bot_count * world.resource::<Terrain>().floor_cells();
        let interval = bfs_cell_count.div_ceil(BFS_CELLS_PER_TICK).max(1);
        let byte_budget = INITIAL_EXPLANATION_BYTES + EXPLANATION_BYTES_PER_TICK * self.tick_count as usize;
        self.explanation_byte_count < byte_budget
            && self.tick_count.is_multiple_of(interval as u64)
            && world.outcome().is_none()
    }

    /// Renders the player element, for the body of [`PageKind::render_page`]. The recording is stored in an
    /// attribute as gzipped JSON in Base64, so no name or explanation can be parsed as markup.
    pub(crate) fn render_player(&self) -> Html {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        let compressed = encoder
            .write_all(self.to_json().to_string().as_bytes())
            .and_then(|()| encoder.finish())
            .expect("writing to a Vec cannot fail");
        html! {
            figure.replay data-match=(STANDARD.encode(compressed)) {
                figcaption { b { (self.title) } " " (self.outcome_text) }
                noscript { "The replay needs JavaScript." }
            }
        }
    }

    /// Renders a self-contained HTML page that plays the recording.
    pub fn to_html(&self) -> String {
        let body = html! { h1 { span.attacker { "chase" } span.defender { "lab" } " replay" } (self.render_player()) };
        PageKind::Replay.render_page(&self.title, body)
    }

    fn to_json(&self) -> Value {
        let mistakes: Option<Value> = self.analysis.as_ref().map(|analysis| {
            let mistakes = analysis.detector.mistakes.iter().take(MAX_MISTAKE_COUNT);
            mistakes.map(|mistake| self.encode_mistake(mistake)).collect()
        });
        let taken_loot: Value =
            self.taken_loot.iter().map(|(cell, tick)| json!([cell.x, cell.y, tick])).collect();
        json!({
            "mistakes": mistakes,
            "map": self.map_json,
            "bots": self.tracks.values().collect::<Vec<_>>(),
            "taken": taken_loot,
            "ticks": self.tick_count,
            "noted": self.explained_tick_deltas,
            "ending": self.outcome_text,
        })
    }

    fn encode_mistake(&self, mistake: &Mistake) -> Value {
        let encode_intent = |intent: Intent| intent.map(|direction| direction as u8);
        let (played_intent, _) = mistake.played;
        let (best_intent, _) = mistake.best;
        let bot_id = self.iter_team_tracks(mistake.team).nth(mistake.bot_index).map(|track| track.id);
        json!({
            "tick": mistake.tick,
            "bot": bot_id,
            "text": mistake.to_string(),
            "made": encode_intent(played_intent),
            "best": encode_intent(best_intent),
        })
    }
}

fn create_tracks(roster: &Roster, registry: &Registry) -> BTreeMap<BotId, Track> {
    let mut tracks = BTreeMap::new();
    for team in Team::BOTH {
        for (index, bot) in roster.team(team).iter().enumerate() {
            let strategy = shorten_strategy_name(&registry[bot.kind].name);
            tracks.insert(bot.id, Track::new(bot, strategy, index < MAX_EXPLAINED_BOTS_PER_TEAM));
        }
    }
    tracks
}

fn encode_map(map: &Map, goals: &Goals) -> Value {
    let encode_row =
        |row: &[u8]| row.iter().map(|&tile| if tile == 0 { '#' } else { '.' }).collect::<String>();
    let encode_cells = |cells: &[Cell]| cells.iter().map(|cell| [cell.x, cell.y]).collect::<Vec<_>>();
    json!({
        "rows": map.rows().map(encode_row).collect::<Vec<_>>(),
        "exits": encode_cells(goals.exits()),
        "loot": encode_cells(goals.loot()),
        "has_pellets": has_pellets(goals),
        "ticks_per_second": TICKS_PER_SECOND,
        "colours": {
            "floor": to_css(palette::FLOOR),
            "wall": to_css(palette::WALL),
            "dark": to_css(palette::BACKGROUND),
            "accent": to_css(palette::ACCENT),
            "goals": palette::GOAL_COLOURS.map(to_css),
        },
    })
}

fn describe_outcome(world: &World) -> String {
    let MatchStatus { tick, failure, .. } = world.resource();
    if let Some(failure) = failure {
        return format!("The {}s failed on tick {}.", failure.team, failure.tick);
    }
    match world.outcome() {
        Some(Outcome::Caught) => format!("Every defender was caught, the last on tick {tick}."),
        Some(Outcome::Escaped) => format!("A defender escaped; the match ended on tick {tick}."),
        Some(_) => format!("Time ran out on tick {tick}."),
        None => format!("The replay stops at tick {tick}, before the match's end."),
    }
}
