from typing_extensions import CapsuleType

def language() -> CapsuleType:
    """The MLIR grammar, for `tree_sitter.Language`."""
