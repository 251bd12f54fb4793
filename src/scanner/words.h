// Bare words, sorted by what they can tell about the text around them.

#ifndef MLIR_SCANNER_WORDS_H_
#define MLIR_SCANNER_WORDS_H_

#include <string.h>

#include "reader.h"

typedef enum {
    WORD_OTHER,
    WORD_DOTTED,
    // With several dots, as in `transform.apply_patterns.canonicalization`. Keys seldom have them.
    WORD_MULTI_DOTTED,
    // A dotted name that ends as operations without results do, such as `memref.store`.
    WORD_EFFECT,
    // `return`, or a dotted name that ends as terminators do, such as `scf.yield`.
    WORD_TERMINATOR,
    // Operations that MLIR's core dialects let stand without a prefix.
    WORD_CALL,
    WORD_MODULE,
    WORD_CORE_OPERATION,
    // Joins the parts of an operation, and never names one.
    WORD_CONNECTIVE,
    WORD_IN,
    WORD_ATTRIBUTES,
    WORD_SEVERITY,
    // From here on, the words of builtin types and attributes.
    WORD_SCALAR_TYPE,
    WORD_SHAPED_TYPE,
    WORD_VECTOR,
    WORD_COMPLEX,
    WORD_TUPLE,
    WORD_CONSTANT,
    WORD_LOC,
    WORD_ELEMENTS,
    WORD_RESOURCE,
    WORD_ARRAY,
    WORD_AFFINE,
    WORD_STRIDED,
    WORD_DISTINCT,
} Word;

#define MAX_KNOWN_WORD 26

// Code and not a table: the compiler makes of it a jump on the length, and compares a word at a time.
#define KNOWN(spelling, word) \
    if (length == sizeof(spelling) - 1 && memcmp(text, spelling, sizeof(spelling) - 1) == 0) return word;

static inline Word classify_undotted(const char *text, size_t length) {
    KNOWN("tensor", WORD_SHAPED_TYPE) KNOWN("memref", WORD_SHAPED_TYPE)
    KNOWN("index", WORD_SCALAR_TYPE) KNOWN("vector", WORD_VECTOR) KNOWN("return", WORD_TERMINATOR)
    KNOWN("to", WORD_CONNECTIVE) KNOWN("in", WORD_IN) KNOWN("dense", WORD_ELEMENTS) KNOWN("loc", WORD_LOC)

#define FLOAT_TYPE(name) KNOWN(name, WORD_SCALAR_TYPE)
#include "float_types.h"
    KNOWN("none", WORD_SCALAR_TYPE) KNOWN("token", WORD_SCALAR_TYPE)
    KNOWN("complex", WORD_COMPLEX) KNOWN("tuple", WORD_TUPLE)

    KNOWN("true", WORD_CONSTANT) KNOWN("false", WORD_CONSTANT) KNOWN("unit", WORD_CONSTANT)
    KNOWN("sparse", WORD_ELEMENTS) KNOWN("dense_resource", WORD_RESOURCE) KNOWN("array", WORD_ARRAY)
    KNOWN("affine_map", WORD_AFFINE) KNOWN("affine_set", WORD_AFFINE) KNOWN("strided", WORD_STRIDED)
    KNOWN("distinct", WORD_DISTINCT) KNOWN("attributes", WORD_ATTRIBUTES)

    KNOWN("call", WORD_CALL) KNOWN("call_indirect", WORD_CALL)
    KNOWN("constant", WORD_CORE_OPERATION) KNOWN("module", WORD_MODULE)
    KNOWN("unrealized_conversion_cast", WORD_CORE_OPERATION) KNOWN("yield", WORD_CORE_OPERATION)

    KNOWN("ins", WORD_CONNECTIVE) KNOWN("outs", WORD_CONNECTIVE) KNOWN("into", WORD_CONNECTIVE)
    KNOWN("step", WORD_CONNECTIVE) KNOWN("iter_args", WORD_CONNECTIVE) KNOWN("else", WORD_CONNECTIVE)
    KNOWN("then", WORD_CONNECTIVE) KNOWN("case", WORD_CONNECTIVE) KNOWN("default", WORD_CONNECTIVE)
    KNOWN("from", WORD_CONNECTIVE) KNOWN("with", WORD_CONNECTIVE) KNOWN("by", WORD_CONNECTIVE)
    KNOWN("as", WORD_CONNECTIVE) KNOWN("at", WORD_CONNECTIVE) KNOWN("of", WORD_CONNECTIVE)
    KNOWN("floordiv", WORD_CONNECTIVE) KNOWN("ceildiv", WORD_CONNECTIVE) KNOWN("mod", WORD_CONNECTIVE)

    KNOWN("error", WORD_SEVERITY) KNOWN("warning", WORD_SEVERITY) KNOWN("note", WORD_SEVERITY)
    KNOWN("remark", WORD_SEVERITY)
    return WORD_OTHER;
}

static inline Word classify_last_part(const char *text, size_t length, Word otherwise) {
    KNOWN("yield", WORD_TERMINATOR) KNOWN("return", WORD_TERMINATOR) KNOWN("terminator", WORD_TERMINATOR)
    KNOWN("output", WORD_TERMINATOR) KNOWN("unreachable", WORD_TERMINATOR) KNOWN("end", WORD_TERMINATOR)

    KNOWN("store", WORD_EFFECT) KNOWN("dealloc", WORD_EFFECT) KNOWN("br", WORD_EFFECT)
    KNOWN("cond_br", WORD_EFFECT) KNOWN("condition", WORD_EFFECT) KNOWN("func", WORD_EFFECT)
    KNOWN("assert", WORD_EFFECT) KNOWN("print", WORD_EFFECT) KNOWN("barrier", WORD_EFFECT)
    return otherwise;
}

static inline bool spells_integer_type(const char *text, size_t length) {
    size_t at = length > 0 && (text[0] == 's' || text[0] == 'u');
    if (at + 1 >= length || text[at] != 'i') return false;
    while (++at < length) {
        if (!is_digit(text[at])) return false;
    }
    return true;
}

// With `stop_at_dot`, any dotted word is WORD_DOTTED and the rest of it stays unread.
static inline Word read_word_start(Reader *reader, bool stop_at_dot) {
    char last_part[MAX_KNOWN_WORD + 1];
    size_t length = 0;
    unsigned dots = 0;
    for (int32_t c; is_word_part(c = peek(reader)); step(reader)) {
        if (c == '.') {
            if (stop_at_dot) return WORD_DOTTED;
            dots++;
            length = 0;
        } else if (length < sizeof last_part) {
            last_part[length++] = (char)c;
        }
    }
    if (dots) return classify_last_part(last_part, length, dots > 1 ? WORD_MULTI_DOTTED : WORD_DOTTED);
    if (spells_integer_type(last_part, length)) return WORD_SCALAR_TYPE;
    return classify_undotted(last_part, length);
}

static inline Word read_word(Reader *reader) { return read_word_start(reader, false); }

static inline bool is_builtin_word(Word word) { return word >= WORD_SCALAR_TYPE; }
static inline bool is_type_word(Word word) { return word >= WORD_SCALAR_TYPE && word <= WORD_TUPLE; }
static inline bool is_attribute_word(Word word) { return word >= WORD_ELEMENTS; }
static inline bool is_dotted_word(Word word) { return word >= WORD_DOTTED && word <= WORD_EFFECT; }
static inline bool is_joining_word(Word word) { return word == WORD_CONNECTIVE || word == WORD_IN; }
static inline bool is_operation_word(Word word) { return word >= WORD_DOTTED && word <= WORD_CORE_OPERATION; }

// Could be an operation of a default dialect that we do not know.
static inline bool is_unknown_word(Word word) { return word == WORD_OTHER || word == WORD_SEVERITY; }

#endif
