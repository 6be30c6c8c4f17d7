//! The reasons why a browser does not store a script.

/// Why a script's newest version is only in the page's memory. `web/storage.js` uses the lowercase names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum StorageError {
    /// The browser's settings deny the site any storage.
    Blocked,
    /// The site's quota is exhausted.
    Full,
    /// Another tab has stored a version that this tab has not loaded.
    Conflict,
}
