-- Recurrent layers and cells.
local api = require("opcost.rules")
local arguments = require("ops.aten.common.arguments")
local composite = require("families.composite")
local define = require("ops.aten.common.forms").define
local fail = require("shapes.fail")
local operands = require("families.operands")
local recurrent = require("families.recurrent")

local rules = api.new { dialect = "aten" }
local input = arguments.input

local GATES = { lstm = 4, gru = 3, rnn = 1 }

---A layer, whose sizes its matrices give.
---@param op opcost.Op
---@param matrices opcost.Tensor[] for the input, for the state and, if the state is projected, for that
---@param geometry table `batch`, `steps`, `directions` and `bias`; `cell` unless the op's name begins with it
---@return opcost.Work
local function layer(op, matrices, geometry)
  geometry.cell = geometry.cell or op.type:match("^%a+")
  geometry.input_size = matrices[1]:dim(2)
  geometry.hidden_size = matrices[1]:dim(1) // GATES[geometry.cell]
  local work = recurrent(op, geometry)
  geometry.operands.weights = matrices[1]
  local per_token = 0
  for _, matrix in ipairs(matrices) do per_token = api.sum(per_token, matrix.elements) end
  work.macs = api.product(geometry.batch, geometry.steps, geometry.directions, per_token)
  return work
end

---The batch and the steps. A packed batch has as many steps as its longest sequence.
---@param op opcost.Op
---@return integer batch, integer steps, integer tokens
local function sequences_of(op)
  local x = input(op, 1)
  local dims = operands.dims(x, 2)
  local tokens = operands.span(dims, 1, #dims - 1)
  local packing = arguments.optional(op, "batch_sizes")
  local steps = op.attrs.batch_first and dims[#dims - 1] or dims[1]
  if packing then steps = packing.elements end
  return math.max(operands.share(tokens, steps), 1), steps, tokens
end

rules:cost(define("lstm gru rnn_tanh rnn_relu", function(op)
  local matrices = {}
  for _, tensor in ipairs(arguments.tensors(op, "params")) do
    if tensor.rank == 2 then table.insert(matrices, tensor) end
  end
  local layers, directions = arguments.integer(op, "num_layers", 1), op.attrs.bidirectional and 2 or 1
  local each = operands.share(#matrices, api.product(layers, directions))
  if each < 2 then fail("%d layers need more than %d matrices", layers, #matrices) end

  local batch, steps, tokens = sequences_of(op)
  local parts = {}
  for i = 1, layers do
    local first = (i - 1) * directions * each + 1
    local geometry = { batch = batch, steps = steps, directions = directions, bias = op.attrs.has_biases }
    parts[i] = layer(op, table.move(matrices, first, first + each - 1, 1, {}), geometry)
    local macs_per_token = operands.share(parts[i].macs, api.product(batch, steps))
    parts[i].macs = api.product(macs_per_token, tokens) -- a packed batch is not a whole number of sequences
  end
  return composite(parts)
end))

-- One direction of one layer of an LSTM, in a graph that was decomposed on a CPU.
rules:cost(define("mkldnn_rnn_layer", function(op)
  local x = input(op, 1)
  local geometry = { cell = "lstm", steps = x:dim(1), batch = x:dim(2), directions = 1, bias = op.attrs.has_biases }
  return layer(op, { input(op, 2), input(op, 3) }, geometry)
end))

rules:cost(define("lstm_cell gru_cell rnn_tanh_cell rnn_relu_cell", function(op)
  local x = input(op, 1)
  return layer(op, { arguments.tensor(op, "w_ih"), arguments.tensor(op, "w_hh") }, {
    batch = operands.share(x.elements, x:dim(-1)),
    steps = 1,
    directions = 1,
    bias = arguments.optional(op, "b_ih") ~= nil,
  })
end))

return rules
