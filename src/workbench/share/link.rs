//! The link format: JSON, compressed with zlib and encoded as URL-safe base64.
//!
//! The serialized names and the shapes of the values are a stored format, which docs/formats.md specifies.

use std::io::{Read, Write};

use anyhow::{Context, Result, ensure};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use flate2::{Compression, read::ZlibDecoder, write::ZlibEncoder};
use serde::{Deserialize, Serialize};

use crate::{
    scenario::LINK_FRAGMENT_PREFIX,
    scripting::{MAX_SOURCE_BYTES, ScriptPath},
};

const FORMAT_VERSION: u32 = 1;
const MAX_BASE64_LENGTH: usize = 500_000;
const MAX_JSON_BYTES: usize = 16 << 20;
const MAX_FILE_COUNT: usize = 64;
const MAX_NAME_LENGTH: usize = 60;

const TOO_LARGE_MESSAGE: &str = "This round is too large for a link. If you made many edits while it played, \
                                 restart it (R). Otherwise, save the scenario and send the files.";
const CORRUPT_MESSAGE: &str = "This link is damaged or truncated. Ask the sender for a new copy.";

/// Everything that is needed to replay a round up to one tick.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Link {
    #[serde(rename = "version")]
    format_version: u32,
    #[serde(rename = "name")]
    pub(super) scenario_name: String,
    /// The file name and the newest source of each script.
    pub(super) files: Vec<(String, String)>,
    /// Each version of a script that played in the round, as an index into `files` and a source.
    #[serde(rename = "scripts")]
    pub(super) script_versions: Vec<(usize, String)>,
    /// Each event with its tick, in order of tick. The first event starts the round.
    #[serde(rename = "changes")]
    pub(super) events: Vec<(u64, LinkEvent)>,
    #[serde(rename = "tick")]
    pub(super) target_tick: u64,
    /// The state hash at `target_tick`.
    #[serde(rename = "hash")]
    pub(super) state_hash: String,
}

/// The serialized form of a `MatchEvent`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum LinkEvent {
    #[serde(rename = "version")]
    Revision(LinkRevision),
    /// The name of a direction. Any other text stops the bot.
    #[serde(rename = "steer")]
    PlayerInput(String),
    #[serde(rename = "failure")]
    FailedTick,
}

/// The serialized form of a `ScenarioRevision`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct LinkRevision {
    #[serde(rename = "scenario")]
    pub(super) scenario_toml: String,
    /// The scenario with fixed bots. Present only if the bots do not start where the seed places them.
    #[serde(rename = "placed")]
    pub(super) placements_toml: Option<String>,
    /// Indices into [`Link::script_versions`].
    #[serde(rename = "scripts")]
    pub(super) script_version_indices: Vec<usize>,
}

/// The one field that every version of the format has.
#[derive(Deserialize)]
struct FormatHeader {
    version: u32,
}

impl Link {
    /// A link without events or scripts.
    pub(super) fn new(scenario_name: &str, target_tick: u64, state_hash: String) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            scenario_name: sanitize_file_name(scenario_name),
            target_tick,
            state_hash,
            ..Self::default()
        }
    }

    /// Whether `text` contains the prefix of a link. The rest of the link is not validated.
    pub fn is_link_text(text: &str) -> bool {
        text.contains(LINK_FRAGMENT_PREFIX)
    }

    /// The URL fragment, including its `#`.
    pub(super) fn to_url_fragment(&self) -> Result<String> {
        let json = serde_json::to_vec(self)?;
        ensure!(json.len() <= MAX_JSON_BYTES && self.files.len() <= MAX_FILE_COUNT, TOO_LARGE_MESSAGE);
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(&json)?;
        let base64 = BASE64_URL_SAFE_NO_PAD.encode(encoder.finish()?);
        ensure!(base64.len() <= MAX_BASE64_LENGTH, TOO_LARGE_MESSAGE);
        Ok(format!("{LINK_FRAGMENT_PREFIX}{base64}"))
    }

    /// Parses and validates the link in `text`, which is untrusted.
    pub(in crate::workbench) fn parse(text: &str) -> Result<Self> {
        let json = decompress_json(&extract_base64(text)?)?;
        let header: FormatHeader = serde_json::from_slice(&json).context(CORRUPT_MESSAGE)?;
        ensure!(header.version == FORMAT_VERSION, "This link was created by a newer version of chaselab.");
        let link: Self = serde_json::from_slice(&json).context(CORRUPT_MESSAGE)?;
        ensure!(
            link.has_valid_events() && link.has_valid_names() && link.has_valid_scripts(),
            CORRUPT_MESSAGE
        );
        Ok(link)
    }

    pub(super) fn revisions(&self) -> impl DoubleEndedIterator<Item = &LinkRevision> {
        self.events.iter().filter_map(|(_, event)| match event {
            LinkEvent::Revision(revision) => Some(revision),
            _ => None,
        })
    }

    fn has_valid_events(&self) -> bool {
        matches!(self.events[..], [(0, LinkEvent::Revision(_)), ..])
            && self.events.is_sorted_by_key(|&(tick, _)| tick)
            && self.events.last().is_some_and(|&(tick, _)| tick <= self.target_tick)
    }

    fn has_valid_names(&self) -> bool {
        let is_sanitized = |name: &str| name == sanitize_file_name(name);
        is_sanitized(&self.scenario_name)
            && self.files.iter().all(|(name, _)| ScriptPath::new(name).is_some() && is_sanitized(name))
    }

    fn has_valid_scripts(&self) -> bool {
        let is_within_limit = |source: &str| source.len() as u64 <= MAX_SOURCE_BYTES;
        let mut version_indices = self.revisions().flat_map(|revision| &revision.script_version_indices);
        self.files.len() <= MAX_FILE_COUNT
            && self.files.iter().all(|(_, source)| is_within_limit(source))
            && self
                .script_versions
                .iter()
                .all(|(file_index, source)| *file_index < self.files.len() && is_within_limit(source))
            && version_indices.all(|&index| index < self.script_versions.len())
    }
}

/// The payload after the link's prefix. Whitespace and trailing punctuation are removed, because email
/// clients wrap long lines, and a link may end a sentence.
fn extract_base64(text: &str) -> Result<String> {
    let (_, payload) =
        text.split_once(LINK_FRAGMENT_PREFIX).context("This is not a link to a chaselab round.")?;
    let unwrapped: String =
        payload.chars().filter(|character| !character.is_whitespace()).take(2 * MAX_BASE64_LENGTH).collect();
    let base64 = unwrapped.trim_end_matches(|last: char| last.is_ascii_punctuation() && !"-_".contains(last));
    ensure!(
        base64.len() <= MAX_BASE64_LENGTH,
        "This link is longer than the limit of {MAX_BASE64_LENGTH} characters."
    );
    Ok(base64.to_owned())
}

fn decompress_json(base64: &str) -> Result<Vec<u8>> {
    let compressed = BASE64_URL_SAFE_NO_PAD.decode(base64).context(CORRUPT_MESSAGE)?;
    let mut json = Vec::new();
    ZlibDecoder::new(compressed.as_slice())
        .take(MAX_JSON_BYTES as u64 + 1)
        .read_to_end(&mut json)
        .context(CORRUPT_MESSAGE)?;
    ensure!(
        json.len() <= MAX_JSON_BYTES,
        "This link decompresses to more than the limit of {} MiB.",
        MAX_JSON_BYTES >> 20
    );
    Ok(json)
}

/// Converts `name` to a file name that is safe on every platform: no separators and no leading dot. A long
/// name is truncated at its start, so that it keeps its extension.
pub(super) fn sanitize_file_name(name: &str) -> String {
    let is_allowed = |character: char| character.is_alphanumeric() || " ().-".contains(character);
    let excess_length = name.chars().count().saturating_sub(MAX_NAME_LENGTH);
    let sanitized: String = name
        .chars()
        .skip(excess_length)
        .map(|character| if is_allowed(character) { character } else { '_' })
        .collect();
    sanitized.trim_start_matches(['.', ' ']).to_owned()
}
