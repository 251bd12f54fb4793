-- Indentation by brackets alone, for text that is still being typed and has no sound tree.
local M = {}

local MAX_LINES = 500

---@param line integer
local function code_of(line)
  return (vim.fn.getline(line):gsub('\\.', ''):gsub('"[^"]*"', '""'):gsub('//.*', ''))
end

--- The line of the innermost bracket that is open at the start of `line`, and that bracket.
---@param line integer
local function opener(line)
  local depth = 0
  for above = line - 1, math.max(1, line - MAX_LINES), -1 do
    for bracket in code_of(above):reverse():gmatch('[][(){}]') do
      depth = depth + (bracket:find('[])}]') and 1 or -1)
      if depth < 0 then
        return above, bracket
      end
    end
  end
end

--- Whether a line goes on with the operation or the record above it.
---@param line integer
local function is_continuation(line)
  local code = vim.trim(code_of(line))
  return code:find('^[-:=]') or code:find('^[%a_]+%(') or code:find('^attributes')
end

--- The first line of the statement that `line` is a part of.
---@param line integer
local function statement_start(line)
  while line > 1 do
    local closes = code_of(line):gsub('%b()', ''):gsub('%b[]', ''):gsub('%b{}', ''):find('[])}]')
    local earlier = closes and opener(line) or is_continuation(line) and vim.fn.prevnonblank(line - 1)
    if not earlier or earlier == 0 then
      break
    end
    line = earlier
  end
  return line
end

--- The indentation of `line`, and whether it is in the middle of a statement.
---@param line integer
function M.of_line(line)
  local above, bracket = opener(line)
  local steps = code_of(line):find('^%s*[])}^]') and 0 or 1
  if is_continuation(line) and bracket ~= '(' and bracket ~= '[' then
    return vim.fn.indent(statement_start(line)) + vim.fn.shiftwidth(), true
  elseif not above then
    return 0, false
  end
  local base = vim.fn.indent(bracket == '{' and statement_start(above) or above)
  return base + steps * vim.fn.shiftwidth(), bracket ~= '{'
end

return M
