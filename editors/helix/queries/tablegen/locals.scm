; Generated from tablegen/queries/ by editors/derive_queries.py.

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

(let_statement
  body: (block) @local.scope)

(if_statement
  (block) @local.scope)

(parameter
  name: (identifier) @local.definition.variable.parameter)

(field_definition
  name: (field_identifier) @local.definition.variable.other.member)

(defvar_definition
  name: (identifier) @local.definition.variable)

(defset_definition
  name: (identifier) @local.definition.variable)

(foreach_statement
  variable: (identifier) @local.definition.variable)

(foreach_operation
  variable: (identifier) @local.definition.variable)

(filter_operation
  variable: (identifier) @local.definition.variable)

(sort_operation
  variable: (identifier) @local.definition.variable)

(foldl_operation
  accumulator: (identifier) @local.definition.variable
  variable: (identifier) @local.definition.variable)

(identifier) @local.reference
