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

(comment)+ @fold
