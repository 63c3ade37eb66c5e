-- Views and copies. They save nothing.
local indexing = require("rewrites.training.gradients.indexing")
local types = require("rewrites.training.types")

local copies = {}

---An op with several results passes each of its inputs on, or one input to all of them.
---@param step training.Step
function copies.view(step)
  local pairs_up = #step.outputs > 1 and #step.inputs == #step.outputs and step:wants(2)
  local only = next(step.wanted)
  for position in ipairs(step.outputs) do
    local gradient = step.gradients[position]
    if gradient and pairs_up then step:give(position, gradient) end
    if gradient and not pairs_up then step:accumulate(step.inputs[only], gradient) end
  end
  step.wanted = {}
end

---An op that puts tensors into a list, or takes them out. Their gradients are copied the other way.
---@param step training.Step
function copies.container(step)
  local gradient = step:first_gradient()
  for position, input in ipairs(step.inputs) do
    if step:wants(position) then
      local is_passed_on = types.is_container(input) and types.elements(gradient) == 1
      step:give(position, is_passed_on and gradient or step:aten("clone", { gradient }, types.of(input)))
    end
  end
end

---@type table<string, training.Rule>
local KINDS = {}

function KINDS.transpose(step)
  local axes = {}
  for place, axis in ipairs(step.geometry.perm) do axes[axis] = place - 1 end
  step:give("source", step:aten("permute", { step.gradient }, step:gradient_type("source"), { dims = axes }))
end

---Zeros, and a copy of the gradient into its place among them.
function KINDS.slice(step)
  local whole = step:gradient_type("source")
  if types.count(whole.shape or {}) == types.elements(step.gradient) then return step:give("source", step.gradient) end
  step:give("source", step:own("SliceGrad", { step:zeros_for_source(), step.gradient }))
end

function KINDS.split(step)
  local parts = {}
  for position, output in ipairs(step.outputs) do
    if not output.absent then
      parts[#parts + 1] = step.gradients[position] or step:aten("zeros", {}, types.of(output))
    end
  end
  local whole = types.cast(step:source(), types.of(parts[1]).dtype)
  step:give("source", step:aten("cat", parts, whole, { dim = step.geometry.axis }))
end

function KINDS.concat(step)
  local rank, attrs = #types.dims(step.gradient), { dim = step.geometry.axis }
  for position, part in ipairs(step.inputs) do
    if step:wants(position) then
      local op = #types.dims(part) == rank and "slice" or "select"
      step:give(position, step:aten(op, { step.gradient }, step:gradient_type(position), attrs))
    end
  end
end

function KINDS.pad(step)
  if step.geometry.mode and step.geometry.mode ~= "constant" then
    return indexing.scatter_back(step, nil, types.elements(step.gradient), 1)
  end
  local inner = step:aten("slice", { step.gradient }, step:gradient_type("source"))
  step:give("source", step:aten("clone", { inner }))
end

---Elements go back where they came from, and add up where windows overlapped.
function KINDS.rearrange(step)
  local elements = types.elements(step.gradient)
  if elements ~= types.elements(step:source()) then return indexing.scatter_back(step, nil, elements, 1) end
  if step.node.viewed then return step:give("source", step.gradient) end
  step:give("source", step:aten("flip", { step.gradient }, step:gradient_type("source")))
end
KINDS.reverse = KINDS.rearrange

---The gradient of any other copy is that of its result, summed where the copy repeats elements.
---@param step training.Step
function copies.copy(step)
  local rule = KINDS[step.geometry.kind]
  if rule then return rule(step) end
  step:give("source", step.gradient)
end

return copies
