-- Ops that exchange tensors between devices, or with the host. Their shapes are those of one device.
local collective = require("families.collective")
local dims = require("shapes.dims")
local free = require("families.free")
local meshes = require("ops.stablehlo.common.meshes")
local operands = require("ops.stablehlo.common.operands")
local reducers = require("ops.stablehlo.common.reducers")
local shapes = require("shapes.shapes")

local attr = operands.attr

local rules = require("opcost.rules").new { dialect = "stablehlo", domain = "stablehlo" }

---`replica_groups` is a matrix with a row for each group, or some axes of a mesh. An empty one is all the devices.
---@param op opcost.Op
---@return integer? # nil if the op does not say
local function group_size(op)
  local groups = op.attrs.replica_groups
  if type(groups) == "table" and groups.axes then return meshes.devices(groups.mesh, groups.axes) end
  local is_matrix = type(groups) == "userdata" and groups.rank == 2
  local size = is_matrix and groups.shape[2] or op.attrs.split_count
  if size and size > 0 then return size end
end

---@param kind string
---@return fun(op: opcost.Op, ctx: opcost.Context): opcost.Work
local function exchanging(kind)
  return function(op, ctx)
    return collective(op, { kind = kind, devices = group_size(op), combine = reducers.of(op).weight }, ctx)
  end
end

---Each result is its input, with one dim joined from all the devices and one split among them.
---@param joined string? the attribute with that axis
---@param split string? likewise
---@return fun(op: opcost.Op): ...
local function reshaping(joined, split)
  return function(op)
    local devices, results = group_size(op) or -1, {}
    for i = 1, math.min(#op.inputs, op.output_count) do
      local shape = operands.shape(op, i)
      if split then
        local position = shapes.axis(attr(op, split), #shape)
        shape[position] = dims.divide(shape[position], devices, "the dim that is split")
      end
      if joined then
        local position = shapes.axis(attr(op, joined), #shape)
        shape[position] = dims.multiply(shape[position], devices)
      end
      results[i] = { dtype = op.inputs[i].dtype, shape = shape }
    end
    return table.unpack(results)
  end
end

local unchanged = reshaping(nil, nil)

-- A reduction to one device combines as much as one to all.
rules:op({ "all_reduce", "collective_reduce", "cross-replica-sum" }, {
  shape = unchanged,
  cost = exchanging("all_reduce"),
})
rules:op("all_gather", { shape = reshaping("all_gather_dim", nil), cost = exchanging("all_gather") })
rules:op("reduce_scatter", { shape = reshaping(nil, "scatter_dimension"), cost = exchanging("reduce_scatter") })
rules:op("all_to_all", { shape = reshaping("concat_dimension", "split_dimension"), cost = exchanging("all_to_all") })
rules:op("collective_broadcast", { shape = unchanged, cost = exchanging("broadcast") })

rules:op("collective_permute", {
  shape = unchanged,
  cost = function(op, ctx)
    local pair_count = attr(op, "source_target_pairs"):dim(1)
    return collective(op, { kind = "permute", devices = math.max(pair_count, 2) }, ctx)
  end,
})

rules:op({ "partition_id", "replica_id" }, {
  shape = function() return { dtype = "uint32", shape = {} } end,
  cost = free.shape,
})

rules:op({ "send", "recv", "infeed", "outfeed" }, {
  shape = operands.as_declared,
  cost = function() return { inaccurate = "the time on the link between devices is not counted" } end,
})

-- A token only orders effects.
rules:op({ "after_all", "create_token" }, { shape = operands.as_declared, cost = free.control })

return rules
