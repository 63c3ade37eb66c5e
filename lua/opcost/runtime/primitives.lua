-- The weights that a stack's layers give to primitives: the scalar functions that other weights are built from.
local dialects = require("opcost.runtime.dialects")
local expect = require("opcost.runtime.expect")
local resolve = require("opcost.runtime.resolve")
local tables = require("opcost.runtime.tables")

local primitives = {}

-- The weight of an op that is one of these functions is the function's weight too. A plain instruction is not among
-- them, so that `Mul = 0` does not take the multiplications out of a GELU.
local SET_BY_THEIR_OPS = tables.set_of { "divide", "sqrt", "exp", "log", "erf", "tanh", "sigmoid" }

---@param stack opcost.runtime.Stack
---@param key string
---@return string?
local function primitive_of_op(stack, key)
  for _, dialect in ipairs(dialects.list) do
    local op = { key = key, dialect = dialect.name, domain = "", opset = dialect.opset }
    local computes = resolve.computes(stack, op)
    if SET_BY_THEIR_OPS[computes] then return computes end
  end
end

---@param stack opcost.runtime.Stack
---@param layer opcost.runtime.Layer
---@return table<string, number>
local function given_by(stack, layer)
  local weights = {}
  for key, weight in tables.pairs(layer.weights) do
    local name = primitive_of_op(stack, key)
    if name then weights[name] = weight end
  end
  for name, rule in tables.pairs(layer.primitives) do
    local known = stack.shipped_modules.requires[true]("families.primitives")
    if not known[name] then expect.fail(rule.where, "unknown primitive '%s'%s", name, expect.nearest(name, known)) end
    weights[name] = rule.weight
  end
  return weights
end

---@class opcost.runtime.Primitives
---@field all table<string, number> the topmost weight of each primitive that a layer changes
---@field by_layer table<integer, table<string, number>> what each layer's own file sees of those

---A layer's file does not see what its own ops' weights set, so `Exp = 2 * primitives.exp` doubles it only once.
---@param stack opcost.runtime.Stack
---@return opcost.runtime.Primitives
function primitives.changed_in(stack)
  local all, by_layer = {}, {}
  for i = stack.floor, #stack.layers do
    local layer = stack.layers[i]
    local own = {}
    if not layer.shipped or next(layer.primitives) then own = given_by(stack, layer) end
    by_layer[i] = tables.merge({}, all)
    for name in next, layer.primitives do
      by_layer[i][name] = own[name]
    end
    for below = stack.floor, i - 1 do
      tables.merge(by_layer[below], own)
    end
    tables.merge(all, own)
  end
  return { all = all, by_layer = by_layer }
end

---What a layer seems to change, by the names of its ops. The layers below it know better, but if this is right they
---need to be loaded only once.
---@param layer opcost.runtime.Layer
---@return table<string, number>
function primitives.guess(layer)
  local weights = {}
  for key, weight in next, layer.weights do
    if SET_BY_THEIR_OPS[key:lower()] then weights[key:lower()] = weight end
  end
  for name, rule in next, layer.primitives do
    weights[name] = rule.weight
  end
  return weights
end

---@param a table<string, number>
---@param b table<string, number>
---@return boolean
function primitives.are_equal(a, b)
  for name in next, tables.merge({}, a, b) do
    if a[name] ~= b[name] then return false end
  end
  return true
end

return primitives
