// Where a statement ends, and where a chunk of statements starts and ends.

#ifndef MLIR_SCANNER_BOUNDARIES_H_
#define MLIR_SCANNER_BOUNDARIES_H_

#include "starts.h"
#include "tokens.h"

// One statement in 2^7 starts a chunk. The choice hangs on the statement's own text alone, so an
// edit moves no other boundary.
#define CHUNK_BITS 7
#define CHUNK_HASH_LENGTH 24

// Where the parser stands, as far as ending a statement goes.
typedef enum {
    // An operation of known syntax, or an alias definition, is complete.
    AFTER_EXACT_SYNTAX,
    // A custom operation could end here, or go on.
    IN_CUSTOM_OPERATION,
    // The statement needs more: if another starts here, this one is broken.
    IN_UNFINISHED_STATEMENT,
} Place;

static inline Place place_of(const bool *valid) {
    if (!valid[STATEMENT_END] || valid[IN_RECOVERY]) return IN_UNFINISHED_STATEMENT;
    if (valid[PAREN_GROUP_OPEN]) return IN_CUSTOM_OPERATION;
    // The dictionary in `arith.constant {…} 1` could pass for the value.
    return valid[AFTER_ATTRIBUTES] ? IN_UNFINISHED_STATEMENT : AFTER_EXACT_SYNTAX;
}

static inline Confidence confidence_needed(const State *state, const bool *valid, Gap gap) {
    bool deeper = gap.indent > state->indent;
    if (place_of(valid) == IN_UNFINISHED_STATEMENT) return deeper ? START_CERTAIN : START_LIKELY;
    if (!gap.newline) return START_STRONG;
    if (gap.indent != state->indent) return START_LIKELY;
    return state->only_core_names ? START_ALONE : START_POSSIBLE;
}

static inline bool hash_ends_chunk(Reader *reader, bool has_results) {
    // Result names tell operations apart; others need their operands read too.
    while (!has_results && reader->length < CHUNK_HASH_LENGTH && !at_line_end(reader) && peek(reader) != '\r') {
        step(reader);
    }
    return reader->hash >> (32 - CHUNK_BITS) == 0;
}

static inline uint32_t indent_bit(const State *state) { return state->indent < 32 ? 1u << state->indent : 0; }

static inline void note_start(State *state, Gap gap, bool bare_name) {
    state->starts_line = gap.newline;
    state->skipped_brace = false;
    state->awaits_operand = false;
    state->bare_name = bare_name;
    if (gap.newline) state->indent = gap.indent;
    state->bare_indents &= (indent_bit(state) << 1) - 1;
    if (bare_name && gap.newline) state->bare_indents |= indent_bit(state);
}

// Where operations go without their dialect, a word that starts a line is one more of them, although it
// goes on as a clause might.
static inline bool follows_bare_names(const State *state, Start start) {
    if (start.clause_mark == '{') return state->bare_indents && state->indent > 0;
    return state->bare_name && (start.clause_mark == '(' || start.clause_mark == '=' || start.clause_mark == ':');
}

// The zero-width token that ends the current statement, given that `start` comes after `gap`.
static inline Token end_statement(State *state, Reader *reader, const bool *valid, Gap gap, Start start, int32_t first) {
    note_start(state, gap, start.unknown_bare_name);
    if (start.unknown_bare_name || (first == '}' && state->indent <= state->function_indent)) {
        state->only_core_names = false;
        state->function_indent = 0;
    }
    if (place_of(valid) == IN_UNFINISHED_STATEMENT || start.ends_chunk) return CHUNK_END;
    return hash_ends_chunk(reader, first == '%') ? CHUNK_END : STATEMENT_END;
}

static inline Token end_statement_if_sure(State *state, Reader *reader, const bool *valid, Gap gap, Start start,
                                          int32_t first) {
    if (start.confidence == START_NONE && follows_bare_names(state, start)) start.confidence = START_POSSIBLE;
    if (start.confidence < confidence_needed(state, valid, gap)) return NO_TOKEN;
    return end_statement(state, reader, valid, gap, start, first);
}

// Straight after a name, or in text without indentation, a line to itself is no sign of a new statement.
static inline Start unless_alone(bool doubtful, Start start) {
    return doubtful && start.confidence == START_ALONE ? start_of(START_NONE) : start;
}

// What starts at anything but a word or an opening brace.
static inline Start classify_symbol(const State *state, Reader *reader, const bool *valid, Gap gap) {
    bool unfinished = place_of(valid) == IN_UNFINISHED_STATEMENT;
    bool after_name = valid[AFTER_OP_NAME] && !valid[IN_RECOVERY];
    switch (peek(reader)) {
    case '%':
        if (valid[IN_RESULTS] && !valid[IN_RECOVERY]) return start_of(START_NONE);
        return unless_alone(after_name || gap.indent == 0 || state->awaits_operand,
                            classify_results(reader, unfinished || (after_name && !gap.newline)));
    case '"':
        // Straight after a name, as in `call_opaque "f"(%a)`, a string is an argument.
        return after_name && !gap.newline ? start_of(START_NONE) : unless_alone(after_name, classify_string(reader));
    case '^': {
        // Further left than its statement, even a half-typed label is one.
        bool outdented = gap.newline && gap.indent < state->indent && !unfinished && !after_name;
        return chunk_end_if(reads_as_label(reader) || outdented, START_CERTAIN);
    }
    case '}':
        return chunk_end_if(true, START_CERTAIN);
    case '#':
    case '!':
        return gap.newline ? classify_alias(reader) : start_of(START_NONE);
    default:
        if (in_first_column(gap) && starts_path(peek(reader))) {
            return chunk_end_if(read_diagnostic_heading(reader, WORD_OTHER), START_CERTAIN);
        }
        return chunk_end_if(at_end(reader), START_CERTAIN);
    }
}

// After exact syntax the grammar knows the few tokens that may go on; any other starts a statement.
//
// A reparse also comes here after it has reused a whole operation, which may be a custom one. So this
// reads as far as it would after a custom operation, or a later edit in that text would be missed.
static inline Token scan_after_exact_syntax(State *state, Reader *reader, const bool *valid, Gap gap) {
    int32_t first = peek(reader);
    Start start;
    if (is_word_start(first)) {
        Word word = read_word(reader);
        start = classify_word(reader, word, in_first_column(gap));
        if (word == WORD_ATTRIBUTES || (word == WORD_LOC && !start.ends_chunk)) return NO_TOKEN;
    } else {
        bool starts = first == '%' || first == '"' || first == '#' || first == '!' || first == '^';
        start = classify_symbol(state, reader, valid, gap);
        start.ends_chunk |= first == '^';
        if (!starts && !start.ends_chunk) return NO_TOKEN;
    }
    return end_statement(state, reader, valid, gap, start, first);
}

// Between statements: opens a chunk, takes a diagnostic, or winds up an input that stops short.
static inline Token scan_between_statements(State *state, Reader *reader, const bool *valid, Gap gap) {
    int32_t first = peek(reader);
    bool in_chunk = !valid[CHUNK_START];
    if (at_end(reader)) {
        if (in_chunk) return CHUNK_END;
        if (valid[CUT_SHORT]) {
            state->truncated = true;
            return CUT_SHORT;
        }
        if (!state->truncated || !valid[TRUNCATED]) return NO_TOKEN;
        state->finished = true;
        return TRUNCATED;
    }
    if (first == '}' || first == '^') return in_chunk ? CHUNK_END : NO_TOKEN;

    bool first_column = gap.indent == 0 && (gap.newline || !in_chunk);
    if (!in_chunk) end_token_here(reader);
    if (first == '/') {
        step(reader);
        if (peek(reader) == '/') return NO_TOKEN;
    }
    if (in_chunk && !first_column) return NO_TOKEN;
    Word word = read_word(reader);
    if (first_column) {
        bool plausible = is_word_start(first) ? word == WORD_OTHER || may_continue_as_diagnostic(reader, word)
                                              : first == '/' || starts_path(first);
        if (plausible && read_diagnostic_heading(reader, word)) {
            finish_diagnostic(reader);
            return NOISE;
        }
    }
    if (in_chunk) return NO_TOKEN;
    bool bare_name = first == '%' ? classify_results(reader, true).unknown_bare_name
                                  : is_word_start(first) && is_unknown_word(word);
    note_start(state, gap, bare_name);
    return CHUNK_START;
}

#endif
