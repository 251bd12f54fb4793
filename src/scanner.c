// The decisions that a context-free grammar cannot make. docs/architecture.md explains them.
//
// The scanner runs before every token. It marks a zero-width token where it stands, then reads ahead.

#include "scanner/boundaries.h"
#include "scanner/braces.h"
#include "scanner/parens.h"
#include "scanner/runs.h"
#include "tree_sitter/alloc.h"

#define MAX_PEEK_LINE 256

// MLIR finds the end of a dialect body without regard to comments, so a `//` there starts one only
// if the rest of its line closes no bracket. Otherwise the text up to that bracket is one token.
static bool scan_body_text(Reader *reader) {
    for (unsigned depth = 0; !at_line_end(reader);) {
        int32_t c = peek(reader);
        if (is_closer(c) && depth == 0) {
            end_token_here(reader);
            return true;
        }
        if (c == '"') {
            read_string(reader);
            continue;
        }
        depth += is_opener(c);
        depth -= is_closer(c);
        step(reader);
        if (c == '-') take(reader, '>');
    }
    return false;
}

static Token scan_slash(State *state, Reader *reader, const bool *valid, Gap gap) {
    step(reader);
    if (peek(reader) == '/') return valid[BODY_TEXT] && !valid[IN_RECOVERY] && scan_body_text(reader) ? BODY_TEXT : NO_TOKEN;
    if (!gap.newline || gap.indent > 0 || !read_diagnostic_heading(reader, WORD_OTHER)) return NO_TOKEN;
    return end_statement(state, reader, valid, gap, chunk_end_if(true, START_CERTAIN), '/');
}

// `a < b`, `a >= b` and `a <- b`, with blanks around them and no bracket on the line for them to pair with.
static bool reads_as_comparison(Reader *reader, const bool *valid) {
    bool less = peek(reader) == '<';
    step(reader);
    if (less && take(reader, '-')) return peek(reader) == ' ' || peek(reader) == '(';
    bool or_equal = take(reader, '=');
    if (!take(reader, ' ')) return false;
    if (!less) return or_equal || valid[STATEMENT_END];
    if (peek(reader) != '%' && !is_digit(peek(reader))) return false;
    while (!at_line_end(reader) && reader->length < MAX_PEEK_LINE) {
        if (take(reader, '-')) {
            take(reader, '>');
        } else if (peek(reader) == '<') {
            if (!read_brackets(reader)) return true;
        } else if (take(reader, '>')) {
            return false;
        } else {
            step(reader);
        }
    }
    return at_line_end(reader);
}

static Token scan_brace(State *state, Reader *reader, const bool *valid, Gap gap) {
    step(reader);
    Place place = place_of(valid);
    if ((place == AFTER_EXACT_SYNTAX || (place == IN_CUSTOM_OPERATION && gap.newline)) && take(reader, '-')) {
        return peek(reader) == '#' ? end_statement(state, reader, valid, gap, start_of(START_STRONG), '{') : NO_TOKEN;
    }
    end_token_here(reader);

    Brace brace = BRACE_DICTIONARY;
    if (valid[IN_RECOVERY]) {
        return classify_brace(reader) >= BRACE_REGION ? REGION_OPEN : NO_TOKEN;
    } else if (!valid[BRACE_GROUP_OPEN]) {
        if (valid[REGION_OPEN]) brace = BRACE_REGION;
    } else if (!valid[REGION_OPEN] || valid[AFTER_ATTRIBUTES]) {
        brace = classify_data_brace(reader);
    } else {
        brace = classify_brace(reader);
    }

    if (brace == BRACE_DICTIONARY) return NO_TOKEN;
    if (brace == BRACE_GROUP) return BRACE_GROUP_OPEN;
    if (valid[IN_FUNCTION]) state->only_core_names = true;
    if (brace == BRACE_REGION_OF_BARE_NAMES) state->only_core_names = false;
    return REGION_OPEN;
}

static Token scan_word(State *state, Reader *reader, const bool *valid, Gap gap, bool may_end) {
    int32_t first = peek(reader);
    Word word = read_word(reader);
    if (is_builtin_word(word) && valid[PLAIN_WORD] && !valid[IN_RECOVERY]) {
        return continues_as_builtin(reader, word) ? NO_TOKEN : PLAIN_WORD;
    }
    if (!may_end || (!gap.newline && !is_operation_word(word))) return NO_TOKEN;
    Start start = classify_word(reader, word, gap.newline && gap.indent == 0);
    // Alone before a brace, it is the last key of a dictionary unless it is plainly a terminator.
    if (valid[CLOSING_BRACE] && word != WORD_TERMINATOR && peek(reader) == '}') return NO_TOKEN;
    return end_statement_if_sure(state, reader, valid, gap, start, first);
}

static Token scan_within_statement(State *state, Reader *reader, const bool *valid, Gap gap) {
    int32_t first = peek(reader);
    Place place = place_of(valid);
    bool recovering = valid[IN_RECOVERY];
    // After `=` the name comes next, on whatever line.
    bool awaits_name = valid[QUOTED_OP_NAME] && !recovering && (is_word_start(first) || first == '"');
    bool may_end = place != IN_UNFINISHED_STATEMENT || (gap.newline && !awaits_name) || first == '}' || at_end(reader);

    if (first == '/') return scan_slash(state, reader, valid, gap);
    if (first == '{') return scan_brace(state, reader, valid, gap);
    if (place == AFTER_EXACT_SYNTAX) return scan_after_exact_syntax(state, reader, valid, gap);

    if (!recovering) {
        if (first == '}' && valid[BEFORE_BRACE]) return BEFORE_BRACE;
        if (first == '(' && valid[PAREN_GROUP_OPEN]) {
            step(reader);
            end_token_here(reader);
            return classify_paren(reader, valid);
        }
        if (valid[NUMBER_RUN] && (is_digit(first) || first == '-' || first == '[' || first == '(' || first == 't' || first == 'f')) {
            if (!gap.newline || !is_word_start(first) || gap.indent > state->indent) {
                return scan_number_run(reader) ? NUMBER_RUN : NO_TOKEN;
            }
        }
        if ((first == '<' || first == '>') && valid[COMPARISON] && gap.blank && !gap.newline) {
            return reads_as_comparison(reader, valid) ? COMPARISON : NO_TOKEN;
        }
    }
    if (is_word_start(first)) return may_end || valid[PLAIN_WORD] ? scan_word(state, reader, valid, gap, may_end) : NO_TOKEN;
    if (!may_end) return NO_TOKEN;

    bool path = gap.newline && gap.indent == 0 && starts_path(first);
    Start start = path ? chunk_end_if(read_diagnostic_heading(reader, WORD_OTHER), START_CERTAIN)
                       : classify_symbol(reader, valid, gap);
    return end_statement_if_sure(state, reader, valid, gap, start, first);
}

// The runtime looks only 16 entries down its stack for a place to recover at. When a statement breaks
// deeper in brackets than that, it recovers at the nearest bracket, and the rest close one by one.
static Token scan_in_recovery(State *state, Reader *reader, const bool *valid, Gap gap) {
    // Each token here changes the state, which the runtime takes for progress, so the second of the
    // two must consume the blanks or they would alternate for ever.
    if (state->offered_end) {
        if (!gap.blank) return NO_TOKEN;
        end_token_here(reader);
    }
    Token token = scan_within_statement(state, reader, valid, gap);
    if (token != CHUNK_END) return token;
    state->unwinding = state->offered_end;
    state->offered_end = !state->offered_end;
    return state->unwinding ? UNCLOSED : CHUNK_END;
}

static Token scan(State *state, Reader *reader, const bool *valid) {
    if (valid[ESCAPE_SEQUENCE] && !valid[IN_RECOVERY] && !at_line_end(reader)) return NO_TOKEN;

    Gap gap = {0};
    end_token_here(reader);
    read_blanks(reader, &gap, true);

    if (valid[IN_RECOVERY]) return scan_in_recovery(state, reader, valid, gap);
    state->offered_end = false;
    if (state->unwinding) {
        if (valid[UNCLOSED]) return UNCLOSED;
        state->unwinding = false;
        if (!valid[CHUNK_START]) return CHUNK_END;
    }
    if (valid[CHUNK_START] || (valid[QUOTED_OP_NAME] && valid[CHUNK_END])) {
        return scan_between_statements(state, reader, valid, gap);
    }
    if (state->truncated && valid[CUT_SHORT]) return CUT_SHORT;
    return scan_within_statement(state, reader, valid, gap);
}

void *tree_sitter_mlir_external_scanner_create(void) { return ts_calloc(1, sizeof(State)); }

void tree_sitter_mlir_external_scanner_destroy(void *payload) { ts_free(payload); }

unsigned tree_sitter_mlir_external_scanner_serialize(void *payload, char *buffer) {
    memcpy(buffer, payload, sizeof(State));
    return sizeof(State);
}

void tree_sitter_mlir_external_scanner_deserialize(void *payload, const char *buffer, unsigned length) {
    if (length == sizeof(State)) {
        memcpy(payload, buffer, sizeof(State));
    } else {
        memset(payload, 0, sizeof(State));
    }
}

bool tree_sitter_mlir_external_scanner_scan(void *payload, TSLexer *lexer, const bool *valid_symbols) {
    Reader reader = {.lexer = lexer, .hash = 0x811C9DC5u};
    Token token = scan(payload, &reader, valid_symbols);
    lexer->result_symbol = (TSSymbol)token;
    return token != NO_TOKEN;
}
