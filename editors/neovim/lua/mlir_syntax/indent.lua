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

--- The nodes that hold statements. Their lines count from the statement that owns them.
local bodies = { block = true, record_body = true, region = true }

--- The innermost node that begins above `row` and says how to indent it.
---@param node TSNode?
---@param row integer
local function enclosing(node, row, captures)
  while node do
    local kind = node:type()
    local says = captures['indent.begin'][node:id()] or captures['indent.auto'][node:id()]
    local is_statement = kind:find('_definition$') or kind:find('_statement$') or kind == 'field_override'
    if node:start() < row and (says or is_statement or bodies[kind] or kind == 'ERROR') then
      return node
    end
    node = node:parent()
  end
end

--- The indentation of the first line of the operation or statement that `node` is in.
---@param node TSNode
local function statement_indent(node)
  while node:parent() and (bodies[node:type()] or not (bodies[node:parent():type()] or not node:parent():parent())) do
    node = assert(node:parent())
  end
  return vim.fn.indent(node:start() + 1)
end

--- What `let … in` governs may stand level with it. The first statement decides for all.
---@param body TSNode
---@param base integer
local function is_flat_let(body, base)
  local statement = body:type() == 'block' and body:parent() or body
  local governed = statement:type() == 'let_statement' and statement:field('body')[1]
  local first = governed and (governed:type() == 'block' and governed:named_child(0) or governed)
  return first and first:start() > statement:start() and vim.fn.indent(first:start() + 1) == base
end

--- A statement stands one step in from its owner. So does a continuation line, unless its author has
--- aligned it further in.
---@param line integer
---@return integer columns or -1 to leave the line alone
function M.of_line(line)
  local parser = assert(vim.treesitter.get_parser(0))
  local root = parser:parse()[1]:root()
  local row, column = line - 1, vim.fn.getline(line):find('%S')
  local captures = captures_at(root, parser:lang(), row)
  local first = column and root:descendant_for_range(row, column - 1, row, column)
    or root:descendant_for_range(row, 0, row, 0)
  local is_branch = first and (captures['indent.branch'][first:id()] or first:type() == '{' and bodies[first:parent():type()])
  -- A colon only moves a label.
  if just_typed_colon() and not is_branch then
    return -1
  end
  local present, step = column and vim.fn.indent(line) or -1, is_branch and 0 or vim.fn.shiftwidth()
  local node = enclosing(first, row, captures)
  if node and captures['indent.auto'][node:id()] then
    return -1
  elseif node and node:type() == 'ERROR' or not node and root:has_error() then
    local columns, is_continuation = require('mlir_syntax.brackets').of_line(line)
    return is_continuation and not is_branch and math.max(columns, present) or columns
  elseif not node or vim.fn.getline(line):find('^%s*#%l+%f[%s%z]') and parser:lang() == 'tablegen' then
    return 0
  end
  local base = statement_indent(node)
  if is_flat_let(node, base) then
    return base
  elseif bodies[node:type()] then
    return base + step
  elseif present > base and not (is_branch and parser:lang() == 'mlir') then
    return present
  end
  return vim.fn.indent(node:start() + 1) + step
end

return M
