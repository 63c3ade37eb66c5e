-- The globals of rule and device files: no files, processes, clock, random numbers or `load`, and none of the host's.
-- There is no pcall and there are no coroutines or finalizers, since each would let a loop outlast the limits.
local order = require("opcost.runtime.order")
local tables = require("opcost.runtime.tables")

---@param t table
---@param meta table?
---@return table
local function guarded_setmetatable(t, meta)
  if type(meta) == "table" and (rawget(meta, "__gc") ~= nil or rawget(meta, "__close") ~= nil) then
    error("rule files may not set __gc or __close", 2)
  end
  if getmetatable(t) ~= nil then error("rule files may not replace a metatable", 2) end
  return setmetatable(t, meta)
end

-- No table within the memory limit is longer, and no limit can stop the one call.
local LONGEST_MOVE = 1 << 26

---@param from table
---@param first integer
---@param last integer
---@param ... any
---@return table
local function guarded_move(from, first, last, ...)
  local is_range = type(first) == "number" and type(last) == "number"
  if is_range and last + 0.0 - first > LONGEST_MOVE then error("table.move: too many elements", 2) end
  return table.move(from, first, last, ...)
end

local GLOBALS = {
  assert = assert,
  error = error,
  ipairs = ipairs,
  next = order.next,
  pairs = order.pairs,
  rawequal = rawequal,
  select = select,
  setmetatable = guarded_setmetatable,
  tonumber = tonumber,
  tostring = tostring,
  type = type,
}

local LIBRARIES = { math = math, string = string, table = table, utf8 = utf8 }
local LEFT_OUT = { "random", "randomseed", "dump" }

---Each file has its own copy of a library, made on first use: a device file seldom needs one.
---@param globals table
---@param name any
---@return table
local function library(globals, name)
  if not LIBRARIES[name] then error(("'%s' is not defined in rule and device files"):format(name), 2) end
  local copy = tables.merge({}, LIBRARIES[name])
  for _, left_out in ipairs(LEFT_OUT) do
    copy[left_out] = nil
  end
  if name == "table" then copy.move = guarded_move end
  rawset(globals, name, copy)
  return copy
end

---@param _ table
---@param name any
local function undeclared(_, name) error(("assignment to global '%s': declare it local"):format(name), 2) end

---@param shipped boolean they are for the shipped rules, which depend on no order of keys and set no finalizers
---@return table
return function(shipped)
  local globals = tables.merge({}, GLOBALS)
  if shipped then
    globals.next = next
    globals.setmetatable = setmetatable
  end
  return setmetatable(globals, { __index = library, __newindex = undeclared })
end
