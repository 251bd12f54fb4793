-- Selects the captures of `textobjects.scm`. Neovim has no such command of its own.
local M = {}

local keys = {
  mlir = { f = 'function', o = 'operation', r = 'region', k = 'block', a = 'parameter', ['/'] = 'comment' },
  tablegen = { f = 'function', c = 'class', k = 'block', a = 'parameter', ['/'] = 'comment' },
}

--- From the first node's start to the last one's end.
---@param nodes TSNode[]
local function span(nodes)
  local row, column, byte = nodes[1]:start()
  local end_row, end_column, end_byte = nodes[#nodes]:end_()
  return { first = { row + 1, column }, last = { end_row + 1, end_column - 1 }, from = byte, to = end_byte }
end

local function holds(outer, inner)
  return outer.from <= inner.from and inner.to <= outer.to
end

local function size(object)
  return object.to - object.from
end

--- The objects with a capture, among them all that touch these lines.
---@param capture string
---@param first_line integer
---@param last_line integer
local function objects_at(capture, first_line, last_line)
  local parser = assert(vim.treesitter.get_parser(0))
  local query = assert(vim.treesitter.query.get(parser:lang(), 'textobjects'))
  local objects = {}
  for _, match in query:iter_matches(parser:parse()[1]:root(), 0, first_line - 1, last_line) do
    for id, nodes in pairs(match) do
      if query.captures[id] == capture then
        table.insert(objects, span(nodes))
      end
    end
  end
  return objects
end

--- The smallest outer object around the cursor, or its inside. The cursor need not be in that inside.
---@param capture string
local function find(capture)
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  local byte = vim.api.nvim_buf_get_offset(0, row - 1) + math.max(column, vim.fn.match(vim.fn.getline(row), [[\S]]))
  local cursor = { from = byte, to = byte + 1 }
  local outer, best
  for _, object in ipairs(objects_at(capture:gsub('%..*', '.outer'), row, row)) do
    if holds(object, cursor) and (not outer or size(object) < size(outer)) then
      outer = object
    end
  end
  for _, object in ipairs(outer and objects_at(capture, outer.first[1], outer.last[1]) or {}) do
    if holds(outer, object) and (not best or size(object) > size(best)) then
      best = object
    end
  end
  return best
end

--- An item of a list takes the blanks after its comma. The last one takes the comma before it.
local function with_separator(object)
  local saved = vim.api.nvim_win_get_cursor(0)
  local function search(from, pattern, flags)
    vim.api.nvim_win_set_cursor(0, from)
    local line, column = unpack(vim.fn.searchpos(pattern, flags))
    return line > 0 and { line, column - 1 } or nil
  end
  local last = search(object.last, [[\%#,\_s*\s\|\%#,]], 'cenW')
  local first = not last and search(object.first, [[,\_s*\%#]], 'bnW')
  vim.api.nvim_win_set_cursor(0, saved)
  return { first = first or object.first, last = last or object.last }
end

---@param capture string such as `operation.outer`
function M.select(capture)
  local object = find(capture)
  if object then
    object = capture == 'parameter.outer' and with_separator(object) or object
    vim.cmd('normal! ' .. (vim.fn.mode():match('^[vV\22]') and '\27v' or 'v'))
    vim.api.nvim_win_set_cursor(0, object.first)
    vim.cmd('normal! o')
    vim.api.nvim_win_set_cursor(0, { object.last[1], object.last[2] + (vim.o.selection == 'exclusive' and 1 or 0) })
  end
end

--- Maps each object's keys in this buffer, unless the user has taken them.
---@param language string
function M.map_keys(language)
  for key, object in pairs(keys[language]) do
    for prefix, part in pairs({ a = 'outer', i = 'inner' }) do
      local capture = object .. '.' .. part
      local command = ("<Cmd>lua require('mlir_syntax.textobjects').select('%s')<CR>"):format(capture)
      for _, mode in ipairs({ 'o', 'x' }) do
        if vim.fn.maparg(prefix .. key, mode) == '' and vim.fn.maparg(prefix, mode) == '' then
          -- With nothing to select, the pending operator is cancelled.
          vim.keymap.set(mode, prefix .. key, function()
            return (mode == 'x' or find(capture)) and command or '<Esc>'
          end, { buffer = true, expr = true, desc = capture })
        end
      end
    end
  end
end

return M
