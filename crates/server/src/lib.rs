//! The Language Server Protocol, over [`mlir_ide`].
//!
//! One thread reads messages. Others look for dialects in a folder that has no settings, look for symbols
//! in a project, and run the user's tool. All else is done in order on the caller's thread, which takes
//! every waiting edit before it analyses anything.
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
mod tool;

mod workspace;

mod unloaded;

mod publishing;

mod notifications;
mod requests;
mod symbol_search;

mod session;

pub use session::serve;
pub use tool::ToolSettings;
