; Generated from tablegen/queries/ by editors/derive_queries.py.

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
] @indent

[
  ")"
  "]"
  "}"
  ">"
] @outdent

[
  (code_block)
  (block_comment)
] @opaque
