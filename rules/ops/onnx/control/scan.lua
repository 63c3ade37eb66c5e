-- Loops over the slices of a tensor, or over the elements of a sequence.
local api = require("opcost.rules")
local attribute = require("ops.onnx.common.attribute")
local bodies = require("ops.onnx.common.bodies")
local containers = require("families.containers")
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local layout = require("shapes.layout")
local loops = require("shapes.loops")
local operands = require("ops.onnx.common.operands")
local shapes = require("shapes.shapes")
local tensors = require("shapes.tensors")
local values = require("shapes.values")

local rules = api.new { dialect = "onnx" }

---One slice of each scanned input, and how many slices there are.
---@param scanned shapes.Tensor[]
---@param axes integer[] 0 where it has no entry
---@return opcost.TensorSpec[] slices, integer length
local function unstacked(scanned, axes)
  local slices = {}
  local length = -1
  for i, tensor in ipairs(scanned) do
    local shape = tensor.shape
    local axis = axes[i] or 0
    local dim = shape and shape[shapes.axis(axis, #shape)] or -1
    if dims.conflict(length, dim) then fail("the scanned inputs have lengths %d and %d", length, dim) end
    length = dims.merge(length, dim)
    slices[i] = { dtype = tensor.dtype, shape = layout.reduce(shape, { axis }, false) }
  end
  return slices, length
end

---@param op opcost.Op
---@param ctx opcost.Context
---@param inputs shapes.Tensor[] the states, then the scanned inputs
---@param batch integer how many scans there are
---@return opcost.TensorSpec[]
local function scan(op, ctx, inputs, batch)
  local states = #inputs - attribute.count(op, "num_scan_inputs")
  if states < 0 then fail("'num_scan_inputs' is more than the %d inputs", #inputs) end
  local body = bodies.of(op, #inputs, states)
  local input_axes = attribute.integers(op, "scan_input_axes", {})
  local output_axes = attribute.integers(op, "scan_output_axes", {})

  local slices, length = unstacked(shapes.sub(inputs, states + 1), input_axes)
  local function step(state) return ctx:infer(body, shapes.join(state, slices)) end
  local settled = loops.settle(shapes.sub(inputs, 1, states), step)
  local how = bodies.repeated(dims.multiply(batch, length), "the scanned length is unknown, so one step counts")
  local results = {}
  for i, tensor in ipairs(ctx:enter(body, shapes.join(settled, slices), how)) do
    results[i] = settled[i] or bodies.stacked(tensor, output_axes[i - states] or 0, length)
  end
  return results
end

rules:op("Scan", {
  shape = function(op, ctx)
    if op.opset >= 9 then return table.unpack(scan(op, ctx, operands.inputs(op), 1)) end
    -- In opset 8 the first input holds the lengths, and every other tensor has a batch in front.
    local inputs, batch = unstacked(shapes.sub(op.inputs, 2), {})
    local results = scan(op, ctx, inputs, batch)
    for i, result in ipairs(results) do
      results[i] = bodies.stacked(result, 0, batch)
    end
    return table.unpack(results)
  end,
  cost = bodies.cost,
})

rules:op("SequenceMap", {
  shape = function(op, ctx)
    local arguments = {}
    for i, tensor in ipairs(operands.inputs(op)) do
      arguments[i] = tensor.dtype == "sequence" and tensors.relax_all(tensor.holds or {}) or tensor
    end
    local length = operands.scalar(op, 1)
    local how = bodies.repeated(values.known(length) or -1, "the sequence's length is unknown, so one element counts")
    local results = {}
    for i, tensor in ipairs(ctx:enter(bodies.of(op, #arguments, 1), arguments, how)) do
      results[i] = { dtype = "sequence", shape = {}, value = { length }, holds = { tensor } }
    end
    return table.unpack(results)
  end,
  cost = function(op)
    local work = bodies.cost(op)
    work.output_bytes = 0
    for _, sequence in ipairs(op.outputs) do
      work.output_bytes = api.sum(work.output_bytes, containers.contents(sequence) or 0)
    end
    return work
  end,
})

return rules
