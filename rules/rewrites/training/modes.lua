-- The ops that work differently in training: batch normalisation and dropout.
local types = require("rewrites.training.types")

local modes = {}

local FEWEST_FOLDED = 4 -- convolutions with a bias, for a model to have had batch normalisation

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

---Exporters fold a batch normalisation into the convolution before it. That leaves a bias, and nothing else.
---@param graph opcost.EditableGraph
---@param entries training.Entry[]
function modes.note_folded(graph, entries)
  local biased = 0
  for _, entry in ipairs(entries) do
    if entry.family == "normalization" or entry.node.dialect == "aten" then return end
    if entry.family == "convolution" and entry.geometry.bias then biased = biased + 1 end
  end
  if biased < FEWEST_FOLDED then return end
  graph:note("The graph has no normalisation. If its exporter folded BatchNorm into the convolutions, the step lacks "
    .. "that time and memory: export it unoptimised, or as a .pt2 file.")
end

return modes
