// Reading ahead. There is no way back, so every decision reads its text once, left to right.

#ifndef MLIR_SCANNER_READER_H_
#define MLIR_SCANNER_READER_H_

#include "../tree_sitter/parser.h"

// No look-ahead follows brackets deeper than this, so none reads a character more often than this.
#define MAX_PEEK_DEPTH 16
// Longer strings are data. Reading one twice would halve the speed on a file of blobs.
#define MAX_PEEK_STRING 1024
#define MAX_PEEK_LINE 256
// What has fitted a rule for this long is taken to go on fitting it.
#define MAX_PEEK_LENGTH 4096

typedef struct {
    TSLexer *lexer;
    uint32_t hash;
    uint32_t length;
    // In a dialect's body, `//` may be mere text, and any number of them may share a line.
    bool in_body;
    // The look-ahead stopped at one of its limits, not at a mismatch.
    bool gave_up;
} Reader;

// What lies between two tokens.
typedef struct {
    bool blank;
    bool newline;
    uint16_t indent;
} Gap;

static inline bool in_first_column(Gap gap) { return gap.newline && gap.indent == 0; }

static inline bool is_digit(int32_t c) { return c >= '0' && c <= '9'; }
static inline bool starts_number(int32_t c) { return is_digit(c) || c == '-'; }
static inline bool is_word_start(int32_t c) { return ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_'; }
static inline bool is_word_part(int32_t c) { return is_word_start(c) || is_digit(c) || c == '$' || c == '.'; }
static inline bool is_opener(int32_t c) { return c == '(' || c == '[' || c == '<' || c == '{'; }
static inline bool is_closer(int32_t c) { return c == ')' || c == ']' || c == '>' || c == '}'; }

static inline int32_t peek(const Reader *reader) { return reader->lexer->lookahead; }
static inline bool at_end(const Reader *reader) { return peek(reader) == 0 && reader->lexer->eof(reader->lexer); }
static inline bool at_line_end(const Reader *reader) { return peek(reader) == '\n' || at_end(reader); }
static inline void end_token_here(Reader *reader) { reader->lexer->mark_end(reader->lexer); }

static inline void step(Reader *reader) {
    reader->hash = (reader->hash ^ (uint32_t)peek(reader)) * 0x9E3779B1u;
    reader->length++;
    reader->lexer->advance(reader->lexer, false);
}

static inline bool take(Reader *reader, int32_t c) {
    if (peek(reader) != c) return false;
    step(reader);
    return true;
}

static inline void read_to_line_end(Reader *reader) {
    while (!at_line_end(reader)) step(reader);
}

static inline bool give_up(Reader *reader) {
    reader->gave_up = true;
    return false;
}

static inline void read_comment(Reader *reader) {
    for (unsigned length = 0; !at_line_end(reader) && !(reader->in_body && length > MAX_PEEK_LINE); length++) step(reader);
}

// `leading` blanks stay out of the token.
static inline void read_blanks(Reader *reader, Gap *gap, bool leading) {
    for (;;) {
        int32_t c = peek(reader);
        if (c == ' ' || c == '\t') {
            if (gap->indent < UINT16_MAX) gap->indent++;
        } else if (c == '\n') {
            gap->newline = true;
            gap->indent = 0;
        } else if (c != '\r' && (c != 0 || at_end(reader))) {
            return;
        }
        gap->blank = true;
        reader->lexer->advance(reader->lexer, leading);
    }
}

// Blanks and comments. A lone slash is lost, which no decision minds.
static inline Gap read_gap(Reader *reader) {
    Gap gap = {0};
    for (;;) {
        read_blanks(reader, &gap, false);
        if (!take(reader, '/') || peek(reader) != '/') return gap;
        read_comment(reader);
    }
}

// A name after a sigil such as `%`, with the sigil.
static inline void read_sigil_name(Reader *reader) {
    step(reader);
    if (is_digit(peek(reader))) {
        while (is_digit(peek(reader))) step(reader);
    } else {
        while (is_word_part(peek(reader)) || peek(reader) == '-') step(reader);
    }
}

typedef enum { STRING_UNDOTTED, STRING_DOTTED, STRING_UNCLOSED, STRING_TOO_LONG } StringKind;

static inline StringKind read_string(Reader *reader) {
    StringKind kind = STRING_UNDOTTED;
    step(reader);
    for (unsigned length = 0; !take(reader, '"'); length++) {
        if (length > MAX_PEEK_STRING) return STRING_TOO_LONG;
        if (peek(reader) == '.') kind = STRING_DOTTED;
        take(reader, '\\');
        if (at_line_end(reader)) return STRING_UNCLOSED;
        step(reader);
    }
    return kind;
}

static inline bool read_whole_string(Reader *reader) {
    StringKind kind = read_string(reader);
    return kind == STRING_TOO_LONG ? give_up(reader) : kind != STRING_UNCLOSED;
}

// From an opening bracket through its partner, if they hold only what a type or an attribute can.
static inline bool read_brackets(Reader *reader) {
    unsigned depth = 0;
    uint32_t start = reader->length;
    do {
        if (reader->length - start > MAX_PEEK_LENGTH) return give_up(reader);
        int32_t c = peek(reader);
        if (c == '"') {
            if (!read_whole_string(reader)) return false;
            continue;
        }
        if (c == '%' || c == '^' || at_end(reader)) return false;
        step(reader);
        if (c == '-') {
            take(reader, '>');
        } else if (c == '/' && peek(reader) == '/') {
            read_comment(reader);
        } else if (is_opener(c)) {
            // `<=` and `>=` compare, in an affine set.
            if (c == '<' && peek(reader) == '=') continue;
            if (++depth > MAX_PEEK_DEPTH) return give_up(reader);
        } else if (is_closer(c) && !(c == '>' && depth > 1 && peek(reader) == '=')) {
            depth--;
        }
    } while (depth > 0);
    return true;
}

#endif
