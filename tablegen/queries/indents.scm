[
  (block)
  (record_body)
  (parameter_list)
  (argument_list)
  (list)
  (bits)
  (dag)
  (operation)
  (cond_operation)
  (foreach_operation)
  (filter_operation)
  (sort_operation)
  (switch_operation)
  (foldl_operation)
] @indent.begin

[
  ")"
  "]"
  "}"
  ">"
] @indent.branch

(block
  "}" @indent.end)

(record_body
  "}" @indent.end)

; Text in another language keeps the indentation that its author gave it.
[
  (code_block)
  (block_comment)
] @indent.auto
