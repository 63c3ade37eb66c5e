-- The walk back along the tape. Each op that a gradient reaches is handed to its rule.
local Step = require("rewrites.training.step")
local shipped_rules = require("rewrites.training.gradients")
local types = require("rewrites.training.types")
local views = require("rewrites.training.views")

---@class training.Cursor
---@field last opcost.GraphNode the next node goes after this one

---@class training.Update
---@field weight opcost.GraphTensor
---@field gradient opcost.GraphTensor

---@class training.Backward
---@field graph opcost.EditableGraph
---@field tape training.Tape
---@field own_rules table<string, training.Rule>
---@field gradients table<opcost.GraphTensor, opcost.GraphTensor> the sum so far, by forward tensor
---@field cursor training.Cursor
local Backward = {}
Backward.__index = Backward

---@param graph opcost.EditableGraph
---@param tape training.Tape
---@param own_rules table<string, training.Rule>
---@return training.Backward
function Backward.new(graph, tape, own_rules)
  return setmetatable({ graph = graph, tape = tape, own_rules = own_rules, gradients = {}, cursor = {} }, Backward)
end

---The pass through one body of a loop or a branch, which has gradients of its own.
---@param body training.Body
---@return training.Backward
function Backward:within(body)
  local inner = Backward.new(self.graph, self.tape, self.own_rules)
  inner.cursor.last = body.nodes[#body.nodes]
  return inner
end

---@param entry table a training.Entry
---@return training.Step
function Backward:step_for(entry) return Step.new(self, entry) end

---@param node opcost.GraphNode
---@return string
local function op_name(node)
  if node.domain == "" then return node.type end
  return node.domain .. ":" .. node.type
end

---Inputs that no rule served get their gradients from one node that moves the data and is marked.
---@param step training.Step
local function give_the_rest(step)
  local positions, outputs = {}, {}
  for position, input in ipairs(step.inputs) do
    if step.wanted[position] then
      table.insert(positions, position)
      table.insert(outputs, types.of(input))
    end
  end
  if #positions == 0 then return end
  local name = op_name(step.node)
  local inputs = { step:first_gradient(), table.unpack(step.inputs) }
  local reason = ("%s has no backward rule"):format(name)
  local gradients = step:add { op = "UnknownGradient", inputs = inputs, outputs = outputs, inaccurate = reason }
  for i, position in ipairs(positions) do step:give(position, gradients[i]) end
  step.backward.graph:note(reason .. ", so only its gradients' traffic is counted.")
end

---@param entry training.Entry
---@return table<integer, opcost.GraphTensor>? # by output; nil if no gradient has reached the op
function Backward:take_gradients(entry)
  local found
  for position, output in ipairs(entry.outputs) do
    if self.gradients[output] then
      found = found or {}
      found[position] = self.gradients[output]
    end
  end
  return found
end

---After `z[:4] = x`, later ops read z and not the assignment's result. Its gradient is then a part of z's.
---@param entry training.Entry
function Backward:take_from_whole(entry)
  local result = entry.outputs[1]
  for _, whole in ipairs(views.enclosing(entry.overwritten)) do
    if result and self.gradients[whole] then
      local step = self:step_for(entry)
      local copy = step:aten("clone", { self.gradients[whole] })
      return step:accumulate(result, step:aten("slice", { copy }, types.of(result)))
    end
  end
end

---@param entry training.Entry
function Backward:differentiate(entry)
  if entry.overwritten then self:take_from_whole(entry) end
  local gradients = self:take_gradients(entry)
  if not gradients then return end
  local step = self:step_for(entry)
  step.gradients = gradients
  local name, family = op_name(entry.node), entry.family
  local rule = self.own_rules[name] or self.own_rules[family] or shipped_rules[name] or shipped_rules[family]
  if rule then rule(step) end
  give_the_rest(step)
end

---@param graph opcost.EditableGraph
---@param weight opcost.GraphTensor
local function note_own_update(graph, weight)
  if weight.dtype ~= "resource" then return end
  for _, reader in ipairs(weight.consumers) do
    if #reader.outputs == 0 then
      graph:note("The graph updates its weights already. If it is a training step, estimate it without --train.")
    end
  end
end

---A weight's gradient is whole once the first op that reads the weight has had its turn. An AccumulateGrad node marks
---that moment. A weight that no gradient reaches has none, and is not updated.
---@param entry training.Entry
---@param updates training.Update[]
function Backward:finish_weights(entry, updates)
  for _, weight in ipairs(entry.finishes or {}) do
    local gradient = self.gradients[weight]
    if gradient then
      note_own_update(self.graph, weight)
      local spec = { op = "AccumulateGrad", name = weight.name .. "_grad", inputs = { gradient, weight } }
      table.insert(updates, { weight = weight, gradient = self:step_for(entry):add(spec)[1] })
    end
  end
end

---@return training.Update[] # in the order in which the gradients are finished
function Backward:run()
  local entries, updates = self.tape.entries, {}
  for i = #entries, 1, -1 do
    self:differentiate(entries[i])
    self:finish_weights(entries[i], updates)
  end
  return updates
end

return Backward
