-- A table's keys in an order that is the same on every run. Lua's own depends on addresses.
local native = require("opcost.runtime.native")

local order = {}

local DEEPEST = 3 -- levels of a table that are looked at, where it is itself a key

---A text that stands for a value, and has no address in it.
---@param value any
---@param depth integer
---@return string
local function outline(value, depth)
  local kind = type(value)
  if kind == "string" or kind == "number" or kind == "boolean" then return tostring(value) end
  if kind == "userdata" and native.place(value) then return ("%02d %010d %05d"):format(native.place(value)) end
  if getmetatable(value) == false then return tostring(value) end -- a rewrite's node or tensor
  if kind ~= "table" or depth == DEEPEST then return kind end
  local fields = {}
  for key, item in next, value do
    fields[#fields + 1] = outline(key, depth + 1) .. "=" .. outline(item, depth + 1)
  end
  table.sort(fields)
  return "{" .. table.concat(fields, ",") .. "}"
end

---Numbers and strings go by their own order, and ops and tensors by their place in the graph.
---Other keys go by what they hold, and then by their values.
---@param t table
---@return fun(a: any, b: any): boolean
local function comparison_for(t)
  local outlines = {}
  local function outline_of(key)
    outlines[key] = outlines[key] or outline(key, 0) .. " " .. outline(rawget(t, key), 0)
    return outlines[key]
  end
  return function(a, b)
    local kind, other = type(a), type(b)
    if kind ~= other then return kind < other end
    if kind == "number" or kind == "string" then return a < b end
    return outline_of(a) < outline_of(b)
  end
end

---@param t table
---@param also? any a key to list even if the table no longer has it
---@return any[]
local function sorted_keys(t, also)
  local keys = {}
  for key in next, t do
    keys[#keys + 1] = key
  end
  if also ~= nil and rawget(t, also) == nil then keys[#keys + 1] = also end
  table.sort(keys, comparison_for(t))
  return keys
end

---@param name string of the function that was called
---@param t any
local function expect_table(name, t)
  if type(t) ~= "table" then error(("bad argument #1 to '%s' (table expected, got %s)"):format(name, type(t)), 3) end
end

---Like `pairs`.
---@param t table
---@return function
function order.pairs(t)
  local meta = getmetatable(t)
  if type(meta) == "table" and meta.__pairs then return meta.__pairs(t) end
  expect_table("pairs", t)
  local keys = sorted_keys(t)
  local i = 0
  return function()
    i = i + 1
    if keys[i] ~= nil then return keys[i], t[keys[i]] end
  end
end

---@param t table
---@return any
local function first_key(t)
  local comes_before = comparison_for(t)
  local first = next(t)
  for key in next, t do
    if comes_before(key, first) then first = key end
  end
  return first
end

-- By table: the key that follows each, for the traversal that is under way.
local successors = setmetatable({}, { __mode = "k" })
local LAST = {}

---@param t table
---@param key any
---@return any
local function key_after(t, key)
  local after = successors[t]
  if not after or after[key] == nil then
    local keys = sorted_keys(t, key)
    after = { [keys[#keys]] = LAST }
    for i = 2, #keys do
      after[keys[i - 1]] = keys[i]
    end
    successors[t] = after
  end
  repeat
    key = after[key]
    if rawequal(key, LAST) then return nil end
  until rawget(t, key) ~= nil
  return key
end

---Like `next`.
---@param t table
---@param key? any
---@return any key
---@return any value
function order.next(t, key)
  expect_table("next", t)
  if key == nil then
    successors[t] = nil
    key = first_key(t)
  else
    key = key_after(t, key)
  end
  if key == nil then return nil end
  return key, rawget(t, key)
end

return order
