-- Loops and branches. A body's backward nodes go at the end of that body, so they run as often as it does. The memory
-- is as in the real order: what all the trips save is one tensor, which lasts until the owner's turn comes.
local types = require("rewrites.training.types")
local views = require("rewrites.training.views")

local PARTIAL_GRADIENTS = { SliceGrad = true, ScatterAdd = true } -- they add to the other trips' by themselves

---A result that the body only passes on, such as a weight, needs no gradient.
---@param inner training.Backward
---@param body training.Body
local function start_gradients(inner, body)
  for _, entry in ipairs(body.entries) do
    for _, result in ipairs(entry.outputs) do
      if result.is_output and inner.tape.varies[result] and not views.base(result).is_argument then
        inner.gradients[result] = inner:step_for(entry):aten("empty", {}, types.of(result))
      end
    end
  end
end

---Each trip adds to the gradient of a tensor that all the trips read.
---@param inner training.Backward
---@param body training.Body
---@param captured opcost.GraphTensor[] gets the tensors of enclosing graphs that have a gradient
local function sum_over_trips(inner, body, captured)
  for _, entry in ipairs(body.entries) do
    for _, input in ipairs(entry.inputs) do
      local gradient = inner.gradients[input]
      local is_captured = input.body ~= entry.node.body
      local is_shared = is_captured or (input.is_argument and inner.tape.is_weight(input))
      if gradient and is_shared then
        inner.gradients[input] = nil
        if is_captured then table.insert(captured, input) end
        if body.trips > 1 and not PARTIAL_GRADIENTS[gradient.producer.type] then
          inner:step_for(entry):aten("add", { gradient, gradient })
        end
      end
    end
  end
end

---@param step training.Step of the owner
---@param body training.Body
---@param kept opcost.GraphTensor[] gets the tensors of enclosing graphs that the body saves
---@return number bytes that it saves of its own, on one trip
local function saved_bytes(step, body, kept)
  local number = body.nodes[1].body
  local bytes, seen = 0, {}
  local function save(tensor)
    if seen[tensor] or tensor.absent or step.backward.tape.is_weight(tensor) then return end
    if tensor.producer and tensor.producer.phase ~= "forward" then return end
    seen[tensor] = true
    if tensor.body == number then
      bytes = bytes + tensor.bytes
    else
      table.insert(kept, tensor)
    end
  end
  for _, node in ipairs(step.node.inner) do
    if node.body == number and node.phase ~= "forward" then
      for _, input in ipairs(node.inputs) do save(views.base(input)) end
    end
  end
  return bytes
end

---@param step training.Step
return function(step)
  local inputs = { step:first_gradient() }
  local captured, bytes = {}, 0.0
  for _, body in ipairs(step.bodies) do
    local inner = step.backward:within(body)
    start_gradients(inner, body)
    for i = #body.entries, 1, -1 do inner:differentiate(body.entries[i]) end
    sum_over_trips(inner, body, captured)
    bytes = math.max(bytes, saved_bytes(step, body, inputs) * (body.trips + 0.0)) -- only one branch runs
  end
  local saved_size = math.tointeger(bytes) or error(("'%s' saves too many bytes to count"):format(step.node.name), 0)
  table.insert(inputs, step:side_output { dtype = "uint8", shape = { saved_size } })

  local targets, outputs = captured, {}
  for position, input in ipairs(step.inputs) do
    if step:wants(position) then table.insert(targets, input) end
  end
  step.wanted = {}
  for i, target in ipairs(targets) do outputs[i] = types.of(target) end
  local gradients = step:add { op = "BodyGrad", inputs = inputs, outputs = outputs }
  for i, target in ipairs(targets) do step:accumulate(target, gradients[i]) end
end
