{
  "targets": [
    {
      "target_name": "tree_sitter_mlir_binding",
      "dependencies": ["<!(node -p \"require('node-addon-api').targets\"):node_addon_api_except"],
      "include_dirs": ["src"],
      "sources": ["bindings/node/binding.cc", "src/parser.c", "src/scanner.c"],
      "cflags_c": ["-std=c11"],
      "msvs_settings": {"VCCLCompilerTool": {"AdditionalOptions": ["/utf-8"]}}
    }
  ]
}
