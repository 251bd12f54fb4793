"""Builds the extension module. The rest of the package is described in pyproject.toml."""

from glob import glob

from setuptools import Extension, setup

setup(
    ext_modules=[
        Extension(
            "tree_sitter_mlir._binding",
            sources=["bindings/python/tree_sitter_mlir/binding.c", "src/parser.c", "src/scanner.c"],
            # Listed so that the source distribution has them.
            depends=sorted(glob("src/*/*.h") + glob("bindings/c/tree_sitter/*.h")),
            include_dirs=["src", "bindings/c"],
            define_macros=[("Py_LIMITED_API", "0x030A0000")],
            py_limited_api=True,
        )
    ],
    options={"bdist_wheel": {"py_limited_api": "cp310"}},
)
