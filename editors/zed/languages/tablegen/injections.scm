; Generated from tablegen/queries/ by editors/derive_queries.py.

((_
  name: (_) @_name
  value: (code_block
    content: (code_content) @injection.content))
  (#not-any-of? @_name "description" "summary" "assemblyFormat" "Documentation" "Content")
  (#set! injection.language "cpp"))

((_
  name: (_) @_name
  value: (code_block
    content: (code_content) @injection.content))
  (#eq? @_name "description")
  (#set! injection.language "markdown-inline"))

([
  (parameter
    default: (code_block
      content: (code_content) @injection.content))
  (paste
    (code_block
      content: (code_content) @injection.content))
  (operation
    operand: (code_block
      content: (code_content) @injection.content))
  (list
    element: (code_block
      content: (code_content) @injection.content))
]
  (#set! injection.language "cpp"))

((argument_list
  .
  (code_block
    content: (code_content) @injection.content)
  .)
  (#set! injection.language "cpp"))

((argument_list
  ","
  .
  (code_block
    content: (code_content) @injection.content))
  (#set! injection.language "cpp"))
