-- Recurrent cells and layers that are one op.
local api = require("opcost.rules")
local copy = require("families.copy")
local costs = require("ops.tensorflow.common.costs")
local counted = require("families.operands")
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local operands = require("ops.tensorflow.common.operands")
local p = require("families.primitives")
local recurrent = require("families.recurrent")
local shapes = require("shapes.shapes")

local input, like = operands.input, operands.like

local rules = api.new { dialect = "tensorflow" }

---A rule with one result like each of those inputs.
---@param positions integer[]
---@return fun(op: opcost.Op): ...
local function like_inputs(positions)
  return function(op)
    local results = {}
    for i, position in ipairs(positions) do
      results[i] = input(op, position)
    end
    return table.unpack(results)
  end
end

---A rule whose results all have the leading dims of the data, and then the size of the hidden state.
---@param data integer that input; the state comes next
---@param rank integer of the data
---@param count integer of results
---@return fun(op: opcost.Op): ...
local function hidden_states(data, rank, count)
  return function(op)
    local leading = operands.ranked(op, data, rank)
    local hidden_size = operands.ranked(op, data + 1, 2)[2]
    local state = { dtype = input(op, data).dtype, shape = shapes.with(leading, rank, hidden_size) }
    return operands.copies(state, count)
  end
end

---The gradient of that many gates, side by side.
---@param op opcost.Op
---@param gates integer
---@return opcost.TensorSpec
local function gate_gradients(op, gates)
  local state = operands.ranked(op, 2, 2)
  return like(op, { state[1], dims.multiply(state[2], gates) })
end

---@param cell string
---@return fun(op: opcost.Op, ctx: opcost.Context): opcost.Work
local function one_step_cost(cell)
  return function(op)
    local batch, input_size = table.unpack(counted.dims(input(op, 1), 2))
    local hidden_size = counted.dims(input(op, 2), 2)[2]
    local geometry = { cell = cell, batch = batch, input_size = input_size, hidden_size = hidden_size, bias = true }
    return recurrent(op, geometry)
  end
end

---A layer's gradient is two products for each of the forward pass's: one for the data, one for the weights.
---@param forward_cost fun(op: opcost.Op): opcost.Work
---@return fun(op: opcost.Op, ctx: opcost.Context): opcost.Work
local function gradient_of(forward_cost)
  return function(op)
    local work = forward_cost(op)
    work.macs = api.product(2, work.macs)
    work.ops = api.product(2, work.ops)
    return work
  end
end

local LSTM_OUTPUTS = { "i", "cs", "f", "o", "ci", "co", "h" }
local GRU_OUTPUTS = { "r", "u", "c", "h" }

rules:op("LSTMBlockCell", {
  outputs = LSTM_OUTPUTS,
  shape = hidden_states(1, 2, #LSTM_OUTPUTS),
  cost = one_step_cost("lstm"),
})
rules:op("GRUBlockCell", {
  outputs = GRU_OUTPUTS,
  shape = hidden_states(1, 2, #GRU_OUTPUTS),
  cost = one_step_cost("gru"),
})

-- It leaves every product to other ops.
rules:op("LSTMBlockCellGrad", {
  outputs = { "cs_prev_grad", "dicfo", "wci_grad", "wcf_grad", "wco_grad" },
  shape = function(op) return input(op, 2), gate_gradients(op, 4), input(op, 5), input(op, 6), input(op, 7) end,
  cost = costs.per_element(p.tanh + 8 * p.scaled_add),
})

-- It leaves the weights' gradients to other ops.
rules:op("GRUBlockCellGrad", {
  outputs = { "d_x", "d_h_prev", "d_c_bar", "d_r_bar_u_bar" },
  shape = function(op) return input(op, 1), input(op, 2), input(op, 2), gate_gradients(op, 2) end,
  cost = one_step_cost("gru"),
})

---The first input is the length of the longest sequence, where the steps end.
---@param op opcost.Op
---@return opcost.Work
local function block_lstm_cost(op)
  local x = input(op, 2)
  local steps, batch, input_size = table.unpack(counted.dims(x, 3))
  local longest = operands.known_integer(op, 1) or steps
  return recurrent(op, {
    cell = "lstm",
    source = x,
    steps = math.max(math.min(steps, longest), 0),
    batch = batch,
    input_size = input_size,
    hidden_size = counted.dims(input(op, 3), 2)[2],
    bias = true,
    dtype = x.dtype,
  })
end

rules:op({ "BlockLSTM", "BlockLSTMV2" }, {
  outputs = LSTM_OUTPUTS,
  shape = hidden_states(2, 3, #LSTM_OUTPUTS),
  cost = block_lstm_cost,
})

rules:op({ "BlockLSTMGrad", "BlockLSTMGradV2" }, {
  outputs = { "x_grad", "cs_prev_grad", "h_prev_grad", "w_grad", "wci_grad", "wcf_grad", "wco_grad", "b_grad" },
  shape = like_inputs { 2, 3, 4, 5, 6, 7, 8, 9 },
  cost = gradient_of(block_lstm_cost),
})

local CUDNN = { rnn_mode = "lstm", direction = "unidirectional" }
local CELLS = { lstm = "lstm", gru = "gru", rnn_relu = "rnn", rnn_tanh = "rnn" }
local SCRATCH_OUTPUT = 4 -- the reserved space, whose size is the library's choice

---@param op opcost.Op
---@return integer
local function directions_of(op) return op.attrs.direction == "bidirectional" and 2 or 1 end

---The work has the geometry of the first layer. Each of the others takes the one before it as its input.
---@param op opcost.Op
---@return opcost.Work
local function stacked_layers(op)
  local cell = CELLS[op.attrs.rnn_mode] or fail("unknown rnn_mode '%s'", op.attrs.rnn_mode)
  local directions = directions_of(op)
  local steps, batch, input_size = table.unpack(counted.dims(input(op, 1), 3))
  local states, rows, hidden_size = table.unpack(counted.dims(input(op, 2), 3))
  if op.attrs.time_major == false then
    steps, batch = batch, steps
    states = rows
  end

  local function layer(size)
    return recurrent(op, {
      cell = cell,
      steps = steps,
      directions = directions,
      batch = batch,
      input_size = size,
      hidden_size = hidden_size,
      bias = true,
    })
  end

  local work = layer(input_size)
  local upper = layer(api.product(directions, hidden_size))
  local upper_layers = math.max(states // directions - 1, 0)
  work.macs = api.sum(work.macs, api.product(upper_layers, upper.macs))
  work.ops = api.sum(work.ops, api.product(upper_layers, upper.ops))
  return work
end

rules:op({ "CudnnRNN", "CudnnRNNV2", "CudnnRNNV3" }, {
  defaults = CUDNN,
  outputs = { "output", "output_h", "output_c", "reserve_space", "host_reserved" },
  shape = function(op)
    local state = operands.ranked(op, 2, 3)
    local width = dims.multiply(state[3], directions_of(op))
    local result = like(op, shapes.with(operands.ranked(op, 1, 3), 3, width))
    local cell = op.attrs.rnn_mode == "lstm" and input(op, 3) or like(op, {})
    local scratch = like(op, nil)
    if op.type == "CudnnRNN" then return result, like(op, state), cell, scratch end
    return result, like(op, state), cell, scratch, { dtype = "int8" }
  end,
  cost = function(op) return costs.without_scratch(op, stacked_layers(op), SCRATCH_OUTPUT) end,
})

rules:op({ "CudnnRNNBackprop", "CudnnRNNBackpropV2", "CudnnRNNBackpropV3" }, {
  defaults = CUDNN,
  outputs = { "input_backprop", "input_h_backprop", "input_c_backprop", "params_backprop" },
  shape = like_inputs { 1, 2, 3, 4 },
  cost = gradient_of(stacked_layers),
})

-- Three sizes come before the weights and biases.
rules:op({ "CudnnRNNCanonicalToParams", "CudnnRNNCanonicalToParamsV2" }, {
  shape = function(op)
    local size = 0
    for _, part in ipairs(operands.inputs(op, 4)) do
      size = dims.add(size, dims.product(part.shape))
    end
    return { dtype = input(op, 4).dtype, shape = { size } }
  end,
  cost = function(op) return copy.whole(op, "copy", { source = op:input(4) }) end,
})

return rules
