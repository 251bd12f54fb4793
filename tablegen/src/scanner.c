// The tokens that a regular expression cannot describe: nested comments, text in
// which comments mean nothing, and directives, which must be told from a paste.

#include "tree_sitter/parser.h"

// In the order of `externals` in grammar.js.
enum Token {
    BLOCK_COMMENT,
    CODE_CONTENT,
    STRING_CONTENT,
    DEFINE,
    IFDEF,
    IFNDEF,
    ELSE,
    ENDIF,
    PASTE,
    ERROR_RECOVERY,
};

enum { LONGEST_DIRECTIVE = 6 };

static const char DIRECTIVES[][LONGEST_DIRECTIVE + 1] = {"define", "ifdef", "ifndef", "else", "endif"};

static void advance(TSLexer *lexer) { lexer->advance(lexer, false); }

static bool accept(TSLexer *lexer, int32_t character) {
    if (lexer->lookahead != character) return false;
    advance(lexer);
    return true;
}

static bool is_line_end(int32_t character) { return character == '\n' || character == '\r'; }

static bool is_space(int32_t character) { return character == ' ' || (character >= '\t' && character <= '\r'); }

static bool is_word(int32_t character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           (character >= '0' && character <= '9') || character == '_';
}

// The character after a `}` is consumed with it, so `}}]` does not end a block.
static bool scan_code_content(TSLexer *lexer) {
    lexer->result_symbol = CODE_CONTENT;
    for (bool has_content = false;; has_content = true) {
        if (lexer->lookahead == '}') {
            lexer->mark_end(lexer);
            advance(lexer);
            if (lexer->lookahead == ']') return has_content;
        }
        if (lexer->lookahead == 0 && lexer->eof(lexer)) {
            lexer->mark_end(lexer);
            return has_content;
        }
        advance(lexer);
    }
}

static bool scan_string_content(TSLexer *lexer) {
    lexer->result_symbol = STRING_CONTENT;
    bool has_content = false;
    while (lexer->lookahead != '"' && lexer->lookahead != '\\' && !is_line_end(lexer->lookahead) &&
           !lexer->eof(lexer)) {
        advance(lexer);
        has_content = true;
    }
    return has_content;
}

// A comment that never ends is a token only in error recovery: it shows as an
// error, and the rest of the file is not scanned again from every `/*` in it.
static bool scan_block_comment(TSLexer *lexer, bool recovering) {
    if (!accept(lexer, '*')) return false;
    lexer->result_symbol = BLOCK_COMMENT;
    for (uint32_t depth = 1; depth > 0;) {
        if (lexer->eof(lexer)) {
            lexer->result_symbol = ERROR_RECOVERY;
            return recovering;
        }
        if (accept(lexer, '*')) {
            if (accept(lexer, '/')) depth--;
        } else if (accept(lexer, '/')) {
            if (accept(lexer, '*')) depth++;
        } else {
            advance(lexer);
        }
    }
    return true;
}

static bool scan_directive_name(TSLexer *lexer) {
    char word[LONGEST_DIRECTIVE + 1] = {0};
    for (unsigned length = 0; is_word(lexer->lookahead); length++) {
        if (length == LONGEST_DIRECTIVE) return false;
        word[length] = (char)lexer->lookahead;
        advance(lexer);
    }
    for (unsigned token = DEFINE; token <= ENDIF; token++) {
        const char *name = DIRECTIVES[token - DEFINE];
        unsigned same = 0;
        while (name[same] && name[same] == word[same]) same++;
        if (name[same] == word[same]) {
            lexer->result_symbol = (TSSymbol)token;
            return true;
        }
    }
    return false;
}

bool tree_sitter_tablegen_external_scanner_scan(void *payload, TSLexer *lexer, const bool *valid_symbols) {
    (void)payload;
    bool recovering = valid_symbols[ERROR_RECOVERY];
    if (!recovering) {
        if (valid_symbols[CODE_CONTENT]) return scan_code_content(lexer);
        if (valid_symbols[STRING_CONTENT]) return scan_string_content(lexer);
    }

    bool starts_line = false;
    while (is_space(lexer->lookahead)) {
        starts_line |= is_line_end(lexer->lookahead);
        lexer->advance(lexer, true);
    }
    if (accept(lexer, '/')) return scan_block_comment(lexer, recovering);

    // `name#define` pastes. The paste itself is left to the generated lexer.
    bool may_be_directive = starts_line || recovering || !valid_symbols[PASTE];
    return may_be_directive && accept(lexer, '#') && scan_directive_name(lexer);
}

void *tree_sitter_tablegen_external_scanner_create(void) { return NULL; }

void tree_sitter_tablegen_external_scanner_destroy(void *payload) { (void)payload; }

unsigned tree_sitter_tablegen_external_scanner_serialize(void *payload, char *buffer) {
    (void)payload;
    (void)buffer;
    return 0;
}

void tree_sitter_tablegen_external_scanner_deserialize(void *payload, const char *buffer, unsigned length) {
    (void)payload;
    (void)buffer;
    (void)length;
}
