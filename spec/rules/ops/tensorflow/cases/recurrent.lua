-- Recurrent cells and layers, and connectionist temporal classification.
local cost = require("spec.support.function_costs")
local kit = require("spec.rules.ops.tensorflow.cases_kit")

local join, times = kit.join, kit.times

-- 7 steps of a batch of 2, with 3 inputs and 5 hidden units.
local X, STATE = "f32[2,3]", "f32[2,5]"
local SEQUENCE, STATES, STEPS = "f32[7,2,3]", "f32[7,2,5]", "i64[]={7}"
local UNITS = 2 * 5

-- For each unit: the activations, the arithmetic on the state, and two adds for each gate.
local LSTM_MACS, LSTM_OPS = UNITS * 4 * (3 + 5), UNITS * (3 * cost.sigmoid + 2 * cost.tanh + 4 + 4 * 2)
local GRU_MACS, GRU_OPS = UNITS * 3 * (3 + 5), UNITS * (2 * cost.sigmoid + cost.tanh + 5 + 3 * 2)

local PEEPHOLES = times(3, "f32[5]")
local LSTM_WEIGHTS = join({ "f32[8,20]" }, PEEPHOLES, { "f32[20]" })
local CELL = join({ X, STATE, STATE }, LSTM_WEIGHTS)
local LAYER = join({ SEQUENCE, STATE, STATE }, LSTM_WEIGHTS)
local GRU = { X, STATE, "f32[8,10]", "f32[8,5]", "f32[10]", "f32[5]" }
local NO_PEEPHOLE = { use_peephole = false }

local LAYER_STATE, LENGTHS = "f32[1,2,5]", "i32[2]"
local CUDNN = { SEQUENCE, LAYER_STATE, LAYER_STATE, "f32[200]" }
local CUDNN_RESULTS = { STATES, LAYER_STATE, LAYER_STATE }
local CUDNN_BACKWARD = join(CUDNN_RESULTS, CUDNN_RESULTS, { "f32[100]" })
local CANONICAL = join({ "i32[]={1}", "i32[]={5}", "i32[]={3}" }, { "f32[5,3]", "f32[5,5]", "f32[5]", "f32[5]" })

local function forward(ops, inputs, gives)
  return { ops, inputs, gives = gives, macs = 7 * LSTM_MACS, ops = 7 * LSTM_OPS }
end

---Twice the forward pass: once for the data's gradient, once for the weights'.
local function backward(ops, inputs, attrs, gives)
  return { ops, inputs, attrs, gives = gives, macs = 2 * 7 * LSTM_MACS, ops = 2 * 7 * LSTM_OPS }
end

local DECODED = { "i64[?,2]", "i64[?]", "i64[2]", "f32[2,1]" }

return kit.rows {
  { "LSTMBlockCell", CELL, gives = times(7, STATE), macs = LSTM_MACS, ops = LSTM_OPS },
  -- It leaves every product to other ops.
  { "LSTMBlockCellGrad", join(CELL, times(8, STATE)), NO_PEEPHOLE,
    gives = join({ STATE, "f32[2,20]" }, PEEPHOLES), macs = 0, ops = UNITS * (cost.tanh + 8 * 2) },
  { "GRUBlockCell", GRU, gives = times(4, STATE), macs = GRU_MACS, ops = GRU_OPS },
  { "GRUBlockCellGrad", join(GRU, times(4, STATE)), gives = { X, STATE, STATE, "f32[2,10]" }, macs = GRU_MACS },

  forward({ "BlockLSTM", "BlockLSTMV2" }, join({ STEPS }, LAYER), times(7, STATES)),
  backward({ "BlockLSTMGrad", "BlockLSTMGradV2" }, join({ STEPS }, LAYER, times(9, STATES)), NO_PEEPHOLE, LAYER),

  forward("CudnnRNN", CUDNN, join(CUDNN_RESULTS, { "f32[*]" })),
  forward("CudnnRNNV2", CUDNN, join(CUDNN_RESULTS, { "f32[*]", "i8[*]" })),
  forward("CudnnRNNV3", join(CUDNN, { LENGTHS }), join(CUDNN_RESULTS, { "f32[*]", "i8[*]" })),
  { "CudnnRNN", { SEQUENCE, "f32[4,2,5]", "f32[]", "f32[810]" }, { rnn_mode = "gru", direction = "bidirectional" },
    gives = { "f32[7,2,10]", "f32[4,2,5]", "f32[]", "f32[*]" },
    macs = 7 * 2 * UNITS * 3 * ((3 + 5) + (10 + 5)), when = "as two bidirectional GRU layers" },
  backward("CudnnRNNBackprop", join(CUDNN, CUDNN_BACKWARD), {}, CUDNN),
  backward("CudnnRNNBackpropV2", join(CUDNN, CUDNN_BACKWARD, { "i8[8]" }), {}, CUDNN),
  backward("CudnnRNNBackpropV3", join(CUDNN, { LENGTHS }, CUDNN_BACKWARD, { "i8[8]" }), {}, CUDNN),
  { { "CudnnRNNCanonicalToParams", "CudnnRNNCanonicalToParamsV2" }, CANONICAL, { rnn_mode = "rnn_tanh" },
    gives = { "f32[50]" }, ops = 0, written = (15 + 25 + 5 + 5) * 4 },

  -- The search through the alignments depends on data, so only the softmax or the argmax counts.
  { { "CTCLoss", "CTCLossV2" }, { STATES, "i64[4,2]", "i32[4]", LENGTHS },
    gives = { "f32[2]", STATES }, ops = 70 * cost.softmax, marked = true },
  { "CTCBeamSearchDecoder", { STATES, LENGTHS }, { beam_width = 3, top_paths = 1 },
    gives = DECODED, ops = 70 * cost.softmax, marked = true },
  { "CTCGreedyDecoder", { STATES, LENGTHS }, gives = DECODED, ops = 70 * 2, marked = true },
}
