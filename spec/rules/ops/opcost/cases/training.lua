local cost = require("spec.support.function_costs")
local tensor = require("opcost.spec").tensor

---A row for an op that has no shape rule, since the training rewrite declares its outputs.
local function declared(op, inputs, attrs, row)
  local node = { op = op, domain = "opcost", inputs = {}, outputs = {}, attrs = attrs }
  local graph = { inputs = {}, nodes = { node }, outputs = { "y1" } }
  for i, input in ipairs(inputs) do
    node.inputs[i] = input == "" and "" or "x" .. i
    if input ~= "" then table.insert(graph.inputs, ("x%d: %s"):format(i, input)) end
  end
  for i, output in ipairs(row.gives) do node.outputs[i] = tensor(("y%d: %s"):format(i, output)) end
  row[1], row.graph = "opcost:" .. op, graph
  return row
end

local X, BYTES = "f32[8,4]", 32 * 4
local IMAGE, FILTER, FEATURES = "f32[1,3,8,8]", "f32[4,3,3,3]", "f32[1,4,6,6]"
local CONV_MACS = 4 * 6 * 6 * 3 * 3 * 3
local HEADS = "f32[1,2,5,4]"
local SCORES = 2 * 5 * 5

local function convolution(pass)
  return {
    pass = pass, batch = 1, in_channels = 3, out_channels = 4, input = { 8, 8 }, output = { 6, 6 }, kernel = { 3, 3 },
  }
end

local function rows_of(kind) return { kind = kind, outer = 8, reduced = 4, inner = 1 } end

return {
  declared("MatMulGradInput", { "f32[2,5]", "f32[3,5]" }, { m = 2, n = 3, k = 5 },
    { gives = { "f32[2,3]" }, macs = 30 }),
  declared("MatMulGradWeights", { "f32[2,3]", "f32[2,5]" }, { m = 3, n = 5, k = 2 },
    { gives = { "f32[3,5]" }, macs = 30 }),
  declared("ConvGradInput", { FEATURES, FILTER, IMAGE }, convolution("input_gradient"),
    { gives = { IMAGE }, macs = CONV_MACS, read = (144 + 108) * 4 }),
  declared("ConvGradFilter", { IMAGE, FEATURES }, convolution("filter_gradient"),
    { gives = { FILTER }, macs = CONV_MACS }),
  -- The scores again, and four products for the gradients.
  declared("AttentionGrad", { HEADS, HEADS, HEADS, "", HEADS, HEADS, "f32[1,2,5]" },
    { batch = 1, heads = 2, q_length = 5, kv_length = 5, head_size = 4 },
    { gives = { HEADS, HEADS, HEADS }, macs = 5 * SCORES * 4, ops = 2 * SCORES * cost.attention_score }),
  declared("RecurrentGradInput", { "f32[5,2,3]", "f32[5,2,4]" },
    { cell = "lstm", steps = 5, batch = 2, input_size = 3, hidden_size = 4 },
    { gives = { "f32[5,2,3]" }, macs = 5 * 2 * 4 * 4 * (3 + 4) }),
  declared("RecurrentGradWeights", { "f32[10,16]", "f32[10,7]" }, { m = 16, n = 7, k = 10 },
    { gives = { "f32[16,7]" }, macs = 16 * 7 * 10 }),

  declared("BatchNormTraining", { X }, rows_of("batch_training"), { gives = { X }, ops = 32 * cost.layer_norm }),
  declared("NormGradInput", { X, X }, rows_of("gradient"), { gives = { X }, ops = 32 * 2 * cost.layer_norm }),
  declared("NormGradWeights", { X, X }, {}, { gives = { "f32[4]", "f32[4]" }, ops = 32 * 2, read = 2 * BYTES }),
  declared("SoftmaxGrad", { X, X }, rows_of("softmax_gradient"), { gives = { X }, ops = 32 * 4 }),
  declared("PoolGrad", { "f32[1,3,4,4]", IMAGE },
    { kind = "max", batch = 1, channels = 3, input = { 8, 8 }, output = { 4, 4 }, kernel = { 2, 2 }, gradient = true },
    { gives = { IMAGE }, ops = 48 * 4, read = 48 * 4 }),
  declared("ElementwiseGrad", { X, X }, { weight = 5 }, { gives = { X }, ops = 32 * (5 + 1) }),

  -- It reads the updates and the rows that they are added to.
  { "opcost:ScatterAdd", { X, "f32[2,4]", "i64[2]" }, { elements = 8, row = 4 },
    gives = { X }, ops = 8 * 2, read = 2 * 8 * 4, written = 8 * 4 },
  declared("ScatterGrad", { X, "i64[2]" }, { elements = 8, row = 4 }, { gives = { "f32[2,4]" }, read = 8 * 4 }),
  { "opcost:SliceGrad", { X, "f32[2,4]" }, gives = { X }, read = 8 * 4, written = 8 * 4 },
  { "opcost:Contiguous", { X }, gives = { X }, read = BYTES, written = BYTES },
  declared("UnknownGradient", { X, X }, {}, { gives = { X }, ops = 0, read = 2 * BYTES, written = BYTES }),

  declared("SideOutput", {}, {}, { gives = { X }, written = 0 }),
  declared("BodyGrad", { X }, {}, { gives = { X }, read = 0, written = 0 }),
  { "opcost:AccumulateGrad", { X, X }, gives = { X }, read = 0, written = 0 },
  { "opcost:ZeroGrad", gives = {}, read = 0, graph = {
    inputs = { "x: " .. X },
    nodes = { { op = "ZeroGrad", domain = "opcost", inputs = { "x" }, outputs = {}, kept = true } },
    outputs = { "x" },
  } },
}
