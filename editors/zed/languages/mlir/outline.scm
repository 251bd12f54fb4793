; Generated from queries/ by editors/derive_queries.py.

(func_operation
  symbol: (symbol_name) @name) @item

(module_operation
  symbol: (symbol_name) @name) @item

(type_alias_definition
  name: (type_alias) @name) @item

(attribute_alias_definition
  name: (attribute_alias) @name) @item

((custom_operation
  (symbol_name) @name) @item
  (#match? @item "^[A-Za-z0-9_.]*[.](func|function)[ \t\r\n]"))

((custom_operation
  (symbol_name) @name) @item
  (#match? @item "^[A-Za-z0-9_.]*[.](global|GlobalVariable)[ \t\r\n]"))

((_
  (symbol_name) @name
  .
  (binding_group)) @item
  (#match? @item "^[A-Za-z_]"))

((custom_operation
  (symbol_name) @name
  (region)) @item
  (#match? @item "^[A-Za-z_]"))

((named_attribute
  value: (string) @name) @item
  (#match? @item "^sym_name[ =]"))
