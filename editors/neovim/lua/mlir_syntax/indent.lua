-- An 'indentexpr' for `indents.scm`. Neovim has none of its own.
local M = {}

--- The captures of the nodes that touch a row, as sets of node ids by capture name.
---@param root TSNode
---@param language string
---@param row integer
local function captures_at(root, language, row)
  local query = assert(vim.treesitter.query.get(language, 'indents'))
  local captures = vim.defaulttable(function()
    return {}
  end)
  for id, node in query:iter_captures(root, 0, row, row + 1) do
    captures[query.captures[id]][node:id()] = true
  end
  return captures
end

local function just_typed_colon()
  local column = vim.fn.col('.') - 1
  return vim.fn.mode() == 'i' and vim.fn.getline('.'):sub(column, column) == ':'
end

--- For text that is still being typed, where the tree does not say what encloses a line.
---@param line integer
local function from_line_above(line)
  local above = vim.fn.prevnonblank(line - 1)
  local text = vim.fn.getline(above)
  local opens = text:find('[{(%[<]%s*$') or text:find('^%s*%^.*:%s*$')
  local closes = vim.fn.getline(line):find('^%s*[})%]>]')
  local steps = (opens and 1 or 0) - (closes and 1 or 0)
  return math.max(0, vim.fn.indent(above) + steps * vim.fn.shiftwidth())
end

--- A line stands one step in from the line where the innermost node around it begins.
---@param line integer
---@return integer columns or -1 to leave the line alone
function M.of_line(line)
  local parser = assert(vim.treesitter.get_parser(0))
  local root = parser:parse()[1]:root()
  local row, column = line - 1, vim.fn.getline(line):find('%S')
  local captures = captures_at(root, parser:lang(), row)
  local node = column and root:descendant_for_range(row, column - 1, row, column)
    or root:descendant_for_range(row, 0, row, 0)
  local is_branch = node and captures['indent.branch'][node:id()]
  -- A colon only moves a label.
  if just_typed_colon() and not is_branch then
    return -1
  end
  while node do
    if node:start() < row then
      if captures['indent.auto'][node:id()] then
        return -1
      elseif node:type() == 'ERROR' then
        break
      elseif captures['indent.begin'][node:id()] then
        return vim.fn.indent(node:start() + 1) + (is_branch and 0 or vim.fn.shiftwidth())
      end
    end
    node = node:parent()
  end
  return root:has_error() and from_line_above(line) or 0
end

return M
