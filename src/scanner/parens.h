// What a `(` opens in free-form syntax: a function type, values being defined, or a group of tokens.

#ifndef MLIR_SCANNER_PARENS_H_
#define MLIR_SCANNER_PARENS_H_

#include "builtins.h"
#include "tokens.h"

typedef struct {
    unsigned values;
    unsigned typed_values;
    // Written `%a: i32`, as MLIR prints an argument, where an operand is printed `%a : i32`.
    unsigned tightly_typed_values;
} ValueList;

// Through the `)`, if every value in the list stands where a name being defined could.
static inline bool read_value_list(Reader *reader, ValueList *list) {
    bool in_type = false;
    for (read_gap(reader); !take(reader, ')'); read_gap(reader)) {
        int32_t c = peek(reader);
        if (c == '%') {
            if (in_type) return false;
            read_sigil_name(reader);
            list->values++;
            list->tightly_typed_values += peek(reader) == ':';
            read_gap(reader);
            if (peek(reader) != ':' && peek(reader) != ',' && peek(reader) != ')' && peek(reader) != '"') return false;
            list->typed_values += peek(reader) == ':' || peek(reader) == '"';
        } else if (is_opener(c)) {
            if (!read_brackets(reader)) return false;
        } else if (c == '"') {
            if (!read_whole_string(reader)) return false;
        } else if (is_closer(c) || at_end(reader)) {
            return false;
        } else {
            if (c == ':' || c == ',') in_type = c == ':';
            step(reader);
            if (c == '-') take(reader, '>');
        }
    }
    return true;
}

// `= (…)`, `: i32 = (…)` or `in (…)`: the ranges of the loop variables just listed.
static inline bool reads_as_ranges(Reader *reader) {
    if (take_spaced(reader, ':') && !read_type(reader, 0)) return false;
    if (!take_spaced(reader, '=') && read_word(reader) != WORD_IN) return false;
    return take_spaced(reader, '(');
}

static inline Token classify_value_list(Reader *reader, const bool *valid) {
    ValueList list = {0};
    if ((!read_value_list(reader, &list) && !reader->gave_up) || list.values == 0) return PAREN_GROUP_OPEN;
    if (valid[SIGNATURE_OPEN] && list.typed_values == list.values) return SIGNATURE_OPEN;
    if (list.values > 1 && list.tightly_typed_values == list.values && take_spaced(reader, '{')) return BINDINGS_OPEN;
    return reads_as_ranges(reader) ? BINDINGS_OPEN : PAREN_GROUP_OPEN;
}

// From after the `(`. NO_TOKEN leaves it to the rule for function types.
static inline Token classify_paren(Reader *reader, const bool *valid) {
    read_gap(reader);
    int32_t first = peek(reader);
    if (first == '%') return valid[BINDINGS_OPEN] ? classify_value_list(reader, valid) : PAREN_GROUP_OPEN;
    if (!is_word_start(first)) return read_function_type(reader, 0) ? NO_TOKEN : PAREN_GROUP_OPEN;

    Word word = read_word(reader);
    if (!is_type_word(word)) return valid[BINDINGS_OPEN] ? classify_value_list(reader, valid) : PAREN_GROUP_OPEN;
    bool inputs = read_type_after(reader, word) &&
                  (take_spaced(reader, ',') ? read_types(reader, 0, ')') : take(reader, ')'));
    return inputs && read_function_outputs(reader, 0) ? NO_TOKEN : PAREN_GROUP_OPEN;
}

#endif
