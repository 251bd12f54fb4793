from unittest import TestCase

import tree_sitter_mlir
from tree_sitter import Language, Parser, Query, QueryCursor

MLIR = Language(tree_sitter_mlir.language())
ROOT = Parser(MLIR).parse(b"%c = arith.addi %a, %b : i32\nt.use @f").root_node


class TestBinding(TestCase):
    def test_parses_operations_with_their_fields(self):
        self.assertFalse(ROOT.has_error)
        add, use = ROOT.named_children
        self.assertEqual(add.child_by_field_name("rhs").text, b"%b")
        self.assertEqual(use.type, "custom_operation")

    def test_every_query_compiles(self):
        names = [name for name in tree_sitter_mlir.__all__ if name.endswith("_QUERY")]
        self.assertEqual(len(names), 7)
        for name in names:
            self.assertGreater(Query(MLIR, getattr(tree_sitter_mlir, name)).pattern_count, 0)

    def test_highlights(self):
        captures = QueryCursor(Query(MLIR, tree_sitter_mlir.HIGHLIGHTS_QUERY)).captures(ROOT)
        self.assertEqual([node.text for node in captures["string.special.symbol"]], [b"@f"])
