; Generated from queries/ by editors/derive_queries.py.

(comment) @comment

((comment) @string.special
  (#match? @string.special "^//+[ \t]*(CHECK[A-Za-z0-9_-]*|[A-Z][A-Z0-9_-]+|[A-Za-z0-9_-]+-(LABEL|NEXT|SAME|DAG|NOT|EMPTY))([{]LITERAL[}])?:")
  (#not-match? @string.special "^//+[ \t]*(TODO|FIXME|XXX|HACK|BUG|NOTE|NB|WARNING|IMPORTANT|COM):"))

((comment) @preproc
  (#match? @preproc "^//+[ \t]*(RUN|REQUIRES|UNSUPPORTED|XFAIL|DEFINE|REDEFINE|ALLOW_RETRIES):|^// -----[ \t]*$"))

((comment) @keyword.exception
  (#match? @keyword.exception "^//+[ \t]*expected-(error|warning|remark|note)"))

["(" ")" "[" "]" "{" "}" "<" ">"] @punctuation.bracket

["," ":" "::" "x"] @punctuation.delimiter

["{-#" "#-}"] @punctuation.special

["=" "->" "+" "-" "*" ">=" "<=" "==" (operator)] @operator

(op_name) @function.call

(func_operation name: (op_name) @keyword.function)

(module_operation name: (op_name) @keyword)

["attributes" "to" "at" "offset" "overflow" "fastmath"] @keyword

(visibility) @keyword.modifier

(predicate) @keyword.operator

[(flag) (rounding_mode)] @constant.builtin

[(value_use) (value_def)] @variable.parameter

(value_use) @variable

(_ result: (value_def) @variable)

(result_index) @number

[(block_label) (successor)] @label

(symbol_name) @string.special.symbol

[(integer_type) (float_type) (index_type) (none_type) (token_type)] @type.builtin

["tensor" "memref" "vector" "complex" "tuple"] @type.builtin

(type_alias) @type

(dialect_type name: (dialect_name) @type)

(type_alias_definition name: (type_alias) @type.definition)

[(integer) (number_run) (dimension_list) (dynamic) (unranked)] @number

(float) @number.float

(boolean) @boolean

(string) @string

(escape_sequence) @string.escape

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

((identifier) @property . "=")

(named_attribute key: (_) @property)

(metadata_entry key: (_) @property)
