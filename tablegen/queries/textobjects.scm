; Classes and multiclasses are classes; the records made from them are functions.

[
  (class_definition)
  (multiclass_definition)
] @class.outer

(class_definition
  body: (record_body
    (body_item)+ @class.inner))

(multiclass_definition
  body: (block
    (statement)+ @class.inner))

[
  (def_definition)
  (defm_definition)
] @function.outer

(def_definition
  body: (record_body
    (body_item)+ @function.inner))

(foreach_statement
  body: (_) @loop.inner) @loop.outer

(if_statement
  consequence: (_) @conditional.inner) @conditional.outer

(if_statement
  alternative: (_) @conditional.inner)

[
  (block)
  (record_body)
  (code_block)
] @block.outer

(code_content) @block.inner

[
  (class_instance)
  (operation)
  (cond_operation)
  (foreach_operation)
  (filter_operation)
  (sort_operation)
  (switch_operation)
  (foldl_operation)
] @call.outer

(parameter_list
  parameter: (_) @parameter.inner @parameter.outer
  .
  ","? @parameter.outer)

(argument_list
  argument: (_) @parameter.inner @parameter.outer
  .
  ","? @parameter.outer)

(dag
  argument: (_) @parameter.inner @parameter.outer
  .
  ","? @parameter.outer)

(operation
  operand: (_) @parameter.inner @parameter.outer
  .
  ","? @parameter.outer)

[
  (field_definition
    name: (_) @assignment.lhs
    value: (_) @assignment.rhs @assignment.inner)
  (field_override
    name: (_) @assignment.lhs
    value: (_) @assignment.rhs @assignment.inner)
  (let_binding
    name: (_) @assignment.lhs
    value: (_) @assignment.rhs @assignment.inner)
  (defvar_definition
    name: (_) @assignment.lhs
    value: (_) @assignment.rhs @assignment.inner)
] @assignment.outer

[
  (line_comment)
  (block_comment)
] @comment.outer
