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
