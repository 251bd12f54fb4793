; Generated from tablegen/queries/ by editors/derive_queries.py.

("(" @open ")" @close)

("[" @open "]" @close)

("{" @open "}" @close)

("<" @open ">" @close)

("[{" @open "}]" @close)
