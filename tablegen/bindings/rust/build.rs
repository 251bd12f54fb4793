//! Compiles the generated parser and the scanner.

fn main() {
    let mut build = cc::Build::new();
    build.std("c11").include("src");
    if build.get_compiler().is_like_msvc() {
        build.flag("-utf-8");
    }
    build
        .files(["src/parser.c", "src/scanner.c"])
        .compile("tree-sitter-tablegen");
    println!("cargo:rerun-if-changed=src");
}
