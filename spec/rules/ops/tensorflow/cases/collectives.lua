-- Groups of four devices. The cases' device has no links, so these are marked.
local kit = require("spec.rules.ops.tensorflow.cases_kit")

local X, BYTES = "f32[8,4]", 32 * 4
local KEY, HANDLE, ASSIGNMENT = "i32[]={1}", "resource[]", "i32[2,4]"
local BY_INPUT = { X, "i32[]={4}", KEY, KEY }
local BY_HANDLE = { X, HANDLE, ASSIGNMENT }
local GROUP = { group_size = 4, group_key = 1, instance_key = 1 }
local SUM = { merge_op = "Add", final_op = "Id" }
local SHAPE = { shape = { shape = { 8, 4 } } }

local function exchange(ops, inputs, attrs, result, operations, written)
  return { ops, inputs, attrs, gives = { result }, ops = operations, written = written, marked = true }
end

return kit.rows {
  -- Each device adds three quarters of the elements, or all of them where the group's size is not in the graph.
  exchange("CollectiveReduce", { X }, kit.merge(GROUP, SUM, { subdiv_offsets = { 0 } }), X, 24, BYTES),
  exchange("NcclAllReduce", { X }, { reduction = "sum", num_devices = 4, shared_name = "c0" }, X, 24, BYTES),
  exchange("CollectiveReduceV2", BY_INPUT, SUM, X, 24, BYTES),
  exchange("CollectiveReduceV3", BY_HANDLE, { reduction = "Add" }, X, 32, BYTES),
  exchange("CrossReplicaSum", { X, ASSIGNMENT }, {}, X, 24, BYTES),
  exchange("XlaAllReduce", { X, ASSIGNMENT }, { reduce_op = "Add", mode = "CrossReplica" }, X, 24, BYTES),
  exchange("CollectiveReduceScatterV2", BY_INPUT, SUM, "f32[2,4]", 24, BYTES // 4),

  exchange("CollectiveGather", { X }, kit.merge(GROUP, SHAPE), "f32[32,4]", 0, 4 * BYTES),
  exchange("CollectiveGatherV2", BY_INPUT, {}, "f32[32,4]", 0, 4 * BYTES),
  exchange("CollectiveAllToAllV2", BY_INPUT, {}, X, 0, BYTES),
  exchange("CollectiveAllToAllV3", BY_HANDLE, {}, X, 0, BYTES),
  exchange("AllToAll", { X, ASSIGNMENT }, { split_dimension = 0, concat_dimension = 1, split_count = 4 },
    "f32[2,16]", 0, BYTES),
  exchange("CollectiveBcastSend", { X }, kit.merge(GROUP, SHAPE), X, 0, BYTES),
  exchange("CollectiveBcastSendV2", BY_INPUT, {}, X, 0, BYTES),
  exchange("NcclBroadcast", { X }, SHAPE, X, 0, BYTES),
  exchange("CollectivePermute", { X, "i32[4,2]" }, {}, X, 0, BYTES),
}
