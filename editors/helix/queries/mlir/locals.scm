; Generated from queries/ by editors/derive_queries.py.

[
  (source_file)
  (func_operation)
  (region)
] @local.scope

(value_def) @local.definition.variable.parameter

(_
  result: (value_def) @local.definition.variable)

(value_use) @local.reference

(_
  result: (value_def
    name: (value_name) @local.definition.variable))

(value_use
  name: (value_name) @local.reference)
