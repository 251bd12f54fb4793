// What a `{` opens in free-form syntax: a region, a dictionary, or just a group of tokens.

#ifndef MLIR_SCANNER_BRACES_H_
#define MLIR_SCANNER_BRACES_H_

#include "builtins.h"
#include "starts.h"

typedef enum { BRACE_DICTIONARY, BRACE_GROUP, BRACE_REGION, BRACE_REGION_OF_BARE_NAMES } Brace;

static inline bool read_dictionary(Reader *reader, unsigned depth);
static inline bool read_attribute(Reader *reader, unsigned depth);

static inline bool read_array(Reader *reader, unsigned depth) {
    read_gap(reader);
    if (take(reader, ']')) return true;
    do {
        if (!read_attribute(reader, depth)) return false;
    } while (take_spaced(reader, ','));
    return take(reader, ']');
}

// The parameters of `dense<…>` and its like are not checked, so that they need not be read at all.
static inline bool read_builtin_parameters(Reader *reader) {
    read_gap(reader);
    if (!is_opener(peek(reader))) return false;
    while (peek(reader) == '<' || peek(reader) == '(' || peek(reader) == '[') {
        if (!read_brackets(reader)) return false;
    }
    return true;
}

static inline bool read_attribute(Reader *reader, unsigned depth) {
    int32_t c = peek(reader);
    if (depth > MAX_PEEK_DEPTH || reader->length > MAX_PEEK_LENGTH) return give_up(reader);
    if (take(reader, '[')) return read_array(reader, depth + 1);
    if (take(reader, '{')) return read_dictionary(reader, depth + 1);
    if (c == '!' || c == '(') return read_type(reader, depth);

    if (c == '"') {
        if (!read_whole_string(reader)) return false;
    } else if (c == '#') {
        read_sigil_name(reader);
        if (peek(reader) == '<' && !read_brackets(reader)) return false;
    } else if (c == '@') {
        while (take(reader, '@')) {
            if (peek(reader) == '"' && !read_whole_string(reader)) return false;
            read_word(reader);
            while (take_spaced(reader, ':')) continue;
        }
        return true;
    } else if (c == '-' || is_digit(c)) {
        take_spaced(reader, '-');
        if (!is_digit(peek(reader))) return false;
        while (is_word_part(peek(reader)) || peek(reader) == '-' || peek(reader) == '+') step(reader);
    } else {
        Word word = read_word(reader);
        if (word == WORD_SCALAR_TYPE || word == WORD_CONSTANT) return true;
        if (!is_builtin_word(word) || !read_builtin_parameters(reader)) return false;
        bool needs_type = word == WORD_ELEMENTS || word == WORD_RESOURCE;
        return !needs_type || (take_spaced(reader, ':') && read_type(reader, depth));
    }
    return !take_spaced(reader, ':') || read_type(reader, depth);
}

static inline bool read_key(Reader *reader) {
    if (peek(reader) == '"') return read_whole_string(reader);
    if (!is_word_start(peek(reader))) return false;
    read_word(reader);
    return true;
}

static inline bool read_dictionary_after_key(Reader *reader, unsigned depth) {
    for (;;) {
        if (take_spaced(reader, '=') && !read_attribute(reader, depth)) return false;
        if (!take_spaced(reader, ',')) return take(reader, '}');
        if (!read_key(reader)) return false;
    }
}

static inline bool read_dictionary(Reader *reader, unsigned depth) {
    read_gap(reader);
    return take(reader, '}') || (read_key(reader) && read_dictionary_after_key(reader, depth));
}

static inline Brace dictionary_if(const Reader *reader, bool fits) {
    return fits || reader->gave_up ? BRACE_DICTIONARY : BRACE_GROUP;
}

// From after the `{`, where no region can stand.
static inline Brace classify_data_brace(Reader *reader) { return dictionary_if(reader, read_dictionary(reader, 0)); }

// From after the `{`: what follows cannot be a dictionary, and is laid out as a region.
static inline bool opens_lines_of_operations(Reader *reader) {
    if (!read_gap(reader).newline) return false;
    if (peek(reader) == '%' || peek(reader) == '^') return true;
    if (peek(reader) == '"') return read_whole_string(reader) && peek(reader) == '(';
    if (!is_operation_word(read_word(reader))) return false;
    read_gap(reader);
    return peek(reader) != '=' && peek(reader) != ',' && peek(reader) != '}' && peek(reader) != ':';
}

// Whether the operation goes on with its operands after a `}` and `gap`, as in `} ins(%a)`.
static inline bool reads_as_operands(Reader *reader, Gap gap) {
    if (peek(reader) == '%') return !gap.newline && !reads_as_results(reader);
    if (peek(reader) == '(') return !gap.newline;
    Word word = read_word(reader);
    return (word == WORD_CONNECTIVE || (word == WORD_OTHER && !gap.newline)) && take_spaced(reader, '(');
}

// `{ a.b {…} }`, straight after an operation's name, only names an operation and its attributes if operands
// follow. From the inner brace.
static inline bool reads_as_short_body(Reader *reader) {
    step(reader);
    return read_dictionary(reader, 0) && take_spaced(reader, '}') && reads_as_operands(reader, read_gap(reader));
}

// `{ a.b }` is a region that holds one operation, a dictionary that holds one key, or, straight after an
// operation's name, the short form of a region that only names an operation. From after the `}`.
static inline Brace classify_lone_word(Reader *reader, Word word, Gap gap, bool after_name) {
    if (gap.blank && after_name && (word == WORD_MULTI_DOTTED || (word == WORD_DOTTED && gap.newline))) {
        Gap after = read_gap(reader);
        if (word == WORD_DOTTED && peek(reader) == ':') return BRACE_DICTIONARY;
        return reads_as_operands(reader, after) ? BRACE_GROUP : BRACE_REGION;
    }
    if (word == WORD_TERMINATOR || word == WORD_MULTI_DOTTED) return gap.blank ? BRACE_REGION : BRACE_DICTIONARY;
    if (!gap.blank || !(is_operation_word(word) || is_unknown_word(word))) return BRACE_DICTIONARY;
    Gap after = read_gap(reader);
    int32_t next = peek(reader);
    if (next == ':') return BRACE_DICTIONARY;
    if (is_unknown_word(word)) {
        bool goes_on = !after.newline && !at_end(reader) && !is_word_start(next) && next != ',' && !is_closer(next);
        return gap.newline && !goes_on ? BRACE_REGION_OF_BARE_NAMES : BRACE_DICTIONARY;
    }
    if (gap.newline || !is_dotted_word(word)) return BRACE_REGION;
    return after_name ? BRACE_GROUP : BRACE_DICTIONARY;
}

// A first line that is no plain start is a broken or unusual operation if it opens braces of its own, or
// if a plain start follows it.
static inline bool goes_on_as_region(Reader *reader) {
    unsigned open_braces = 0;
    for (unsigned length = 0; !at_line_end(reader); length++, step(reader)) {
        if (length > MAX_PEEK_LINE || (peek(reader) == '}' && open_braces-- == 0)) return false;
        open_braces += peek(reader) == '{';
    }
    if (open_braces) return true;
    read_gap(reader);
    if (peek(reader) == '%') return classify_results(reader, true).confidence >= START_LIKELY;
    return peek(reader) != '}' && reads_as_plain_start(reader);
}

// From the first value in the braces.
static inline Brace classify_first_value(Reader *reader, Gap gap) {
    Start start = classify_results(reader, false);
    if (start.unknown_bare_name) return BRACE_REGION_OF_BARE_NAMES;
    if (start.confidence >= START_LIKELY) return BRACE_REGION;
    if (!gap.newline || peek(reader) == '}') return BRACE_GROUP;
    if (start.confidence == START_ALONE || is_operation_word(read_word(reader))) return BRACE_REGION;
    return goes_on_as_region(reader) ? BRACE_REGION : BRACE_GROUP;
}

// From the comma after a first string. Strings and nothing else are a list, not the keys of a dictionary.
static inline Brace classify_strings(Reader *reader) {
    while (take_spaced(reader, ',')) {
        bool quoted = peek(reader) == '"';
        if (!read_key(reader)) return dictionary_if(reader, false);
        if (!quoted) return dictionary_if(reader, read_dictionary_after_key(reader, 0));
    }
    return take(reader, '}') ? BRACE_GROUP : dictionary_if(reader, read_dictionary_after_key(reader, 0));
}

// From after a first string that no `,`, `=` or `}` follows. No operation has a number there, bare or in brackets.
static inline Brace classify_first_string(Reader *reader, Gap gap) {
    int32_t next = peek(reader);
    if (is_opener(next)) take_spaced(reader, next);
    if (starts_number(peek(reader))) return BRACE_GROUP;
    return next == '(' || (gap.newline && next != ':') ? BRACE_REGION : BRACE_GROUP;
}

// From the `=` after a first word that starts a line: a key, unless an operation follows its value.
static inline Brace classify_first_entry(Reader *reader, Word word) {
    take_spaced(reader, '=');
    if (!read_attribute(reader, 0)) return dictionary_if(reader, false);
    read_gap(reader);
    if (peek(reader) == ',' || peek(reader) == '}') return dictionary_if(reader, read_dictionary_after_key(reader, 0));
    if (!reads_as_plain_start(reader)) return BRACE_GROUP;
    return is_unknown_word(word) ? BRACE_REGION_OF_BARE_NAMES : BRACE_REGION;
}

// From the value after a first, unknown word. `word %a[…]` is how dialects list ranges of operands.
static inline bool reads_as_range(Reader *reader) {
    read_sigil_name(reader);
    if (peek(reader) == '#') read_sigil_name(reader);
    return peek(reader) == '[' && !goes_on_as_region(reader);
}

// From after the `{`, in a custom operation.
static inline Brace classify_brace(Reader *reader, bool after_name) {
    Gap gap = read_gap(reader);
    int32_t first = peek(reader);

    if (take(reader, '}')) return take_spaced(reader, ':') ? BRACE_DICTIONARY : BRACE_REGION;
    if (first == '^' || at_end(reader)) return BRACE_REGION;
    if (first == '%') return classify_first_value(reader, gap);

    Word word = WORD_DOTTED;
    if (first == '"') {
        if (read_string(reader) == STRING_UNCLOSED) return gap.newline ? BRACE_REGION : BRACE_GROUP;
    } else if (is_word_start(first)) {
        word = read_word(reader);
    } else {
        return BRACE_GROUP;
    }

    bool spaced = read_gap(reader).blank;
    int32_t next = peek(reader);
    if (next == ',' && first == '"') return classify_strings(reader);
    if (next == '=' && first != '"' && gap.newline) return classify_first_entry(reader, word);
    if (next == '=' || next == ',') return dictionary_if(reader, read_dictionary_after_key(reader, 0));
    if (take(reader, '}')) return first == '"' ? BRACE_DICTIONARY : classify_lone_word(reader, word, gap, after_name);
    if (first == '"') return classify_first_string(reader, gap);
    if (after_name && next == '{' && is_dotted_word(word) && reads_as_short_body(reader)) return BRACE_GROUP;
    if (is_operation_word(word)) return gap.blank || next == '%' || next == '@' ? BRACE_REGION : BRACE_GROUP;
    if (!is_unknown_word(word) || (next == ':' && !spaced)) return BRACE_GROUP;
    if (next == '%' && reads_as_range(reader)) return BRACE_GROUP;
    return gap.newline || (gap.blank && (next == '%' || next == '@')) ? BRACE_REGION_OF_BARE_NAMES : BRACE_GROUP;
}

#endif
