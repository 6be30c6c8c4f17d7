//! The scenario files that are embedded in the executable.

pub(super) struct BundledScenario {
    pub(super) name: &'static str,
    pub(super) text: &'static str,
}

/// Embeds `assets/scenarios/NAME.toml` for each name.
macro_rules! include_scenarios {
    ($($name:literal),*) => {
        &[$(BundledScenario {
            name: $name,
            text: include_str!(concat!("../../assets/scenarios/", $name, ".toml")),
        }),*]
    };
}

/// The first entry is the default scenario.
pub(super) const BUNDLED_SCENARIOS: &[BundledScenario] = include_scenarios![
    "pack-hunt",
    "museum",
    "heist",
    "pellets",
    "corner",
    "endless-chase",
    "pillars",
    "rooms",
    "maze",
    "caves",
    "leaky-walls",
    "wanderers",
    "escape",
    "hunter",
    "swarm"
];

/// Finds the bundled scenario named `name`, in any letter case.
pub(super) fn find_bundled_scenario(name: &str) -> Option<&'static BundledScenario> {
    BUNDLED_SCENARIOS.iter().find(|scenario| scenario.name.eq_ignore_ascii_case(name))
}

/// Returns the comma-separated names of all bundled scenarios.
pub(super) fn format_bundled_names() -> String {
    BUNDLED_SCENARIOS.iter().map(|scenario| scenario.name).collect::<Vec<_>>().join(", ")
}
