"""What Helix, Zed and Emacs call each of Neovim's captures. `None` drops the capture."""

Table = dict[str, str | None]


def unchanged(captures: str) -> Table:
    return {name: name for name in captures.split()}


INJECTIONS = unchanged("injection.content")

# Both editors fall back from `a.b` to `a`, so a name only changes where that would mislead.
COMMON_HIGHLIGHTS = unchanged("""
    attribute attribute.builtin comment constant constant.builtin constant.macro function.builtin
    function.call keyword keyword.debug keyword.function keyword.operator label operator
    punctuation.bracket punctuation.delimiter string string.special.path string.special.symbol
    type type.builtin type.definition variable variable.parameter
""")

HELIX_HIGHLIGHTS: Table = {
    **COMMON_HIGHLIGHTS,
    **unchanged("keyword.directive keyword.directive.define string.special variable.builtin"),
    "boolean": "constant.builtin.boolean",
    "keyword.conditional": "keyword.control.conditional",
    "keyword.exception": "keyword.control.exception",
    "keyword.import": "keyword.control.import",
    "keyword.modifier": "keyword.storage.modifier",
    "keyword.repeat": "keyword.control.repeat",
    "keyword.type": "keyword.storage.type",
    "number": "constant.numeric.integer",
    "number.float": "constant.numeric.float",
    "property": "variable.other.member",
    "punctuation.special": "punctuation.special",
    "string.escape": "constant.character.escape",
}

ZED_HIGHLIGHTS: Table = {
    **COMMON_HIGHLIGHTS,
    **unchanged("""
        boolean keyword.conditional keyword.exception keyword.import keyword.modifier keyword.repeat
        keyword.type number number.float property punctuation.special string.escape string.special
    """),
    "keyword.directive": "preproc",
    "keyword.directive.define": "preproc",
    "variable.builtin": "variable.special",
}

# The name of Markdown's inline grammar.
NEOVIM_PROSE, HELIX_PROSE, ZED_PROSE = "markdown_inline", "markdown.inline", "markdown-inline"

# Emacs has a fixed set of faces, `font-lock-…-face`. A capture falls back from `a.b` to `a`.
EMACS_FACES = {
    "attribute": "preprocessor",
    "attribute.builtin": "builtin",
    "boolean": "constant",
    "comment": "comment",
    "constant": "constant",
    "function": "function-call",
    "function.builtin": "builtin",
    "keyword": "keyword",
    "keyword.directive": "preprocessor",
    "keyword.exception": "warning",
    "label": "constant",
    "number": "number",
    "operator": "operator",
    "property": "property-name",
    "punctuation": "punctuation",
    "string": "string",
    "string.escape": "escape",
    "string.special": "doc",
    "string.special.path": "string",
    "string.special.symbol": "function-name",
    "type": "type",
    "variable": "variable-use",
    "variable.parameter": "variable-name",
}

# By the kind of a pattern's outermost node. Any other definition is a plain variable.
HELIX_LOCAL_COLOURS = {
    "field_definition": "variable.other.member",
    "parameter": "variable.parameter",
    "value_def": "variable.parameter",
}

HELIX_INDENTS: Table = {
    "indent.auto": "opaque",
    "indent.begin": "indent",
    "indent.branch": "outdent",
    "indent.end": None,
}


OBJECTS = "assignment block call class comment conditional function loop operation parameter region"


def text_objects(kinds: dict[str, str]) -> Table:
    """`kinds` maps our objects to the editor's. Every editor has functions and comments."""
    kinds = {"comment": "comment", "function": "function", **kinds}
    table: Table = {"assignment.lhs": None, "assignment.rhs": None}
    for ours in OBJECTS.split():
        theirs = kinds.get(ours)
        table[f"{ours}.inner"] = theirs and f"{theirs}.inside"
        table[f"{ours}.outer"] = theirs and f"{theirs}.around"
    return table


# Helix has a fixed set of objects, so MLIR's borrow those that it has no other use for.
HELIX_TEXT_OBJECTS = {
    "mlir": text_objects(
        {"parameter": "parameter", "operation": "entry", "region": "class", "block": "test"}
    ),
    "tablegen": text_objects({"parameter": "parameter", "assignment": "entry", "class": "class"}),
}

ZED_TEXT_OBJECTS = text_objects({"region": "class", "class": "class"})
