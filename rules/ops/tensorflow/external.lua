-- Ops that reach outside the graph: checkpoints, files, summaries, Python code and other devices.
-- Where their time depends on what no graph states, their traffic counts, and they are marked.
local costs = require("ops.tensorflow.common.costs")
local free = require("families.free")
local operands = require("ops.tensorflow.common.operands")

local rules = require("opcost.rules").new { dialect = "tensorflow" }

local one_string = operands.scalar_of("string")

rules:op({ "Save", "SaveSlices", "SaveV2", "MergeV2Checkpoints", "WriteFile", "WriteSummary", "WriteScalarSummary" }, {
  shape = operands.nothing,
  cost = costs.file_access,
})

rules:op({ "Restore", "RestoreSlice" }, {
  shape = function(op) return { dtype = op.attrs.dt } end,
  cost = costs.file_access,
})

rules:op("RestoreV2", {
  shape = function(op) return table.unpack(operands.declared(op.attrs.dtypes)) end,
  cost = costs.file_access,
})

rules:op("ReadFile", { shape = one_string, cost = costs.file_access })
rules:op({ "ShardedFilename", "ShardedFilespec" }, { shape = one_string, cost = free.control })
rules:op("Timestamp", { shape = operands.scalar_of("float64"), cost = free.control })

rules:op("SummaryWriter", { shape = operands.scalar_of("resource"), cost = free.control })
rules:op({ "ImageSummary", "AudioSummaryV2" }, { shape = one_string, cost = costs.coding })
rules:op({ "ScalarSummary", "HistogramSummary", "TensorSummaryV2", "MergeSummary" }, {
  shape = one_string,
  cost = costs.traffic_only(),
})

rules:op({ "PyFunc", "PyFuncStateless", "EagerPyFunc" }, {
  shape = function(op) return table.unpack(operands.declared(op.attrs.Tout)) end,
  cost = costs.traffic_only("the time of Python code is not counted"),
})

local transfer_cost = costs.traffic_only("the time on the link between devices is not counted")

rules:op({ "Send", "_Send", "_HostSend" }, { shape = operands.nothing, cost = transfer_cost })

rules:op({ "Recv", "_Recv", "_HostRecv" }, {
  shape = function(op) return { dtype = op.attrs.tensor_type } end,
  cost = transfer_cost,
})

return rules
