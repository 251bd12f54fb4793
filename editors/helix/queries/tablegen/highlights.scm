; Generated from tablegen/queries/ by editors/derive_queries.py.

(identifier) @variable

((identifier) @constant
  (#match? @constant "^[A-Z]"))

((identifier) @variable.builtin
  (#eq? @variable.builtin "NAME"))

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

(field_identifier) @variable.other.member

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

(integer) @constant.numeric.integer

(boolean) @constant.builtin.boolean

(unset) @constant.builtin

(string) @string

(escape_sequence) @constant.character.escape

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
] @keyword.storage.type

"field" @keyword.storage.modifier

"include" @keyword.control.import

"foreach" @keyword.control.repeat

(foreach_statement
  "in" @keyword.control.repeat)

[
  "if"
  "then"
  "else"
] @keyword.control.conditional

[
  "assert"
  "dump"
] @keyword.debug

"#define" @keyword.directive.define

[
  "#ifdef"
  "#ifndef"
  (else_directive)
  (endif_directive)
] @keyword.directive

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

(let_mode) @keyword.storage.modifier
