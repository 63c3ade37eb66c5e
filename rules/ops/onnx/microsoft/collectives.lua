-- onnxruntime's collectives over NCCL. Shapes are those of one device.
local attribute = require("ops.onnx.common.attribute")
local collective = require("families.collective")
local groups = require("shapes.groups")

local rules = require("opcost.rules").new { dialect = "onnx", domain = "com.microsoft" }

---@param op opcost.Op
---@return integer
local function group_size(op) return attribute.count(op, "group_size", 1) end

-- Its group is all the processes, which the file does not count.
rules:op("AllReduce", {
  shape = groups.unchanged,
  cost = function(op, ctx) return collective(op, { kind = "all_reduce" }, ctx) end,
})

rules:op("AllGather", {
  shape = function(op) return groups.joined(op.inputs, group_size(op), attribute.integer(op, "axis", 1)) end,
  cost = function(op, ctx) return collective(op, { kind = "all_gather", devices = group_size(op) }, ctx) end,
})

rules:op("AllToAll", {
  shape = groups.unchanged,
  cost = function(op, ctx) return collective(op, { kind = "all_to_all", devices = group_size(op) }, ctx) end,
})

return rules
