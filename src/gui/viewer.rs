//! The public entry point of the window.

use std::path::{Path, PathBuf};

use bevy::prelude::*;

use super::{
    platform::{backend, bevy_plugins, screenshot},
    plugin::plugin,
    state::ViewOptions,
};
use crate::{
    formats::ImportReport,
    platform,
    scenario::{LoadedScenario, MatchOptions, Origin, Scenario, ScenarioError},
    sim::Registry,
    workbench::{self, Action, BestTimes, LinkDirectory, Recovery},
};

/// The settings with which the window opens.
///
/// ```no_run
/// use chaselab::{gui::Viewer, prelude::*};
///
/// let viewer = Viewer {
///     options: MatchOptions { attackers: Some("chaser".into()), ..Default::default() },
///     trails: true,
///     ..Viewer::load("maze", Registry::builtin())?
/// };
/// viewer.open()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Viewer {
    /// The scenario to play.
    pub scenario: Scenario,
    /// The source of `scenario`, which determines the window's title and the path that Save writes.
    pub origin: Origin,
    /// The import report, if `scenario` is a bare map or another program's level. If the report says that the
    /// walls are ambiguous, the window starts with the import dialog.
    pub import: Option<ImportReport>,
    /// Overrides of the settings in `scenario`.
    pub options: MatchOptions,
    /// The strategies that the menus list.
    pub registry: Registry,
    /// Whether the bots' trails are initially visible.
    pub trails: bool,
    /// A path and a tick count. If set, the window plays that number of ticks, saves a screenshot to the path
    /// as a PNG file, and closes.
    pub screenshot: Option<(PathBuf, u64)>,
}

/// An error from [`Viewer::open`].
#[derive(Debug, thiserror::Error)]
pub enum ViewerError {
    /// The scenario is invalid, so the window did not open.
    #[error(transparent)]
    Scenario(#[from] ScenarioError),
    /// The app exited with an error, which has already been logged.
    #[error("the window closed because of the error above")]
    Stopped,
}

impl Viewer {
    /// Creates the default settings for playing `scenario` with the strategies in `registry`.
    pub fn new(scenario: Scenario, registry: Registry) -> Self {
        Self {
            scenario,
            origin: Origin::Named("untitled".to_owned()),
            import: None,
            options: default(),
            registry,
            trails: false,
            screenshot: None,
        }
    }

    /// Loads the bundled scenario called `name`, or the scenario file or bare map at that path.
    pub fn load(name: impl AsRef<Path>, registry: Registry) -> Result<Self, ScenarioError> {
        Self::load_with_options(name.as_ref(), default(), registry)
    }

    pub(crate) fn load_with_options(
        name: &Path,
        options: MatchOptions,
        registry: Registry,
    ) -> Result<Self, ScenarioError> {
        let LoadedScenario { scenario, origin, import } = Scenario::open_for_preview(name, &options.import)?;
        Ok(Self { origin, import, options, ..Self::new(scenario, registry) })
    }

    /// Opens the window, and returns when the window closes.
    ///
    /// If there is no display or no graphics adapter, prints an error and exits the process with status 1.
    pub fn open(self) -> Result<(), ViewerError> {
        self.open_with_link(None)
    }

    /// Opens the window as [`Self::open`] does, and then loads `link`, a shared link, if it is `Some`.
    pub(crate) fn open_with_link(mut self, link: Option<String>) -> Result<(), ViewerError> {
        let view_options = ViewOptions { are_trails_visible: self.trails, ..default() };
        let screenshot = self.screenshot.take();
        if let Some((_, tick_count)) = screenshot {
            self.scenario.ticks = self.scenario.ticks.max(tick_count);
        }

        // The workbench is installed first, so that an invalid scenario is reported even without a display.
        let mut app = App::new();
        self.install_workbench(&mut app)?;
        if let Some(link) = link {
            app.world_mut().write_message(Action::OpenLink(link));
        }

        backend::configure_app(&mut app);
        app.add_plugins((bevy_plugins::plugin, plugin))
            .insert_resource(view_options)
            .insert_resource(LinkDirectory(find_link_directory().unwrap_or_default()));
        if let Some((path, tick_count)) = screenshot {
            screenshot::schedule_screenshot(&mut app, path, tick_count);
        } else if let Some(state_directory) = platform::get_state_directory() {
            app.insert_resource(Recovery::from_directory(state_directory.join("recovery")))
                .insert_resource(BestTimes::from_path(state_directory.join("best-times.json")));
        }
        if app.run().is_success() { Ok(()) } else { Err(ViewerError::Stopped) }
    }

    /// Loads the scenario into `app`. If the walls are ambiguous, loads the default scenario instead, and opens
    /// the import dialog for the file.
    fn install_workbench(self, app: &mut App) -> Result<(), ScenarioError> {
        let has_ambiguous_walls = self.import.as_ref().is_some_and(|report| report.ambiguity.is_some());
        if has_ambiguous_walls && let Some(path) = self.origin.path() {
            let default_scenario = Scenario::open_as(Scenario::OPENING, &default())?;
            workbench::add_to_app(app, default_scenario, &default(), self.registry)?;
            app.world_mut().write_message(Action::PreviewImport(path.to_owned(), self.options.into()));
        } else {
            let loaded = LoadedScenario { scenario: self.scenario, origin: self.origin, import: self.import };
            workbench::add_to_app(app, loaded, &self.options, self.registry)?;
        }
        Ok(())
    }
}

/// Returns the directory to which the native build writes the scripts of shared links.
fn find_link_directory() -> Option<PathBuf> {
    if platform::IS_BROWSER {
        return None;
    }
    Some(platform::get_state_directory()?.join("links"))
}
