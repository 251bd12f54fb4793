; Generated from tablegen/queries/ by editors/derive_queries.py.

(_ "(" ")" @end) @indent

(_ "[" "]" @end) @indent

(_ "{" "}" @end) @indent

(_ "<" ">" @end) @indent

(_ "[{" "}]" @end) @indent
