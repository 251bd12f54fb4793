//! Compiles the generated parser and the scanner.

fn main() {
    let mut build = cc::Build::new();
    build.std("c11").include("src");
    // WebAssembly has no C library, so tree-sitter lends its own headers.
    build.includes(wasm_headers());
    if build.get_compiler().is_like_msvc() {
        build.flag("-utf-8");
    }
    build
        .files(["src/parser.c", "src/scanner.c"])
        .compile("tree-sitter-tablegen");
    println!("cargo:rerun-if-changed=src");
}

fn wasm_headers() -> Option<String> {
    let is_bare = std::env::var("TARGET").ok()? == "wasm32-unknown-unknown";
    (std::env::var("DEP_TREE_SITTER_LANGUAGE_WASM_HEADERS").ok()).filter(|_| is_bare)
}
