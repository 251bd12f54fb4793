; An operation is no scope, or it would hide its own results. So a value that the header of a custom
; operation binds, like `%i` in `scf.for %i = …`, counts as defined in the region around that operation.
[
  (source_file)
  (func_operation)
  (region)
] @local.scope

(value_def) @local.definition

; Editors that tell results from arguments take the later pattern.
(_
  result: (value_def) @local.definition)

(value_use) @local.reference

; `%r#1` refers to `%r:2` by the part that they share.
(_
  result: (value_def
    name: (value_name) @local.definition))

(value_use
  name: (value_name) @local.reference)
