//! A solved problem, which evaluates any position and any move.

use std::sync::Arc;

use super::{
    BotPositions, GameValue, OutcomeBounds, Problem, Resolution, SolveError, Solving,
    game_model::{Fidelity, GameModel},
    retrograde::{Objective, SequentialGame, solve_game},
    state_space::StateSpace,
    tablebase::{EvaluatedMove, Tablebase},
};
use crate::{
    map::{Cell, Goal, Point, Team},
    platform,
    sim::Intent,
};

/// The tablebases of a [`Problem`]: what each team can guarantee from every position.
///
/// Every value that a public method returns holds in real play. If the [`Resolution`] is not exact, a team
/// may be able to do better than its value.
pub struct Solution {
    problem: Problem,
    resolution: Resolution,
    /// One per model of `resolution`.
    tablebases: Vec<Tablebase>,
}

impl Problem {
    /// Solves this problem at the finest resolution within the state limit. `progress` monitors and can
    /// cancel the solve. The result is not cached: see [`SolutionCache`](super::SolutionCache).
    pub fn solve(&self, progress: &Solving) -> Result<Arc<Solution>, SolveError> {
        self.solve_at(self.finest_resolution()?, progress)
    }

    /// Solves this problem at `resolution`, which must come from this problem. The result is not cached.
    pub fn solve_at(&self, resolution: Resolution, progress: &Solving) -> Result<Arc<Solution>, SolveError> {
        let models = &resolution.models;
        // Each state is decided at most once per first mover.
        progress.reset(models.iter().map(|model| model.teams().len() as u64 * model.state_count()).sum());
        // Each game gets a dedicated thread. A rayon worker that waits steals other work, which could be
        // a match that is itself waiting for this solution.
        let tasks = models.iter().map(|model| move || self.build_tablebase(model, progress));
        let tablebases: Option<_> = platform::join_all(tasks).into_iter().collect();
        let tablebases = tablebases.ok_or(SolveError::Cancelled)?;
        Ok(Arc::new(Solution { problem: self.clone(), resolution, tablebases }))
    }

    /// Returns `None` if the solve is cancelled.
    fn build_tablebase(&self, model: &GameModel, progress: &Solving) -> Option<Tablebase> {
        let space = StateSpace::new(self, model.clone());
        let mut games = Vec::new();
        for &first_mover in model.teams() {
            games.push(SequentialGame { objective: Objective::Capture, first_mover });
            if !self.goals.is_empty() {
                games.push(SequentialGame { objective: Objective::Escape, first_mover });
            }
        }
        let tasks = games.into_iter().map(|game| {
            let space = &space;
            move || Some((game, solve_game(space, game, progress)?))
        });
        let depth_tables: Option<_> = platform::join_all(tasks).into_iter().collect();
        Some(Tablebase { space, depth_tables: depth_tables? })
    }
}

impl Solution {
    /// The problem that was solved.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The resolution at which the problem was solved.
    pub fn resolution(&self) -> &Resolution {
        &self.resolution
    }

    /// The heap memory of the tablebases, in bytes.
    pub fn byte_count(&self) -> usize {
        self.tablebases.iter().map(Tablebase::byte_count).sum()
    }

    /// The outcome bounds: what each team can guarantee from `positions`.
    pub fn verdict(&self, positions: &BotPositions) -> OutcomeBounds {
        let values = Team::BOTH.map(|team| self.evaluate(positions, team));
        OutcomeBounds::new(values, self.is_exact_at(positions))
    }

    /// The outcome bounds for `positions` that a tick has led to, which may have ended the match.
    pub fn evaluate_after_tick(&self, positions: &BotPositions) -> OutcomeBounds {
        let final_value = if positions.attackers.iter().any(|attacker| attacker.overlaps(positions.defender))
        {
            GameValue::Caught(0)
        } else if self.problem.goals.at(positions.defender.cell()) == Some(Goal::Exit) {
            GameValue::Escaped(0)
        } else {
            return self.verdict(positions);
        };
        OutcomeBounds::new([final_value; 2], true)
    }

    /// Whether the values at `positions` are exact. After a change of speed in mid-match, a bot can be in a
    /// state that an exact solution lacks.
    pub(super) fn is_exact_at(&self, positions: &BotPositions) -> bool {
        self.resolution.is_exact() && self.tablebases[0].find_state(positions).is_some()
    }

    /// The value that `team` can guarantee from `positions`.
    pub fn evaluate(&self, positions: &BotPositions, team: Team) -> GameValue {
        find_best_value(&self.evaluate_moves(positions, team), team).unwrap_or(self.get_worst_value(team))
    }

    /// The proven outcome for a defender at the centre of `cell`, with the attackers at `positions`: a capture
    /// that the attackers can force, or a draw or escape that the defender can force. `None` if there is no
    /// proof of either.
    pub fn prove_defender_at(&self, positions: &BotPositions, cell: Cell) -> Option<GameValue> {
        let positions = BotPositions { defender: cell.centre(), ..*positions };
        let defender_value = self.evaluate(&positions, Team::Defender);
        if defender_value.ticks_to_capture().is_none() {
            return Some(defender_value);
        }
        self.evaluate(&positions, Team::Attacker).ticks_to_capture().map(GameValue::Caught)
    }

    /// Each legal move of `team`, as the intents of its bots in order of id, with the value that the move
    /// guarantees. Staying comes first.
    pub fn evaluate_moves(&self, positions: &BotPositions, team: Team) -> Vec<EvaluatedMove> {
        if self.resolution.is_exact()
            && let Some(state) = self.tablebases[0].find_state(positions)
        {
            return self.tablebases[0].evaluate_moves(state, team);
        }
        let mut moves = self.list_moves_with_worst_value(positions, team);
        for tablebase in &self.tablebases {
            match &tablebase.space.model.fidelity {
                Fidelity::BoundFor(bounded_team) if *bounded_team == team => {
                    apply_bounds(&mut moves, tablebase, positions, team, |intents| intents);
                }
                Fidelity::BoundForOneAttacker(attacker_indices) if team == Team::Attacker => {
                    for &index in attacker_indices {
                        let positions = positions.keep_only_attacker(index);
                        apply_bounds(&mut moves, tablebase, &positions, team, |intents| {
                            [intents[index], None]
                        });
                    }
                }
                _ => {}
            }
        }
        moves
    }

    fn list_moves_with_worst_value(&self, positions: &BotPositions, team: Team) -> Vec<EvaluatedMove> {
        let iter_intents = |bot_index| {
            let steps = self.problem.map.open(positions.get(team, bot_index)).iter().map(Some);
            [None].into_iter().chain(steps)
        };
        let value = self.get_worst_value(team);
        let mut moves = Vec::new();
        for first in iter_intents(0) {
            match team {
                Team::Defender => moves.push(([first; 2], value)),
                Team::Attacker if self.problem.team_size(team) == 1 => moves.push(([first, None], value)),
                Team::Attacker => moves.extend(iter_intents(1).map(|second| ([first, second], value))),
            }
        }
        moves
    }

    /// The value that any move guarantees to `team`.
    fn get_worst_value(&self, team: Team) -> GameValue {
        match team {
            Team::Defender => GameValue::Caught(1),
            Team::Attacker if self.problem.goals.is_empty() => GameValue::Draw,
            Team::Attacker => GameValue::Escaped(1),
        }
    }

    /// Whether the attackers can force a capture from every start in the region of `cell`, or `None` if the
    /// bounds do not decide that. They can first move to `cell`, so it is sufficient to test that start.
    pub fn is_always_won(&self, cell: Cell) -> Option<bool> {
        let map = &self.problem.map;
        for tablebase in &self.tablebases {
            if tablebase.space.model.teams().contains(&Team::Attacker)
                && tablebase.is_region_won_from(map, cell)
            {
                return Some(true);
            }
        }
        if self.resolution.is_exact() {
            return Some(false);
        }
        for defender_cell in map.size().cells().filter(|&other| map.is_floor(other)) {
            let start = BotPositions::new([cell.centre(); 2], defender_cell.centre());
            if map.regions().connected(defender_cell, cell)
                && self.evaluate(&start, Team::Defender).ticks_to_capture().is_none()
            {
                return Some(false);
            }
        }
        None
    }
}

/// The lookups for strategies, which must move even where the solution guarantees nothing.
impl Solution {
    /// Whether [`Self::estimate_moves`] rounds `positions` to the nearest state, so that its values are not
    /// guarantees.
    pub(crate) fn needs_rounding(&self, positions: &BotPositions) -> bool {
        self.resolution.estimate_spacing().is_some()
            || (self.resolution.is_exact() && !self.is_exact_at(positions))
    }

    /// The moves of [`Self::evaluate_moves`], from the nearest state if the solution is an estimate or is
    /// exact. The list is empty if a bot is in a wall.
    pub(crate) fn estimate_moves(&self, positions: &BotPositions, team: Team) -> Vec<EvaluatedMove> {
        if !self.resolution.is_exact() && self.resolution.estimate_spacing().is_none() {
            return self.evaluate_moves(positions, team);
        }
        let tablebase = &self.tablebases[0];
        tablebase.find_nearest_state(positions).map_or_default(|state| tablebase.evaluate_moves(state, team))
    }

    /// The best value of [`Self::estimate_moves`].
    pub(crate) fn estimate(&self, positions: &BotPositions, team: Team) -> GameValue {
        find_best_value(&self.estimate_moves(positions, team), team).unwrap_or(GameValue::Draw)
    }

    /// The position that `intent` takes a bot to from its nearest site. The bot is given as its team and its
    /// index within that team. In an estimate, that position is several ticks away.
    pub(crate) fn find_rounded_destination(
        &self,
        positions: &BotPositions,
        team: Team,
        bot_index: usize,
        intent: Intent,
    ) -> Point {
        let lattice = &self.tablebases[0].space.get_bot_graph(team, bot_index).lattice;
        let position = positions.get(team, bot_index);
        let Some(site) = lattice.find_nearest_site(position) else { return position };
        let destination = match intent {
            Some(direction) => lattice.neighbours[site as usize][direction as usize],
            None => site,
        };
        lattice.positions[destination as usize]
    }
}

fn find_best_value(moves: &[EvaluatedMove], team: Team) -> Option<GameValue> {
    moves.iter().map(|&(_, value)| value).max_by_key(|value| value.score_for(team))
}

/// Raises the value of each of `moves` to what `tablebase` guarantees. `to_model_intents` converts a move of
/// `team` to the corresponding move in the tablebase's model.
fn apply_bounds(
    moves: &mut [EvaluatedMove],
    tablebase: &Tablebase,
    positions: &BotPositions,
    team: Team,
    to_model_intents: impl Fn([Intent; 2]) -> [Intent; 2],
) {
    let Some(state) = tablebase.find_state(positions) else { return };
    for (model_intents, bound) in tablebase.evaluate_moves(state, team) {
        for (intents, value) in moves.iter_mut() {
            if to_model_intents(*intents) == model_intents && bound.score_for(team) > value.score_for(team) {
                *value = bound;
            }
        }
    }
}
