; A code block holds C++, unless it is the value of a field or parameter for prose
; or for MLIR's assembly format.

((_
  name: (_) @_name
  value: (code_block
    content: (code_content) @injection.content))
  (#not-any-of? @_name "description" "summary" "assemblyFormat" "Documentation" "Content")
  (#set! injection.language "cpp"))

; A description is indented, so Markdown's block grammar would take all of it for code.
((_
  name: (_) @_name
  value: (code_block
    content: (code_content) @injection.content))
  (#eq? @_name "description")
  (#set! injection.language "markdown_inline"))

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

; A first argument that others follow is a description, as in `InterfaceMethod<[{ … }], "bool", …>`.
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
