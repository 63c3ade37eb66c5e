-- The ops that work differently in training: batch normalisation and dropout.
local types = require("rewrites.training.types")

local modes = {}

local FEWEST_FOLDED = 4 -- convolutions with a bias, for a model to have had batch normalisation
local ACTIVATIONS = {
  relu = true, relu6 = true, clip = true, leaky_relu = true, prelu = true, elu = true, sigmoid = true, silu = true,
  hard_sigmoid = true, hard_swish = true, gelu = true, gelu_tanh = true, mish = true,
}

---@param graph opcost.EditableGraph
---@param entry training.Entry
---@param spec opcost.NewNode
local function replace(graph, entry, spec)
  entry.node = graph:replace(entry.node, spec)
  entry.inputs = entry.node.inputs
  entry.outputs = entry.node.outputs
end

---@param graph opcost.EditableGraph
---@param entry training.Entry
local function gather_statistics(graph, entry)
  entry.geometry.kind = "batch_training"
  local spec = { op = "BatchNormTraining", domain = "opcost", attrs = entry.geometry, outputs = entry.outputs }
  replace(graph, entry, spec)
end

---@param graph opcost.EditableGraph
---@param entry training.Entry
local function drop_out(graph, entry)
  local source = entry.inputs[1]
  local outputs = { types.of(source), types.cast(source, "bool") }
  replace(graph, entry, { op = "native_dropout", dialect = "aten", inputs = { source }, outputs = outputs })
  entry.family = "elementwise"
  entry.geometry = { computes = "dropout" }
  entry.positions = { 1, source = 1 }
end

---Changes the node, and the entry with it.
---@param graph opcost.EditableGraph
---@param entry training.Entry
---@param params table
function modes.switch_to_training(graph, entry, params)
  if entry.family == "normalization" and entry.geometry.kind == "batch" then
    gather_statistics(graph, entry)
  elseif entry.geometry.idle_dropout and params.dropout then
    drop_out(graph, entry)
  elseif entry.geometry.idle_dropout then
    graph:note("Dropout is off, as it was exported. The training parameter dropout=true switches it on.")
  end
end

---@param convolution training.Entry
---@return boolean
local function is_activated(convolution)
  for _, reader in ipairs(convolution.outputs[1].consumers) do
    if ACTIVATIONS[reader.kind] then return true end
  end
  return false
end

---Exporters fold a batch normalisation into the convolution before it. That leaves a bias, and nothing else. In a graph
---that still has normalisations, only a convolution whose result goes straight into an activation is suspect.
---@param entries training.Entry[]
---@return opcost.GraphNode[] # the convolutions that may have had one
local function find_folded(entries)
  local biased, activated, has_normalization = {}, {}, false
  for _, entry in ipairs(entries) do
    if entry.node.dialect == "aten" then return {} end
    if entry.family == "normalization" then has_normalization = true end
    if entry.family == "convolution" and entry.geometry.bias then
      table.insert(biased, entry.node)
      local is_image = types.count(entry.geometry.output) > 1 -- and not the gate of a squeeze-and-excitation block
      if is_image and is_activated(entry) then table.insert(activated, entry.node) end
    end
  end
  return has_normalization and activated or biased
end

---@param graph opcost.EditableGraph
---@param entries training.Entry[]
function modes.mark_folded(graph, entries)
  local folded = find_folded(entries)
  if #folded < FEWEST_FOLDED then return end
  for _, node in ipairs(folded) do
    graph:set(node, { inaccurate = "a BatchNorm may have been folded into it, which training would run" })
  end
  graph:note(("%d convolutions have a bias and no normalisation. If the exporter folded BatchNorm into them, the step "
    .. "lacks that time and memory: export the model unoptimised, or as a .pt2 file."):format(#folded))
end

return modes
