-- Variables, by reference and behind resource handles: reading, assigning, saving and restoring them.
local handles = require("shapes.tensorflow.handles")
local operands = require("shapes.tensorflow.operands")

local input = operands.input

local rules = require("shapes.tensorflow.unmoved")()

---@param variable opcost.TensorSpec
---@return opcost.TensorSpec
local function handle_of(variable) return { dtype = "resource", shape = {}, holds = { variable } } end

-- In MLIR only the handle's declared type says what it holds.
rules:shape("VarHandleOp", function(op)
  if not op.attrs.dtype then return { dtype = "resource", shape = {} } end
  return handle_of { dtype = op.attrs.dtype, shape = operands.shape_attr(op, "shape") }
end)

rules:shape("_VarHandlesOp", function(op)
  local results = operands.declared(op.attrs.dtypes, op.attrs.shapes)
  for i, variable in ipairs(results) do
    results[i] = handle_of(variable)
  end
  return table.unpack(results)
end)

rules:shape({ "ReadVariableOp", "_ReadVariablesOp", "ResourceCountUpTo" }, function(op)
  local results = {}
  for i in ipairs(operands.inputs(op)) do
    results[i] = handles.variable(op, i)
  end
  return table.unpack(results)
end)

rules:shape({ "VariableV2", "TemporaryVariable", "AutoReloadVariable" }, function(op)
  return { dtype = op.attrs.dtype, shape = operands.shape_attr(op, "shape") }
end)

-- The first version writes an unknown shape as a scalar's.
rules:shape("Variable", function(op)
  local shape = operands.shape_attr(op, "shape")
  return { dtype = op.attrs.dtype, shape = shape and #shape > 0 and shape or nil }
end)

rules:shape({ "Assign", "AssignAdd", "AssignSub" }, function(op)
  local variable, value = input(op, 1), input(op, 2)
  if op.attrs.validate_shape == false then return value end
  return { dtype = variable.dtype, shape = variable:refine(value), shape_of = variable }
end)

-- A variable with an unknown dim may change in size, so only a fully known one says anything of the value.
rules:shape({ "AssignVariableOp", "AssignAddVariableOp", "AssignSubVariableOp" }, function(op)
  local held, value = input(op, 1).holds, input(op, 2)
  if held and held[1] and held[1].known then held[1]:refine(value) end
end)

rules:shape({ "CountUpTo", "DestroyTemporaryVariable" }, operands.same_as(1))
rules:shape({ "VarIsInitializedOp", "IsVariableInitialized" }, operands.scalar_of("bool"))

rules:shape({
  "DisableCopyOnRead", "DestroyResourceOp", "Save", "SaveSlices", "SaveV2", "MergeV2Checkpoints",
}, operands.nothing)

rules:shape({ "Restore", "RestoreSlice" }, function(op) return { dtype = op.attrs.dt } end)
rules:shape("RestoreV2", function(op) return table.unpack(operands.declared(op.attrs.dtypes)) end)
rules:shape({ "ShardedFilename", "ShardedFilespec" }, operands.scalar_of("string"))

return rules.set
