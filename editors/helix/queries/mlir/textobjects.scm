; Generated from queries/ by editors/derive_queries.py.

(operation) @entry.around

(_
  name: (op_name) @entry.inside
  _* @entry.inside)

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

(block) @test.around

(block
  .
  (operation) @test.inside
  (_)? @test.inside .)

(block
  ":"
  .
  (_) @test.inside
  (_)? @test.inside .)

([
  (func_argument)
  (block_argument)
  (value_use)
  (named_attribute)
] @parameter.inside @parameter.around
  .
  ","? @parameter.around)

(binding_group
  (value_def) @parameter.inside @parameter.around
  .
  (":" @parameter.inside @parameter.around
    .
    (_) @parameter.inside @parameter.around)?
  .
  ","? @parameter.around)

(paren_group
  (value_def) @parameter.inside @parameter.around
  .
  "=" @parameter.inside @parameter.around
  .
  (value_use) @parameter.inside @parameter.around
  .
  ","? @parameter.around)

(comment)+ @comment.inside @comment.around
