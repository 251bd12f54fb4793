//! The Language Server Protocol, over [`mlir_ide`].
//!
//! One thread reads messages. Others look for dialects in a folder that has no settings, and for symbols
//! in a project. All else is done in order on the caller's thread, which takes every waiting edit before
//! it analyses anything.
//!
//! This crate is internal to `mlir-syntax`: its API may change in any release.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

// The layers, in order. Each sees only those above it.

mod framing;
mod positions;
mod uri;

mod params;

mod capabilities;
mod client;
mod inbox;

mod encode;
mod task;

mod projects;
mod symbol_index;

mod workspace;

mod publishing;

mod notifications;
mod requests;
mod symbol_search;

mod session;

pub use session::serve;
