(operation) @operation.outer

; An operation's inside is what follows its results.
(_
  name: (op_name) @operation.inner
  _* @operation.inner)

(func_operation) @function.outer

(func_operation
  region: (region
    (_)+ @function.inner))

; In another dialect, a function is a symbol, a signature and a body.
(_
  (symbol_name)
  .
  [
    (binding_group)
    (paren_group)
    (function_type)
  ]
  (region
    (_)+ @function.inner)) @function.outer

(region) @region.outer

(region
  (_)+ @region.inner)

(block) @block.outer

; Editors select from the first captured node to the last. Capturing all of them takes quadratic time.
(block
  .
  (operation) @block.inner
  (_)? @block.inner .)

(block
  ":"
  .
  (_) @block.inner
  (_)? @block.inner .)

([
  (func_argument)
  (block_argument)
  (value_use)
  (named_attribute)
] @parameter.inner @parameter.outer
  .
  ","? @parameter.outer)

(binding_group
  (value_def) @parameter.inner @parameter.outer
  .
  (":" @parameter.inner @parameter.outer
    .
    (_) @parameter.inner @parameter.outer)?
  .
  ","? @parameter.outer)

; As in `iter_args(%x = %b)`.
(paren_group
  (value_def) @parameter.inner @parameter.outer
  .
  "=" @parameter.inner @parameter.outer
  .
  (value_use) @parameter.inner @parameter.outer
  .
  ","? @parameter.outer)

; A second pattern for single comments would make Helix cut these runs short.
(comment)+ @comment.inner @comment.outer
