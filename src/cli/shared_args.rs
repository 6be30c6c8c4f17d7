//! Options that several subcommands accept.

use std::{
    num::{NonZeroU16, NonZeroU32},
    time::Duration,
};

use anyhow::Result;

use super::worker::ScriptLimits;
use crate::sim::Registry;

const MAX_THREADS: u16 = 1024;

#[derive(clap::Args)]
pub(super) struct ThreadArgs {
    /// The number of threads; the default is one per core. It does not affect results
    #[arg(long = "threads", value_name = "N")]
    thread_count: Option<NonZeroU16>,
}

impl ThreadArgs {
    /// Sets the size of rayon's global pool, if `--threads` is given.
    pub(super) fn configure_thread_pool(&self) -> Result<()> {
        if let Some(thread_count) = self.thread_count {
            rayon::ThreadPoolBuilder::new()
                .num_threads(thread_count.get().min(MAX_THREADS).into())
                .build_global()?;
        }
        Ok(())
    }
}

#[derive(clap::Args)]
pub(super) struct ScriptArgs {
    /// Make `me.builtin` an error, so that a script must compute its own moves
    #[arg(long)]
    no_builtin: bool,
    /// The CPU time that a script may take in one match. The default is 10 s a tick plus 1 s a bot, and in
    /// a tournament also 60 s a match plus 1 ms a decision
    #[arg(long = "script-timeout", value_name = "SECONDS")]
    timeout_seconds: Option<NonZeroU32>,
    /// The memory that the scripts of one match may use
    #[arg(long = "script-memory", value_name = "MIB", default_value = "1024")]
    memory_mib: NonZeroU32,
}

impl ScriptArgs {
    /// The limits for a worker process, without the default limit on the time of a match.
    pub(super) fn to_limits(&self) -> ScriptLimits {
        ScriptLimits {
            memory_mib: self.memory_mib.get(),
            match_timeout: self.timeout_seconds.map(|seconds| Duration::from_secs(seconds.get().into())),
            has_default_match_timeout: false,
        }
    }

    /// Returns a clone of `registry` that applies these options to the scripts that it loads.
    pub(super) fn configure_registry(&self, registry: &Registry) -> Registry {
        if self.no_builtin { registry.clone().forbidding_builtin() } else { registry.clone() }
    }
}
