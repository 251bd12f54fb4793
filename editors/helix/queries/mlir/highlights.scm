; Generated from queries/ by editors/derive_queries.py.

(comment) @comment

((comment) @string.special
  (#match? @string.special "^//+[ \t]*(CHECK[A-Za-z0-9_-]*|[A-Z][A-Z0-9_-]+|[A-Za-z0-9_-]+-(LABEL|NEXT|SAME|DAG|NOT|EMPTY))([{]LITERAL[}])?:")
  (#not-match? @string.special "^//+[ \t]*(TODO|FIXME|XXX|HACK|BUG|NOTE|NB|WARNING|IMPORTANT|COM):"))

((comment) @keyword.directive
  (#match? @keyword.directive "^//+[ \t]*(RUN|REQUIRES|UNSUPPORTED|XFAIL|DEFINE|REDEFINE|ALLOW_RETRIES):|^// -----[ \t]*$"))

((comment) @keyword.control.exception
  (#match? @keyword.control.exception "^//+[ \t]*expected-(error|warning|remark|note)"))

["(" ")" "[" "]" "{" "}" "<" ">"] @punctuation.bracket

["," ":" "::" "x"] @punctuation.delimiter

["{-#" "#-}"] @punctuation.special

["=" "->" "+" "-" "*" ">=" "<=" "==" (operator)] @operator

(op_name) @function.call

(func_operation name: (op_name) @keyword.function)

(module_operation name: (op_name) @keyword)

["attributes" "to" "at" "offset" "overflow" "fastmath"] @keyword

(visibility) @keyword.storage.modifier

(predicate) @keyword.operator

[(flag) (rounding_mode)] @constant.builtin

[(value_use) (value_def)] @variable.parameter

(value_use) @variable

(_ result: (value_def) @variable)

(result_index) @constant.numeric.integer

[(block_label) (successor)] @label

(symbol_name) @string.special.symbol

[(integer_type) (float_type) (index_type) (none_type) (token_type)] @type.builtin

["tensor" "memref" "vector" "complex" "tuple"] @type.builtin

(type_alias) @type

(dialect_type name: (dialect_name) @type)

(type_alias_definition name: (type_alias) @type.definition)

[(integer) (number_run) (dimension_list) (dynamic) (unranked)] @constant.numeric.integer

(float) @constant.numeric.float

(boolean) @constant.builtin.boolean

(string) @string

(escape_sequence) @constant.character.escape

[(unit) (unknown_location)] @constant.builtin

(attribute_alias) @constant

(dialect_attribute name: (dialect_name) @attribute)

[
  "dense" "sparse" "dense_resource" "array" "strided" "distinct"
  "affine_map" "affine_set" "loc" "callsite" "fused"
] @attribute.builtin

["floordiv" "ceildiv" "mod"] @keyword.operator

(identifier) @constant

(affine_expression/identifier) @variable

(affine_map (identifier) @variable)

(affine_set (identifier) @variable)

(custom_operation (identifier) @keyword)

(dialect_type body: (dialect_body (identifier) @type))

((identifier) @variable.other.member . "=")

(named_attribute key: (_) @variable.other.member)

(metadata_entry key: (_) @variable.other.member)
