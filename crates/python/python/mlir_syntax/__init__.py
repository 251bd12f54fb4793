"""Read, check, search and rewrite MLIR of any dialect, with no LLVM build.

Start from `parse(text)` or `open(path)`, which give a `File`.
"""

from ._native import (
    Attribute,
    Block,
    Dump,
    Elements,
    Error,
    Fault,
    File,
    Location,
    Match,
    MlirWarning,
    Operation,
    PatternError,
    Project,
    Region,
    TableGenError,
    Type,
    Value,
    __version__,
    open,
    parse,
    passes,
    tablegen,
)

__all__ = [
    "Attribute",
    "Block",
    "Dump",
    "Elements",
    "Error",
    "Fault",
    "File",
    "Location",
    "Match",
    "MlirWarning",
    "Operation",
    "PatternError",
    "Project",
    "Region",
    "TableGenError",
    "Type",
    "Value",
    "__version__",
    "open",
    "parse",
    "passes",
    "tablegen",
]
