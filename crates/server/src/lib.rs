//! The Language Server Protocol, over [`mlir_ide`].
//!
//! One thread reads messages, and another looks through a folder that has no settings. All else is done
//! in order on the caller's thread, which takes every waiting edit before it analyses anything.
//!
//! This crate is internal to `mlir-syntax`: its API may change in any release.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

// The layers, in order. Each sees only those above it.

mod positions;
mod uri;

mod params;

mod capabilities;
mod client;
mod inbox;

mod projects;

mod encode;
mod workspace;

mod notifications;
mod requests;

mod session;

pub use session::serve;
