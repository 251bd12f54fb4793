-- Turns on what the queries offer, wherever the user has not chosen otherwise.
local M = {}

--- Neovim takes the first parser and the first queries on its path, and the two must fit. So this
--- plugin goes ahead of any other with a grammar of the same name, but stays behind the user's files.
---@param root string
local function take_precedence(root)
  local paths = vim.opt.runtimepath:get()
  table.insert(paths, paths[1] == vim.fn.stdpath('config') and 2 or 1, root)
  vim.opt.runtimepath = paths
end

--- Whether an option has neither a global value nor one from the user's configuration.
---@param name string
local function is_unset(name)
  local info = vim.api.nvim_get_option_info2(name, {})
  return vim.go[name] == info.default and vim.o[name] == info.default
end

local function set_options()
  if is_unset('commentstring') then
    vim.bo.commentstring = '// %s'
  end
  if is_unset('shiftwidth') and is_unset('tabstop') and is_unset('expandtab') then
    vim.bo.shiftwidth, vim.bo.expandtab = 2, true
  end
  if is_unset('indentexpr') then
    vim.bo.indentexpr = "v:lua.require'mlir_syntax.indent'.of_line(v:lnum)"
    vim.bo.indentkeys = '0},0),0],0<>>,<:>,!^F,o,O,*<Return>'
  end
  if is_unset('foldmethod') and is_unset('foldexpr') then
    local window = vim.wo[0][0]
    if is_unset('foldlevel') and vim.o.foldlevelstart < 0 then
      window.foldlevel = 99
    end
    window.foldexpr, window.foldmethod = 'v:lua.vim.treesitter.foldexpr()', 'expr'
  end
end

--- The default colour scheme shows values as plain text, and FileCheck's lines like operations.
local default_scheme_links = {
  ['@variable.mlir'] = 'Identifier',
  ['@variable.parameter.mlir'] = 'Identifier',
  ['@string.special.mlir'] = 'String',
}

local function mend_default_scheme()
  if (vim.g.colors_name or 'default') ~= 'default' then
    return
  end
  for group, link in pairs(default_scheme_links) do
    if vim.tbl_isempty(vim.api.nvim_get_hl(0, { name = group })) then
      vim.api.nvim_set_hl(0, group, { link = link })
    end
  end
end

---@param root string
---@param language string
local function has_our_parser(root, language)
  local parser = ('parser/%s.so'):format(language)
  return vim.api.nvim_get_runtime_file(parser, false)[1] == vim.fs.joinpath(root, parser)
end

---@param root string the plugin's folder
function M.setup(root)
  take_precedence(root)
  mend_default_scheme()
  vim.filetype.add({ extension = { ttir = 'mlir', ttgir = 'mlir' } })
  if vim.g.mlir_syntax_server ~= false and vim.fn.executable(vim.lsp.config.mlir_syntax.cmd[1]) == 1 then
    vim.lsp.enable('mlir_syntax')
  end
  vim.api.nvim_create_autocmd('FileType', {
    group = vim.api.nvim_create_augroup('mlir_syntax', {}),
    pattern = { 'mlir', 'tablegen' },
    callback = function(event)
      if not has_our_parser(root, event.match) then
        return
      end
      vim.treesitter.start(event.buf)
      set_options()
      if event.match == 'tablegen' and has_our_parser(root, 'mlir') then
        require('mlir_syntax.examples').attach(event.buf)
      end
      if not (vim.g.no_plugin_maps or vim.g[('no_%s_maps'):format(event.match)]) then
        require('mlir_syntax.textobjects').map_keys(event.match)
      end
    end,
  })
end

return M
