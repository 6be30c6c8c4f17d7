//! The serde types and the limits of a scenario file.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::IntoDeserializer};
use toml::Spanned;

use crate::{
    map::{Cone, SightRange, Speed, Team},
    pathfinding::DangerModel,
    scenario::Spawn,
    sim::{Colour, ParameterValues},
};

/// The format version that is written, and the newest that is read. Each version only adds keys.
pub(super) const FORMAT_VERSION: i64 = 2;

/// The maximum number of `[[bots]]` tables. Bots in the map's text grid do not count.
pub(super) const MAX_BOT_TABLE_COUNT: usize = 100_000;

/// The maximum number of lines and values in a file, which allows 24 for each `[[bots]]` table.
const MAX_DELIMITER_COUNT: usize = 24 * MAX_BOT_TABLE_COUNT;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ScenarioFile {
    pub(super) version: i64,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(super) description: String,
    pub(super) seed: Option<u64>,
    pub(super) ticks: Option<u64>,
    #[serde(default, deserialize_with = "deserialize_ignoring_case")]
    pub(super) danger: DangerModel,
    pub(super) spawn: Option<Spanned<Spawn>>,
    pub(super) map: Spanned<String>,
    #[serde(default)]
    pub(super) attackers: TeamTable,
    #[serde(default)]
    pub(super) defenders: TeamTable,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) bots: Vec<Spanned<BotTable>>,
}

/// The `[attackers]` or `[defenders]` table.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TeamTable {
    pub(super) strategy: Option<String>,
    pub(super) speed: Option<Speed>,
    pub(super) sight: Option<SightRange>,
    pub(super) cone: Option<Cone>,
    #[serde(
        default,
        deserialize_with = "deserialize_parameters",
        serialize_with = "serialize_parameters",
        skip_serializing_if = "ParameterValues::is_empty"
    )]
    pub(super) parameters: ParameterValues,
}

/// One `[[bots]]` table.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct BotTable {
    #[serde(deserialize_with = "deserialize_ignoring_case")]
    pub(super) team: Team,
    pub(super) x: i32,
    pub(super) y: i32,
    pub(super) strategy: Option<String>,
    pub(super) speed: Option<Speed>,
    pub(super) sight: Option<SightRange>,
    pub(super) cone: Option<Cone>,
    /// Each waypoint should be `[x, y]`. The reader validates that, to give a specific error message.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) route: Vec<Spanned<toml::Value>>,
    #[serde(default, alias = "color", deserialize_with = "deserialize_option_ignoring_case")]
    pub(super) colour: Option<Colour>,
}

/// An error at a byte offset in a scenario file.
pub(super) struct TomlError {
    pub(super) offset: usize,
    pub(super) message: String,
}

impl TomlError {
    /// Creates an error at the start of `value`.
    pub(super) fn from_span<T>(value: &Spanned<T>, message: impl Into<String>) -> Self {
        Self { offset: value.span().start, message: message.into() }
    }
}

impl From<toml::de::Error> for TomlError {
    fn from(error: toml::de::Error) -> Self {
        Self { offset: error.span().map_or(0, |span| span.start), message: error.message().to_owned() }
    }
}

impl ScenarioFile {
    /// Parses `text`, and checks its version and its size limits.
    pub(super) fn parse(text: &str) -> Result<Self, TomlError> {
        check_delimiter_count(text)?;
        let result = toml::from_str::<Self>(text);
        if !result.as_ref().is_ok_and(|file| is_supported_version(file.version)) {
            // A newer file probably has unknown keys, so a version error takes precedence.
            check_version(text)?;
        }
        let file = result?;
        if let Some(excess_table) = file.bots.get(MAX_BOT_TABLE_COUNT) {
            let message = format!("the number of [[bots]] tables exceeds the limit of {MAX_BOT_TABLE_COUNT}");
            return Err(TomlError::from_span(excess_table, message));
        }
        Ok(file)
    }
}

fn is_supported_version(version: i64) -> bool {
    (1..=FORMAT_VERSION).contains(&version)
}

/// Fails if `text` has an integer `version` that is not supported. Ignores all other keys.
fn check_version(text: &str) -> Result<(), TomlError> {
    #[derive(Deserialize)]
    struct VersionProbe {
        version: Spanned<i64>,
    }

    if let Ok(VersionProbe { version }) = toml::from_str(text)
        && !is_supported_version(*version.get_ref())
    {
        let message =
            format!("unsupported scenario version {}; expected 1 to {FORMAT_VERSION}", version.get_ref());
        return Err(TomlError::from_span(&version, message));
    }
    Ok(())
}

/// Checks `text` against [`MAX_DELIMITER_COUNT`]. The TOML parser allocates a token for each delimiter,
/// so this bounds its memory.
pub(super) fn check_delimiter_count(text: &str) -> Result<(), TomlError> {
    if let Some((offset, _)) = text.match_indices(['\n', '=', ',', '[', '{']).nth(MAX_DELIMITER_COUNT) {
        let message = format!("the number of lines and values exceeds the limit of {MAX_DELIMITER_COUNT}");
        return Err(TomlError { offset, message });
    }
    Ok(())
}

/// Writes a value with no fraction as a TOML integer, and any other value as a float.
fn serialize_parameters<S: Serializer>(
    parameters: &ParameterValues,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let to_toml_number = |value: f64| {
        let integer = value as i64;
        if integer as f64 == value { toml::Value::Integer(integer) } else { toml::Value::Float(value) }
    };
    serializer.collect_map(parameters.iter().map(|(name, value)| (name, to_toml_number(value))))
}

fn deserialize_parameters<'de, D: Deserializer<'de>>(deserializer: D) -> Result<ParameterValues, D::Error> {
    let mut parameters = ParameterValues::default();
    for (name, value) in BTreeMap::<String, f64>::deserialize(deserializer)? {
        parameters.set(&name, value);
    }
    Ok(parameters)
}

/// Deserializes an enum with lowercase variant names from a string in any letter case.
fn deserialize_ignoring_case<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    T::deserialize(String::deserialize(deserializer)?.to_lowercase().into_deserializer())
}

fn deserialize_option_ignoring_case<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    deserialize_ignoring_case(deserializer).map(Some)
}
