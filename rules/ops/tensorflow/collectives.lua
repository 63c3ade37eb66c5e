-- The collectives of tf.distribute, of NCCL and of TPUs. The first input is sent, and the others name the group.
local collective = require("families.collective")
local dims = require("shapes.dims")
local groups = require("shapes.groups")
local operands = require("ops.tensorflow.common.operands")
local shapes = require("shapes.shapes")

local rules = require("opcost.rules").new { dialect = "tensorflow" }

---@alias tensorflow.GroupSize fun(op: opcost.Op): integer?

---@type tensorflow.GroupSize
local function by_attribute(op) return op.attrs.group_size or op.attrs.num_devices or op.attrs.split_count end

---@type tensorflow.GroupSize
local function by_input(op) return operands.known_integer(op, 2) end

---The second input is a matrix with a row for each group.
---@type tensorflow.GroupSize
local function by_assignment(op)
  local size = operands.ranked(op, 2, 2)[2]
  if size > 0 then return size end
end

---The group is within a handle, or is not in the graph.
---@type tensorflow.GroupSize
local function unstated() return nil end

---Each device sends to one other.
---@type tensorflow.GroupSize
local function by_pairs() return 2 end

---@alias tensorflow.GroupResult fun(sent: opcost.Tensor[], devices: integer?, axis: integer): opcost.TensorSpec

---@param names string|string[]
---@param kind string
---@param size_of tensorflow.GroupSize
---@param result? tensorflow.GroupResult along the first axis; by default it is like the input
local function define(names, kind, size_of, result)
  rules:op(names, {
    shape = function(op)
      if not result then return operands.like(op, operands.shape(op, 1)) end
      return result({ op.inputs[1] }, size_of(op), 0)
    end,
    cost = function(op, ctx)
      return collective(op, { kind = kind, devices = size_of(op), sent = { op.inputs[1] } }, ctx)
    end,
  })
end

define({ "CollectiveReduce", "NcclAllReduce" }, "all_reduce", by_attribute)
define("CollectiveReduceV2", "all_reduce", by_input)
define("CollectiveReduceV3", "all_reduce", unstated)
define({ "CrossReplicaSum", "XlaAllReduce" }, "all_reduce", by_assignment)
define("CollectiveGather", "all_gather", by_attribute, groups.joined)
define("CollectiveGatherV2", "all_gather", by_input, groups.joined)
define("CollectiveReduceScatterV2", "reduce_scatter", by_input, groups.shared)
define("CollectiveAllToAllV2", "all_to_all", by_input)
define("CollectiveAllToAllV3", "all_to_all", unstated)
define("CollectiveBcastSend", "broadcast", by_attribute)
define("CollectiveBcastSendV2", "broadcast", by_input)
define("NcclBroadcast", "broadcast", unstated)
define("CollectivePermute", "permute", by_pairs)

rules:op("AllToAll", {
  shape = function(op)
    local shape = operands.shape(op, 1)
    if not shape then return operands.like(op, nil) end
    local count = op.attrs.split_count
    local split = shapes.axis(op.attrs.split_dimension, #shape)
    local joined = shapes.axis(op.attrs.concat_dimension, #shape)
    shape[split] = dims.divide(shape[split], count, "the dim that is split")
    shape[joined] = dims.multiply(shape[joined], count)
    return operands.like(op, shape)
  end,
  cost = function(op, ctx)
    return collective(op, { kind = "all_to_all", devices = by_attribute(op), sent = { op.inputs[1] } }, ctx)
  end,
})

return rules
