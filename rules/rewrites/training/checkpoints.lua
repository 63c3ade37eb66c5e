-- Activation checkpointing. A checkpointed scope keeps only its inputs. When its backward pass needs more, its forward
-- nodes run again, up to the last one that is needed, as with torch.utils.checkpoint.
local Patterns = require("rewrites.common.patterns")

---@class training.Segment the nodes of one checkpointed scope
---@field nodes opcost.GraphNode[]
---@field places table<opcost.GraphNode, integer> in `nodes`
---@field copies opcost.GraphNode[] of those that have run again
---@field tensors table<opcost.GraphTensor, opcost.GraphTensor> the copies' outputs, by the originals'

---@class training.Checkpoints
---@field graph opcost.EditableGraph
---@field patterns? rewrites.Patterns
---@field by_scope table<string, training.Segment> by the number of a body and the scope
---@field by_node table<opcost.GraphNode, training.Segment>
local Checkpoints = {}
Checkpoints.__index = Checkpoints

---@param graph opcost.EditableGraph
---@param scopes string[]
---@return training.Checkpoints
function Checkpoints.new(graph, scopes)
  local patterns = Patterns.parse("checkpoint", scopes)
  return setmetatable({ graph = graph, patterns = patterns, by_scope = {}, by_node = {} }, Checkpoints)
end

---Call it for each forward op, in order.
---@param entry training.Entry
function Checkpoints:enter(entry)
  local node = entry.node
  local scope = self.patterns and self.patterns:match(node.scope)
  if not scope or entry.family == "constant" or entry.family == "control" or node.inner[1] then return end
  local key = node.body .. ":" .. scope
  local segment = self.by_scope[key] or { nodes = {}, places = {}, copies = {}, tensors = {} }
  self.by_scope[key] = segment
  self.by_node[node] = segment
  table.insert(segment.nodes, node)
  segment.places[node] = #segment.nodes
end

function Checkpoints:check_used()
  if self.patterns then self.patterns:check_used() end
end

---@param segment training.Segment
---@param node opcost.GraphNode
---@param cursor training.Cursor
---@return opcost.GraphNode copy
function Checkpoints:run_again(segment, node, cursor)
  for place = #segment.copies + 1, segment.places[node] do
    local original = segment.nodes[place]
    local inputs = original.inputs
    for i, input in ipairs(inputs) do inputs[i] = segment.tensors[input] or input end
    local spec = { name = original.name .. "_again", inputs = inputs, phase = "recompute", after = cursor.last }
    local copy = self.graph:copy(original, spec)
    local outputs = copy.outputs
    for i, output in ipairs(original.outputs) do segment.tensors[output] = outputs[i] end
    segment.copies[place] = copy
    cursor.last = copy
  end
  return segment.copies[segment.places[node]]
end

---The run of a forward node whose results its backward pass reads.
---@param node opcost.GraphNode
---@param cursor training.Cursor where copies go
---@return opcost.GraphNode
function Checkpoints:last_run(node, cursor)
  local segment = self.by_node[node]
  return segment and self:run_again(segment, node, cursor) or node
end

---What the backward pass of a node reads in the place of a tensor.
---@param node opcost.GraphNode
---@param tensor opcost.GraphTensor
---@param cursor training.Cursor where copies go
---@return opcost.GraphTensor
function Checkpoints:restore(node, tensor, cursor)
  local segment = self.by_node[node]
  if not (segment and segment.places[tensor.producer]) then return tensor end
  self:run_again(segment, tensor.producer, cursor)
  return segment.tensors[tensor]
end

return Checkpoints
