// Compiler diagnostics, which land between the modules of a dump. One becomes a single token that
// no rule accepts, so its quotes and brackets make one error and disturb nothing.

#ifndef MLIR_SCANNER_DIAGNOSTICS_H_
#define MLIR_SCANNER_DIAGNOSTICS_H_

#include "words.h"

#define MAX_DIAGNOSTIC_PLACE 1024

static inline bool starts_path(int32_t c) {
    return c == '.' || c == '<' || c == '~' || c == '-' || is_digit(c) || c > 0x7F;
}

// After the first word of a line: `a.mlir:`, `dir/`, `my-file`, `error:` or `loc(`.
static inline bool may_continue_as_diagnostic(const Reader *reader, Word word) {
    int32_t c = peek(reader);
    return c == ':' || c == '/' || c == '-' || c == '\\' || (word == WORD_LOC && c == '(');
}

// Through the severity of `place: error:`. `word` is what has been read of the line.
static inline bool read_diagnostic_heading(Reader *reader, Word word) {
    if (word == WORD_SEVERITY && peek(reader) == ':') return true;
    for (uint32_t limit = reader->length + MAX_DIAGNOSTIC_PLACE; reader->length < limit && !at_line_end(reader);) {
        if (peek(reader) == '"') {
            if (!read_whole_string(reader)) return false;
        } else if (take(reader, '/')) {
            if (peek(reader) == '/') return false;
        } else if (!take(reader, ':')) {
            step(reader);
        } else if (take(reader, ' ') && read_word(reader) == WORD_SEVERITY && peek(reader) == ':') {
            return true;
        }
    }
    return false;
}

// Ends the token after the message, or after the quoted source line if a caret follows that.
static inline void finish_diagnostic(Reader *reader) {
    read_to_line_end(reader);
    end_token_here(reader);
    if (!take(reader, '\n')) return;
    read_to_line_end(reader);
    if (!take(reader, '\n')) return;
    while (take(reader, ' ') || take(reader, '\t')) continue;
    if (!take(reader, '^')) return;
    while (take(reader, '~') || take(reader, '\r')) continue;
    if (at_line_end(reader)) end_token_here(reader);
}

#endif
