-- Connectionist temporal classification. The logits have the dims time, batch and classes.
local normalization = require("families.normalization")
local operands = require("ops.tensorflow.common.operands")
local reduction = require("families.reduction")

local like = operands.like

local rules = require("opcost.rules").new { dialect = "tensorflow" }

---@param op opcost.Op
---@return opcost.Work
local function alignment_cost(op)
  local work = normalization.over(op, "log_softmax", -1)
  work.inaccurate = "the search through the alignments depends on data, and is not counted"
  return work
end

rules:op({ "CTCLoss", "CTCLossV2" }, {
  outputs = { "loss", "gradient" },
  shape = function(op)
    local logits = operands.ranked(op, 1, 3)
    local batch = operands.fitting(op, 4, { logits[2] })
    return like(op, batch), like(op, logits)
  end,
  cost = alignment_cost,
})

local SPARSE_PARTS = 3 -- indices, values and dense shape

---@param op opcost.Op
---@return integer
local function paths_of(op)
  if op.type == "CTCGreedyDecoder" then return 1 end
  return operands.output_count(op, "top_paths", SPARSE_PARTS)
end

---A decoder's outputs: each part of a sparse tensor for every path, and then one last item.
---@param op opcost.Op
---@param parts table
---@param last any
---@return table
local function for_each_path(op, parts, last)
  local list = operands.each_repeated(parts, paths_of(op))
  table.insert(list, last)
  return list
end

---@param op opcost.Op
---@return string[]
local function decoder_outputs(op)
  return for_each_path(op, { "decoded_indices", "decoded_values", "decoded_shape" }, "log_probability")
end

local DECODED = {
  { dtype = "int64", shape = { -1, 2 } },
  { dtype = "int64", shape = { -1 } },
  { dtype = "int64", shape = { 2 } },
}

---@param op opcost.Op
---@return opcost.TensorSpec ...
local function decoder_shapes(op)
  local logits = operands.ranked(op, 1, 3)
  local batch = operands.fitting(op, 2, { logits[2] })[1]
  local probabilities = like(op, { batch, paths_of(op) })
  return table.unpack(for_each_path(op, DECODED, probabilities))
end

rules:op("CTCGreedyDecoder", {
  outputs = decoder_outputs,
  shape = decoder_shapes,
  cost = function(op) return reduction.over(op, "arg", { -1 }) end,
})

rules:op("CTCBeamSearchDecoder", { outputs = decoder_outputs, shape = decoder_shapes, cost = alignment_cost })

return rules
