//! The sizes past which input is refused. `docs/tablegen.md` lists them.

/// Bytes of source text, counting a file each time it is included.
pub const SOURCE_BYTES: usize = 1 << 28;

/// Files included within one another.
pub const INCLUDE_DEPTH: usize = 200;

/// Levels of the syntax tree, of a type, or of loops once multiclasses are expanded.
pub const SYNTAX_DEPTH: usize = 2_000;

/// Superclasses of one class or record, counting each once for every path to it.
pub const SUPERCLASSES: usize = 2_000;

/// Class instances whose evaluation needs one another.
pub const INSTANCE_DEPTH: usize = 2_000;

/// Levels of one value.
pub const VALUE_DEPTH: u16 = 30_000;

/// Values whose evaluation needs one another.
pub const RESOLVE_DEPTH: usize = 40_000;

/// Elements of a range, a `!listsplat` or a `bits` type.
pub const LENGTH: usize = 1 << 20;

/// Elements and bytes in one value, with shared parts written out.
pub const VALUE_SIZE: usize = 1 << 24;

/// The default number of evaluation steps.
pub const WORK: u64 = 50_000_000;

/// Enough for the depths above in a debug build. Only the pages in use cost memory.
pub const STACK_BYTES: usize = 256 << 20;

/// Faults that one analysis reports.
pub const FAULTS: usize = 100;
