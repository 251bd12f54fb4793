; Only comments with a marker: a test file has thousands of others, and each injection is a parse.
((comment) @injection.content
  (#match? @injection.content "TODO|FIXME|XXX|HACK")
  (#set! injection.language "comment"))
