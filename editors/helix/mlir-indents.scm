; What only Helix needs, added to queries/indents.scm by editors/derive_queries.py.

; Helix never moves a line once it is typed, so a new line must foresee what comes. An operation with
; results but no type yet goes on.
(custom_operation
  result: (_)
  (op_name) .) @extend

(custom_operation
  result: (_)
  (identifier)
  .
  (paren_group) .) @extend

; Helix indents relative to the line above, unless that is aligned otherwise. So these lines, which may
; stand anywhere, count as aligned with themselves, and no error in them carries over.
((block_label) @align @anchor
  (#set! "scope" "all"))

((op_name) @name
  [(identifier) (value_use) (value_def) ":" "->" "attributes"] @align @anchor
  (#not-same-line? @name @align)
  (#set! "scope" "all"))
