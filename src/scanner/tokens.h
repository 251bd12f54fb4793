// The scanner's tokens and the little that it remembers between them.

#ifndef MLIR_SCANNER_TOKENS_H_
#define MLIR_SCANNER_TOKENS_H_

#include <stdbool.h>
#include <stdint.h>

// In the order of grammar/externals.js, which says what each is for.
typedef enum {
    STATEMENT_END,
    CHUNK_START,
    CHUNK_END,
    RESUME,
    CUT_SHORT,
    TRUNCATED,
    REGION_OPEN,
    BRACE_GROUP_OPEN,
    PAREN_GROUP_OPEN,
    BINDINGS_OPEN,
    SIGNATURE_OPEN,
    BEFORE_BRACE,
    PLAIN_WORD,
    COMPARISON,
    ATTRIBUTE_WORD,
    NUMBER_RUN,
    BODY_TEXT,
    NOISE,
    IN_RESULTS,
    IN_FUNCTION,
    AT_KEY,
    AFTER_OP_NAME,
    AFTER_ATTRIBUTES,
    IN_MISMATCH,
    IN_RECOVERY,
    ABSENT,
    QUOTED_OP_NAME,
    ESCAPE_SEQUENCE,
    CLOSING_BRACE,
    COMMENT,
    NO_TOKEN,
} Token;

// A subtree is reused after an edit only where this is unchanged, so it holds no offsets or depths.
typedef struct {
    // Bit n: a statement at indentation n, in a region still open, had a name without a dialect.
    uint32_t bare_indents;
    // Of the line on which the current statement started, or on which its last region closed.
    uint16_t indent;
    // Of the line on which the enclosing `func.func` started.
    uint16_t function_indent;
    // Nothing else stands before that statement, or that brace, on its line.
    bool starts_line;
    // Inside `func.func`, until a name without a dialect shows that another dialect is the default.
    bool only_core_names;
    // The input ended inside a region, and that is yet to be reported.
    bool truncated;
    // It has been reported, and only the end of the input may follow.
    bool finished;
    // How many tokens the parser, recovering from an error, has been offered at this statement's start.
    uint8_t offers;
    // A `}` of the current statement was skipped as noise, so what it should have closed may seem open.
    bool skipped_brace;
    // The name of the current statement has no dialect and is not one of the core names.
    bool bare_name;
    // A line of the current statement ended in a word such as `of`, above a value.
    bool awaits_operand;
} State;

#endif
