-- The walk along the forward graph. As autograd does, it keeps a tape of the ops that a gradient must pass through.
local Checkpoints = require("rewrites.training.checkpoints")
local idioms = require("rewrites.training.idioms")
local modes = require("rewrites.training.modes")
local types = require("rewrites.training.types")

---One forward op, as its backward rule sees it.
---@class training.Entry
---@field node opcost.GraphNode
---@field family? string
---@field geometry table empty if it has none
---@field positions table<string|integer, integer> of its inputs, by role
---@field inputs opcost.GraphTensor[]
---@field outputs opcost.GraphTensor[]
---@field wanted table<integer, boolean> by position: the inputs that need a gradient
---@field overwritten? opcost.GraphTensor the input that it writes its result into
---@field finishes? opcost.GraphTensor[] the weights that no earlier op reads

---@class training.Tape
---@field entries training.Entry[] in forward order
---@field varies table<opcost.GraphTensor, boolean> the tensors that depend on a trained weight
---@field checkpoints training.Checkpoints

local FLAT_FUNCTIONS = { ceil = true, floor = true, round = true, sign = true, floor_divide = true }
local LAST_AFFINE_INPUT = 3 -- of a batch normalisation in every dialect: the stored statistics come after it

---Whether the op's results change with the values of this input, and not only with its shape or dtype.
---@param entry training.Entry
---@param position integer
---@return boolean
local function passes_gradient(entry, position)
  local family, geometry = entry.family, entry.geometry
  local is_source = position == entry.positions.source
  if family == "shape" or geometry.stops_gradient or FLAT_FUNCTIONS[geometry.computes] then return false end
  if family == "view" then return #entry.outputs > 1 or entry.inputs[position] == entry.node.viewed end
  if family == "copy" then return geometry.kind == "concat" or is_source and geometry.kind ~= "fill" end
  if geometry.computes == "cast" or geometry.computes == "quantize" then return is_source end
  if geometry.kind == "batch" or geometry.kind == "batch_training" then return position <= LAST_AFFINE_INPUT end
  return true
end

---@param node opcost.GraphNode
---@return training.Entry
local function describe(node)
  return {
    node = node,
    family = node.family,
    geometry = node.geometry or {},
    positions = node.positions,
    inputs = node.inputs,
    outputs = node.outputs,
    overwritten = node.overwritten,
    wanted = {},
  }
end

---@class training.Recorder: training.Tape
---@field unread table<opcost.GraphTensor, boolean> the trained weights that no entry has read yet
---@field makers table<opcost.GraphTensor, training.Entry> by first output

---@param recorder training.Recorder
---@param entry training.Entry
local function find_wanted(recorder, entry)
  for position, input in ipairs(entry.inputs) do
    if recorder.varies[input] and passes_gradient(entry, position) then
      entry.wanted[position] = true
      if recorder.unread[input] then
        recorder.unread[input] = nil
        entry.finishes = entry.finishes or {}
        table.insert(entry.finishes, input)
      end
    end
  end
end

---A gradient goes straight through a quantisation, whatever that makes of the dtype.
---@param recorder training.Recorder
---@param entry training.Entry
local function add_entry(recorder, entry)
  table.insert(recorder.entries, entry)
  if entry.outputs[1] then recorder.makers[entry.outputs[1]] = entry end
  for _, output in ipairs(entry.outputs) do
    if types.is_float(output) or entry.geometry.computes == "quantize" then recorder.varies[output] = true end
  end
end

---@param graph opcost.EditableGraph
---@param nodes opcost.GraphNode[]
---@param weights table<opcost.GraphTensor, boolean> those that are trained
---@param params table
---@return training.Tape
return function(graph, nodes, weights, params)
  local recorder = { entries = {}, varies = {}, unread = {}, makers = {} }
  recorder.checkpoints = Checkpoints.new(graph, params.checkpoint)
  for weight in next, weights do
    recorder.varies[weight] = true
    recorder.unread[weight] = true
  end

  local FORWARD = { phase = "forward" }
  for _, node in ipairs(nodes) do
    if node.phase == "backward" then error("the graph has a backward pass already", 0) end
    graph:set(node, FORWARD)
    local entry = describe(node)
    modes.switch_to_training(graph, entry, params)
    if not node.owner then
      recorder.checkpoints:enter(entry)
      idioms.simplify(entry, recorder.makers)
      find_wanted(recorder, entry)
      if next(entry.wanted) then add_entry(recorder, entry) end
    end
  end
  recorder.checkpoints:check_used()
  return recorder
end
