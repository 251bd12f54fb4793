-- Colours the `mlir` examples in a .td file's descriptions. Markdown takes their indented fences for
-- plain text, and a query cannot inject a part of a token.
local M = {}

local namespace = vim.api.nvim_create_namespace('mlir_syntax.examples')
--- How far from the window an example may start or end.
local MARGIN = 100

---@param buffer integer
---@param row integer where the example starts
---@param lines string[]
local function colour(buffer, row, lines)
  local text = table.concat(lines, '\n')
  local query = assert(vim.treesitter.query.get('mlir', 'highlights'))
  local root = vim.treesitter.get_string_parser(text, 'mlir'):parse()[1]:root()
  for id, node in query:iter_captures(root, text) do
    local first_row, first_column, last_row, last_column = node:range()
    vim.api.nvim_buf_set_extmark(buffer, namespace, row + first_row, first_column, {
      end_row = row + last_row,
      end_col = last_column,
      hl_group = ('@%s.mlir'):format(query.captures[id]),
      priority = vim.hl.priorities.treesitter + 1,
      strict = false,
    })
  end
end

local function colour_window()
  local buffer, first = vim.api.nvim_get_current_buf(), math.max(0, vim.fn.line('w0') - MARGIN)
  local lines = vim.api.nvim_buf_get_lines(buffer, first, vim.fn.line('w$') + MARGIN, false)
  vim.api.nvim_buf_clear_namespace(buffer, namespace, first, first + #lines)
  local fence
  for index, line in ipairs(lines) do
    if line:find('^%s*```mlir%s*$') then
      fence = index
    elseif fence and line:find('^%s*```') then
      colour(buffer, first + fence, vim.list_slice(lines, fence + 1, index - 1))
      fence = nil
    end
  end
end

---@param buffer integer
function M.attach(buffer)
  local group = vim.api.nvim_create_augroup('mlir_syntax.examples', { clear = false })
  vim.api.nvim_clear_autocmds({ group = group, buffer = buffer })
  vim.api.nvim_create_autocmd({ 'BufWinEnter', 'WinScrolled', 'TextChanged', 'InsertLeave' }, {
    group = group,
    buffer = buffer,
    callback = colour_window,
  })
end

return M
