; Generated from queries/ by editors/derive_queries.py.

[
  (operation)
  (type_alias_definition)
  (attribute_alias_definition)
  (file_metadata)
  (metadata_group)
  (dictionary)
  (array)
  (element_list)
  (dialect_body)
  (binding_group)
  (paren_group)
  (square_group)
  (brace_group)
  (angle_group)
] @indent

[
  ")"
  "]"
  "}"
  ">"
  "#-}"
  (block_label)
] @outdent

(region
  "{" @outdent)

(custom_operation
  (identifier) @outdent
  (#match? @outdent "^(case|default|do|else|then)$"))

(custom_operation
  result: (_)
  (op_name) .) @extend

(custom_operation
  result: (_)
  (identifier)
  .
  (paren_group) .) @extend

((block_label) @align @anchor
  (#set! "scope" "all"))

((op_name) @name
  [(identifier) (value_use) (value_def) ":" "->" "attributes"] @align @anchor
  (#not-same-line? @name @align)
  (#set! "scope" "all"))
