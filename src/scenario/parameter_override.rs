//! Parses and prints the values of the `--set` option.

use std::{fmt, str::FromStr};

use crate::map::Team;

const SYNTAX_ERROR: &str = "expected TEAM.PARAMETER=NUMBER, such as attackers.patience=150";

/// A value for a parameter of a team's strategies, written as `attackers.range=8`.
#[derive(Clone, Debug, PartialEq)]
pub struct ParameterOverride {
    /// The team whose strategies receive the value.
    pub team: Team,
    /// The name of the parameter.
    pub name: String,
    /// The value that replaces the parameter's default.
    pub value: f64,
}

/// Parsing rejects NaN, so equality is reflexive.
impl Eq for ParameterOverride {}

impl FromStr for ParameterOverride {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (qualified_name, value_text) = text.split_once('=').ok_or(SYNTAX_ERROR)?;
        let (team_text, name) = qualified_name.split_once('.').ok_or(SYNTAX_ERROR)?;
        let team = parse_team(team_text)?;
        match value_text.trim().parse::<f64>() {
            Ok(value) if value.is_finite() => Ok(Self { team, name: name.trim().to_owned(), value }),
            _ => Err(format!("expected a finite number such as 8 or 0.25, found `{value_text}`")),
        }
    }
}

/// Parses a team's name, singular or plural, in any letter case.
fn parse_team(text: &str) -> Result<Team, String> {
    let lowercase_name = text.trim().to_lowercase();
    let singular_name = lowercase_name.trim_end_matches('s');
    Team::BOTH
        .into_iter()
        .find(|team| team.to_string() == singular_name)
        .ok_or_else(|| format!("unknown team `{text}`; expected `attackers` or `defenders`"))
}

impl fmt::Display for ParameterOverride {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}s.{}={}", self.team, self.name, self.value)
    }
}
