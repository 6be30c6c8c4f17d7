//! `chaselab new`

use std::{io::Write, path::PathBuf};

use anyhow::Result;
use clap::builder::PossibleValuesParser;

use crate::{
    platform::fs,
    scripting::{SAMPLES, Sample, ScriptPath},
};

const DEFAULT_SAMPLE_NAME: &str = SAMPLES[0].name;

#[derive(clap::Args)]
pub(super) struct NewArgs {
    /// The file to create, such as my_bot.rhai. It must not exist
    #[arg(value_name = "SCRIPT")]
    script_path: PathBuf,
    /// The sample to copy
    #[arg(long = "from", value_name = "SAMPLE", default_value = DEFAULT_SAMPLE_NAME, ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(SAMPLES.iter().map(|sample| sample.name)))]
    sample_name: String,
}

pub(super) fn create_script(args: &NewArgs, stdout: &mut impl Write) -> Result<()> {
    let path = ScriptPath::with_default_extension(&args.script_path);
    let Sample { source, .. } = SAMPLES
        .iter()
        .find(|sample| sample.name.eq_ignore_ascii_case(&args.sample_name))
        .unwrap_or(&SAMPLES[0]);
    fs::save_new(&path, source.as_bytes())?;

    let strategy_name = path.to_string();
    let shell_argument = shlex::try_quote(&strategy_name)?;
    writeln!(
        stdout,
        "Wrote {strategy_name}. Watch it play, and edit it while it does:\n\n    chaselab --attackers {shell_argument}"
    )?;
    Ok(())
}
