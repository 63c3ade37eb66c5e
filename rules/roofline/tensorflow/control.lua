-- Calls, loops and branches, whose bodies are costed node by node, and the lists that loops carry.
local free = require("families.free")
local operands = require("families.operands")

local rules = require("shapes.tensorflow.unmoved")()

rules:cost({
  "PartitionedCall", "StatefulPartitionedCall", "LegacyCall", "BatchFunction", "XlaLaunch", "If", "StatelessIf", "_If",
  "XlaIf", "IfRegion", "Case", "StatelessCase", "CaseRegion", "While", "StatelessWhile", "_While", "XlaWhile",
  "WhileRegion", "ReduceDataset", "tf_executor:graph", "tf_executor:island", "tf_device:cluster", "tf_device:launch",
}, function(op)
  local work, attrs = free.control(), op.attrs
  local body = attrs.f or attrs["function"] or attrs.body or attrs.then_branch or attrs.region1
    or attrs.branches and attrs.branches[1]
  if not (body and body.outputs) then work.inaccurate = "the body is not given" end
  return work
end)

rules:cost({
  "func:return", "Yield", "tf_executor:yield", "tf_executor:fetch", "tf_device:return", "_Retval", "ToBool",
  "cf:br", "cf:cond_br", "cf:switch", "tensor:extract",
}, free.control)

rules:cost({
  "Enter", "RefEnter", "Exit", "RefExit", "NextIteration", "RefNextIteration", "LoopCond", "Switch", "RefSwitch",
  "_SwitchN",
}, function(op) return free.view(op) end)

rules:cost({ "Merge", "RefMerge" }, function(op) return free.view(op, { op:input(1) and 1 }) end)
rules:cost({ "RefSelect", "StackPushV2" }, function(op) return free.view(op, 2) end)

-- A list, an array, a stack or an optional refers to its tensors and does not copy them.
rules:cost({
  "EmptyTensorList", "TensorListReserve", "TensorListSetItem", "TensorListGetItem", "TensorListPushBack",
  "TensorListPopBack", "TensorListLength", "TensorListElementShape", "TensorListResize", "TensorListConcatLists",
  "TensorArrayV3", "TensorArrayGradV3", "TensorArrayGradWithShape", "TensorArrayWriteV3", "TensorArrayReadV3",
  "TensorArraySizeV3", "TensorArrayCloseV3", "StackV2", "StackPopV2", "StackCloseV2",
  "OptionalFromValue", "OptionalNone", "OptionalGetValue", "OptionalHasValue",
}, free.control)

---A copy between one tensor and the elements of a list.
---@param kind string
---@param whole opcost.Tensor
---@return opcost.Work
local function through_list(kind, whole)
  local geometry = { kind = kind, axis = 0, parts = operands.dims(whole, 1)[1], elements = whole.elements }
  return { family = "copy", geometry = geometry, read = whole.bytes, written = whole.bytes, output_bytes = whole.bytes }
end

rules:cost({
  "TensorListStack", "TensorListGather", "TensorListConcat", "TensorListConcatV2", "TensorArrayGatherV3",
  "TensorArrayConcatV3",
}, function(op) return through_list("concat", operands.output(op)) end)

---@param i integer the input that is cut up
---@param ops string|string[]
local function unstacks(i, ops)
  rules:cost(ops, function(op) return through_list("split", operands.input(op, i)) end)
end

unstacks(1, { "TensorListFromTensor", "TensorListScatter", "TensorListScatterV2", "TensorListSplit" })
unstacks(2, { "TensorListScatterIntoExistingList", "TensorArraySplitV3" })
unstacks(3, "TensorArrayScatterV3")

return rules.set
