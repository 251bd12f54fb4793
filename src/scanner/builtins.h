// Is this builtin syntax, or a dialect's own that borrows its words, like `vector<uint<8>, 2>`?
// The grammar parses builtins exactly, so free-form text enters those rules only if it will fit.

#ifndef MLIR_SCANNER_BUILTINS_H_
#define MLIR_SCANNER_BUILTINS_H_

#include "words.h"

static inline bool take_spaced(Reader *reader, int32_t c) {
    read_gap(reader);
    if (!take(reader, c)) return false;
    read_gap(reader);
    return true;
}

static inline bool read_dimensions(Reader *reader, Word type) {
    for (;;) {
        int32_t c = peek(reader);
        if (is_digit(c)) {
            while (is_digit(peek(reader))) step(reader);
        } else if (type == WORD_VECTOR && c == '[') {
            if (!read_brackets(reader)) return false;
        } else if (type == WORD_SHAPED_TYPE && (c == '?' || c == '*')) {
            step(reader);
        } else {
            return true;
        }
        if (!take_spaced(reader, 'x')) return false;
    }
}

static inline bool read_types(Reader *reader, unsigned depth, int32_t closer);

// The rest of a builtin type after its first word, as far as the first element type. Of a tuple, it
// reads all the elements.
static inline bool opens_builtin_type(Reader *reader, Word type) {
    for (unsigned depth = 0; depth < MAX_PEEK_DEPTH; depth++) {
        if (!take_spaced(reader, '<')) return false;
        if (type == WORD_TUPLE) return read_types(reader, 0, '>') || reader->gave_up;
        if ((type == WORD_SHAPED_TYPE || type == WORD_VECTOR) && !read_dimensions(reader, type)) return false;
        if (peek(reader) == '!') return true;

        Word element = read_word(reader);
        if (element == WORD_SCALAR_TYPE) {
            read_gap(reader);
            return peek(reader) == '>' || (peek(reader) == ',' && type == WORD_SHAPED_TYPE);
        }
        if (!is_type_word(element)) return false;
        type = element;
    }
    return true;
}

static inline bool opens_elements(Reader *reader) {
    while (take(reader, '[') || take(reader, '(')) read_gap(reader);
    int32_t c = peek(reader);
    if (is_digit(c) || c == '-' || c == '"' || c == ']' || c == '>') return true;
    Word word = read_word(reader);
    return word == WORD_CONSTANT || word == WORD_SHAPED_TYPE || word == WORD_VECTOR;
}

static inline bool opens_dense_array(Reader *reader) {
    if (read_word(reader) != WORD_SCALAR_TYPE) return false;
    read_gap(reader);
    return peek(reader) == ':' || peek(reader) == '>';
}

static inline bool opens_location(Reader *reader) {
    int32_t c = peek(reader);
    return c == '"' || c == '#' || c == 'u' || c == 'c' || c == 'f';
}

// Whether the builtin `word`, just read, goes on as that builtin does.
static inline bool continues_as_builtin(Reader *reader, Word word) {
    switch (word) {
    case WORD_SCALAR_TYPE:
    case WORD_CONSTANT:
        return true;
    case WORD_LOC:
        return take_spaced(reader, '(') && opens_location(reader);
    case WORD_ELEMENTS:
        return take_spaced(reader, '<') && opens_elements(reader);
    case WORD_RESOURCE:
        return take_spaced(reader, '<');
    case WORD_ARRAY:
        return take_spaced(reader, '<') && opens_dense_array(reader);
    case WORD_AFFINE:
        return take_spaced(reader, '<') && peek(reader) == '(';
    case WORD_STRIDED:
        return take_spaced(reader, '<') && peek(reader) == '[';
    case WORD_DISTINCT:
        return take_spaced(reader, '[') && is_digit(peek(reader));
    default:
        return opens_builtin_type(reader, word);
    }
}

// The rest of a type whose first word has been read. Only the start of its parameters is checked.
static inline bool read_type_after(Reader *reader, Word word) {
    if (word == WORD_SCALAR_TYPE) return true;
    if (!is_type_word(word)) return false;
    read_gap(reader);
    return peek(reader) == '<' && read_brackets(reader);
}

static inline bool read_function_type(Reader *reader, unsigned depth);

static inline bool read_type(Reader *reader, unsigned depth) {
    if (peek(reader) == '!') {
        read_sigil_name(reader);
        return peek(reader) != '<' || read_brackets(reader);
    }
    if (take(reader, '(')) return depth < MAX_PEEK_DEPTH ? read_function_type(reader, depth + 1) : give_up(reader);
    return read_type_after(reader, read_word(reader));
}

// From after an opening bracket through `closer`.
static inline bool read_types(Reader *reader, unsigned depth, int32_t closer) {
    read_gap(reader);
    if (take(reader, closer)) return true;
    do {
        if (!read_type(reader, depth)) return false;
    } while (take_spaced(reader, ','));
    return take(reader, closer);
}

static inline bool read_function_outputs(Reader *reader, unsigned depth) {
    if (!take_spaced(reader, '-') || !take_spaced(reader, '>')) return false;
    return take(reader, '(') ? read_types(reader, depth, ')') : read_type(reader, depth);
}

// From after the first `(`.
static inline bool read_function_type(Reader *reader, unsigned depth) {
    return read_types(reader, depth, ')') && read_function_outputs(reader, depth);
}

#endif
