//! `chaselab` with no subcommand, which opens the window.

use std::path::PathBuf;

use anyhow::{Result, bail};

#[cfg(feature = "gui")]
use super::imports::check_import_options;
use super::shared_args::ScriptArgs;
#[cfg(feature = "gui")]
use crate::{formats::ImportReport, gui::Viewer, platform::fs, workbench::Link};
use crate::{
    scenario::{MatchOptions, Scenario},
    sim::Registry,
};

#[derive(clap::Args)]
pub(super) struct GuiArgs {
    /// A bundled scenario's name, a scenario file, a map file, generated:KIND:WxH or a shared link
    #[arg(default_value = Scenario::OPENING)]
    scenario: PathBuf,
    /// Save a screenshot of the window after --ticks ticks, and exit
    #[arg(long = "screenshot", value_name = "FILE.png")]
    screenshot_path: Option<PathBuf>,
    #[command(flatten)]
    script_args: ScriptArgs,
    #[command(flatten)]
    options: MatchOptions,
}

#[cfg(feature = "gui")]
pub(super) fn open_window(args: GuiArgs, registry: Registry) -> Result<()> {
    let GuiArgs { scenario, screenshot_path, script_args, mut options } = args;
    let link = scenario.to_str().filter(|text| Link::is_link_text(text)).map(str::to_owned);
    // A link is opened after the window has started with the default scenario.
    let scenario_path = if link.is_some() { Scenario::OPENING.into() } else { scenario };

    let mut screenshot = None;
    if let Some(path) = screenshot_path {
        fs::check_export_path(&path, "png", [scenario_path.as_ref()])?;
        // With --screenshot, --ticks is the tick to capture and not the tick limit.
        screenshot = Some((path, options.ticks.take().unwrap_or(0)));
    }

    let viewer =
        Viewer::load_with_options(&scenario_path, options, script_args.configure_registry(&registry))?;
    // A screenshot is not interactive, so the import dialog cannot resolve ambiguous walls.
    if screenshot.is_some()
        && let Some(message) = viewer.import.as_ref().and_then(ImportReport::format_ambiguity_error)
    {
        bail!("{}: {message}", viewer.origin);
    }
    check_import_options(viewer.import.iter(), &viewer.options.import)?;
    Viewer { screenshot, ..viewer }.open_with_link(link)?;
    Ok(())
}

#[cfg(not(feature = "gui"))]
pub(super) fn open_window(_: GuiArgs, _: Registry) -> Result<()> {
    bail!("this build has no window (it lacks the feature `gui`); `chaselab run` plays a match without one")
}

/// The entry point of the web build, which shows an error on the page.
#[cfg(feature = "gui")]
pub(super) fn open_default_scenario(registry: Registry) {
    let viewer = Viewer::load(Scenario::OPENING, registry).map_err(crate::gui::ViewerError::from);
    if let Err(error) = viewer.and_then(Viewer::open) {
        crate::platform::show_startup_error(&error.to_string());
    }
}
