//! Compiles the generated parser and the scanner.

fn main() {
    cc::Build::new()
        .std("c11")
        .include("src")
        .files(["src/parser.c", "src/scanner.c"])
        .flag_if_supported("-utf-8")
        .compile("tree-sitter-mlir");
    println!("cargo::rerun-if-changed=src");
}
