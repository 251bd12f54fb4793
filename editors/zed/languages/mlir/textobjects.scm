; Generated from queries/ by editors/derive_queries.py.

(func_operation) @function.around

(func_operation
  region: (region
    (_)+ @function.inside))

(_
  (symbol_name)
  .
  [
    (binding_group)
    (paren_group)
    (function_type)
  ]
  (region
    (_)+ @function.inside)) @function.around

(region) @class.around

(region
  (_)+ @class.inside)

(comment)+ @comment.inside @comment.around
