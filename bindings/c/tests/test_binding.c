#include <stdio.h>
#include <string.h>
#include <tree_sitter/api.h>
#include <tree_sitter/tree-sitter-mlir.h>

int main(void) {
    const char *text = "%c = arith.addi %a, %b : i32\nt.use %c";
    TSParser *parser = ts_parser_new();
    if (!ts_parser_set_language(parser, tree_sitter_mlir())) return 1;
    TSTree *tree = ts_parser_parse_string(parser, NULL, text, (uint32_t)strlen(text));
    TSNode root = ts_tree_root_node(tree);
    TSNode rhs = ts_node_child_by_field_name(ts_node_named_child(root, 0), "rhs", 3);
    bool right = !ts_node_has_error(root) && ts_node_named_child_count(root) == 2 &&
                 strncmp(text + ts_node_start_byte(rhs), "%b", 2) == 0;
    puts(right ? "ok" : "wrong tree");
    ts_tree_delete(tree);
    ts_parser_delete(parser);
    return !right;
}
