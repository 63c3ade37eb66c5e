-- A table's keys in an order that is the same on every run. Lua's own depends on addresses.
local native = require("opcost.runtime.native")

local next, type = next, type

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
    if outlines[key] then return outlines[key] end
    outlines[key] = outline(key, 0)
    local is_unique = getmetatable(key) == false -- a rewrite's node or tensor
    if not is_unique then outlines[key] = outlines[key] .. " " .. outline(rawget(t, key), 0) end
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
---@return any[]
local function sorted_keys(t)
  local keys, all_strings = {}, true
  for key in next, t do
    keys[#keys + 1] = key
    if type(key) ~= "string" then all_strings = false end
  end
  if all_strings then
    table.sort(keys) -- several times as fast as with a function
  else
    table.sort(keys, comparison_for(t))
  end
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

---The order in which `next` gives a table's keys. It is kept between calls, so that a loop which takes one key after
---another out of a work list does not sort the list each time.
---@class opcost.KeyQueue
---@field keys any[] sorted, and then the keys that came later
---@field places table<any, integer>
---@field start integer the keys before this place have been removed from the table

---@type table<table, opcost.KeyQueue>
local queues = setmetatable({}, { __mode = "k" })

---@param t table
---@param queue opcost.KeyQueue
local function add_new_keys(t, queue)
  local new = {}
  for key in next, t do
    if (queue.places[key] or 0) < queue.start then new[#new + 1] = key end
  end
  table.sort(new, comparison_for(t))
  for _, key in ipairs(new) do
    table.insert(queue.keys, key)
    queue.places[key] = #queue.keys
  end
end

---@param t table
---@return opcost.KeyQueue
local function new_queue(t)
  queues[t] = { keys = {}, places = {}, start = 1 }
  add_new_keys(t, queues[t])
  return queues[t]
end

---@param t table
---@param keys any[]
---@param place integer
---@return integer # the first place from there whose key the table still has, or the one past the end
local function skip_removed(t, keys, place)
  while keys[place] ~= nil and rawget(t, keys[place]) == nil do place = place + 1 end
  return place
end

---Such a table needs no queue, and most are such.
---@param t table
---@return boolean
local function has_one_key_at_most(t)
  if queues[t] then return false end
  local first = next(t)
  return first == nil or next(t, first) == nil
end

---@param t table
---@return any
local function first_key(t)
  if has_one_key_at_most(t) then return (next(t)) end
  local queue = queues[t] or new_queue(t)
  queue.start = skip_removed(t, queue.keys, queue.start)
  if queue.start > #queue.keys then queue = new_queue(t) end
  return queue.keys[queue.start]
end

---@param t table
---@param key any
---@return any
local function key_after(t, key)
  if has_one_key_at_most(t) and rawget(t, key) ~= nil then return nil end
  local queue = queues[t] or new_queue(t)
  if not queue.places[key] then add_new_keys(t, queue) end
  local place = skip_removed(t, queue.keys, math.max((queue.places[key] or 0) + 1, queue.start))
  if place > #queue.keys then add_new_keys(t, queue) end
  return queue.keys[place]
end

---Like `next`.
---@param t table
---@param key? any
---@return any key
---@return any value
function order.next(t, key)
  expect_table("next", t)
  if key == nil then
    key = first_key(t)
  else
    key = key_after(t, key)
  end
  if key == nil then return nil end
  return key, rawget(t, key)
end

return order
