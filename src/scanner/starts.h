// How sure the text ahead is to start a new statement. Nothing marks where a custom operation ends,
// so it ends where the next thing starts; boundaries.h decides how sure is sure enough.

#ifndef MLIR_SCANNER_STARTS_H_
#define MLIR_SCANNER_STARTS_H_

#include "diagnostics.h"

typedef enum {
    // Goes on with the current statement.
    START_NONE,
    // An unknown word: an operation of a default dialect, or one more clause.
    START_POSSIBLE,
    // Starts a statement at the current one's indentation: `a.b =`, or a word, a value or a string with a
    // line to itself before a plain start, which is most likely a half-typed name.
    START_ALONE,
    // Starts a statement if it starts a line.
    START_LIKELY,
    // Starts a statement wherever the current one may end.
    START_STRONG,
    // Starts a statement even inside an open bracket.
    START_CERTAIN,
} Confidence;

typedef struct {
    Confidence confidence;
    // It is a label or a closing brace, or a line of a compiler's output.
    bool ends_chunk;
    // It is an operation whose name has no dialect and is not one of the core names.
    bool unknown_bare_name;
    // After an unknown word, the character that makes it look like a clause.
    int32_t clause_mark;
} Start;

static inline Start start_of(Confidence confidence) { return (Start){.confidence = confidence}; }

static inline Start chunk_end_if(bool ends, Confidence confidence) {
    return (Start){.confidence = ends ? confidence : START_NONE, .ends_chunk = ends};
}

// `%a, %b:2 =`. Kept to `one_line`, a long list of operands, one on each line, is not read over and over.
// Starts after the first name and the gap that follows it.
static inline bool read_rest_of_results(Reader *reader, bool one_line) {
    for (;;) {
        if (take(reader, ':')) {
            read_gap(reader);
            if (!is_digit(peek(reader))) return false;
            while (is_word_part(peek(reader))) step(reader);
            read_gap(reader);
        }
        if (take(reader, '=')) return true;
        if (!take(reader, ',') || (read_gap(reader).newline && one_line) || peek(reader) != '%') return false;
        read_sigil_name(reader);
        read_gap(reader);
    }
}

static inline bool reads_as_results(Reader *reader) {
    if (peek(reader) != '%') return false;
    read_sigil_name(reader);
    read_gap(reader);
    return read_rest_of_results(reader, true);
}

// `(%a, %b#1)`, as a generic operation lists its operands.
static inline bool read_operand_list(Reader *reader) {
    if (!take(reader, '(')) return false;
    for (read_gap(reader); !take(reader, ')'); read_gap(reader)) {
        if (peek(reader) == '%' || peek(reader) == '#') {
            read_sigil_name(reader);
        } else if (!take(reader, ',')) {
            return false;
        }
    }
    return true;
}

static inline bool reads_as_plain_start(Reader *reader) {
    int32_t c = peek(reader);
    if (c == '%') return reads_as_results(reader);
    if (c == '"') return read_whole_string(reader) && read_operand_list(reader);
    return c == '}' || c == '^' || at_end(reader) || is_operation_word(read_word(reader));
}

// Whether the word or name just read, and followed by `gap`, has its line to itself.
static inline bool stands_alone(Reader *reader, Gap gap) {
    return at_end(reader) || (gap.newline && reads_as_plain_start(reader));
}

static inline Start classify_results(Reader *reader, bool one_line) {
    read_sigil_name(reader);
    Gap after_name = read_gap(reader);
    if (peek(reader) != '=' && peek(reader) != ',' && peek(reader) != ':') {
        return start_of(stands_alone(reader, after_name) ? START_ALONE : START_NONE);
    }
    if (!read_rest_of_results(reader, one_line)) return start_of(START_NONE);
    Gap gap = read_gap(reader);
    int32_t c = peek(reader);

    if (is_word_start(c)) {
        Word name = read_word_start(reader, true);
        if (is_operation_word(name)) return start_of(START_CERTAIN);
        if (name == WORD_CONSTANT || name == WORD_AFFINE) return start_of(START_NONE);
        return (Start){.confidence = START_LIKELY, .unknown_bare_name = true};
    }
    if (c == '"') {
        if (!read_whole_string(reader)) return start_of(START_LIKELY);
        bool line_ends = read_gap(reader).newline;
        return start_of(peek(reader) == '(' ? START_CERTAIN : line_ends ? START_LIKELY : START_NONE);
    }
    // A bare `%z =` that someone is still typing.
    bool unfinished = at_end(reader) || c == '}' || c == '^' || (gap.newline && reads_as_results(reader));
    return start_of(unfinished ? START_LIKELY : START_NONE);
}

static inline Start classify_string(Reader *reader) {
    StringKind name = read_string(reader);
    if (name == STRING_TOO_LONG) return start_of(START_NONE);
    if (name == STRING_UNCLOSED) return start_of(START_LIKELY);

    Gap gap = read_gap(reader);
    bool dotted = name == STRING_DOTTED;
    if (peek(reader) != '(') return start_of(stands_alone(reader, gap) ? START_ALONE : START_NONE);
    if (read_operand_list(reader)) return start_of(dotted ? START_CERTAIN : START_LIKELY);
    if (starts_number(peek(reader))) return start_of(START_NONE);
    return start_of(dotted && peek(reader) != ':' && peek(reader) != '"' ? START_LIKELY : START_ALONE);
}

// After the word `module`, which a dialect may also use as a keyword.
static inline bool reads_as_module(Reader *reader) {
    if (peek(reader) == '@') {
        read_sigil_name(reader);
        read_gap(reader);
    }
    return peek(reader) == '{' || read_word(reader) == WORD_ATTRIBUTES;
}

// From the colon after a key of the file's metadata.
static inline bool reads_as_resource(Reader *reader) {
    step(reader);
    read_gap(reader);
    return peek(reader) == '"' || peek(reader) == '{' || read_word(reader) == WORD_CONSTANT;
}

static inline Start classify_operation_word(Reader *reader, Word name) {
    Gap gap = read_gap(reader);
    bool line_ends = gap.newline;
    int32_t c = peek(reader);
    if (c == ':' && reads_as_resource(reader)) return start_of(START_NONE);
    // A key, or an operation whose own syntax starts with `=`.
    if (c == '=') return start_of(is_dotted_word(name) ? START_ALONE : START_NONE);
    if (c == ',' || (is_closer(c) && c != '}')) return start_of(START_NONE);

    if (name == WORD_CALL && !line_ends && (c == '@' || c == '%')) return start_of(START_STRONG);
    if (name == WORD_MODULE && c != ':' && c != '(') return start_of(reads_as_module(reader) ? START_STRONG : START_LIKELY);
    if (name == WORD_CALL || name == WORD_MODULE || name == WORD_CORE_OPERATION) {
        return start_of(c == ':' || c == '(' ? START_POSSIBLE : START_LIKELY);
    }
    if (c == '%' || c == '@' || c == '^') {
        if (!line_ends || name == WORD_TERMINATOR) return start_of(START_CERTAIN);
        // On the next line, they are its operands unless they start a statement of their own.
        bool operands = name == WORD_EFFECT || c == '@' ||
                        (c == '%' && classify_results(reader, true).confidence == START_NONE);
        return start_of(operands ? START_STRONG : START_LIKELY);
    }
    if (name == WORD_TERMINATOR || name == WORD_EFFECT) return start_of(c == ':' ? START_LIKELY : START_STRONG);
    // Alone before a brace, it may be the last key of a dictionary.
    if (c == '}' && !line_ends) return start_of(START_STRONG);
    return start_of(!line_ends && (c == '{' || c == '"' || c == '(') ? START_STRONG : START_LIKELY);
}

// Clauses are mostly written `name = …`, `name(…)` or `name[…]`, or `name {` for one more region.
static inline Start classify_unknown_word(Reader *reader) {
    Gap gap = read_gap(reader);
    int32_t c = peek(reader);
    if (stands_alone(reader, gap)) return start_of(START_ALONE);
    bool clause = c == '=' || c == ':' || c == ',' || c == '[' || c == '-' || c == '(' || c == '{' ||
                  (is_closer(c) && c != '}');
    return (Start){.confidence = clause ? START_NONE : START_POSSIBLE, .unknown_bare_name = true, .clause_mark = c};
}

// From the mark after an operation's name in the first column. Looking for a diagnostic uses up the line, so
// this says beforehand what `classify_operation_word` would.
static inline Start classify_name_or_heading(Reader *reader, Word name) {
    Confidence confidence = START_LIKELY;
    if (take(reader, ':')) {
        Gap gap = read_gap(reader);
        bool is_data = peek(reader) == '"' || peek(reader) == '{';
        Word next = read_word(reader);
        if (is_data || next == WORD_CONSTANT) {
            confidence = START_NONE;
        } else if (!is_dotted_word(name) && name != WORD_TERMINATOR) {
            confidence = START_POSSIBLE;
        }
        if (gap.newline) return start_of(confidence);
        if (gap.blank) name = next;
    }
    return read_diagnostic_heading(reader, name) ? chunk_end_if(true, START_CERTAIN) : start_of(confidence);
}

static inline Start classify_word(Reader *reader, Word word, bool first_column) {
    if (take(reader, '/')) {
        // A path, or a quotient.
        if (peek(reader) != '/') return chunk_end_if(first_column && read_diagnostic_heading(reader, word), START_CERTAIN);
        read_comment(reader);
    } else if (first_column && may_continue_as_diagnostic(reader, word)) {
        if (is_operation_word(word)) return classify_name_or_heading(reader, word);
        return chunk_end_if(read_diagnostic_heading(reader, word), START_CERTAIN);
    }
    if (is_operation_word(word)) return classify_operation_word(reader, word);
    return is_unknown_word(word) ? classify_unknown_word(reader) : start_of(START_NONE);
}

// A label is followed by a colon and an operation. After a successor's colon comes a type.
static inline bool reads_as_label(Reader *reader) {
    read_sigil_name(reader);
    read_gap(reader);
    if (take(reader, '(')) {
        for (read_gap(reader); !take(reader, ')'); read_gap(reader)) {
            int32_t c = peek(reader);
            if (c == '^' || is_closer(c) || at_end(reader)) return false;
            if (is_opener(c)) {
                if (!read_brackets(reader)) return reader->gave_up;
            } else {
                step(reader);
                if (c == '-') take(reader, '>');
            }
        }
        read_gap(reader);
    }
    if (!take(reader, ':')) return false;
    read_gap(reader);
    int32_t c = peek(reader);
    return is_word_start(c) ? !is_type_word(read_word(reader)) : c != '(' && c != '!' && c != '<';
}

static inline Start classify_alias(Reader *reader) {
    read_sigil_name(reader);
    read_gap(reader);
    return start_of(peek(reader) == '=' ? START_LIKELY : START_NONE);
}

#endif
