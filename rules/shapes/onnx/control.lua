-- Branches and loops. Their bodies are entered, so that the nodes within count as often as they run.
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local layout = require("shapes.layout")
local loops = require("shapes.loops")
local operands = require("shapes.onnx.operands")
local shapes = require("shapes.shapes")
local tensors = require("shapes.tensors")
local values = require("shapes.values")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input, sub = operands.input, shapes.sub

---@param ctx opcost.Context
---@param branch opcost.Graph
---@param guess string?
---@return opcost.TensorSpec ...
local function take(ctx, branch, guess)
  local results = {}
  for i, output in ipairs(ctx:enter(branch, {}, { returns = true, guess = guess })) do
    results[i] = output:copy()
  end
  return table.unpack(results)
end

rules:shape("If", function(op, ctx)
  local taken = tensors.truth(input(op, 1))
  local yes, no = operands.graph(op, "then_branch"), operands.graph(op, "else_branch")
  if taken ~= nil then return take(ctx, taken and yes or no) end
  -- Exporters guard an op with a test of the very shapes that would not fit it.
  local sole = not ctx:try(yes, {}) and no or not ctx:try(no, {}) and yes
  if sole then return take(ctx, sole, "the branch depends on data, and only this one fits the shapes") end
  local how = { alternative = true, guess = "the branch depends on data, so the dearer one counts" }
  local first, second, results = ctx:enter(yes, {}, how), ctx:enter(no, {}, how), {}
  if #first ~= #second then fail("one branch has %d outputs and the other %d", #first, #second) end
  for i, output in ipairs(first) do
    results[i] = tensors.relax(output, second[i])
  end
  return table.unpack(results)
end)

---The op's body, which must take and give at least that many tensors.
---@param op opcost.Op
---@param takes integer
---@param gives integer
---@return opcost.Graph
local function body_of(op, takes, gives)
  local body = operands.graph(op, "body")
  if #body.inputs < takes or #body.outputs < gives then
    fail("the body has %d inputs and %d outputs, but needs %d and %d", #body.inputs, #body.outputs, takes, gives)
  end
  return body
end

---What one trip gives, stacked over all the trips.
---@param tensor shapes.Tensor
---@param axis integer
---@param trips integer a dim
---@return opcost.TensorSpec
local function stacked(tensor, axis, trips)
  return { dtype = tensor.dtype, shape = layout.unsqueeze(tensor.shape, { axis }, trips) }
end

---@param dtype string
---@param number number?
---@return opcost.TensorSpec
local function scalar(dtype, number) return { dtype = dtype, shape = {}, value = number and { number } } end

---A Loop's state is the trip's number, the condition, the carried tensors and then what the last trip gave to stack.
---@param op opcost.Op
---@return shapes.State
local function initial_state(op)
  local condition = op:input(2)
  local state = { scalar("int64", 0), scalar("bool", not condition and 1 or tensors.number(condition)) }
  for i = 3, #op.inputs do
    state[i] = input(op, i):copy()
  end
  return state
end

---@param state shapes.State
---@param outputs opcost.Tensor[] of the body
---@return shapes.State
local function next_state(state, outputs)
  local trip = tensors.number(state[1])
  local control = { scalar("int64", trip and trip + 1), scalar("bool", tensors.number(outputs[1])) }
  return shapes.join(control, sub(outputs, 2))
end

---How many trips a Loop makes, as a dim.
---@param op opcost.Op
---@param loop shapes.Loop whose test says whether a trip follows the one that starts in that state
---@param settled opcost.TensorSpec[]
---@return integer
local function count_trips(op, loop, settled)
  local most = op:input(1) and operands.scalar(op, 1)
  local limit, starts = values.known(most), tensors.truth(loop.initial[2])
  if starts == false or (limit and limit <= 0) then return 0 end
  if most and (not op:input(2) or tensors.truth(settled[2])) then return values.to_dim(most) end
  if not starts or (most and not limit) then return -1 end
  local further = loops.count(loop, settled, limit and values.to_dim(limit) - 1)
  return further and further + 1 or -1
end

---Whether a carried tensor starts as one known number that then changes, as a counter or a sequence's length does.
---@param initial shapes.State
---@param settled opcost.TensorSpec[]
---@return boolean
local function carries_a_count(initial, settled)
  for i = 3, #initial do
    if tensors.number(initial[i]) and not tensors.number(settled[i]) then return true end
  end
  return false
end

rules:shape("Loop", function(op, ctx)
  local initial = initial_state(op)
  local body = body_of(op, #initial, #initial - 1)
  local function step(state) return next_state(state, ctx:infer(body, sub(state, 1, #initial))) end
  local function test(state)
    -- A search may try a trip beyond the last, whose shapes need not fit.
    local outputs = ctx:try(body, sub(state, 1, #initial))
    return outputs ~= nil and tensors.truth(outputs[1])
  end
  local loop, settled = { initial = initial, step = step, test = test }, loops.settle(initial, step)
  local trips = count_trips(op, loop, settled)
  local how = trips >= 0 and { times = trips } or { guess = "the trip count is unknown, so one trip counts" }
  local last = next_state(settled, ctx:enter(body, settled, how))
  if trips > 0 and carries_a_count(initial, settled) then last = loops.final(loop, settled, trips) end
  last = loops.refine(last, initial, step, trips)
  local carried, results = trips == 0 and initial or trips < 0 and settled or last, {}
  for i = 3, #last do
    results[i - 2] = i <= #initial and tensors.plain(carried[i]) or stacked(last[i], 0, trips)
  end
  return table.unpack(results)
end)

---One slice of each scanned input, and how many slices there are.
---@param scanned shapes.Tensor[]
---@param axes integer[]
---@return opcost.TensorSpec[], integer
local function unstacked(scanned, axes)
  local slices, length = {}, -1
  for i, tensor in ipairs(scanned) do
    local shape, axis = tensor.shape, axes[i] or 0
    local dim = shape and shape[shapes.axis(axis, #shape)] or -1
    if dims.conflict(length, dim) then fail("the scanned inputs have lengths %d and %d", length, dim) end
    slices[i], length = { dtype = tensor.dtype, shape = layout.reduce(shape, { axis }, false) }, dims.merge(length, dim)
  end
  return slices, length
end

---@param op opcost.Op
---@param ctx opcost.Context
---@param inputs shapes.Tensor[] the states, then the scanned inputs
---@param batch integer how many scans there are
---@return opcost.TensorSpec[]
local function scan(op, ctx, inputs, batch)
  local states = #inputs - operands.count(op, "num_scan_inputs")
  if states < 0 then fail("'num_scan_inputs' is more than the %d inputs", #inputs) end
  local body, output_axes = body_of(op, #inputs, states), operands.integers(op, "scan_output_axes", {})
  local slices, length = unstacked(sub(inputs, states + 1), operands.integers(op, "scan_input_axes", {}))
  local settled = loops.settle(sub(inputs, 1, states), function(state)
    return ctx:infer(body, shapes.join(state, slices))
  end)
  local trips = dims.multiply(batch, length)
  local how = trips >= 0 and { times = trips } or { guess = "the scanned length is unknown, so one step counts" }
  local results = {}
  for i, output in ipairs(ctx:enter(body, shapes.join(settled, slices), how)) do
    results[i] = settled[i] or stacked(output, output_axes[i - states] or 0, length)
  end
  return results
end

rules:shape("Scan", function(op, ctx)
  if op.opset >= 9 then return table.unpack(scan(op, ctx, operands.inputs(op), 1)) end
  -- In opset 8 the first input holds the lengths, and every other tensor has a batch in front.
  local inputs, batch = unstacked(sub(op.inputs, 2), {})
  local results = scan(op, ctx, inputs, batch)
  for i, result in ipairs(results) do
    results[i] = stacked(result, 0, batch)
  end
  return table.unpack(results)
end)

rules:shape("SequenceMap", function(op, ctx)
  local inputs, length = {}, values.scalar(input(op, 1))
  for i, tensor in ipairs(operands.inputs(op)) do
    inputs[i] = tensor.dtype == "sequence" and tensors.relax_all(tensor.holds or {}) or tensor
  end
  local times = values.known(length)
  local how = times and { times = times } or { guess = "the sequence's length is unknown, so one element counts" }
  local results = {}
  for i, output in ipairs(ctx:enter(body_of(op, #inputs, 1), inputs, how)) do
    results[i] = { dtype = "sequence", shape = {}, value = { length }, holds = { output } }
  end
  return table.unpack(results)
end)

return rules
