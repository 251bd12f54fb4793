; The operation indents, not its region, so a body lines up with the header's continuation lines
; wherever the brace stands.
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
] @indent.begin

[
  ")"
  "]"
  "}"
  ">"
  "#-}"
  (block_label)
] @indent.branch

(region
  "{" @indent.branch)

(region
  "}" @indent.end)

; The words that bring in a further region line up with their operation.
(custom_operation
  (identifier) @indent.branch
  (#match? @indent.branch "^(case|default|do|else|then)$"))
