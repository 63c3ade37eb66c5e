-- Optimiser updates. The variable, its state and the gradient have one shape, but for the rows of a sparse gradient.
-- Their names are put together from parts: ResourceApplyAdam, ResourceApplyMomentum, ApplyGradientDescent and so on.
local operands = require("shapes.tensorflow.operands")
local shapes = require("shapes.shapes")

local input = operands.input

local rules = require("shapes.tensorflow.unmoved")()

---@param op opcost.Op
---@param update tensorflow.Update
---@return shapes.Shape
local function updated_shape(op, update)
  local gradient, slots = input(op, update.gradient), {}
  for i = 1, update.slots do
    local slot = input(op, i)
    slots[#slots + 1] = not update.resource and slot or slot.holds and slot.holds[1] or nil
  end
  if not update.sparse then
    table.insert(slots, 1, gradient)
    return operands.common_shape(slots)
  end
  local rows, shape = operands.ranked(op, update.gradient + 1, 1), operands.common_shape(slots)
  shapes.at_least(gradient.shape, 1, "the gradient")
  local given = gradient:refine(shapes.with(shape or shapes.filled(gradient.rank), 1, rows[1]))
  return operands.common_shape(slots, shapes.with(given, 1, -1))
end

for _, update in ipairs(require("shapes.tensorflow.optimizers")) do
  local last_tensor = update.sparse and update.gradient + 1 or update.gradient
  rules:shape(update.op, function(op)
    local shape = updated_shape(op, update)
    -- The other inputs are rates and the like.
    for i = update.slots + 1, #op.inputs do
      if i < update.gradient or i > last_tensor then operands.expect(op, i, {}) end
    end
    if not update.resource then return { dtype = input(op, 1).dtype, shape = shape, shape_of = input(op, 1) } end
  end)
end

return rules.set
