-- Slices, pads, joins and reversals.
local copy = require("families.copy")
local dims = require("shapes.dims")
local fold = require("shapes.fold")
local indexing = require("families.indexing")
local layout = require("shapes.layout")
local operands = require("ops.stablehlo.common.operands")
local rows = require("ops.stablehlo.common.rows")
local shapes = require("shapes.shapes")
local slices = require("shapes.slices")
local values = require("shapes.values")

local input, like, per_dim = operands.input, operands.like, operands.per_dim

local rules = require("opcost.rules").new { dialect = "stablehlo", domain = "stablehlo" }

---@param op opcost.Op
---@param cuts shapes.Slice[]
---@return opcost.TensorSpec
local function sliced(op, cuts)
  local shape = {}
  for i, cut in ipairs(cuts) do shape[i] = cut.count end
  return like(op, shapes.hinted(shape, operands.declared(op).shape), fold.slice(input(op, 1), cuts))
end

---@param op opcost.Op
---@param starts shapes.Element[]
---@param limits shapes.Element[]
---@param strides shapes.Element[]
---@return opcost.TensorSpec
local function between(op, starts, limits, strides)
  local cuts = {}
  for i, dim in ipairs(operands.shape(op, 1)) do
    cuts[i] = slices.of(dim, starts[i], limits[i], strides[i])
    if cuts[i].count < 0 then cuts[i] = { count = slices.range_length(starts[i], limits[i], strides[i]) } end
  end
  return sliced(op, cuts)
end

rules:op("slice", {
  shape = function(op)
    local rank = #operands.shape(op, 1)
    local starts, limits = per_dim(op, "start_indices", rank), per_dim(op, "limit_indices", rank)
    return between(op, starts, limits, per_dim(op, "strides", rank, 1))
  end,
  cost = function(op) return copy.slice(op, { steps = per_dim(op, "strides", #input(op, 1):dims(), 1) }) end,
})

---JAX writes a slice of symbolic size as `start` to `start + size`, which gives the sizes even where `start` is data.
---@param op opcost.Op
---@return shapes.Shape
local function added_sizes(op)
  local starts, limits = op:producer(2), op:producer(3)
  if not (starts and limits and limits.type == "add") then return nil end
  local added_to = limits:producer(1)
  if not added_to or added_to.name ~= starts.name then return nil end
  for _, stride in ipairs(input(op, 4).value or { 0 }) do
    if stride ~= 1 then return nil end
  end
  return values.to_shape(values.elements(input(limits, 2)), true)
end

rules:op("real_dynamic_slice", {
  shape = function(op)
    local rank = #operands.shape(op, 1)
    local starts, limits = operands.elements(op, 2, rank), operands.elements(op, 3, rank)
    local result = between(op, starts, limits, operands.elements(op, 4, rank))
    if dims.product(result.shape) < 0 then result.shape = shapes.hinted(result.shape, added_sizes(op)) end
    return result
  end,
  cost = function(op) return copy.slice(op, { steps = input(op, 4).value }) end,
})

-- A start is moved so that the slice fits.
rules:op("dynamic_slice", {
  shape = function(op)
    local source, cuts = operands.shape(op, 1), {}
    for i, size in ipairs(per_dim(op, "slice_sizes", #source)) do
      local start = values.known(values.scalar(input(op, i + 1)))
      cuts[i] = { count = values.to_dim(size), step = 1 }
      if start and size <= source[i] then cuts[i].first = math.max(0, math.min(start, source[i] - size)) end
    end
    return sliced(op, cuts)
  end,
  cost = function(op) return copy.slice(op, { steps = shapes.filled(input(op, 1).rank, 1) }) end,
})

-- XLA does this in place. A loop that fills a buffer would otherwise copy all of it on every trip.
rules:op("dynamic_update_slice", {
  shape = operands.same_as(1),
  cost = function(op)
    local target, update = input(op, 1), input(op, 2)
    local row = rows.adjacent(target:dims(), update:dims())
    local work = indexing.scatter(op, { table = target, updates = update, row = row, in_place = true, slice = true })
    if work.geometry then work.alias, work.launches = { 1 }, 1 end
    return work
  end,
})

---@param dim integer
---@param low shapes.Element
---@param high shapes.Element
---@param interior shapes.Element
---@return integer
local function padded_dim(dim, low, high, interior)
  if low == 0 and high == 0 and interior == 0 then return dim end
  if dim < 0 or not (values.known(low) and values.known(high) and values.known(interior)) then return -1 end
  local gaps = dims.multiply(math.max(dim - 1, 0), values.to_dim(interior))
  return dims.grow(dims.add(dim, gaps), low + high)
end

---@param op opcost.Op
---@param low shapes.Element[]
---@param high shapes.Element[]
---@param interior shapes.Element[]
---@return opcost.TensorSpec
local function padded(op, low, high, interior)
  local shape = operands.shape(op, 1)
  for i, dim in ipairs(shape) do shape[i] = padded_dim(dim, low[i], high[i], interior[i]) end
  return like(op, shape)
end

---@param op opcost.Op
---@return opcost.Work
local function pad_work(op) return copy.whole(op, "pad", { mode = "constant" }) end

rules:op("pad", {
  shape = function(op)
    local rank = #operands.shape(op, 1)
    local low, high = per_dim(op, "edge_padding_low", rank), per_dim(op, "edge_padding_high", rank)
    return padded(op, low, high, per_dim(op, "interior_padding", rank, 0))
  end,
  cost = pad_work,
})

rules:op("dynamic_pad", {
  shape = function(op)
    local rank = #operands.shape(op, 1)
    return padded(op, operands.elements(op, 3, rank), operands.elements(op, 4, rank), operands.elements(op, 5, rank))
  end,
  cost = pad_work,
})

rules:op("concatenate", {
  shape = function(op, ctx)
    local axis, parts = operands.attr(op, "dimension"), operands.inputs(op)
    local shape = layout.concat(parts, axis, ctx)
    return like(op, shape, fold.concat(parts, axis, shape))
  end,
  cost = function(op) return copy.along(op, "concat", operands.attr(op, "dimension"), #op.inputs) end,
})

rules:op("reverse", { shape = operands.same_as(1), cost = function(op) return copy.whole(op, "reverse") end })

return rules
