; Generated from tablegen/queries/ by editors/derive_queries.py.

(identifier) @variable

((identifier) @constant
  (#match? @constant "^[A-Z]"))

((identifier) @variable.special
  (#eq? @variable.special "NAME"))

(def_definition
  name: (identifier) @constant)

(defm_definition
  name: (identifier) @constant)

(parameter
  name: (identifier) @variable.parameter)

(named_argument
  name: (identifier) @variable.parameter)

(dag
  operator: (identifier) @function.call)

(field_identifier) @property

(dag_name) @label

(macro_name) @constant.macro

(operator_name) @function.builtin

(type_identifier) @type

(deftype_definition
  name: (type_identifier) @type.definition)

[
  (primitive_type)
  "bits"
  "list"
] @type.builtin

(integer) @number

(boolean) @boolean

(unset) @constant.builtin

(string) @string

(escape_sequence) @string.escape

(code_content) @string.special

(include_statement
  path: (string) @string.special.path)

[
  (line_comment)
  (block_comment)
] @comment

[
  "def"
  "defm"
  "defset"
  "defvar"
  "let"
  "in"
] @keyword

[
  "class"
  "multiclass"
  "deftype"
] @keyword.type

"field" @keyword.modifier

"include" @keyword.import

"foreach" @keyword.repeat

(foreach_statement
  "in" @keyword.repeat)

[
  "if"
  "then"
  "else"
] @keyword.conditional

[
  "assert"
  "dump"
] @keyword.debug

"#define" @preproc

[
  "#ifdef"
  "#ifndef"
  (else_directive)
  (endif_directive)
] @preproc

[
  "="
  "#"
  "..."
  "-"
] @operator

[
  "("
  ")"
  "["
  "]"
  "{"
  "}"
  "<"
  ">"
] @punctuation.bracket

[
  "[{"
  "}]"
] @punctuation.special

[
  ","
  ";"
  ":"
  "."
] @punctuation.delimiter

(let_mode) @keyword.modifier
