-- Reductions, pools and sorts. Several inputs may be reduced or sorted together.
local api = require("opcost.rules")
local counted = require("families.operands")
local operands = require("ops.stablehlo.common.operands")
local pool = require("families.pool")
local pools = require("ops.stablehlo.common.pools")
local reducers = require("ops.stablehlo.common.reducers")
local reduction = require("families.reduction")
local shapes = require("shapes.shapes")
local sliding = require("ops.stablehlo.common.windows")
local values = require("shapes.values")

local input, integers, per_dim = operands.input, operands.integers, operands.per_dim

local rules = api.new { dialect = "stablehlo", domain = "stablehlo" }

---An argmax reduces the values together with their indices.
---@param op opcost.Op
---@return boolean
local function finds_index(op)
  local indices = op:producer(2)
  return #op.outputs == 2 and indices ~= nil and indices.type:find("iota$") ~= nil
end

-- The inputs are the tensors, and then an initial value for each.
rules:op("reduce", {
  shape = function(op)
    local count, results = #op.inputs // 2, {}
    local shape = operands.without(operands.shape(op, 1), integers(op, "dimensions"))
    for i = 1, count do results[i] = { dtype = input(op, count + i).dtype, shape = shape } end
    return table.unpack(results)
  end,
  cost = function(op)
    local axes, body = integers(op, "dimensions"), reducers.of(op)
    if body.kind then return reduction.over(op, body.kind, axes) end
    if finds_index(op) then return reduction.over(op, "arg", axes) end
    local work = reduction.over(op, "sum", axes)
    if work.geometry then work.ops = api.product(input(op, 1).elements, body.weight) end
    return work
  end,
})

---@param op opcost.Op
---@return integer[] sizes, stablehlo.Window window
local function window_of(op)
  local rank = #input(op, 1):dims()
  local sizes = operands.to_dims(per_dim(op, "window_dimensions", rank, 1))
  return sizes, sliding.of(op, rank, "base_dilations", "window_dilations")
end

rules:op("reduce_window", {
  shape = function(op) return pools.results(op, #op.inputs // 2, window_of(op)) end,
  cost = function(op) return pools.work(op, window_of(op)) end,
})

-- The gradient of a max pool. The second input has a value for each window.
rules:op("select_and_scatter", {
  shape = operands.same_as(1),
  cost = function(op)
    local sizes, window = window_of(op)
    local geometry = pools.geometry(input(op, 1):dims(), counted.dims(input(op, 2), #sizes), sizes, window.strides)
    geometry.kind, geometry.gradient = "max", true
    return pool(op, geometry)
  end,
})

-- A comparator counts as one comparison, though JAX's spells out how NaNs and zeros are ordered.
rules:op("sort", {
  defaults = { dimension = -1 },
  shape = function(op) return table.unpack(op.inputs) end,
  cost = function(op) return reduction.top(op, op.attrs.dimension) end,
})

rules:op("chlo:top_k", {
  shape = function(op)
    local shape = operands.shape(op, 1)
    shape[shapes.axis(-1, #shape)] = values.to_dim(operands.attr(op, "k"))
    return operands.like(op, shape), { dtype = "int32", shape = shape }
  end,
  cost = function(op) return reduction.top(op, -1) end,
})

return rules
