-- Copies and views of tables.
local order = require("opcost.runtime.order")

local next, select, type = next, select, type

local tables = {}

---Copies the fields of each table into the first.
---@param into table
---@param ... table?
---@return table
function tables.merge(into, ...)
  for i = 1, select("#", ...) do
    for key, value in next, select(i, ...) or {} do
      into[key] = value
    end
  end
  return into
end

---@generic T
---@param list T[]
---@return table<T, boolean>
function tables.set_of(list)
  local set = {}
  for _, item in ipairs(list) do
    set[item] = true
  end
  return set
end

local DEEPEST = 16 -- levels of tables that `copy` follows

---@generic T
---@param value T
---@param leaf? fun(value: any): any changes each value that is no table
---@param depth? integer
---@return T
function tables.copy(value, leaf, depth)
  if type(value) ~= "table" then return leaf and leaf(value) or value end
  depth = depth or 0
  if depth > DEEPEST then error("a table is nested too deeply, or holds itself", 0) end
  local copy = {}
  for key, item in next, value do
    if leaf or type(item) == "table" then item = tables.copy(item, leaf, depth + 1) end
    copy[key] = item
  end
  return copy
end

---Like `pairs`, in the order of the keys.
tables.pairs = order.pairs

function tables.refuse_write() error("this table is read-only", 2) end

---A read-only view, all the way down. A field is wrapped when it is first read, since most never are.
---@generic T
---@param value T a table that no longer changes
---@return T
function tables.frozen(value)
  if type(value) ~= "table" then return value end
  local function wrap_field(fields, key)
    local field = tables.frozen(value[key])
    if field ~= nil then fields[key] = field end
    return field
  end
  local fields = setmetatable({}, { __index = wrap_field })
  local function all_fields()
    local all = {}
    for key in next, value do all[key] = fields[key] end
    return tables.pairs(all)
  end
  return setmetatable({}, {
    __index = fields,
    __newindex = tables.refuse_write,
    __len = function() return #value end,
    __pairs = all_fields,
  })
end

return tables
