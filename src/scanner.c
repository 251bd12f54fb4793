// The decisions that a context-free grammar cannot make. docs/grammar.md explains them.
//
// The scanner runs before every token. It marks a zero-width token where it stands, then reads ahead.

#include "scanner/boundaries.h"
#include "scanner/braces.h"
#include "scanner/parens.h"
#include "scanner/runs.h"
#include "tree_sitter/alloc.h"

#define MAX_PEEK_COMMENTS 32

static Token scan_within_statement(State *state, Reader *reader, const bool *valid, Gap gap);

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

// A broken statement ends before the comments that follow it, so that its error stays on its own lines.
static Token scan_past_comments(State *state, Reader *reader, const bool *valid) {
    for (unsigned count = 0; count < MAX_PEEK_COMMENTS; count++) {
        Gap gap = {0};
        read_to_line_end(reader);
        read_blanks(reader, &gap, false);
        if (!take(reader, '/')) {
            Token token = scan_within_statement(state, reader, valid, gap);
            return token == CHUNK_END || token == BEFORE_BRACE ? token : NO_TOKEN;
        }
        if (peek(reader) != '/') break;
    }
    return NO_TOKEN;
}

static Token scan_slash(State *state, Reader *reader, const bool *valid, Gap gap) {
    step(reader);
    if (peek(reader) == '/') {
        if (reader->in_body && scan_body_text(reader)) return BODY_TEXT;
        return place_of(valid) == IN_UNFINISHED_STATEMENT ? scan_past_comments(state, reader, valid) : NO_TOKEN;
    }
    if (!in_first_column(gap) || !read_diagnostic_heading(reader, WORD_OTHER)) return NO_TOKEN;
    return end_statement(state, reader, valid, gap, chunk_end_if(true, START_CERTAIN), '/');
}

// `%a<%b`, before a region, a `)` or the next statement.
static bool reads_as_tight_comparison(Reader *reader) {
    step(reader);
    if (peek(reader) != '%') return false;
    read_sigil_name(reader);
    Gap gap = read_gap(reader);
    if (peek(reader) == '{' || peek(reader) == ')') return true;
    return stands_alone(reader, gap);
}

// `a < b`, `a >= b` and `a <- b`, with blanks around them and no bracket on the line for them to pair
// with, and the `>` that points at a successor.
static bool reads_as_comparison(Reader *reader, const bool *valid, Gap gap) {
    bool less = peek(reader) == '<';
    bool unpaired = !less && valid[STATEMENT_END];
    if (less && !gap.blank) return reads_as_tight_comparison(reader);
    if (!unpaired && (!gap.blank || gap.newline)) return false;
    step(reader);
    if (unpaired && (!gap.blank || peek(reader) == '^')) return take_spaced(reader, '^');
    if (less && take(reader, '-')) return peek(reader) == ' ' || peek(reader) == '(';
    bool or_equal = take(reader, '=');
    if (valid[AFTER_OP_NAME] || !take(reader, ' ')) return false;
    if (!less) return or_equal || unpaired;
    if (peek(reader) != '%' && !is_digit(peek(reader))) return false;
    while (!at_line_end(reader) && reader->length < MAX_PEEK_LINE) {
        if (take(reader, '-') || take(reader, '=')) {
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
    if (place != IN_UNFINISHED_STATEMENT && take(reader, '-')) {
        if (peek(reader) == '#') return end_statement(state, reader, valid, gap, start_of(START_STRONG), '{');
        // The reader is past the brace of `{-1}`, so it can only announce that group for the next scan.
        return valid[COMPARISON] ? COMPARISON : NO_TOKEN;
    }
    end_token_here(reader);

    Brace brace = BRACE_DICTIONARY;
    if (valid[IN_RECOVERY]) {
        return classify_brace(reader, false) >= BRACE_REGION ? REGION_OPEN : NO_TOKEN;
    } else if (!valid[BRACE_GROUP_OPEN]) {
        // Where no region can stand, saying so lets the runtime mend a signature that lacks its `)`.
        if (valid[REGION_OPEN] || opens_lines_of_operations(reader)) brace = BRACE_REGION;
    } else if (!valid[REGION_OPEN] || valid[AFTER_ATTRIBUTES]) {
        brace = classify_data_brace(reader);
    } else {
        brace = classify_brace(reader, valid[AFTER_OP_NAME]);
    }

    if (brace == BRACE_DICTIONARY) return NO_TOKEN;
    if (brace == BRACE_GROUP) return BRACE_GROUP_OPEN;
    if (valid[IN_FUNCTION]) {
        state->only_core_names = true;
        state->function_indent = state->indent;
    }
    if (brace == BRACE_REGION_OF_BARE_NAMES) state->only_core_names = false;
    return REGION_OPEN;
}

// In a broken statement, a `}` is the statement's own unless the layout gives it to the region around.
static Token scan_unexpected_brace(State *state, Reader *reader, const bool *valid, Gap gap) {
    step(reader);
    bool own = gap.newline ? gap.indent >= state->indent : state->starts_line;
    // Text without indentation has every brace in the first column.
    if (own && in_first_column(gap)) own = peek(reader) == '>' || (take(reader, ' ') && peek(reader) == ':');
    if (!own) return end_statement(state, reader, valid, gap, chunk_end_if(true, START_CERTAIN), '}');
    // Left to the runtime, it closes the nearest dictionary, or failing that a region.
    if (!valid[IN_MISMATCH]) return NO_TOKEN;
    end_token_here(reader);
    state->skipped_brace = true;
    return NOISE;
}

// After `=` the name comes next, on whatever line, unless it is that of an operation without results.
static Token scan_awaited_name(State *state, Reader *reader, const bool *valid, Gap gap) {
    if (!gap.newline || gap.indent > state->indent) return NO_TOKEN;
    Word name = read_word(reader);
    if (name != WORD_TERMINATOR && name != WORD_EFFECT) return NO_TOKEN;
    return end_statement(state, reader, valid, gap, start_of(START_CERTAIN), 0);
}

// `vector` with a line to itself is the start of `vector.load`, not of a type.
static Token scan_builtin_word(State *state, Reader *reader, const bool *valid, Gap gap, Word word) {
    if (gap.newline && word != WORD_SCALAR_TYPE && word != WORD_CONSTANT) {
        Gap after = read_gap(reader);
        if (!is_opener(peek(reader))) {
            Start start = start_of(stands_alone(reader, after) ? START_ALONE : START_NONE);
            Token end = end_statement_if_sure(state, reader, valid, gap, start, 0);
            return end == NO_TOKEN ? PLAIN_WORD : end;
        }
    }
    if (!continues_as_builtin(reader, word)) return PLAIN_WORD;
    if (is_attribute_word(word)) return ATTRIBUTE_WORD;
    if (word != WORD_LOC || !in_first_column(gap) || !read_diagnostic_heading(reader, word)) return NO_TOKEN;
    return end_statement(state, reader, valid, gap, chunk_end_if(true, START_CERTAIN), 0);
}

static Token scan_word(State *state, Reader *reader, const bool *valid, Gap gap, bool may_end) {
    int32_t first = peek(reader);
    Word word = read_word(reader);
    if (is_builtin_word(word) && valid[PLAIN_WORD] && !valid[IN_RECOVERY]) {
        return scan_builtin_word(state, reader, valid, gap, word);
    }
    // Only a token can change the state, so the word is announced as a plain one.
    if (is_joining_word(word) && !gap.newline && valid[PLAIN_WORD] && place_of(valid) == IN_CUSTOM_OPERATION) {
        if (!read_gap(reader).newline || peek(reader) != '%') return NO_TOKEN;
        state->awaits_operand = true;
        return PLAIN_WORD;
    }
    if (!may_end || (!gap.newline && !is_operation_word(word))) return NO_TOKEN;
    Start start = classify_word(reader, word, in_first_column(gap));
    // Alone before a brace, it is the last key of a dictionary unless it is plainly a terminator.
    if (valid[AT_KEY] && !valid[IN_RECOVERY] && word != WORD_TERMINATOR && peek(reader) == '}') return NO_TOKEN;
    // Where statements share a line, a dotted name need not start one to start a statement.
    if (place_of(valid) == IN_CUSTOM_OPERATION && !state->starts_line && is_dotted_word(word) &&
        start.confidence == START_LIKELY) {
        start.confidence = START_STRONG;
    }
    return end_statement_if_sure(state, reader, valid, gap, start, first);
}

static Token scan_within_statement(State *state, Reader *reader, const bool *valid, Gap gap) {
    int32_t first = peek(reader);
    Place place = place_of(valid);
    bool recovering = valid[IN_RECOVERY];
    bool may_end = place != IN_UNFINISHED_STATEMENT || gap.newline || at_end(reader);

    if (first == '/') return scan_slash(state, reader, valid, gap);
    if (first == '{') return scan_brace(state, reader, valid, gap);
    if (first == '}' && state->skipped_brace && gap.newline && gap.indent < state->indent) {
        return end_statement(state, reader, valid, gap, chunk_end_if(true, START_CERTAIN), first);
    }
    if (place == AFTER_EXACT_SYNTAX) return scan_after_exact_syntax(state, reader, valid, gap);

    if (!recovering) {
        if (valid[QUOTED_OP_NAME] && (is_word_start(first) || first == '"')) {
            return scan_awaited_name(state, reader, valid, gap);
        }
        if (first == '}' && valid[BEFORE_BRACE]) return BEFORE_BRACE;
        if (first == '(' && valid[PAREN_GROUP_OPEN]) {
            step(reader);
            end_token_here(reader);
            return classify_paren(reader, valid);
        }
        if (valid[NUMBER_RUN] && may_start_run(first) &&
            (!gap.newline || !is_word_start(first) || gap.indent > state->indent)) {
            return scan_number_run(reader) ? NUMBER_RUN : NO_TOKEN;
        }
        if (((first == '<' && !gap.newline) || first == '>') && valid[COMPARISON]) {
            return reads_as_comparison(reader, valid, gap) ? COMPARISON : NO_TOKEN;
        }
    }
    if (first == '}' && place == IN_UNFINISHED_STATEMENT) {
        return valid[CLOSING_BRACE] && !recovering ? NO_TOKEN : scan_unexpected_brace(state, reader, valid, gap);
    }
    if (is_word_start(first) && (may_end || valid[PLAIN_WORD])) return scan_word(state, reader, valid, gap, may_end);
    if (!may_end) return NO_TOKEN;
    return end_statement_if_sure(state, reader, valid, gap, classify_symbol(state, reader, valid, gap), first);
}

// The runtime resumes at the nearest state on its stack that accepts the token it is offered, and scans
// again from there. But it looks only 16 entries down. So if the end of a chunk is refused, RESUME is
// offered, which all that nests accepts: that drops one level, the statement breaks again, and so on outwards.
static Token scan_in_recovery(State *state, Reader *reader, const bool *valid, Gap gap) {
    // Each offer changes the state, which the runtime takes for progress, so the last must consume
    // the blanks or they would go round for ever.
    if (state->offers == 2) {
        if (!gap.blank) return NO_TOKEN;
        end_token_here(reader);
        state->offers = 0;
        return NOISE;
    }
    Token token = scan_within_statement(state, reader, valid, gap);
    if (token != CHUNK_END) return token;
    return ++state->offers == 1 ? CHUNK_END : RESUME;
}

static Token scan(State *state, Reader *reader, const bool *valid) {
    if (state->finished) return NO_TOKEN;
    if (valid[ESCAPE_SEQUENCE] && !valid[IN_RECOVERY] && !at_line_end(reader)) return NO_TOKEN;

    Gap gap = {0};
    end_token_here(reader);
    read_blanks(reader, &gap, true);

    if (valid[IN_RECOVERY]) return scan_in_recovery(state, reader, valid, gap);
    state->offers = 0;
    if (valid[CHUNK_START] || (valid[QUOTED_OP_NAME] && valid[CHUNK_END])) {
        return scan_between_statements(state, reader, valid, gap);
    }
    if (state->truncated && valid[CUT_SHORT]) return CUT_SHORT;
    return scan_within_statement(state, reader, valid, gap);
}

// Many tokens follow no blank and leave nothing to decide, such as those of `<4x8xf32>,`.
static inline bool is_plainly_not_ours(int32_t first, const bool *valid) {
    if (valid[IN_RECOVERY] || valid[CHUNK_START]) return false;
    if (first == ',' || first == ':' || first == ')' || first == ']') return true;
    if (first == '<') return !valid[COMPARISON];
    if (valid[STATEMENT_END] || valid[PLAIN_WORD] || valid[NUMBER_RUN]) return false;
    return first == '>' || is_word_part(first);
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
    if (is_plainly_not_ours(lexer->lookahead, valid_symbols)) return false;
    Reader reader = {.lexer = lexer, .hash = 0x811C9DC5u};
    reader.in_body = valid_symbols[BODY_TEXT] && !valid_symbols[IN_RECOVERY];
    Token token = scan(payload, &reader, valid_symbols);
    lexer->result_symbol = (TSSymbol)token;
    return token != NO_TOKEN;
}
