//! The Rhai bindings: every function and property that a script can use. `docs/scripts.md` lists them.
//!
//! A binding converts its arguments, charges the operation budget, calls the Rust implementation in
//! `query/` or `values/`, and converts the result.

mod collections;
mod debug_draw;
pub(super) mod engine;
mod lookahead;
mod navigation;
pub(super) mod parameters;
mod perception;
mod properties;
