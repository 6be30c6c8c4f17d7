//! The template of every exported HTML page. A page is self-contained, and `maud` escapes all its text.

use std::{fs::File, io::Read, path::Path};

use maud::{DOCTYPE, Html, html};

/// A page's generator tag lies within this number of bytes from the start of the file.
const HEADER_BYTE_COUNT: u64 = 200;

/// The type of a page. The page's generator tag records it, so that an export overwrites only a page of the
/// same type.
#[derive(Clone, Copy, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum PageKind {
    Report,
    Entrant,
    Replay,
}

impl PageKind {
    /// Renders a complete document, including the script that plays any replays in `body`.
    pub(crate) fn render_page(self, title: &str, body: Html) -> String {
        let document = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    (self.render_generator_tag())
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (title) }
                    style { (Html::from_already_escaped_const(include_str!("../../assets/web/page.css"))) }
                }
                body {
                    (body)
                    script { (Html::from_already_escaped_const(include_str!("../../assets/web/player.js"))) }
                }
            }
        };
        document.into_string()
    }

    /// Whether the file at `path` is a page of this type. Returns false if the file cannot be read.
    pub(crate) fn matches_file(self, path: &Path) -> bool {
        let mut header = Vec::new();
        let read_result =
            File::open(path).and_then(|file| file.take(HEADER_BYTE_COUNT).read_to_end(&mut header));
        let generator_tag = self.render_generator_tag().into_string();
        read_result.is_ok() && String::from_utf8_lossy(&header).contains(&generator_tag)
    }

    fn render_generator_tag(self) -> Html {
        html! { meta name="generator" content={ "chaselab " (self) }; }
    }
}
