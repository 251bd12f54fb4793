//! How a project's files are set up, run and checked.
//!
//! This crate is internal to `mlir-syntax`: its API may change in any release.

#![forbid(unsafe_code)]
#![warn(missing_docs)]

// The layers, in order. Each sees only those above it.

mod lines;

mod language;
mod limits;
mod lit;
mod log;

mod sections;

mod config;
#[cfg(not(target_family = "wasm"))]
mod memory;
#[cfg(not(target_family = "wasm"))]
mod tool;

mod discovery;
mod pass_flags;
mod project;
mod report;

mod announced;
mod dead_checks;

mod check_mlir;
mod check_tablegen;
mod format;

mod outdated;

pub use check_mlir::{Analysis, Module};
pub use check_tablegen::Evaluation;
pub use config::{CONFIG_NAME, Config, ConfigError, Level};
pub use discovery::{Discovery, Llvm, discover, installed_llvm};
pub use format::{format, format_lines};
pub use language::Language;
pub use limits::{MAX_GIBIBYTES, MAX_NESTING, Refusal, admit, admitted_depth};
pub use lit::{CheckKind, Commands, Directive, PartKind, Purpose, SpelledPlace, Word};
pub use lit::{Excuse, check_prefixes, directives, spelled_places};
#[cfg(not(target_family = "wasm"))]
pub use lit::{FedCall, FileCheck, Ran, RunError, Verdict, run_up_to_filecheck};
pub use lit::{FileCheckCall, Hole, Mention, Variable, filecheck_calls, mentions};
pub use lit::{
    comments, directives_on, directives_under, is_name_byte, is_variable_byte, is_variable_name,
};
pub use log::{Dump, DumpHeader, Dumps, ErrorLine, Moment, is_caret};
#[cfg(not(target_family = "wasm"))]
pub use memory::{check_memory, check_memory_for_tables, check_size, read_file, read_input};
pub use project::{LoadFailure, Project};
pub use report::{Coverage, Finding, Report};
pub use sections::{Section, sections};
#[cfg(not(target_family = "wasm"))]
pub use tool::Tool;
