//! `chaselab generate`

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};

use crate::{
    formats::MapFormat,
    map::{Generator, Size},
    scenario::Scenario,
};

#[derive(clap::Args)]
pub(super) struct GenerateArgs {
    /// The kind of map
    #[arg(value_name = "KIND", ignore_case = true)]
    generator: Generator,
    /// The width and height, in cells
    #[arg(long, value_name = "WxH", default_value = "31x21")]
    size: Size,
    /// The random seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Write a file instead of printing: .toml is a scenario, .map a Moving AI map, .csv an
    /// AISimulator map, and anything else a text grid
    #[arg(short, long = "output", value_name = "FILE")]
    output_path: Option<PathBuf>,
    /// Overwrite the output file if it exists
    #[arg(long, requires = "output_path")]
    force: bool,
}

pub(super) fn generate_map(args: &GenerateArgs, stdout: &mut impl Write) -> Result<()> {
    let map = args.generator.generate(args.size, args.seed);
    let Some(path) = &args.output_path else {
        stdout.write_all(MapFormat::Text.write(&map, []).as_bytes())?;
        return Ok(());
    };
    let has_content = path.metadata().is_ok_and(|metadata| metadata.len() > 0);
    ensure!(args.force || !has_content, "{} exists; add --force to replace it", path.display());
    save_scenario(&Scenario::new(map), path)
}

/// Saves `scenario` in the format that the extension of `path` selects.
fn save_scenario(scenario: &Scenario, path: &Path) -> Result<()> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("toml") => scenario.save_with_template(path, None)?,
        Some("map") => scenario.export(path, MapFormat::MovingAi)?,
        Some("csv") => scenario.export(path, MapFormat::Numbers)?,
        _ => scenario.export(path, MapFormat::Text)?,
    }
    Ok(())
}
