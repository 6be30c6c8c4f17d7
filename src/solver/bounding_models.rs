//! Chooses smaller games that bound a problem whose exact game is too large.
//!
//! Each team gets its own game. In it the team's bots are weakened: they may stay on the centre lines of
//! the cells, and the opponent may choose their carry within a class. The opposing bots are strengthened:
//! they may be anywhere within a block of points, and move by one block per tick.

use super::{
    Problem,
    bot_model::BotModel,
    game_model::{Fidelity, GameModel},
    lattice::FloorCounts,
};
use crate::map::{Speed, Team};

/// The sides that a block can have, in points.
const BLOCK_SPACINGS: [i32; 5] = [1, 2, 3, 4, 6];

/// The handicaps of the simplifications that do not change a bot's speed.
const CARRY_CLASS_HANDICAP: f64 = 1.02;
const BLOCK_HANDICAP: f64 = 1.04;
const CENTRE_LINE_HANDICAP: f64 = 1.05;

/// A model of each bot of one team.
struct TeamModel {
    bots: Vec<BotModel>,
    /// Roughly the factor by which the model shifts the speed ratio against the guaranteeing team. It only
    /// ranks the candidates, which are all sound.
    handicap: f64,
}

impl TeamModel {
    /// Applies `create_model` to each of `speeds`. It returns a bot's model and handicap, or `None` if it
    /// does not apply to that speed.
    fn new(speeds: &[Speed], create_model: impl Fn(Speed) -> Option<(BotModel, f64)>) -> Option<Self> {
        let mut team_model = Self { bots: Vec::new(), handicap: 1.0 };
        for &speed in speeds {
            let (bot, handicap) = create_model(speed)?;
            team_model.bots.push(bot);
            team_model.handicap = team_model.handicap.max(handicap);
        }
        Some(team_model)
    }

    fn new_exact(speeds: &[Speed]) -> Self {
        Self { bots: speeds.iter().copied().map(BotModel::new_exact).collect(), handicap: 1.0 }
    }
}

/// The tightest bounding games for `problem` that each cost at most `max_cost`. A team can have none.
pub(super) fn choose_bounding_models(problem: &Problem, max_cost: u64) -> Vec<GameModel> {
    let floor_counts = FloorCounts::new(&problem.map);
    let choose = |attacker_speeds: &[Speed], team, fidelity| {
        let speeds = [attacker_speeds, &[problem.defender_speed]];
        choose_model(speeds, team, &fidelity, floor_counts, max_cost)
    };
    let mut models = Vec::new();
    for team in Team::BOTH {
        models.extend(choose(&problem.attacker_speeds, team, Fidelity::BoundFor(team)));
    }
    // A game with one attacker is much smaller, and so can model the speeds more accurately.
    match problem.attacker_speeds[..] {
        [first, second] if first == second => {
            models.extend(choose(&[first], Team::Attacker, Fidelity::BoundForOneAttacker(vec![0, 1])));
        }
        [first, second] => {
            models.extend(choose(&[first], Team::Attacker, Fidelity::BoundForOneAttacker(vec![0])));
            models.extend(choose(&[second], Team::Attacker, Fidelity::BoundForOneAttacker(vec![1])));
        }
        _ => {}
    }
    models
}

/// The game within `max_cost` that has the least handicap for `team`. `speeds` is indexed by team.
fn choose_model(
    speeds: [&[Speed]; 2],
    team: Team,
    fidelity: &Fidelity,
    floor_counts: FloorCounts,
    max_cost: u64,
) -> Option<GameModel> {
    let opponent_models = list_stronger_models(speeds[team.opponent()]);
    let mut candidates = Vec::new();
    for own_model in list_weaker_models(speeds[team]) {
        for opponent_model in &opponent_models {
            let bots = match team {
                Team::Attacker => [&own_model.bots[..], &opponent_model.bots].concat(),
                Team::Defender => [&opponent_model.bots[..], &own_model.bots].concat(),
            };
            let model = GameModel::new(bots, fidelity.clone(), 1, floor_counts);
            if model.compute_cost() <= max_cost {
                candidates.push((own_model.handicap * opponent_model.handicap, model));
            }
        }
    }
    let (_, model) = candidates
        .into_iter()
        .min_by_key(|(handicap, model)| ((1000.0 * handicap) as u32, model.compute_cost()))?;
    Some(model)
}

/// The models whose every strategy is available to real bots with `speeds`.
fn list_weaker_models(speeds: &[Speed]) -> Vec<TeamModel> {
    let mut models = vec![TeamModel::new_exact(speeds)];
    for class_width in [5, 10] {
        models.extend(TeamModel::new(speeds, |speed| create_carry_class_model(speed, class_width)));
    }
    for index in 0..models.len() {
        let TeamModel { bots, handicap } = &models[index];
        models.push(TeamModel {
            bots: bots.iter().map(|bot| bot.restrict_to_centre_lines()).collect(),
            handicap: handicap * CENTRE_LINE_HANDICAP,
        });
    }
    models
}

/// A model that divides the carries below one point into classes of `class_width` tenths. At worst, its
/// speed is `speed` rounded down to a multiple of `class_width`. `None` if that is zero.
fn create_carry_class_model(speed: Speed, class_width: i32) -> Option<(BotModel, f64)> {
    if speed.has_constant_stride() {
        return Some((BotModel::new_exact(speed), 1.0));
    }
    let guaranteed_tenths = speed.tenths() / class_width * class_width;
    if guaranteed_tenths == 0 {
        return None;
    }
    let handicap = CARRY_CLASS_HANDICAP * f64::from(speed.tenths()) / f64::from(guaranteed_tenths);
    Some((BotModel::new_carried(speed, class_width, 10 / class_width), handicap))
}

/// The models that have every move of real bots with `speeds`.
fn list_stronger_models(speeds: &[Speed]) -> Vec<TeamModel> {
    let mut models = vec![TeamModel::new_exact(speeds)];
    for min_spacing in BLOCK_SPACINGS {
        models.extend(TeamModel::new(speeds, |speed| {
            if speed.has_constant_stride() && speed.points() >= min_spacing {
                return Some((BotModel::new_exact(speed), 1.0));
            }
            let spacing = speed.points().max(min_spacing);
            Some((BotModel::new_blocks(spacing), BLOCK_HANDICAP * f64::from(spacing) / f64::from(speed)))
        }));
    }
    models
}
