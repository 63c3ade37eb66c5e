-- Variables, and the assignments and optimisers that update them in place.
local describe = require("roofline.tensorflow.describe")
local elementwise = require("families.elementwise")
local free = require("families.free")
local operands = require("families.operands")
local p = require("families.primitives")
local api = require("opcost.rules")

local input, product, sum = operands.input, api.product, api.sum

local rules = require("shapes.tensorflow.unmoved")()

-- A variable weighs what it holds, once. Reading it is a view.
rules:cost({ "VarHandleOp", "_VarHandlesOp", "Variable", "VariableV2", "AutoReloadVariable" }, function(op)
  local work = free.constant()
  work.persistent_bytes = 0
  for _, output in ipairs(op.outputs) do
    local variable = describe.held(output)
    if variable then
      work.params = sum(work.params, variable.elements)
      work.persistent_bytes = sum(work.persistent_bytes, variable.bytes)
    else
      work.inaccurate = "the variable's shape is not given"
    end
  end
  return work
end)

rules:cost({ "ReadVariableOp", "_ReadVariablesOp", "DestroyTemporaryVariable" }, describe.views)

rules:cost({
  "TemporaryVariable", "VarIsInitializedOp", "IsVariableInitialized", "DisableCopyOnRead", "DestroyResourceOp",
  "CountUpTo", "ResourceCountUpTo",
}, free.control)

---An update that reads `read` tensors of the size of `operand`, that one among them, and writes `written`.
---@param op opcost.Op
---@param operand opcost.Tensor
---@param weight number operations per element
---@param read integer
---@param written integer
---@return opcost.Work
local function update(op, operand, weight, read, written)
  local work = elementwise(op, weight, operand)
  if not work.geometry then return work end
  work.geometry.full, work.dtype = read, operand.dtype
  work.read, work.written = product(read, operand.bytes), product(written, operand.bytes)
  return describe.in_place(op, work)
end

rules:cost({ "Assign", "AssignVariableOp" }, function(op) return update(op, input(op, 2), 0, 1, 1) end)

rules:cost({ "AssignAdd", "AssignSub", "AssignAddVariableOp", "AssignSubVariableOp" }, function(op)
  return update(op, input(op, 2), p.add, 2, 1)
end)

local AVERAGE = p.multiply + p.scaled_add -- one step of a decaying average
local SQUARES = p.multiply + AVERAGE -- and of an average of squares
local SHRINK = p.logic + p.add + p.compare + p.multiply + p.divide -- the proximal step of an L1 and an L2 penalty
local FTRL = 3 * p.scaled_add + 2 * p.sqrt + p.add + SHRINK

-- Operations per element of the variable.
local OPTIMIZERS = {
  GradientDescent = p.scaled_add,
  ProximalGradientDescent = p.scaled_add + SHRINK,
  Momentum = 2 * p.scaled_add,
  KerasMomentum = AVERAGE + p.add,
  Adagrad = p.scaled_add + p.adaptive_step,
  AdagradV2 = p.scaled_add + p.adaptive_step,
  ProximalAdagrad = p.scaled_add + p.adaptive_step + SHRINK,
  AdagradDA = p.add + p.scaled_add + p.sqrt + SHRINK,
  Adadelta = 2 * SQUARES + p.sqrt + p.scaled_add + p.adaptive_step,
  RMSProp = SQUARES + p.adaptive_step + p.scaled_add,
  CenteredRMSProp = AVERAGE + SQUARES + p.adaptive_step + 2 * p.scaled_add,
  Ftrl = FTRL,
  FtrlV2 = FTRL + p.scaled_add,
  Adam = AVERAGE + SQUARES + p.adaptive_step,
  AdamWithAmsgrad = AVERAGE + SQUARES + p.compare + p.adaptive_step,
  AdaMax = AVERAGE + p.multiply + p.logic + p.compare + p.add + p.divide + p.scaled_add,
  AddSign = AVERAGE + p.clip + 2 * p.scaled_add + p.multiply,
  PowerSign = AVERAGE + p.clip + p.exp + p.scaled_add + 2 * p.multiply,
}

-- The gradient gives the size, since a sparse one touches only its own rows of the variable and the state.
for _, optimizer in ipairs(require("shapes.tensorflow.optimizers")) do
  rules:cost(optimizer.op, function(op)
    return update(op, input(op, optimizer.gradient), OPTIMIZERS[optimizer.method], optimizer.slots + 1, optimizer.slots)
  end)
end

return rules.set
