-- Ops that work along rows: normalisations, softmax, reductions and running totals.
local fitting = require("rewrites.training.fitting")
local indexing = require("rewrites.training.gradients.indexing")
local types = require("rewrites.training.types")
local same_dims = require("rewrites.common.tensors").same_dims

local rows = {}

local STATISTICS = { rms = 1, lp = 1, local_response = 0 } -- saved for each row. The others save a mean too
local USUAL_STATISTICS = 2

---It saves its input and its statistics. One kernel gives the input's gradient and another those of the scale and the
---shift, except that a batch normalisation gives all three at once.
---@param step training.Step
function rows.normalization(step)
  local geometry, source = step.geometry, step:input("source")
  if geometry.kind == "gradient" or not source then return end
  local is_batch = geometry.kind == "batch_training"
  local count = is_batch and geometry.reduced or geometry.outer * geometry.inner
  local per_row = STATISTICS[geometry.kind] or USUAL_STATISTICS
  local statistics = step:side_output { dtype = "float32", shape = { per_row, count } }
  local inputs = { step.gradient, source, statistics }

  local whole, affine, affine_types = {}, {}, {} -- positions; an input as large as the source is added to it first
  for position, input in ipairs(step.inputs) do
    local is_whole = input == source or same_dims(types.dims(input), types.dims(source))
    if step:wants(position) and is_whole then
      table.insert(whole, position)
    elseif step:wants(position) then
      table.insert(affine, position)
      table.insert(affine_types, types.of(input))
    end
  end

  local affine_gradients = {}
  if #whole > 0 then
    local outputs = { step:gradient_type("source") }
    if is_batch then table.move(affine_types, 1, #affine_types, 2, outputs) end
    geometry.of = geometry.kind
    geometry.kind = "gradient"
    local gradients = step:add { op = "NormGradInput", inputs = inputs, outputs = outputs, attrs = geometry }
    for _, position in ipairs(whole) do step:give(position, gradients[1]) end
    table.move(gradients, 2, #gradients, 1, affine_gradients)
  end
  if #affine_gradients < #affine then
    affine_gradients = step:add { op = "NormGradWeights", inputs = inputs, outputs = affine_types }
  end
  for i, position in ipairs(affine) do step:give(position, affine_gradients[i]) end
end

local SOFTMAX_GRADIENTS = { softmax = "softmax_gradient", log_softmax = "log_softmax_gradient" }

---It saves its result. An op that goes on to a loss keeps that result to itself.
---@param step training.Step
function rows.softmax(step)
  local geometry, source = step.geometry, step:input("source")
  geometry.kind = SOFTMAX_GRADIENTS[geometry.kind]
  if not (geometry.kind and source) then return end
  local gradient, result, full = step.gradient, step.outputs[1], step:gradient_type("source")
  if types.elements(result) < types.elements(source) then
    result = step:side_output(full)
    gradient = step:aten("nll_loss_backward", { gradient, step:input(2) }, full)
  end
  gradient = step:own("SoftmaxGrad", { gradient, result }, full, geometry)
  for position in ipairs(step.inputs) do step:give(position, gradient) end -- any other is a bias, added to the source
end

---The source's dims, with 1 for those that were reduced.
---@param dims integer[]
---@param result integer[]
---@param inner integer elements after the last reduced axis
---@return integer[]
local function kept_dims(dims, result, inner)
  if #result == #dims then return result end
  local kept, place, passed = {}, #result, 1
  local before_reduced = false
  for axis = #dims, 1, -1 do
    local is_last_reduced = not before_reduced and passed >= inner and dims[axis] ~= 1
    before_reduced = before_reduced or is_last_reduced
    kept[axis] = 1
    if dims[axis] == result[place] and not is_last_reduced then
      kept[axis], place = dims[axis], place - 1
    end
    passed = passed * math.abs(dims[axis])
  end
  return kept
end

-- By kind: the kernels that make each element's share of the gradient, from the source and the result.
local SHARES = {
  max = "eq", arg = "eq", product = "div", l1 = "sign", l2 = "div", sum_square = "mul", variance = "sub",
  deviation = "sub", log_sum = "div", log_sum_exp = "sub",
}

---A sum's gradient is a view, which a mean then divides. A maximum that returns its indices saves those, and the other
---kinds save their source and their result.
---@param step training.Step
function rows.reduction(step)
  local second = step.outputs[2]
  if second and second.dtype == "int64" then return indexing.sort(step) end
  local kind, source = step.geometry.kind, step:source()
  local full = step:gradient_type("source")
  local kept = kept_dims(types.dims(source), types.dims(step.outputs[1]), step.geometry.inner)
  local gradient = fitting.reshape(step, step.gradient, kept)
  if SHARES[kind] then
    local result = fitting.reshape(step, step.outputs[1], kept)
    local share = step:aten(SHARES[kind], { source, result }, full)
    if kind == "log_sum_exp" then share = step:aten("exp", { share }) end
    gradient = step:aten("mul", { share, gradient })
  else
    gradient = step:aten("expand", { gradient }, full)
    if kind == "mean" then gradient = step:aten("div", { gradient }) end
  end
  step:give("source", gradient)
end

---A running sum from the other end.
---@param step training.Step
function rows.scan(step)
  local geometry, gradient = step.geometry, step.gradient
  local is_sum = geometry.kind == "sum"
  if not is_sum then gradient = step:aten("mul", { gradient, step.outputs[1] }) end
  gradient = fitting.reshape(step, gradient, { geometry.outer, geometry.length, geometry.inner })
  gradient = step:aten("flip", { gradient })
  gradient = step:aten("cumsum", { gradient }, nil, { dim = 1 })
  gradient = step:aten("flip", { gradient })
  gradient = fitting.reshape(step, gradient, types.of(step.outputs[1]).shape)
  if not is_sum then gradient = step:aten("div", { gradient, step:input("source") }) end
  step:give("source", gradient)
end

return rows
