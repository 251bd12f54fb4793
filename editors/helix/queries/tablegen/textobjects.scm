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

(parameter_list
  parameter: (_) @parameter.inside @parameter.around
  .
  ","? @parameter.around)

(argument_list
  argument: (_) @parameter.inside @parameter.around
  .
  ","? @parameter.around)

(dag
  argument: (_) @parameter.inside @parameter.around
  .
  ","? @parameter.around)

(operation
  operand: (_) @parameter.inside @parameter.around
  .
  ","? @parameter.around)

[
  (field_definition
    name: (_)
    value: (_) @entry.inside)
  (field_override
    name: (_)
    value: (_) @entry.inside)
  (let_binding
    name: (_)
    value: (_) @entry.inside)
  (defvar_definition
    name: (_)
    value: (_) @entry.inside)
] @entry.around

[
  (line_comment)
  (block_comment)
] @comment.around
