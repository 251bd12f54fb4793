; Generated from queries/ by editors/derive_queries.py.

((comment) @injection.content
  (#match? @injection.content "TODO|FIXME|XXX|HACK")
  (#set! injection.language "comment"))
