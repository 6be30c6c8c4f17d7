//! The entry points of the HTML report, which has a summary page and a page for each entrant.

use std::path::Path;

use rayon::prelude::*;

use super::{
    embedded_replay::{ReplayRecorder, ReplayRequest},
    entrant_page::render_entrant_page,
    html_report::HtmlReport,
    summary_page::render_summary_page,
};
use crate::{map::Team, platform::CancellationToken, tournament::results::Results};

/// The file name of the summary page.
pub(crate) const REPORT_FILE_NAME: &str = "report.html";

enum Page {
    Summary,
    Entrant { team: Team, ranking_index: usize },
}

impl Results {
    /// Renders the summary page, `report.html`, without links to the entrants' pages.
    pub fn to_html(&self) -> String {
        let cancellation = CancellationToken::default();
        let record_replay = |request: ReplayRequest| request.record(&cancellation, None);
        render_summary_page(&HtmlReport::new(self, &cancellation, &record_replay), false)
    }

    /// Renders the summary page and each entrant's page in parallel, and passes each page's relative path
    /// and text to `save_page`. Returns the results of `save_page`, with the summary page's first.
    ///
    /// The embedded replays simulate their matches again. They are omitted after `cancellation` is
    /// cancelled.
    pub fn write_pages<T: Send>(
        &self,
        cancellation: &CancellationToken,
        save_page: impl Fn(&Path, String) -> T + Sync,
    ) -> Vec<T> {
        self.write_pages_with_recorder(cancellation, &|request| request.record(cancellation, None), save_page)
    }

    /// Works like [`Results::write_pages`], but gets the embedded replays from `replay_recorder`.
    pub(crate) fn write_pages_with_recorder<T: Send>(
        &self,
        cancellation: &CancellationToken,
        replay_recorder: &ReplayRecorder,
        save_page: impl Fn(&Path, String) -> T + Sync,
    ) -> Vec<T> {
        let report = HtmlReport::new(self, cancellation, replay_recorder);
        let mut pages = vec![Page::Summary];
        for team in Team::BOTH {
            for ranking_index in 0..report.leaderboard.rankings[team].len() {
                pages.push(Page::Entrant { team, ranking_index });
            }
        }

        let write_page = |page: Page| match page {
            Page::Summary => save_page(Path::new(REPORT_FILE_NAME), render_summary_page(&report, true)),
            Page::Entrant { team, ranking_index } => {
                let entrant_index = report.leaderboard.rankings[team][ranking_index].entrant_index;
                let path = Path::new(&report.page_paths[team][entrant_index]);
                save_page(path, render_entrant_page(&report, team, ranking_index))
            }
        };
        pages.into_par_iter().with_max_len(1).map(write_page).collect()
    }
}
