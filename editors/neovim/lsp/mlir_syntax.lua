---@type vim.lsp.Config
return {
  cmd = { 'mlir-syntax', 'lsp' },
  filetypes = { 'mlir', 'tablegen' },
  root_markers = { 'mlir-syntax.toml', '.git' },
}
