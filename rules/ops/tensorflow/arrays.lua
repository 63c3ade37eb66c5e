-- Ops that make, pad, repeat and reorder tensors.
local copy = require("families.copy")
local costs = require("ops.tensorflow.common.costs")
local fail = require("shapes.fail")
local fold = require("shapes.fold")
local layout = require("shapes.layout")
local operands = require("ops.tensorflow.common.operands")
local p = require("families.primitives")
local padding = require("ops.tensorflow.common.padding")
local shapes = require("shapes.shapes")
local slices = require("shapes.slices")

local input, like = operands.input, operands.like

local rules = require("opcost.rules").new { dialect = "tensorflow" }

---@param op opcost.Op
---@return opcost.TensorSpec
local function padded_shape(op) return like(op, padding.add(op, 2, operands.shape(op, 1))) end

---@param mode string
---@return fun(op: opcost.Op, ctx: opcost.Context): opcost.Work
local function pad_cost(mode)
  return function(op) return copy.whole(op, "pad", { mode = mode }) end
end

rules:op({ "Pad", "PadV2" }, { shape = padded_shape, cost = pad_cost("constant") })
rules:op("MirrorPad", { shape = padded_shape, cost = pad_cost("reflect") })

rules:op({ "Transpose", "ConjugateTranspose" }, {
  shape = function(op)
    local x = input(op, 1)
    local axes = operands.integers(op, 2)
    if axes then return like(op, layout.transpose(x.shape, axes), fold.transpose(x, axes)) end
    if x.rank and x.rank < 2 then return x end
    return like(op, shapes.filled(x.rank or operands.length(op, 2)))
  end,
  cost = function(op)
    local axes = operands.known_value(op, 2)
    if not axes then return copy.whole(op, "rearrange") end
    return copy.transpose(op, axes)
  end,
})

rules:op("Tile", {
  shape = function(op)
    local x = input(op, 1)
    local repeats = operands.stated_shape(op, 2)
    operands.fitting(op, 2, { x.rank or -1 })
    return like(op, layout.tile(x.shape, repeats), fold.tile(x, repeats))
  end,
  cost = costs.copy("tile"),
})

rules:op("BroadcastTo", {
  shape = function(op)
    local x = input(op, 1)
    local target = operands.stated_shape(op, 2)
    local wide = shapes.broadcast(x.shape, target)
    if wide and not shapes.compatible(wide, target) then fail("cannot broadcast %s to %s", x.shape, target) end
    local shape = shapes.merge(target, wide)
    return like(op, shape, x.partial and fold.broadcast(x, shape))
  end,
  cost = costs.copy("expand"),
})

---@param op opcost.Op
---@return opcost.Work
local function fill_cost(op) return copy.fill(op) end

rules:op("Fill", {
  shape = function(op)
    local shape = operands.stated_shape(op, 1)
    return { dtype = input(op, 2).dtype, shape = shape, value = fold.fill(operands.scalar(op, 2), shape) }
  end,
  cost = fill_cost,
})

rules:op("Empty", {
  shape = function(op) return { dtype = op.attrs.dtype, shape = operands.stated_shape(op, 1) } end,
  cost = fill_cost,
})

---A tensor list that is filled keeps its length and the shape of its elements.
---@param number integer
---@return fun(op: opcost.Op, ctx: opcost.Context): ...
local function filled_with(number)
  return function(op)
    local x = input(op, 1)
    if x.dtype == "variant" then return x:copy() end
    return { dtype = x.dtype, shape_of = x, value = fold.fill(number, x.shape) }
  end
end

rules:op("ZerosLike", { shape = filled_with(0), cost = fill_cost })
rules:op("OnesLike", { shape = filled_with(1), cost = fill_cost })
rules:op("LinSpace", { shape = function(op) return like(op, { operands.dim(op, 3) }) end, cost = fill_cost })

rules:op("Range", {
  shape = function(op)
    local start, limit, delta = operands.scalar(op, 1), operands.scalar(op, 2), operands.scalar(op, 3)
    local length = slices.range_length(start, limit, delta)
    return like(op, { length }, fold.range(start, delta, length, input(op, 1).dtype))
  end,
  cost = fill_cost,
})

rules:op("OneHot", {
  defaults = { axis = -1 },
  shape = function(op)
    local depth = operands.dim(op, 2)
    local shape = layout.unsqueeze(operands.shape(op, 1), { op.attrs.axis }, depth)
    return { dtype = input(op, 3).dtype, shape = shape }
  end,
  cost = costs.per_element(p.compare + p.select),
})

rules:op("ReverseV2", {
  shape = function(op)
    local x = input(op, 1)
    local shape, axes = x.shape, operands.integers(op, 2)
    if not (shape and axes) then return x end
    local cuts = {}
    for _, axis in ipairs(axes) do
      local position = shapes.axis(axis, #shape)
      cuts[position] = slices.of(shape[position], nil, nil, -1)
    end
    return like(op, shape, fold.slice(x, cuts))
  end,
  cost = costs.copy("reverse"),
})

rules:op({ "Reverse", "ReverseSequence" }, { shape = operands.same_as(1), cost = costs.copy("reverse") })
rules:op("Roll", { shape = operands.same_as(1), cost = costs.copy("rearrange") })

return rules
