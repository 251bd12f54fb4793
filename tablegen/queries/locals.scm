[
  (source_file)
  (class_definition)
  (def_definition)
  (multiclass_definition)
  (foreach_statement)
  (foreach_operation)
  (filter_operation)
  (foldl_operation)
] @local.scope

; A defset's block is not a scope.
(let_statement
  body: (block) @local.scope)

(if_statement
  (block) @local.scope)

(parameter
  name: (identifier) @local.definition.parameter)

(field_definition
  name: (field_identifier) @local.definition.field)

(defvar_definition
  name: (identifier) @local.definition.var)

(defset_definition
  name: (identifier) @local.definition.var)

(foreach_statement
  variable: (identifier) @local.definition.var)

(foreach_operation
  variable: (identifier) @local.definition.var)

(filter_operation
  variable: (identifier) @local.definition.var)

(foldl_operation
  accumulator: (identifier) @local.definition.var
  variable: (identifier) @local.definition.var)

(identifier) @local.reference
