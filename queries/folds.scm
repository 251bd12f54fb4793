[
  (region)
  (dictionary)
  (array)
  (dense_elements)
  (file_metadata)
  (metadata_group)
] @fold

; An entry block without a label folds with its region.
(block
  label: (block_label)) @fold

; A test's `// -----` is no part of a run.
((comment)+ @fold
  (#match? @fold "^//($|[^ ]| -?-?-?-?($|[^-]))"))

((comment) @_marker
  .
  (comment)+ @fold
  (#match? @_marker "^// -----")
  (#match? @fold "^//($|[^ ]| -?-?-?-?($|[^-]))"))

((comment)+ @fold
  .
  (comment) @_marker
  (#match? @_marker "^// -----")
  (#match? @fold "^//($|[^ ]| -?-?-?-?($|[^-]))"))
