-- The loss: the mean of each output that depends on a trained weight, added up.
local types = require("rewrites.training.types")

---@param backward training.Backward
---@param op string of ATen
---@param inputs opcost.GraphTensor[]
---@param name string
---@return opcost.GraphNode
local function add_scalar(backward, op, inputs, name)
  local spec = { op = op, dialect = "aten", name = name, inputs = inputs, scope = false, phase = "forward" }
  spec.outputs = { types.shaped(inputs[1], {}) }
  return backward.graph:add(spec)
end

---Adds the loss, and gives each output its gradient.
---@param backward training.Backward
return function(backward)
  local graph = backward.graph
  local outputs = graph:outputs()
  local means, total = {}, nil
  for _, output in ipairs(outputs) do
    if backward.tape.varies[output] and types.gradient_bits(output.dtype) then
      local suffix = total and "_" .. #means + 1 or ""
      local mean = add_scalar(backward, "mean", { output }, "loss_mean" .. suffix)
      table.insert(means, mean)
      if total then
        total = add_scalar(backward, "add", { total.outputs[1], mean.outputs[1] }, "loss_sum" .. suffix)
      else
        total = mean
      end
    end
  end
  if not total then return end
  table.insert(outputs, total.outputs[1])
  graph:set_outputs(outputs)

  backward.cursor.last = total
  local one
  for _, mean in ipairs(means) do
    local step = backward:step_for { node = mean, inputs = mean.inputs, positions = {}, wanted = { true } }
    local output = types.of(step.inputs[1])
    one = one or step:aten("ones", {}, types.of(total.outputs[1]))
    local ones = step:aten("expand", { one }, output)
    step:give(1, step:aten("div", { ones }, output))
  end
end
