"""What both editors must do with the samples."""

from harness import sample

# The text before a token, the token, and its capture in Neovim and in Helix.
CAPTURES = {
    "loop.mlir": [
        ("// ", "RUN", "keyword.directive", "keyword.directive"),
        ("// ", "CHECK", "string.special", "string.special"),
        ("// ", "expected", "keyword.exception", "keyword.control.exception"),
        ("TODO: ", "unroll", "comment", "comment"),
        ("// ", "-----", "keyword.directive", "keyword.directive"),
        ("", "func.func", "keyword.function", "keyword.function"),
        ("func ", "@sum", "string.special.symbol", "string.special.symbol"),
        ("(", "%n", "variable.parameter", "variable.parameter"),
        ("%n: ", "index", "type.builtin", "type.builtin"),
        ("", "%c0", "variable", "variable"),
        ("", "arith.constant", "function.call", "function.call"),
        ("constant ", "0", "number", "constant.numeric.integer"),
        ("", "label", "property", "variable.other.member"),
        ('"a', "\\0A", "string.escape", "constant.character.escape"),
        ("", "true", "boolean", "constant.builtin.boolean"),
        ("%n ", "step", "keyword", "keyword"),
        ("", "^exit", "label", "label"),
        ("", "!llvm.ptr", "type", "type"),
        # Only Helix colours a use as its definition.
        ("to ", "%n", "variable", "variable.parameter"),
        ("%i = ", "%c0", "variable", "variable"),
        ("%acc, ", "%pair", "variable", "variable"),
    ],
    "ops.td": [
        ("\n", "def", "keyword", "keyword"),
        ("class ", "Op", "type", "type"),
        ("= ", "4", "number", "constant.numeric.integer"),
        ("let ", "name", "property", "variable.other.member"),
        ("name = ", "mnemonic", "variable", "variable.parameter"),
    ],
}

LOOP_BODY = "%next = arith.addf %acc, %pair#0 : f32\n    scf.yield %next : f32"
EXIT_BODY = "t.log %out\n  return %out : f32"
OTHER_BODY = "scf.if %q {\n    t.use %p\n  } else {\n    t.skip\n  }\n  llvm.return"
OTHER = f"llvm.func @other(%p: !llvm.ptr, %q: i1) {{\n  {OTHER_BODY}\n}}"

# The file, the text at the cursor, the keys in Neovim and in Helix, and what they select.
TEXT_OBJECTS = [
    ("loop.mlir", "t.skip", "af", "af", OTHER),
    ("loop.mlir", "t.skip", "if", "if", OTHER_BODY),
    ("loop.mlir", "addf", "ao", "ae", "%next = arith.addf %acc, %pair#0 : f32"),
    ("loop.mlir", "addf", "io", "ie", "arith.addf %acc, %pair#0 : f32"),
    ("loop.mlir", "addf", "ar", "at", f"{{\n    {LOOP_BODY}\n  }}"),
    ("loop.mlir", "addf", "ir", "it", LOOP_BODY),
    ("loop.mlir", "t.log", "ak", "aT", f"^exit(%out: f32):\n  {EXIT_BODY}"),
    ("loop.mlir", "t.log", "ik", "iT", EXIT_BODY),
    ("loop.mlir", "%acc = %x", "ia", "ia", "%acc = %x"),
    ("loop.mlir", "!llvm.ptr", "ia", "ia", "%p: !llvm.ptr"),
    ("loop.mlir", "-----", "i/", "ic", "// -----"),
    ("loop.mlir", "CHECK", "a/", "ac", sample("loop.mlir").split("\nfunc.func")[0]),
    ("loop.mlir", "@other", "af", "af", OTHER),
    ("ops.td", "let", "af", "af", 'def AddOp : Op<"add"> {\n  let name = "sum";\n}'),
    ("ops.td", "string name", "ic", "it", "string name = mnemonic;"),
]

# A call of several lines, as it must stand after it is typed with no indentation.
CONTINUED = """\
  %m = linalg.matmul
    ins(%a, %b : f32, f32)
    outs(%c : f32) -> f32
  %z = t.next : f32
"""

# The file, the end of a line, and the indentation of a line opened below it.
NEW_LINES = [
    ("loop.mlir", "%x: f32) -> f32 {", 2),
    ("loop.mlir", "0 : index", 2),
    ("loop.mlir", '"t.pair"() {', 4),
    ("loop.mlir", "(f32, f32)", 2),
    ("loop.mlir", "%x) -> f32 {", 4),
    ("loop.mlir", "yield %next : f32", 4),
    ("loop.mlir", "(%out: f32):", 2),
    ("loop.mlir", "} else {", 4),
    ("loop.mlir", "t.skip\n  }", 2),
    ("loop.mlir", "%out : f32\n}", 0),
    ("loop.mlir", "case 1 {", 2),
    ("ops.td", '"add"> {', 2),
]
