-- Shardy's ops. Within a manual computation, which is JAX's shard_map, shapes and figures are those of one device.
-- Elsewhere the compiler has yet to split the program, so they are those of all the devices together.
local bodies = require("shapes.bodies")
local collective = require("families.collective")
local dims = require("shapes.dims")
local free = require("families.free")
local meshes = require("ops.stablehlo.common.meshes")
local operands = require("ops.stablehlo.common.operands")
local tensors = require("shapes.tensors")

local attr = operands.attr

local rules = require("opcost.rules").new { dialect = "stablehlo", domain = "sdy" }

---@param dim integer
---@param parts integer
---@return integer
local function share_of(dim, parts) return dims.divide(dim, parts, "a dim that is split over devices") end

---The tensors, with each dim changed by the number of devices that it is split over.
---@param op opcost.Op
---@param list opcost.Tensor[]
---@param shardings table[]
---@param change fun(dim: integer, parts: integer): integer
---@return shapes.Tensor[]
local function resized(op, list, shardings, change)
  local manual, results = {}, {}
  for _, axis in ipairs(attr(op, "manual_axes")) do manual[axis.name] = true end
  for i, tensor in ipairs(list) do
    local sharding, shape = shardings[i] or {}, tensor.shape or {}
    results[i] = tensor
    for position, dim in ipairs(shape) do
      local axes = sharding.dims and sharding.dims[position] or {}
      local parts = meshes.devices(sharding.mesh, axes, manual)
      shape[position] = change(dim, parts)
      if parts ~= 1 then results[i] = { dtype = tensor.dtype, shape = shape } end
    end
  end
  return results
end

rules:op("manual_computation", {
  shape = function(op, ctx)
    local shares = resized(op, op.inputs, attr(op, "in_shardings"), share_of)
    local results = ctx:enter(bodies.graph(op, "region1"), shares, { returns = true })
    return tensors.unpack(resized(op, results, attr(op, "out_shardings"), dims.multiply))
  end,
  cost = free.control,
})

---@param op opcost.Op
---@return opcost.TensorSpec
local function unchanged(op) return tensors.plain(operands.input(op, 1)) end

-- These only guide the compiler, or move nothing between devices.
rules:op({
  "propagation_barrier", "data_flow_edge", "func_data_flow_edge", "all_slice", "replicated_to_unreduced",
  "sharded_to_unreduced",
}, { shape = unchanged, cost = free.first_view })

rules:op("sharding_constraint", {
  shape = unchanged,
  cost = function(op)
    local sharding, work = attr(op, "sharding"), free.view(op)
    if meshes.devices_in_all(sharding.mesh, sharding.dims) > 1 then
      work.inaccurate = "the compiler has yet to split the tensor over devices"
    end
    return work
  end,
})

rules:op({ "sharding_group", "mesh" }, { shape = function() end, cost = free.control })

---@param kind string
---@param axes_of (fun(op: opcost.Op): stablehlo.Axis[][])? lists of the axes that the group spans
---@return opcost.OpRules
local function exchanging(kind, axes_of)
  local function cost(op, ctx)
    local devices = axes_of and meshes.devices_in_all(attr(op, "out_sharding").mesh, axes_of(op))
    return collective(op, { kind = kind, devices = devices }, ctx)
  end
  return { shape = unchanged, cost = cost }
end

rules:op("all_gather", exchanging("all_gather", function(op) return attr(op, "gathering_axes") end))
rules:op("all_reduce", exchanging("all_reduce", function(op) return { attr(op, "reduction_axes") } end))
rules:op("reduce_scatter", exchanging("reduce_scatter", function(op) return attr(op, "reduce_scatter_axes") end))
rules:op("collective_permute", exchanging("permute"))
rules:op("reshard", exchanging("all_to_all"))

rules:op("all_to_all", exchanging("all_to_all", function(op)
  local lists = {}
  for i, move in ipairs(attr(op, "params")) do lists[i] = move.axes end
  return lists
end))

return rules
