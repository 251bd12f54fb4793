if vim.g.loaded_mlir_syntax then
  return
end
vim.g.loaded_mlir_syntax = true

require('mlir_syntax').setup(vim.fs.dirname(vim.fs.dirname(debug.getinfo(1, 'S').source:sub(2))))
