-- The `ctx` that rules are given.
local native = require("opcost.runtime.native")
local resolve = require("opcost.runtime.resolve")
local tables = require("opcost.runtime.tables")

---A method that has the engine infer a graph. Other rules run meanwhile.
---@param evaluator opcost.runtime.Evaluator
---@param infer function
---@return function
local function inferring(evaluator, infer)
  return function(_, ...)
    local running = evaluator.running
    local results = infer(...)
    evaluator.running = running
    return results
  end
end

---@param evaluator opcost.runtime.Evaluator
---@return table<string, number>
local function new_weights(evaluator)
  local function weight_of(_, key)
    local op_type = evaluator.types[native.running_type()]
    local known = op_type.weights
    if known[key] == nil then known[key] = resolve.weight(evaluator.stack, key, op_type) or false end
    return known[key] or nil
  end
  return setmetatable({}, { __index = weight_of, __newindex = tables.refuse_write })
end

---@param members table
---@param key any
local function refuse_key(members, key)
  local names = { "device", "func" }
  for name in next, members do
    names[#names + 1] = name
  end
  error(("ctx has no '%s'%s"):format(key, native.suggest(tostring(key), names)), 3)
end

---@param evaluator opcost.runtime.Evaluator
---@param params table<string, number> read-only, and notes what is read
---@param device fun(): opcost.Device
---@return opcost.Context
return function(evaluator, params, device)
  local members = {
    params = params,
    weights = new_weights(evaluator),
    base = native.base,
    cost = native.cost,
    infer = inferring(evaluator, native.infer),
    try = inferring(evaluator, native.try),
    digest = inferring(evaluator, native.digest),
    enter = inferring(evaluator, native.enter),
    enters = function(_, op) return native.enters(op) end,
    time = function(_, kernel) return native.time(kernel) end,
    evicted = function(_, bytes) return native.evicted(bytes) end,
    equate = function(_, a, b) return native.equate(a, b) end,
  }
  local function computed_member(_, key)
    if key == "device" then return device() end
    if key == "func" then return native.func() end
    refuse_key(members, key)
  end
  -- The members are in a table of their own, so that a rule cannot write over one.
  setmetatable(members, { __index = computed_member })
  return setmetatable({}, { __index = members, __newindex = tables.refuse_write })
end
