//! Finds the moves of a played match that were much worse than perfect play.

use super::{BotPositions, EvaluatedMove, GameValue, Solution};
use crate::{
    map::{Direction, Point, Team},
    sim::Intent,
};

/// After a team's mistake, its further mistakes are not reported for this number of ticks.
const DEBOUNCE_TICKS: u64 = 15;

/// A move that was much worse than the best move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mistake {
    /// The number of ticks played before the move.
    pub tick: u64,
    /// The number of ticks played when the loss was proven. It exceeds `tick + 1` only if the solution is not
    /// exact. The move then gave up the team's guarantee, and the losing move may be a later one.
    pub proven_tick: u64,
    /// The team of the bot that moved.
    pub team: Team,
    /// The index of the bot within its team, in order of id.
    pub bot_index: usize,
    /// The bot's position before the move.
    pub position: Point,
    /// The move that was played, and the value that the team could guarantee after it. If the solution is not
    /// exact, this is the value that its opponent could guarantee.
    pub played: (Intent, GameValue),
    /// The best move, and the value that the team could guarantee after it.
    pub best: (Intent, GameValue),
    /// Whether the values are exact, and not only bounds.
    pub is_exact: bool,
}

/// A move that gave up an outcome that bounds guaranteed. It becomes a mistake when the bounds prove a worse
/// outcome, unless the team regains its guarantee first.
#[derive(Clone, Debug)]
struct CandidateMistake {
    mistake: Mistake,
    /// The number of ticks played when either of those events occurred.
    resolved_tick: Option<u64>,
}

/// Accumulates the mistakes of a match, tick by tick.
#[derive(Clone, Debug, Default)]
pub struct MistakeDetector {
    /// The mistakes so far, in order of tick.
    pub mistakes: Vec<Mistake>,
    /// For each team, in order of tick. Only the last can be unresolved.
    candidate_mistakes: [Vec<CandidateMistake>; 2],
}

impl MistakeDetector {
    /// Evaluates the moves from `before`, the positions after `tick` ticks, to `after`. Records at most one
    /// mistake per team.
    pub fn record_tick(
        &mut self,
        solution: &Solution,
        tick: u64,
        before: &BotPositions,
        after: &BotPositions,
    ) {
        for team in Team::BOTH {
            let turn = Turn { team, tick, before, after };
            let mistake = if solution.resolution().is_exact() {
                turn.find_exact_mistake(solution)
            } else {
                self.find_bounded_mistake(solution, &turn)
            };
            if let Some(mistake) = mistake
                && !self.has_recent_mistake(team, mistake.tick)
            {
                let index = self.mistakes.partition_point(|earlier| earlier.tick <= mistake.tick);
                self.mistakes.insert(index, mistake);
            }
        }
    }

    /// Discards everything that depends on the positions after `tick` or more ticks.
    pub fn discard_from(&mut self, tick: u64) {
        self.mistakes.retain(|mistake| mistake.proven_tick < tick);
        for candidates in &mut self.candidate_mistakes {
            candidates.retain(|candidate| candidate.mistake.tick + 1 < tick);
            if let Some(candidate) = candidates.last_mut() {
                candidate.resolved_tick.take_if(|resolved_tick| *resolved_tick >= tick);
            }
        }
    }

    fn has_recent_mistake(&self, team: Team, tick: u64) -> bool {
        let mut recent =
            self.mistakes.iter().rev().take_while(|mistake| mistake.tick + DEBOUNCE_TICKS > tick);
        recent.any(|mistake| mistake.team == team)
    }

    /// The mistake that the bounds after `turn` prove: the opponent now guarantees significantly more than
    /// the team's guarantee before this move, or before its candidate mistake, allowed.
    fn find_bounded_mistake(&mut self, solution: &Solution, turn: &Turn) -> Option<Mistake> {
        let team = turn.team;
        let bounds = solution.evaluate_after_tick(turn.after);
        let kept_value = bounds.get_guaranteed_value(team);
        let candidates = &mut self.candidate_mistakes[team];

        let mut mistake = match candidates.last() {
            Some(candidate) if candidate.resolved_tick.is_none() => candidate.mistake,
            _ => {
                let mistake = turn.compare_with_best_move(solution)?;
                if kept_value.has_worse_outcome(mistake.best.1, team) {
                    candidates.push(CandidateMistake { mistake, resolved_tick: None });
                }
                mistake
            }
        };
        let (_, best_value) = mistake.best;
        mistake.proven_tick = turn.tick + 1;
        let elapsed_ticks = (mistake.proven_tick - mistake.tick) as u32;
        let limit = bounds.get_guaranteed_value(team.opponent()).map_duration(|ticks| ticks + elapsed_ticks);
        mistake.played.1 = limit;

        let is_proven = limit.is_significantly_worse(best_value, team);
        if (is_proven || !kept_value.has_worse_outcome(best_value, team))
            && let Some(candidate) = candidates.last_mut()
        {
            candidate.resolved_tick.get_or_insert(mistake.proven_tick);
        }
        is_proven.then_some(mistake)
    }
}

/// What one team played on one tick.
struct Turn<'a> {
    team: Team,
    /// The number of ticks played before the move.
    tick: u64,
    before: &'a BotPositions,
    after: &'a BotPositions,
}

impl Turn<'_> {
    /// The mistake of the first bot of the team that made one.
    fn find_exact_mistake(&self, solution: &Solution) -> Option<Mistake> {
        if !solution.is_exact_at(self.before) {
            return None;
        }
        let team_moves = solution.evaluate_moves(self.before, self.team);
        for bot_index in 0..solution.problem().team_size(self.team) {
            if let Some(mistake) = self.compare_bot_moves(&team_moves, bot_index)
                && mistake.played.1.is_significantly_worse(mistake.best.1, self.team)
            {
                return Some(Mistake { is_exact: true, ..mistake });
            }
        }
        None
    }

    /// Pairs the played move with the best move, for the bot whose move guarantees least.
    fn compare_with_best_move(&self, solution: &Solution) -> Option<Mistake> {
        let team_moves = &solution.evaluate_moves(self.before, self.team);
        let bot_count = solution.problem().team_size(self.team);
        let comparisons =
            (0..bot_count).filter_map(|bot_index| self.compare_bot_moves(team_moves, bot_index));
        comparisons.min_by_key(|mistake| mistake.played.1.score_for(self.team))
    }

    /// Pairs the played move of the bot at `bot_index` with its best move. Both values assume the best move
    /// of its teammate. Returns `None` if the played move is not one of `team_moves`.
    fn compare_bot_moves(&self, team_moves: &[EvaluatedMove], bot_index: usize) -> Option<Mistake> {
        let Self { team, tick, before, after } = *self;
        let position = before.get(team, bot_index);
        let destination = after.get(team, bot_index);
        // Below speed 1, a step can add to the carry and leave the bot where it is, in any direction.
        let is_step_in_place =
            destination == position && before.get_carry(team, bot_index) != after.get_carry(team, bot_index);
        let played_intent =
            Direction::ALL.into_iter().find(|&direction| position.gap(direction, destination) > 0);
        let is_played =
            |intent: Intent| if is_step_in_place { intent.is_some() } else { intent == played_intent };

        // The maximum is the last of equal moves, so it is a step if possible, since staying comes first.
        let bot_moves = team_moves.iter().map(|&(intents, value)| (intents[bot_index], value));
        let compute_score = |&(_, value): &(Intent, GameValue)| value.score_for(team);
        let best = bot_moves.clone().max_by_key(compute_score)?;
        let played = bot_moves.filter(|&(intent, _)| is_played(intent)).max_by_key(compute_score)?;
        Some(Mistake {
            tick,
            proven_tick: tick + 1,
            team,
            bot_index,
            position,
            played,
            best,
            is_exact: false,
        })
    }
}
