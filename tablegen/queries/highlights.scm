; Where two patterns capture one node, the later wins.

; Names

(identifier) @variable

; By convention, records are capitalised and variables are not.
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

(field_identifier) @property

(dag_name) @label

(macro_name) @constant.macro

(operator_name) @function.builtin

; Types

(type_identifier) @type

(deftype_definition
  name: (type_identifier) @type.definition)

[
  (primitive_type)
  "bits"
  "list"
] @type.builtin

; Literals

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

; Keywords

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

"#define" @keyword.directive.define

[
  "#ifdef"
  "#ifndef"
  (else_directive)
  (endif_directive)
] @keyword.directive

; Punctuation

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
