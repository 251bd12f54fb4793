; Where two patterns tag one name, the first wins.

(func_operation
  symbol: (symbol_name) @name) @definition.function

(module_operation
  symbol: (symbol_name) @name) @definition.module

(type_alias_definition
  name: (type_alias) @name) @definition.type

(attribute_alias_definition
  name: (attribute_alias) @name) @definition.constant

; Syntax does not say whether a custom operation defines its symbol or uses it. These patterns go
; by convention: a definition has no results, and a telling name, a signature or a region.

((custom_operation
  (symbol_name) @name) @definition.function
  (#match? @definition.function "^[A-Za-z0-9_.]*[.](func|function)[ \t\r\n]"))

((custom_operation
  (symbol_name) @name) @definition.variable
  (#match? @definition.variable "^[A-Za-z0-9_.]*[.](global|GlobalVariable)[ \t\r\n]"))

((custom_operation
  (symbol_name) @name) @reference.call
  (#match? @reference.call "^([%][^=]*[=][ \t\r\n]*)?[A-Za-z0-9_.]*([cC]all|invoke)"))

((custom_operation
  (symbol_name) @name) @reference.symbol
  (#match? @reference.symbol "^[%]"))

((_
  (symbol_name) @name
  .
  (binding_group)) @definition.function
  (#match? @definition.function "^[A-Za-z_]"))

((custom_operation
  (symbol_name) @name
  (region)) @definition.module
  (#match? @definition.module "^[A-Za-z_]"))

; The generic form keeps the name in a string.
((named_attribute
  value: (string) @name) @definition.symbol
  (#match? @definition.symbol "^sym_name[ =]"))

(named_attribute
  value: (symbol_name) @name) @reference.symbol

(symbol_path
  symbol: (symbol_name) @name) @reference.symbol

(type_alias) @name @reference.type

(attribute_alias) @name @reference.constant
