[
  (source_file)
  (class_definition)
  (def_definition)
  (multiclass_definition)
  (foreach_statement)
  (foreach_operation)
  (filter_operation)
  (sort_operation)
  (foldl_operation)
] @local.scope

; A defset's block is not a scope.
(let_statement
  body: (block) @local.scope)

(if_statement
  (block) @local.scope)

(parameter
  name: (identifier) @local.definition)

(field_definition
  name: (field_identifier) @local.definition)

(defvar_definition
  name: (identifier) @local.definition)

(defset_definition
  name: (identifier) @local.definition)

(foreach_statement
  variable: (identifier) @local.definition)

(foreach_operation
  variable: (identifier) @local.definition)

(filter_operation
  variable: (identifier) @local.definition)

(sort_operation
  variable: (identifier) @local.definition)

(foldl_operation
  accumulator: (identifier) @local.definition
  variable: (identifier) @local.definition)

(identifier) @local.reference
