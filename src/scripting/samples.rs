//! The sample scripts that are embedded in the executable, as templates for new scripts.

pub(crate) struct Sample {
    pub(crate) name: &'static str,
    pub(crate) source: &'static str,
}

macro_rules! include_samples {
    ($($name:literal),*) => {
        &[$(Sample { name: $name, source: include_str!(concat!("../../assets/scripts/", $name, ".rhai")) }),*]
    };
}

/// The first sample is the default template.
pub(crate) const SAMPLES: &[Sample] = include_samples![
    "starter",
    "keep_heading",
    "hunter",
    "sentry",
    "a_star",
    "influence",
    "minimax",
    "patrol",
    "ghosts"
];
