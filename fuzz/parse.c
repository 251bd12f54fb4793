// A libFuzzer target: parses its input, then edits it and compares each reparse with a fresh parse.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tree_sitter/api.h>

#define EDITS 3
#define MAX_EDIT_LENGTH 12

const TSLanguage *tree_sitter_mlir(void);

typedef struct {
    char *bytes;
    uint32_t length;
} Text;

// Replaces `removed` bytes at `start` with `inserted`.
typedef struct {
    uint32_t start;
    uint32_t removed;
    Text inserted;
} Edit;

static void require(bool holds, const char *what, Text text) {
    if (holds) return;
    fprintf(stderr, "%s:\n%.*s\n", what, (int)text.length, text.bytes);
    abort();
}

static bool next_node(TSTreeCursor *cursor) {
    if (ts_tree_cursor_goto_first_child(cursor)) return true;
    while (!ts_tree_cursor_goto_next_sibling(cursor)) {
        if (!ts_tree_cursor_goto_parent(cursor)) return false;
    }
    return true;
}

static bool same_nodes(const TSTree *left, const TSTree *right) {
    TSTreeCursor a = ts_tree_cursor_new(ts_tree_root_node(left));
    TSTreeCursor b = ts_tree_cursor_new(ts_tree_root_node(right));
    bool same = true;
    for (bool more = true; same && more;) {
        TSNode x = ts_tree_cursor_current_node(&a), y = ts_tree_cursor_current_node(&b);
        same = ts_node_symbol(x) == ts_node_symbol(y) && ts_node_start_byte(x) == ts_node_start_byte(y) &&
               ts_node_end_byte(x) == ts_node_end_byte(y) &&
               ts_tree_cursor_current_field_id(&a) == ts_tree_cursor_current_field_id(&b);
        more = next_node(&a);
        same = same && more == next_node(&b);
    }
    ts_tree_cursor_delete(&a);
    ts_tree_cursor_delete(&b);
    return same;
}

// The tokens that close brackets after an error must never stand in a tree that shows none.
static bool brackets_balance(const TSTree *tree) {
    TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree));
    long depth = 0;
    do {
        TSNode node = ts_tree_cursor_current_node(&cursor);
        const char *kind = ts_node_type(node);
        if (strlen(kind) != 1 || ts_node_start_byte(node) == ts_node_end_byte(node)) continue;
        depth += (strchr("([{", *kind) != NULL) - (strchr(")]}", *kind) != NULL);
    } while (next_node(&cursor));
    ts_tree_cursor_delete(&cursor);
    return depth == 0;
}

static bool has_error(const TSTree *tree) { return ts_node_has_error(ts_tree_root_node(tree)); }

static TSPoint point_at(Text text, uint32_t offset) {
    TSPoint point = {0, 0};
    for (uint32_t i = 0; i < offset; i++) {
        point = text.bytes[i] == '\n' ? (TSPoint){point.row + 1, 0} : (TSPoint){point.row, point.column + 1};
    }
    return point;
}

static Text apply(Text old, Edit edit, TSTree *tree) {
    uint32_t old_end = edit.start + edit.removed, new_end = edit.start + edit.inserted.length;
    Text text = {malloc(old.length + edit.inserted.length + 1), new_end + old.length - old_end};
    memcpy(text.bytes, old.bytes, edit.start);
    memcpy(text.bytes + edit.start, edit.inserted.bytes, edit.inserted.length);
    memcpy(text.bytes + new_end, old.bytes + old_end, old.length - old_end);
    TSInputEdit change = {edit.start, old_end, new_end,
                          point_at(old, edit.start), point_at(old, old_end), point_at(text, new_end)};
    ts_tree_edit(tree, &change);
    return text;
}

// Where there are errors, the runtime may recover differently with an old tree than without.
static Text check_edit(TSParser *parser, TSTree **tree, Text old, Edit edit) {
    Text text = apply(old, edit, *tree);
    TSTree *reparsed = ts_parser_parse_string(parser, *tree, text.bytes, text.length);
    TSTree *fresh = ts_parser_parse_string(parser, NULL, text.bytes, text.length);
    if (!has_error(fresh) || !has_error(reparsed)) {
        bool same = has_error(fresh) == has_error(reparsed) && same_nodes(reparsed, fresh);
        if (!same) fprintf(stderr, "before the edit at %u:\n%.*s\n", edit.start, (int)old.length, old.bytes);
        require(same, "a reparse differs from a fresh parse", text);
        require(brackets_balance(fresh), "an unclosed bracket shows no error", text);
    }
    ts_tree_delete(fresh);
    ts_tree_delete(*tree);
    *tree = reparsed;
    return text;
}

// Takes the next number below `bound` from `seed`.
static uint32_t roll(uint64_t *seed, uint32_t bound) {
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(*seed >> 33) % bound;
}

static Text random_span(uint64_t *seed, Text text) {
    uint32_t start = roll(seed, text.length + 1), rest = text.length - start;
    uint32_t length = roll(seed, roll(seed, MAX_EDIT_LENGTH) + 1);
    return (Text){text.bytes + start, length < rest ? length : rest};
}

// Makes a few edits and undoes them, so that the checks also see the input itself.
static void check_edits(TSParser *parser, TSTree **tree, Text text, uint64_t *seed, unsigned count) {
    if (count == 0) return;
    Text removed = random_span(seed, text), inserted = random_span(seed, text);
    uint32_t start = (uint32_t)(removed.bytes - text.bytes);
    Text edited = check_edit(parser, tree, text, (Edit){start, removed.length, inserted});
    check_edits(parser, tree, edited, seed, count - 1);
    free(check_edit(parser, tree, edited, (Edit){start, inserted.length, removed}).bytes);
    free(edited.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Text text = {(char *)data, (uint32_t)size};
    uint64_t seed = 0;
    for (size_t i = 0; i < size; i++) seed = seed * 31 + data[i];

    TSParser *parser = ts_parser_new();
    ts_parser_set_language(parser, tree_sitter_mlir());
    TSTree *tree = ts_parser_parse_string(parser, NULL, text.bytes, text.length);
    check_edits(parser, &tree, text, &seed, EDITS);
    ts_tree_delete(tree);
    ts_parser_delete(parser);
    return 0;
}
