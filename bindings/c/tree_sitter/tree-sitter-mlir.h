#ifndef TREE_SITTER_MLIR_H_
#define TREE_SITTER_MLIR_H_

typedef struct TSLanguage TSLanguage;

#ifdef __cplusplus
extern "C" {
#endif

// The MLIR grammar, for `ts_parser_set_language`. It is static: never free it.
const TSLanguage *tree_sitter_mlir(void);

#ifdef __cplusplus
}
#endif

#endif
