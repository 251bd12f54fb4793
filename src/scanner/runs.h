// Long stretches of numbers as one token. A node for each weight would cost a hundred bytes.

#ifndef MLIR_SCANNER_RUNS_H_
#define MLIR_SCANNER_RUNS_H_

#include "words.h"

#define MIN_RUN 64
// Bounds what one keystroke has to read again.
#define MAX_RUN 4096

static inline bool is_hex_digit(int32_t c) { return is_digit(c) || ((c | 32) >= 'a' && (c | 32) <= 'f'); }

static inline bool may_start_run(int32_t c) {
    return is_digit(c) || c == '-' || c == '[' || c == '(' || c == 't' || c == 'f';
}

static inline bool read_digits(TSLexer *lexer) {
    if (!is_digit(lexer->lookahead)) return false;
    do lexer->advance(lexer, false);
    while (is_digit(lexer->lookahead));
    return true;
}

static inline bool read_scalar(Reader *reader) {
    if (peek(reader) == 't' || peek(reader) == 'f') return read_word(reader) == WORD_CONSTANT;
    take(reader, '-');
    bool zero = take(reader, '0');
    if (zero && take(reader, 'x')) {
        if (!is_hex_digit(peek(reader))) return false;
        while (is_hex_digit(peek(reader))) step(reader);
        return true;
    }
    if (!read_digits(reader->lexer) && !zero) return false;
    if (!take(reader, '.')) return true;
    read_digits(reader->lexer);
    if (!take(reader, 'e') && !take(reader, 'E')) return true;
    if (!take(reader, '-')) take(reader, '+');
    return read_digits(reader->lexer);
}

static inline bool take_between_blanks(Reader *reader, int32_t c) {
    Gap gap = {0};
    read_blanks(reader, &gap, false);
    if (!take(reader, c)) return false;
    read_blanks(reader, &gap, false);
    return true;
}

// The count of numbers in one element, or 0 if it is irregular, or long enough to hold its own runs.
static inline unsigned read_short_element(Reader *reader, unsigned depth) {
    bool list = peek(reader) == '[';
    if (!list && peek(reader) != '(') return read_scalar(reader);
    if (depth == MAX_PEEK_DEPTH) return 0;
    take_between_blanks(reader, peek(reader));

    unsigned count = 0;
    do {
        unsigned inner = list ? read_short_element(reader, depth + 1) : read_scalar(reader);
        count += inner;
        if (inner == 0 || count >= MIN_RUN) return 0;
    } while (take_between_blanks(reader, ','));
    return (list || count == 2) && take(reader, list ? ']' : ')') ? count : 0;
}

static inline bool scan_number_run(Reader *reader) {
    unsigned count = 0;
    do {
        unsigned element = read_short_element(reader, 0);
        if (element == 0) break;
        count += element;
        if (count >= MIN_RUN) end_token_here(reader);
    } while (count < MAX_RUN && take_between_blanks(reader, ','));
    return count >= MIN_RUN;
}

#endif
