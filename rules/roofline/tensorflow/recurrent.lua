-- TensorFlow's recurrent cells and layers that are one op, and connectionist temporal classification.
local copy = require("families.copy")
local describe = require("roofline.tensorflow.describe")
local elementwise = require("families.elementwise")
local normalization = require("families.normalization")
local operands = require("families.operands")
local p = require("families.primitives")
local recurrent = require("families.recurrent")
local reduction = require("families.reduction")
local api = require("opcost.rules")

local input, product, sum = operands.input, api.product, api.sum

local rules = require("shapes.tensorflow.unmoved")()

---@param op opcost.Op
---@param cell string
---@return opcost.Work
local function one_step(op, cell)
  local batch, input_size = table.unpack(operands.dims(input(op, 1), 2))
  local hidden_size = operands.dims(input(op, 2), 2)[2]
  return recurrent(op, { cell = cell, batch = batch, input_size = input_size, hidden_size = hidden_size, bias = true })
end

rules:cost("LSTMBlockCell", function(op) return one_step(op, "lstm") end)

-- The gradient of a cell leaves the weights' gradients to other ops. The LSTM's leaves every product to them.
rules:cost({ "GRUBlockCell", "GRUBlockCellGrad" }, function(op) return one_step(op, "gru") end)
rules:cost("LSTMBlockCellGrad", function(op) return elementwise(op, p.tanh + 8 * p.scaled_add) end)

---A layer's gradient is two products for each of the forward pass's: one for the data, one for the weights.
---@param op opcost.Op
---@param work opcost.Work
---@return opcost.Work
local function for_pass(op, work)
  if op.type:find("Grad") or op.type:find("Backprop") then
    work.macs, work.ops = product(2, work.macs), product(2, work.ops)
  end
  return work
end

rules:cost({ "BlockLSTM", "BlockLSTMV2", "BlockLSTMGrad", "BlockLSTMGradV2" }, function(op)
  local x = input(op, 2)
  local steps, batch, input_size = table.unpack(operands.dims(x, 3))
  return for_pass(op, recurrent(op, {
    cell = "lstm",
    steps = math.max(math.min(steps, describe.integer(op, 1) or steps), 0),
    batch = batch,
    input_size = input_size,
    hidden_size = operands.dims(input(op, 3), 2)[2],
    bias = true,
    dtype = x.dtype,
  }))
end)

local CELLS = { lstm = "lstm", gru = "gru", rnn_relu = "rnn", rnn_tanh = "rnn" }

---The work has the geometry of the first layer. Each of the others takes the one before it as its input.
---@param op opcost.Op
---@return opcost.Work
local function stacked_layers(op)
  local mode, directions = op.attrs.rnn_mode or "lstm", op.attrs.direction == "bidirectional" and 2 or 1
  local steps, batch, input_size = table.unpack(operands.dims(input(op, 1), 3))
  local states, rows, hidden_size = table.unpack(operands.dims(input(op, 2), 3))
  if op.attrs.time_major == false then steps, batch, states = batch, steps, rows end
  local function layer(size)
    local cell = CELLS[mode] or error(("unknown rnn_mode '%s'"):format(mode), 0)
    local g = { cell = cell, steps = steps, batch = batch, input_size = size, hidden_size = hidden_size }
    g.directions, g.bias = directions, true
    return recurrent(op, g)
  end
  local work, upper = layer(input_size), layer(product(directions, hidden_size))
  local uppers = math.max(states // directions - 1, 0)
  work.macs, work.ops = sum(work.macs, product(uppers, upper.macs)), sum(work.ops, product(uppers, upper.ops))
  return for_pass(op, work)
end

rules:cost({ "CudnnRNN", "CudnnRNNV2", "CudnnRNNV3" }, function(op)
  return describe.without_scratch(op, stacked_layers(op), 4)
end)
rules:cost({ "CudnnRNNBackprop", "CudnnRNNBackpropV2", "CudnnRNNBackpropV3" }, stacked_layers)
rules:cost({ "CudnnRNNCanonicalToParams", "CudnnRNNCanonicalToParamsV2" }, function(op)
  return copy.whole(op, "copy")
end)

rules:cost("CTCGreedyDecoder", function(op) return reduction.over(op, "arg", { -1 }) end)

rules:cost({ "CTCLoss", "CTCLossV2", "CTCBeamSearchDecoder" }, function(op)
  local work = normalization.over(op, "log_softmax", -1)
  work.inaccurate = "the search through the alignments depends on data, and is not counted"
  return work
end)

return rules.set
