; Generated from tablegen/queries/ by editors/derive_queries.py.

[
  (class_definition)
  (multiclass_definition)
] @class.around

(class_definition
  body: (record_body
    (body_item)+ @class.inside))

(multiclass_definition
  body: (block
    (statement)+ @class.inside))

[
  (def_definition)
  (defm_definition)
] @function.around

(def_definition
  body: (record_body
    (body_item)+ @function.inside))

[
  (line_comment)
  (block_comment)
] @comment.around
