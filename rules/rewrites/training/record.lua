-- The walk along the forward graph. As autograd does, it keeps a tape of the ops that a gradient must pass through.
local Checkpoints = require("rewrites.training.checkpoints")
local idioms = require("rewrites.training.idioms")
local modes = require("rewrites.training.modes")
local types = require("rewrites.training.types")
local views = require("rewrites.training.views")

---One forward op, as its backward rule sees it.
---@class training.Entry
---@field node opcost.GraphNode
---@field family? string the node's; or "body" for a loop or a branch, and "container" for an op on a list
---@field geometry table empty if it has none
---@field positions table<string|integer, integer> of its inputs, by role
---@field inputs opcost.GraphTensor[]
---@field outputs opcost.GraphTensor[]
---@field wanted table<integer, boolean> by position: the inputs that need a gradient
---@field overwritten? opcost.GraphTensor the input that it writes its result into
---@field finishes? opcost.GraphTensor[] the weights that no earlier op reads
---@field bodies? training.Body[]

---@class training.Body
---@field nodes opcost.GraphNode[]
---@field entries training.Entry[]
---@field trips integer for each run of its owner

---@class training.Tape
---@field entries training.Entry[] in forward order
---@field varies table<opcost.GraphTensor, boolean> the tensors that depend on a trained weight
---@field is_weight fun(tensor: opcost.GraphTensor): boolean or a view, a slice or a cast of one
---@field checkpoints training.Checkpoints

local FORWARD = { phase = "forward" }
local STEP_FUNCTIONS = { ceil = true, floor = true, round = true, sign = true, floor_divide = true } -- with no slope
local LAST_AFFINE_INPUT = 3 -- of a batch normalisation in every dialect: the stored statistics come after it

---Whether the op's results change with the values of this input, and not only with its shape or dtype.
---@param entry training.Entry
---@param position integer
---@return boolean
local function passes_gradient(entry, position)
  local family, geometry = entry.family, entry.geometry
  local is_source = position == entry.positions.source
  if family == "shape" or geometry.stops_gradient or STEP_FUNCTIONS[geometry.computes] then return false end
  if family == "view" then
    return #entry.outputs > 1 or entry.inputs[position] == (entry.node.viewed or entry.node.overwritten)
  end
  if family == "copy" and geometry.kind == "concat" then return true end
  if family == "copy" then return is_source and geometry.kind ~= "fill" end
  if geometry.computes == "cast" or geometry.computes == "quantize" then return is_source end
  if geometry.kind == "batch" or geometry.kind == "batch_training" then return position <= LAST_AFFINE_INPUT end
  return true
end

---@param tensors opcost.GraphTensor[]
---@return boolean
local function has_container(tensors)
  for _, tensor in ipairs(tensors) do
    if types.is_container(tensor) then return true end
  end
  return false
end

---@param node opcost.GraphNode
---@return training.Entry
local function new_entry(node)
  local entry = {
    node = node,
    family = node.family,
    geometry = node.geometry or {},
    positions = node.positions,
    inputs = node.inputs,
    outputs = node.outputs,
    overwritten = node.overwritten,
    wanted = {},
  }
  if entry.family == "gather" then entry.positions.source = entry.positions.source or 1 end -- a variable's handle
  local is_free = entry.family == "shape" or (entry.family == "view" and #entry.outputs > 1)
  if not is_free and (has_container(entry.inputs) or has_container(entry.outputs)) then entry.family = "container" end
  return entry
end

---Such a loop is a cycle in the graph, with no body to add nodes to.
---@param node opcost.GraphNode
local function refuse_lowered_loop(node)
  if node.dialect ~= "tensorflow" or node.owner or node.runs <= 1 then return end
  local message = "node '%s' is in a loop of Switch and Merge ops, which cannot be trained; save it with While ops"
  error(message:format(node.name), 0)
end

---@class training.Recorder: training.Tape
---@field graph opcost.EditableGraph
---@field params table
---@field unread table<opcost.GraphTensor, boolean> the trained weights that no entry has read yet
---@field makers table<opcost.GraphTensor, training.Entry> by output
---@field finishes? opcost.GraphTensor[] the weights that were first read since the last entry of the main graph
local Recorder = {}
Recorder.__index = Recorder

---Autograd does not see an op under no_grad. If that writes in place, as clipping a weight does, its result is still
---the tensor that it overwrote, and passes gradients on to it.
---@param entry training.Entry
function Recorder:find_wanted(entry)
  if entry.outputs[1] and entry.outputs[1].no_gradient then
    if not entry.overwritten then return end
    entry.family = "view"
    entry.geometry = {}
    entry.overwritten = nil -- no gradient needs what it held
  end
  for position, input in ipairs(entry.inputs) do
    if self.varies[input] and passes_gradient(entry, position) then
      entry.wanted[position] = true
      if self.unread[input] then
        self.unread[input] = nil
        self.finishes = self.finishes or {}
        table.insert(self.finishes, input)
      end
    end
  end
end

---A gradient goes straight through a quantisation, whatever that makes of the dtype. An op that writes into a view
---changes all that the view is part of.
---@param entry training.Entry
function Recorder:mark_outputs(entry)
  if entry.overwritten then
    for _, whole in ipairs(views.enclosing(entry.overwritten)) do self.varies[whole] = true end
  end
  for _, output in ipairs(entry.outputs) do
    self.makers[output] = entry
    if types.is_float(output) or entry.geometry.computes == "quantize" then self.varies[output] = true end
  end
end

---@param body training.Body
---@return table<string, boolean> # the types of the new results that one trip may hand to the next
local function carried_types(body)
  local carried = {}
  if body.trips <= 1 then return carried end
  for _, node in ipairs(body.nodes) do
    for _, output in ipairs(node.outputs) do
      if output.is_output and not views.base(output).is_argument then carried[types.text(output)] = true end
    end
  end
  return carried
end

---A body's input depends on a weight if what the owner gives it does, or if it may be a result of the trip before.
---@param body training.Body
function Recorder:mark_arguments(body)
  local carried = carried_types(body)
  for _, node in ipairs(body.nodes) do
    for _, input in ipairs(node.inputs) do
      if input.is_argument and input.body == node.body and types.is_float(input) then
        self.varies[input] = self.varies[input.outer] or not input.outer or carried[types.text(input)]
      end
    end
  end
end

---@param inner opcost.GraphNode[] the nodes of a loop or a branch
---@return training.Body[] # those of its bodies that a gradient must pass through
function Recorder:record_bodies(inner)
  local bodies, by_number, recorded = {}, {}, {}
  for _, node in ipairs(inner) do
    if not by_number[node.body] then
      by_number[node.body] = { nodes = {}, trips = node.runs // math.max(node.owner.runs, 1) }
      table.insert(bodies, by_number[node.body])
    end
    table.insert(by_number[node.body].nodes, node)
  end
  for _, body in ipairs(bodies) do
    self:mark_arguments(body)
    body.entries = self:record(body.nodes)
    if body.entries[1] then table.insert(recorded, body) end
  end
  return recorded
end

---@param nodes opcost.GraphNode[] of one body. A node that training changes is replaced in the list too
---@return training.Entry[]
function Recorder:record(nodes)
  local entries = {}
  for i, node in ipairs(nodes) do
    if node.phase == "backward" then error("the graph has a backward pass already", 0) end
    self.graph:set(node, FORWARD)
    local entry, inner = new_entry(node), node.inner
    local bodies = inner[1] and self:record_bodies(inner) or {}
    if bodies[1] then
      entry.family = "body"
      entry.bodies = bodies
    end
    modes.switch_to_training(self.graph, entry, self.params)
    nodes[i] = entry.node
    self.checkpoints:enter(entry)
    idioms.simplify(entry, self.makers)
    idioms.mark_ambiguous(self.graph, entry, self.makers)
    self:find_wanted(entry)
    if entry.bodies or next(entry.wanted) then
      refuse_lowered_loop(node)
      table.insert(entries, entry)
      self:mark_outputs(entry)
      if not entry.node.owner then
        entry.finishes = self.finishes
        self.finishes = nil
      end
    end
  end
  return entries
end

---@param graph opcost.EditableGraph
---@param nodes opcost.GraphNode[]
---@param weights training.Weights
---@param params table
---@return training.Tape
return function(graph, nodes, weights, params)
  local recorder = setmetatable({ graph = graph, params = params, varies = {}, unread = {}, makers = {} }, Recorder)
  recorder.checkpoints = Checkpoints.new(graph, params.checkpoint)
  recorder.is_weight = weights.is_weight
  for weight in next, weights.trained do
    recorder.varies[weight] = true
    recorder.unread[weight] = true
  end

  local outermost = {}
  for _, node in ipairs(nodes) do
    if not node.owner then table.insert(outermost, node) end
  end
  recorder.entries = recorder:record(outermost)
  recorder.checkpoints:check_used()
  modes.mark_folded(graph, recorder.entries)
  return recorder
end
