//! Scenarios whose map is generated from the seed: `generated:KIND:WxH`.

use std::sync::Arc;

use clap::{ValueEnum, builder::PossibleValue};
use strum::EnumMessage;

use super::{BotPlacement, Scenario, ScenarioError, Spawn};
use crate::map::{Generator, Goals, Map, Size, Team};

const NAME_PREFIX: &str = "generated:";

impl Scenario {
    /// Returns this scenario with a map of `size` that `generator` creates from [`Scenario::seed`].
    ///
    /// The teams keep their sizes and settings, and start at random cells. Goals and routes are removed.
    ///
    /// ```
    /// use chaselab::{map::Generator, prelude::*};
    ///
    /// let scenario = Scenario::open("corner")?.with_generator(Generator::Maze, "15x11".parse()?);
    /// let reseeded = scenario.clone().with(&MatchOptions { seed: Some(7), ..Default::default() });
    /// assert!(reseeded.map != scenario.map);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_generator(mut self, generator: Generator, size: Size) -> Self {
        self.generator = Some(generator);
        self.replace_map(Arc::new(generator.generate(size, self.seed)));
        self
    }

    /// Generates the map of the scenario's seed. Returns the current map if there is no generator.
    pub(crate) fn generate_map(&self) -> Arc<Map> {
        match self.generator {
            Some(generator) => Arc::new(generator.generate(self.map.size(), self.seed)),
            None => self.map.clone(),
        }
    }

    /// Replaces the map, respawns the bots, and removes the goals and routes of the old map.
    pub(super) fn replace_map(&mut self, map: Arc<Map>) {
        self.map = map;
        self.goals = Goals::default();
        for bot in self.bots.fixed_bots_mut() {
            bot.route = None;
        }
        let team_sizes = self.team_sizes();
        let spawn = Spawn::new(team_sizes[Team::Attacker], team_sizes[Team::Defender]).unwrap_or_default();
        if self.respawn_bots(spawn, [true; 2]).is_err() {
            // `Scenario::placements` reports the error when the match is set up.
            self.bots = BotPlacement::Spawned(spawn);
        }
    }
}

/// Formats the name under which [`Scenario::open`] opens the maps of `generator` and `size`.
pub(crate) fn format_generated_name(generator: Generator, size: Size) -> String {
    format!("{NAME_PREFIX}{generator}:{}x{}", size.width(), size.height())
}

/// Whether `name` starts with `generated:`, in any letter case.
pub(super) fn is_generated_name(name: &str) -> bool {
    name.get(..NAME_PREFIX.len()).is_some_and(|prefix| prefix.eq_ignore_ascii_case(NAME_PREFIX))
}

/// Parses `generated:KIND:WxH`. `name` must satisfy [`is_generated_name`].
pub(super) fn parse_generated_name(name: &str) -> Result<(Generator, Size), ScenarioError> {
    let create_error = |reason| ScenarioError::InvalidGenerator { name: name.to_owned(), reason };
    let Some((kind, size)) = name[NAME_PREFIX.len()..].split_once(':') else {
        return Err(create_error("expected generated:KIND:WxH, such as generated:rooms:31x21".to_owned()));
    };
    let Ok(generator) = Generator::from_str(kind.trim(), true) else {
        let kinds: Vec<_> = Generator::ALL.iter().map(Generator::to_string).collect();
        return Err(create_error(format!("unknown kind `{kind}`; expected one of: {}", kinds.join(", "))));
    };
    Ok((generator, size.parse().map_err(create_error)?))
}

impl ValueEnum for Generator {
    fn value_variants<'a>() -> &'a [Self] {
        Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let aliases: &[&str] = match self {
            Self::Empty => &["room", "empty-room"],
            Self::Maze => &["perfect-maze"],
            Self::Loops => &["maze-with-loops"],
            _ => &[],
        };
        Some(PossibleValue::new(self.to_string()).aliases(aliases).help(self.get_documentation()?))
    }
}
