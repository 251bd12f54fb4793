//! Compiles the generated parser and the scanner.

fn main() {
    cc::Build::new()
        .std("c11")
        .include("src")
        // WebAssembly has no C library, so tree-sitter lends its own headers.
        .includes(wasm_headers())
        .files(["src/parser.c", "src/scanner.c"])
        .flag_if_supported("-utf-8")
        .compile("tree-sitter-mlir");
    println!("cargo::rerun-if-changed=src");
}

fn wasm_headers() -> Option<String> {
    let is_bare = std::env::var("TARGET").ok()? == "wasm32-unknown-unknown";
    (std::env::var("DEP_TREE_SITTER_LANGUAGE_WASM_HEADERS").ok()).filter(|_| is_bare)
}
