[
  (class_definition)
  (def_definition)
  (multiclass_definition)
  (defm_definition)
  (defset_definition)
  (let_statement)
  (foreach_statement)
  (if_statement)
  (code_block)
  (list)
  (dag)
  (block_comment)
] @fold

(include_statement)+ @fold
