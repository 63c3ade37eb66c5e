-- Control flow in TensorFlow 1's form, of Switch and Merge ops. Both sides of a Switch get its tensor; the
-- annotations, whose code is in dataflow/, say how often each side runs.
local costs = require("ops.tensorflow.common.costs")
local dims = require("shapes.dims")
local free = require("families.free")
local operands = require("ops.tensorflow.common.operands")
local tensors = require("shapes.tensors")

local input = operands.input

local rules = require("opcost.rules").new { dialect = "tensorflow" }

rules:op({ "Enter", "RefEnter", "Exit", "RefExit", "NextIteration", "RefNextIteration", "LoopCond" }, {
  shape = operands.pass_on,
  cost = costs.view,
})

rules:op({ "Switch", "RefSwitch" }, {
  outputs = { "output_false", "output_true" },
  shape = function(op) return operands.copies(operands.pass_on(op), 2) end,
  cost = costs.view,
})

rules:op("_SwitchN", {
  shape = function(op) return operands.copies(input(op, 1):copy(), operands.output_count(op, "num_outs")) end,
  cost = costs.view,
})

rules:op({ "Merge", "RefMerge" }, {
  outputs = { "output", "value_index" },
  shape = function(op)
    local present = {}
    for _, tensor in ipairs(op.inputs) do
      if not tensor.absent then table.insert(present, tensor) end
    end
    local merged = tensors.relax_all(present)
    -- Where the inputs' sizes differ, those of the first count: in a loop, those of the first trip.
    local is_open = merged.shape and dims.product(merged.shape) < 0
    if is_open then merged.assumed = { shape = tensors.assumed(present[1]).shape } end
    return merged, { dtype = "int32", shape = {} }
  end,
  cost = function(op) return free.view(op, { op:input(1) and 1 }) end,
})

rules:op("RefSelect", {
  shape = function(op) return tensors.relax_all(operands.inputs(op, 2)) end,
  cost = function(op) return free.view(op, 2) end,
})

-- Their code is read on first use, since a rule set that takes only the shapes has no need of it.
rules:annotate("LoopCond", function(op, _, notes) require("ops.tensorflow.dataflow.frames").count_trips(op, notes) end)

rules:annotate({ "Switch", "RefSwitch", "_SwitchN" }, function(op, _, notes)
  require("ops.tensorflow.dataflow.branches").choose(op, notes)
end)

return rules
