-- Recurrent cells and layers that are one op, and connectionist temporal classification.
local dims = require("shapes.dims")
local operands = require("shapes.tensorflow.operands")
local shapes = require("shapes.shapes")

local input, like = operands.input, operands.like

local rules = require("shapes.tensorflow.unmoved")()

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
    local shape = shapes.with(operands.ranked(op, data, rank), rank, operands.ranked(op, data + 1, 2)[2])
    return table.unpack(operands.repeated({}, { dtype = input(op, data).dtype, shape = shape }, count))
  end
end

local LSTM = { outputs = { "i", "cs", "f", "o", "ci", "co", "h" } }

rules:shape("LSTMBlockCell", hidden_states(1, 2, 7), LSTM)
rules:shape({ "BlockLSTM", "BlockLSTMV2" }, hidden_states(2, 3, 7), LSTM)
rules:shape("GRUBlockCell", hidden_states(1, 2, 4), { outputs = { "r", "u", "c", "h" } })

---The gradient of that many gates, side by side.
---@param op opcost.Op
---@param gates integer
---@return opcost.TensorSpec
local function gate_gradients(op, gates)
  local state = operands.ranked(op, 2, 2)
  return like(op, { state[1], dims.multiply(state[2], gates) })
end

rules:shape("LSTMBlockCellGrad", function(op)
  return input(op, 2), gate_gradients(op, 4), input(op, 5), input(op, 6), input(op, 7)
end, { outputs = { "cs_prev_grad", "dicfo", "wci_grad", "wcf_grad", "wco_grad" } })

rules:shape("GRUBlockCellGrad", function(op)
  return input(op, 1), input(op, 2), input(op, 2), gate_gradients(op, 2)
end, { outputs = { "d_x", "d_h_prev", "d_c_bar", "d_r_bar_u_bar" } })

rules:shape({ "BlockLSTMGrad", "BlockLSTMGradV2" }, like_inputs { 2, 3, 4, 5, 6, 7, 8, 9 }, {
  outputs = { "x_grad", "cs_prev_grad", "h_prev_grad", "w_grad", "wci_grad", "wcf_grad", "wco_grad", "b_grad" },
})

local CUDNN = { rnn_mode = "lstm", direction = "unidirectional" }

-- The size of the reserved space is the library's choice.
rules:shape({ "CudnnRNN", "CudnnRNNV2", "CudnnRNNV3" }, function(op)
  local state, directions = operands.ranked(op, 2, 3), op.attrs.direction == "bidirectional" and 2 or 1
  local output = like(op, shapes.with(operands.ranked(op, 1, 3), 3, dims.multiply(state[3], directions)))
  local cell = op.attrs.rnn_mode == "lstm" and input(op, 3) or like(op, {})
  if op.type == "CudnnRNN" then return output, like(op, state), cell, like(op, nil) end
  return output, like(op, state), cell, like(op, nil), { dtype = "int8" }
end, { outputs = { "output", "output_h", "output_c", "reserve_space", "host_reserved" }, defaults = CUDNN })

rules:shape({ "CudnnRNNBackprop", "CudnnRNNBackpropV2", "CudnnRNNBackpropV3" }, like_inputs { 1, 2, 3, 4 }, {
  outputs = { "input_backprop", "input_h_backprop", "input_c_backprop", "params_backprop" },
  defaults = CUDNN,
})

rules:shape({ "CudnnRNNCanonicalToParams", "CudnnRNNCanonicalToParamsV2" }, function(op)
  local size = 0
  for _, part in ipairs(operands.inputs(op, 4)) do
    size = dims.add(size, dims.product(part.shape))
  end
  return { dtype = input(op, 4).dtype, shape = { size } }
end)

rules:shape({ "CTCLoss", "CTCLossV2" }, function(op)
  local logits = operands.ranked(op, 1, 3)
  return like(op, operands.fitting(op, 4, { logits[2] })), like(op, logits)
end, { outputs = { "loss", "gradient" } })

---@param op opcost.Op
---@return integer
local function paths_of(op) return op.type == "CTCGreedyDecoder" and 1 or operands.output_count(op, "top_paths", 3) end

---The three lists that make a sparse tensor for each path, and a last item.
---@param op opcost.Op
---@param parts table
---@return table
local function for_each_path(op, parts)
  local list = {}
  for i = 1, 3 do
    operands.repeated(list, parts[i], paths_of(op))
  end
  return operands.repeated(list, parts[4], 1)
end

rules:shape({ "CTCGreedyDecoder", "CTCBeamSearchDecoder" }, function(op)
  return table.unpack(for_each_path(op, {
    { dtype = "int64", shape = { -1, 2 } },
    { dtype = "int64", shape = { -1 } },
    { dtype = "int64", shape = { 2 } },
    like(op, { operands.fitting(op, 2, { operands.ranked(op, 1, 3)[2] })[1], paths_of(op) }),
  }))
end, {
  outputs = function(op)
    return for_each_path(op, { "decoded_indices", "decoded_values", "decoded_shape", "log_probability" })
  end,
})

return rules.set
