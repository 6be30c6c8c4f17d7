//! The result of the round for the human player, and whether that result is a new best time.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::{
    map::Team,
    sim::{AiKind, Caught, Escaped, GoalsLeft, MatchOutcome, MatchStatus, Outcome, Registry},
    workbench::{
        BestTimes, Document, NextRoundSystems, Notification, Playback,
        player::{best_times::compute_level_hash, input::find_player_kind},
    },
};

pub fn plugin(app: &mut App) {
    app.init_resource::<PlayerRound>()
        .init_resource::<BestTimes>()
        .add_observer(|event: On<Caught>, params: PlayerExitParams| {
            params.record_exit(event.entity, Outcome::Caught);
        })
        .add_observer(|event: On<Escaped>, params: PlayerExitParams| {
            params.record_exit(event.entity, Outcome::Escaped);
        })
        .add_systems(Update, update_player_round.run_if(resource_changed::<MatchStatus>))
        // A round with a player does not restart automatically, so that the player can read the result.
        .configure_sets(Update, NextRoundSystems.run_if(|round: Res<PlayerRound>| round.team.is_none()));
}

/// The state of the round from the human player's point of view.
#[derive(Resource, Default)]
pub struct PlayerRound {
    /// The player's team, or `None` if the round has no player.
    pub team: Option<Team>,
    /// The player's outcome and its tick. A defender's round may end before the match ends.
    pub result: Option<(Outcome, u64)>,
    /// The best time on this level before this round, in ticks.
    pub previous_best_ticks: Option<u64>,
    /// Whether this round set a new best time.
    pub is_new_best: bool,
    /// Whether the round was slowed down, stepped, rewound or edited, and so cannot set a best time.
    pub is_practice: bool,
    /// The level's key in [`BestTimes`].
    level_hash: Option<String>,
    /// The outcome and tick of the player's last defender to be caught or to escape.
    last_exit: Option<(Outcome, u64)>,
}

#[derive(SystemParam)]
struct PlayerExitParams<'w, 's> {
    round: ResMut<'w, PlayerRound>,
    status: Res<'w, MatchStatus>,
    registry: Res<'w, Registry>,
    kinds: Query<'w, 's, &'static AiKind>,
}

impl PlayerExitParams<'_, '_> {
    /// Records that `defender` has left the map with `outcome`, if `defender` is a player bot.
    fn record_exit(mut self, defender: Entity, outcome: Outcome) {
        // One escape wins the round, even if the player's next defender is caught.
        let has_won =
            matches!(self.round.last_exit, Some((Outcome::Escaped, tick)) if tick < self.status.tick);
        let player_kind = find_player_kind(&self.registry);
        if !has_won && self.kinds.get(defender).is_ok_and(|&kind| Some(kind) == player_kind) {
            self.round.last_exit = Some((outcome, self.status.tick));
        }
    }
}

fn update_player_round(
    document: Res<Document>,
    playback: Res<Playback>,
    status: Res<MatchStatus>,
    match_outcome: MatchOutcome,
    goals: Res<GoalsLeft>,
    bots: Query<(&Team, &AiKind)>,
    mut round: ResMut<PlayerRound>,
    mut best_times: ResMut<BestTimes>,
    mut notifications: MessageWriter<Notification>,
) {
    // With player bots on both teams, the defender counts.
    let player_kind = find_player_kind(document.registry());
    let living_team =
        bots.iter().filter(|&(_, &kind)| Some(kind) == player_kind).map(|(&team, _)| team).max();
    let final_exit = match round.last_exit {
        Some((_, tick)) if living_team.is_none() && tick <= status.tick => round.last_exit,
        _ => None,
    };
    round.team = if final_exit.is_some() { Some(Team::Defender) } else { living_team };
    let Some(team) = round.team else {
        round.result = None;
        return;
    };

    if round.level_hash.is_none() {
        let level_hash = compute_level_hash(&document);
        round.previous_best_ticks = best_times.load_time(&level_hash);
        round.level_hash = Some(level_hash);
    }

    let had_result = round.result.is_some();
    if status.tick > 0 && !had_result && playback.speed.time_scale() < 1.0 {
        round.is_practice = true;
    }
    let survivor_outcome = match_outcome.get().and_then(|outcome| to_survivor_outcome(outcome, team));
    round.result = final_exit.or(survivor_outcome.map(|outcome| (outcome, status.tick)));
    if had_result || round.is_practice {
        return;
    }

    let Some((outcome, tick_count)) = round.result else { return };
    let has_goals = !goals.at_start().is_empty();
    round.is_new_best = is_new_best(team, has_goals, outcome, tick_count, round.previous_best_ticks);
    if round.is_new_best
        && let Some(level_hash) = &round.level_hash
        && let Err(error) = best_times.save_time(level_hash, tick_count)
    {
        notifications.write(Notification::error(error));
    }
}

/// The outcome for a player of `team` who is still on the map when the match ends with `match_outcome`.
fn to_survivor_outcome(match_outcome: Outcome, team: Team) -> Option<Outcome> {
    match match_outcome {
        Outcome::Failed => None,
        // Only a teammate escaped.
        Outcome::Escaped if team == Team::Defender => Some(Outcome::Timeout),
        outcome => Some(outcome),
    }
}

/// A defender on a map without goals aims for the longest survival. Other players aim for the fastest win.
fn is_new_best(
    team: Team,
    has_goals: bool,
    outcome: Outcome,
    tick_count: u64,
    best_ticks: Option<u64>,
) -> bool {
    let is_faster = best_ticks.is_none_or(|best| tick_count < best);
    match team {
        Team::Attacker => outcome == Outcome::Caught && is_faster,
        Team::Defender if has_goals => outcome == Outcome::Escaped && is_faster,
        Team::Defender => best_ticks.is_none_or(|best| tick_count > best),
    }
}
