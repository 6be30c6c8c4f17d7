//! Exports a match as an HTML replay, a PNG image or an animated GIF. No export needs a window or a GPU.
//!
//! ```
//! use chaselab::{export::Replay, prelude::*};
//!
//! let mut game = Match::new(Scenario::open("corner")?.setup(&Registry::builtin())?);
//! let mut replay = Replay::starting_from(&game, "A corner")?;
//! while game.outcome().is_none() {
//!     game.play_tick();
//!     replay.record(&game);
//! }
//! assert!(replay.to_html().starts_with("<!DOCTYPE html>"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod background;
mod font;
pub(crate) mod frame;
mod gif;
pub(crate) mod headline;
mod html;
#[cfg(feature = "gui")]
pub(crate) mod legend;
pub(crate) mod palette;
mod raster;
mod replay;
mod replay_track;
mod signature;

pub use self::{gif::GifEncoder, raster::RasterImage, replay::Replay};
pub(crate) use self::{html::PageKind, raster::encode_png, signature::has_image_signature};
