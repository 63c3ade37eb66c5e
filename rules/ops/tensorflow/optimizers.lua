-- Fused optimiser updates. An op's name is a form and a method, as in ResourceApplyAdam or SparseApplyAdagrad.
-- The variable, its state and the gradient have one shape, but for the rows of a sparse gradient.
local costs = require("ops.tensorflow.common.costs")
local operands = require("ops.tensorflow.common.operands")
local p = require("families.primitives")
local shapes = require("shapes.shapes")

local input = operands.input

local rules = require("opcost.rules").new { dialect = "tensorflow" }

local AVERAGE = p.multiply + p.scaled_add -- one step of a decaying average
local SQUARES = p.multiply + AVERAGE -- and of an average of squares
local SHRINK = p.logic + p.add + p.compare + p.multiply + p.divide -- the proximal step of an L1 and an L2 penalty
local FTRL = 3 * p.scaled_add + 2 * p.sqrt + p.add + SHRINK

---@class tensorflow.Method
---@field name string
---@field slots integer the leading inputs that it updates: the variable and its state
---@field gradient integer which input that is; in a sparse update, the indices come next
---@field weight number operations per element of the variable
---@field dense_only? boolean
---@field resource_only? boolean

---@type tensorflow.Method[]
local METHODS = {
  { name = "GradientDescent", slots = 1, gradient = 3, dense_only = true, weight = p.scaled_add },
  { name = "ProximalGradientDescent", slots = 1, gradient = 5, weight = p.scaled_add + SHRINK },
  { name = "Momentum", slots = 2, gradient = 4, weight = 2 * p.scaled_add },
  { name = "KerasMomentum", slots = 2, gradient = 4, resource_only = true, weight = AVERAGE + p.add },
  { name = "Adagrad", slots = 2, gradient = 4, weight = p.scaled_add + p.adaptive_step },
  { name = "AdagradV2", slots = 2, gradient = 5, weight = p.scaled_add + p.adaptive_step },
  { name = "ProximalAdagrad", slots = 2, gradient = 6, weight = p.scaled_add + p.adaptive_step + SHRINK },
  { name = "AdagradDA", slots = 3, gradient = 4, weight = p.add + p.scaled_add + p.sqrt + SHRINK },
  { name = "Adadelta", slots = 3, gradient = 7, weight = 2 * SQUARES + p.sqrt + p.scaled_add + p.adaptive_step },
  { name = "RMSProp", slots = 3, gradient = 8, weight = SQUARES + p.adaptive_step + p.scaled_add },
  {
    name = "CenteredRMSProp",
    slots = 4,
    gradient = 9,
    weight = AVERAGE + SQUARES + p.adaptive_step + 2 * p.scaled_add,
  },
  { name = "Ftrl", slots = 3, gradient = 4, weight = FTRL },
  { name = "FtrlV2", slots = 3, gradient = 4, weight = FTRL + p.scaled_add },
  { name = "Adam", slots = 3, gradient = 10, dense_only = true, weight = AVERAGE + SQUARES + p.adaptive_step },
  {
    name = "AdamWithAmsgrad",
    slots = 4,
    gradient = 11,
    dense_only = true,
    resource_only = true,
    weight = AVERAGE + SQUARES + p.compare + p.adaptive_step,
  },
  {
    name = "AdaMax",
    slots = 3,
    gradient = 9,
    dense_only = true,
    weight = AVERAGE + p.multiply + p.logic + p.compare + p.add + p.divide + p.scaled_add,
  },
  {
    name = "AddSign",
    slots = 2,
    gradient = 7,
    dense_only = true,
    weight = AVERAGE + p.clip + 2 * p.scaled_add + p.multiply,
  },
  {
    name = "PowerSign",
    slots = 2,
    gradient = 7,
    dense_only = true,
    weight = AVERAGE + p.clip + p.exp + p.scaled_add + 2 * p.multiply,
  },
}

---@alias tensorflow.UpdateForm { prefix: string, sparse: boolean, resource: boolean }

---@type tensorflow.UpdateForm[]
local FORMS = {
  { prefix = "Apply", sparse = false, resource = false },
  { prefix = "SparseApply", sparse = true, resource = false },
  { prefix = "ResourceApply", sparse = false, resource = true },
  { prefix = "ResourceSparseApply", sparse = true, resource = true },
}

---The variable and its state, less those that a handle does not describe.
---@param op opcost.Op
---@param method tensorflow.Method
---@param form tensorflow.UpdateForm
---@return opcost.Tensor[]
local function slots_of(op, method, form)
  local slots = {}
  for i = 1, method.slots do
    local slot = input(op, i)
    if not form.resource then
      table.insert(slots, slot)
    elseif slot.holds then
      slots[#slots + 1] = slot.holds[1]
    end
  end
  return slots
end

---@param op opcost.Op
---@param method tensorflow.Method
---@param form tensorflow.UpdateForm
---@return shapes.Shape
local function updated_shape(op, method, form)
  local gradient = input(op, method.gradient)
  local slots = slots_of(op, method, form)
  if not form.sparse then
    table.insert(slots, 1, gradient)
    return operands.common_shape(slots)
  end
  local rows = operands.length(op, method.gradient + 1)
  local shape = operands.common_shape(slots) or shapes.filled(gradient.rank)
  shapes.at_least(gradient.shape, 1, "the gradient")
  local gradient_shape = gradient:refine(shapes.with(shape, 1, rows))
  return operands.common_shape(slots, shapes.with(gradient_shape, 1, -1))
end

---@param method tensorflow.Method
---@param form tensorflow.UpdateForm
---@return opcost.OpRules
local function update_rules(method, form)
  local last_tensor = form.sparse and method.gradient + 1 or method.gradient
  return {
    shape = function(op)
      local shape = updated_shape(op, method, form)
      -- The other inputs are rates and the like.
      for i = method.slots + 1, #op.inputs do
        if i < method.gradient or i > last_tensor then operands.expect(op, i, {}) end
      end
      if form.resource then return end
      local variable = input(op, 1)
      return { dtype = variable.dtype, shape = shape, shape_of = variable }
    end,
    -- The gradient gives the size, since a sparse one touches only its own rows of the variable and the state.
    cost = function(op)
      local gradient = input(op, method.gradient)
      return costs.update(op, gradient, method.weight, method.slots + 1, method.slots)
    end,
  }
end

---@param method tensorflow.Method
---@param form tensorflow.UpdateForm
---@return boolean
local function exists(method, form)
  if method.dense_only and form.sparse then return false end
  return form.resource or not method.resource_only
end

for _, method in ipairs(METHODS) do
  for _, form in ipairs(FORMS) do
    if exists(method, form) then rules:op(form.prefix .. method.name, update_rules(method, form)) end
  end
end

return rules
