#include <napi.h>

#include "../c/tree_sitter/tree-sitter-mlir.h"

// The `tree-sitter` package only accepts a language that carries this tag.
static const napi_type_tag language_tag = {0x8AF2E5212AD58ABF, 0xD5006CAD83ABBA16};

static Napi::Object export_language(Napi::Env env, Napi::Object exports) {
    auto language = Napi::External<TSLanguage>::New(env, const_cast<TSLanguage *>(tree_sitter_mlir()));
    language.TypeTag(&language_tag);
    exports.Set("language", language);
    return exports;
}

NODE_API_MODULE(tree_sitter_mlir_binding, export_language)
