-- Calls of functions, and the ops that wrap a region in MLIR.
local calls = require("ops.tensorflow.common.calls")
local free = require("families.free")
local operands = require("ops.tensorflow.common.operands")

local rules = require("opcost.rules").new { dialect = "tensorflow" }

---@param name string the attribute with the function
---@return opcost.OpRules
local function calling(name)
  return {
    shape = function(op, ctx) return calls.call(op, ctx, calls.graph_of(op, name), op.inputs) end,
    cost = calls.cost(name),
  }
end

rules:op({ "PartitionedCall", "StatefulPartitionedCall", "LegacyCall", "BatchFunction" }, calling("f"))
rules:op("XlaLaunch", calling("function"))

rules:op({ "tf_executor:graph", "tf_executor:island", "tf_device:cluster", "tf_device:launch" }, {
  shape = function(op, ctx) return calls.call(op, ctx, calls.graph_of(op, "region1"), {}) end,
  cost = calls.cost("region1"),
})

rules:op({ "Yield", "tf_executor:yield", "tf_executor:fetch", "tf_device:return" }, {
  shape = operands.nothing,
  cost = free.control,
})

return rules
