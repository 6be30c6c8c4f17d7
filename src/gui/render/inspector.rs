//! Computes the cell overlay and the selected bot's explanation.
//!
//! Both are computed from a snapshot, so inspecting cannot change the match, and slow work can run in a
//! background task.

use std::sync::Arc;

use bevy::{
    ecs::{schedule::ScheduleConfigs, system::ScheduleSystem},
    prelude::*,
};

use super::cell_overlay::{
    NamedField, OverlayData, OverlayImage, OverlayLegend, TeamView, to_row_major_index,
};
use crate::{
    export::{frame::FrameBots, legend::OverlayLayer},
    gui::state::{Overlay, Selection, ViewOptions},
    map::{Cell, Grid, Size, Team},
    platform::BackgroundTask,
    sim::{
        BotId, Danger, DangerMap, Explanation, MatchStatus, Registry, Roster, Sighting, Simulation, Snapshot,
        Terrain, WorldView,
    },
    solver::{BotPositions, GameValue, Solution},
    workbench::{Analysis, Comparison, HeatMap, MatchLog, explain_steering},
};

/// If the cell count plus the bot count exceeds this limit, the inspection runs in a background task.
const MAX_SYNCHRONOUS_SIZE: usize = 20_000;

/// The danger map is updated on the main thread for up to this number of attackers, which takes 1 to 2 ms.
const MAX_SYNCHRONOUS_ATTACKER_COUNT: usize = 1000;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Inspection>();
}

pub(super) fn configure_systems() -> ScheduleConfigs<ScheduleSystem> {
    let process_request =
        (update_danger_map.run_if(uses_match_danger_map), take_snapshot.pipe(start_inspection));
    (poll_inspection_task, update_request, process_request.chain().run_if(has_pending_request)).chain()
}

/// The latest overlay and explanation, and the task that computes the next.
#[derive(Resource, Default)]
pub(in crate::gui) struct Inspection {
    request: InspectionRequest,
    /// True on the frame on which `request` changes.
    is_request_pending: bool,
    task: Option<BackgroundTask<InspectionResult>>,
    result: Option<InspectionResult>,
}

/// The cache key of an [`InspectionResult`].
#[derive(Clone, Default, PartialEq)]
struct InspectionRequest {
    tick: u64,
    discontinuity_count: u64,
    selected_bot: Option<BotId>,
    overlay: Option<Overlay>,
    /// `Some` if `overlay` is a heat map that has current data.
    heat_map: Option<SharedHeatMap>,
    is_comparison_stale: bool,
    /// The number of positions in the solution, which changes when a finer solution replaces a coarse solution.
    solved_position_count: Option<u64>,
}

/// A heat map that is compared by identity, which takes constant time.
#[derive(Clone, Deref)]
struct SharedHeatMap(Arc<HeatMap>);

impl PartialEq for SharedHeatMap {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(self, other)
    }
}

impl InspectionRequest {
    /// Returns the selected bot. If no bot is selected, the field overlay uses the first bot.
    fn find_explained_bot(&self, bots: &Roster) -> Option<BotId> {
        if self.selected_bot.is_none() && self.overlay == Some(Overlay::Field) {
            return bots.all().first().map(|bot| bot.id);
        }
        self.selected_bot
    }

    /// Whether the overlay reuses the match's danger map. With too many attackers, the inspection computes a
    /// separate danger map, so that the main thread does not have to.
    fn uses_match_danger_map(&self, bots: &Roster) -> bool {
        self.overlay == Some(Overlay::Danger)
            && bots.team(Team::Attacker).len() <= MAX_SYNCHRONOUS_ATTACKER_COUNT
    }
}

struct InspectionResult {
    request: InspectionRequest,
    overlay_data: OverlayData,
    explanation: Option<Explanation>,
    legend: Option<OverlayLegend>,
    /// Becomes `None` once the indices have been uploaded to the GPU.
    ramp_indices: Option<Vec<u8>>,
}

impl Inspection {
    /// Whether a background task is running.
    pub(in crate::gui) fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    /// The latest explanation, if it is for `bot_id`.
    pub(in crate::gui) fn get_explanation(&self, bot_id: BotId) -> Option<&Explanation> {
        let result = self.result.as_ref()?;
        if result.request.selected_bot == Some(bot_id) { result.explanation.as_ref() } else { None }
    }

    pub(in crate::gui) fn legend(&self) -> Option<&OverlayLegend> {
        self.result.as_ref()?.legend.as_ref()
    }

    fn team_view(&self) -> Option<&TeamView> {
        self.result.as_ref()?.overlay_data.team_view.as_ref()
    }

    /// Whether the overlay shows the view of the team that opposes `team`, and that team does not perceive the bot.
    pub(in crate::gui) fn is_hidden(&self, bot_id: BotId, team: Team) -> bool {
        self.team_view()
            .is_some_and(|observer| observer.team != team && observer.view.bots().get(bot_id).is_none())
    }

    /// The last sighting of each opponent that the overlay's team no longer perceives.
    pub(in crate::gui) fn stale_sightings(&self) -> impl Iterator<Item = Sighting> {
        self.team_view().into_iter().flat_map(|TeamView { team, view }| {
            view.sightings(*team).filter(|sighting| sighting.tick < view.tick())
        })
    }

    /// Formats the overlay's value at `cell`. Returns `None` for a wall, or a cell without a value.
    pub(in crate::gui) fn describe_cell(&self, cell: Cell) -> Option<String> {
        let result = self.result.as_ref()?;
        if !result.overlay_data.view.map().is_floor(cell) {
            return None;
        }
        result.overlay_data.describe_cell(result.request.overlay?, cell)
    }

    /// Computes the colour of each cell and the legend of the current overlay, for export as an image.
    pub(in crate::gui) fn compute_overlay_layer(&self) -> Option<OverlayLayer> {
        let result = self.result.as_ref()?;
        let OverlayImage { legend, ramp_indices } =
            result.overlay_data.render_overlay(result.request.overlay?);
        let tint_by_index: Vec<_> = (0..=u8::MAX).map(|ramp_index| legend.sample_tint(ramp_index)).collect();
        let size = result.overlay_data.map_size();
        let tints = Grid::from_fn(size, |cell| {
            tint_by_index[usize::from(ramp_indices[to_row_major_index(cell, size)])]
        });
        Some(OverlayLayer { tints, ramp: legend.to_tints(), title: legend.title, scale: legend.scale })
    }

    /// Returns the map's size and the overlay's ramp indices, once per result.
    pub(super) fn take_ramp_indices(&mut self) -> Option<(Size, Vec<u8>)> {
        let result = self.result.as_mut()?;
        Some((result.overlay_data.map_size(), result.ramp_indices.take()?))
    }
}

fn has_pending_request(inspection: Res<Inspection>) -> bool {
    inspection.is_request_pending
}

fn uses_match_danger_map(inspection: Res<Inspection>, bots: Res<FrameBots>) -> bool {
    inspection.request.uses_match_danger_map(&bots)
}

/// The danger map is evaluated lazily, so reading the scores updates it.
fn update_danger_map(mut danger: Danger) {
    danger.scores();
}

/// Stores the result of a finished task, and discards a result that is for a map of another size.
fn poll_inspection_task(map: Res<Terrain>, mut inspection: ResMut<Inspection>) {
    if let Some(result) = BackgroundTask::poll_latest(&mut inspection.task) {
        inspection.task = None;
        inspection.result = Some(result);
    }
    if inspection.result.as_ref().is_some_and(|result| result.overlay_data.map_size() != map.size()) {
        inspection.result = None;
    }
}

/// Requests a new inspection if any input has changed and no task is running.
fn update_request(
    status: Res<MatchStatus>,
    match_log: Res<MatchLog>,
    map: Res<Terrain>,
    selection: Res<Selection>,
    view_options: Res<ViewOptions>,
    comparison: Res<Comparison>,
    analysis: Option<Res<Analysis>>,
    mut inspection: ResMut<Inspection>,
) {
    let overlay = view_options.overlay;
    if selection.0.is_none() && overlay.is_none() {
        *inspection = default();
        return;
    }
    let heat_map_kind = overlay.and_then(Overlay::heat_map_kind);
    let request = InspectionRequest {
        tick: status.tick,
        discontinuity_count: match_log.discontinuity_count(),
        selected_bot: selection.0,
        overlay,
        heat_map: heat_map_kind
            .and_then(|kind| comparison.get_heat_map(kind, &map))
            .cloned()
            .map(SharedHeatMap),
        is_comparison_stale: heat_map_kind.is_some() && !comparison.changes().is_empty(),
        solved_position_count: analysis
            .and_then(|analysis| Some(analysis.solution()?.resolution().state_count)),
    };
    inspection.is_request_pending = !inspection.is_busy() && request != inspection.request;
    if inspection.is_request_pending {
        inspection.request = request;
    }
}

/// Returns a snapshot of the match, and the explanation of the selected bot if the keyboard controls that bot.
fn take_snapshot(world: &World) -> (Snapshot, Option<Explanation>) {
    let selected_bot = world.resource::<Selection>().0;
    (world.snapshot(), selected_bot.and_then(|bot_id| explain_steering(world, bot_id)))
}

/// Runs the pending inspection: immediately if it is fast, and otherwise in a background task.
fn start_inspection(
    In((snapshot, player_explanation)): In<(Snapshot, Option<Explanation>)>,
    map: Res<Terrain>,
    bots: Res<FrameBots>,
    danger_map: Res<DangerMap>,
    registry: Res<Registry>,
    analysis: Option<Res<Analysis>>,
    mut inspection: ResMut<Inspection>,
) {
    let request = inspection.request.clone();
    let input = InspectionInput {
        request: request.clone(),
        snapshot,
        player_explanation,
        danger_map: if request.uses_match_danger_map(&bots) { danger_map.clone() } else { default() },
        solution: match analysis {
            Some(analysis) if request.overlay == Some(Overlay::Safety) => analysis.solution().cloned(),
            _ => None,
        },
    };

    let is_large = map.size().area() + bots.all().len() > MAX_SYNCHRONOUS_SIZE;
    let explained_bot = request.find_explained_bot(&bots).and_then(|bot_id| bots.get(bot_id));
    let has_slow_strategy = explained_bot
        .is_some_and(|bot| registry[bot.kind].may_be_slow(BotPositions::from_roster(&bots).is_some()));
    if is_large || has_slow_strategy || input.solution.is_some() {
        inspection.task = Some(BackgroundTask::spawn(move || run_inspection(input)));
    } else {
        inspection.result = Some(run_inspection(input));
    }
}

/// Everything that [`run_inspection`] reads, owned so that it can move to another thread.
struct InspectionInput {
    request: InspectionRequest,
    snapshot: Snapshot,
    player_explanation: Option<Explanation>,
    danger_map: DangerMap,
    solution: Option<Arc<Solution>>,
}

fn run_inspection(input: InspectionInput) -> InspectionResult {
    let InspectionInput { request, snapshot, player_explanation, danger_map, solution } = input;
    let view = snapshot.view();
    let mut explanation =
        player_explanation.or_else(|| snapshot.explain(request.find_explained_bot(view.bots())?));

    let strategy_field = explanation.as_mut().and_then(|explanation| explanation.field.take());
    let field = if request.overlay == Some(Overlay::Belief) {
        find_attacker_belief(&snapshot, view.bots())
    } else if request.overlay.and_then(Overlay::heat_map_kind).is_some() {
        let heat_map = request.heat_map.as_ref();
        heat_map.map(|heat_map| NamedField { name: heat_map.title.clone(), values: heat_map.values.clone() })
    } else {
        strategy_field.map(|(name, values)| NamedField { name, values })
    };
    let observing_team = request.overlay.and_then(Overlay::observing_team);
    let team_view = observing_team.and_then(|team| Some(TeamView { team, view: view.of_team(team)? }));
    let game_values = solution.and_then(|solution| compute_game_values(&solution, &view));

    let is_comparison_stale = request.is_comparison_stale;
    let data = OverlayData { snapshot, view, team_view, danger_map, field, is_comparison_stale, game_values };
    let image = request.overlay.map(|overlay| data.render_overlay(overlay));
    let (legend, ramp_indices) = image.map(|image| (image.legend, image.ramp_indices)).unzip();
    InspectionResult { request, overlay_data: data, explanation, legend, ramp_indices }
}

/// Returns the belief map of the first attacking strategy that has a belief map.
fn find_attacker_belief(snapshot: &Snapshot, bots: &Roster) -> Option<NamedField> {
    // Bots with the same strategy share a belief map, so one bot per strategy is enough.
    let mut attackers = bots.team(Team::Attacker).to_vec();
    attackers.sort_by_key(|bot| bot.kind);
    attackers.dedup_by_key(|bot| bot.kind);
    let (name, values) = attackers.iter().find_map(|bot| snapshot.explain(bot.id)?.belief)?;
    Some(NamedField { name, values })
}

/// Looks up the result of perfect play with the defender in each floor cell. Returns `None` if `solution` is
/// for another map, or the solver does not support the teams' sizes.
fn compute_game_values(solution: &Solution, view: &WorldView) -> Option<Grid<Option<GameValue>>> {
    let map = view.shared_map();
    if solution.problem().map != *map {
        return None;
    }
    let positions = BotPositions::from_roster(view.bots())?;
    Some(Grid::from_fn(map.size(), |cell| {
        if map.is_floor(cell) { solution.prove_defender_at(&positions, cell) } else { None }
    }))
}
